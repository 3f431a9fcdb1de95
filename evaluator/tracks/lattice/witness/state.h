// A part's state as a list of words, to save and to compare. Timers count from the present, and
// sink counts and the phases of sources are left out.
#pragma once
#include "part.h"

typedef enum { MEASURE, SAVE, COMPARE } Purpose;

#define VISIT(value)                                                   \
    do {                                                               \
        if (purpose == SAVE) *word = (value);                          \
        if (purpose == COMPARE && *word != (u64)(value)) return nullptr; \
        word++;                                                        \
    } while (false)

// Returns the end of the list, or null at the first difference.
INLINE u64 *walk_state(const Part *part, u64 *word, Purpose purpose) {
    u64 now = part->clock;
    for (const Crafter *crafter = part->crafters; crafter; crafter = crafter->next_in_part)
        VISIT((u64)craft_left(crafter, now) << 32 | crafter->stock.all);

    for (const Stretch *stretch = part->stretches; stretch; stretch = stretch->next_in_part) {
        for (const u8 *cell = stretch->cells; cell <= stretch->last_cell; cell += 8)
            VISIT(*(AnyU64 *)cell);
        if (!stretch->queue) continue;
        // Equal cells hold equally many items, so the lists stay in step.
        i32 left = stretch->queue_end - stretch->queue;
        if (purpose == MEASURE) left = 4 * (stretch->last_cell - stretch->cells + 1);
        for (const AnyU64 *items = (AnyU64 *)stretch->queue; left > 0; left -= 8, items++)
            VISIT(left < 8 ? *items << (64 - 8 * left) : *items);
    }

    for (const Crew *crew = part->actors.first; crew; crew = crew->next)
        for (const Actor *actor = crew->members, *end = actor + crew->size; actor < end; actor++)
            if (actor->job != EMIT)
                VISIT((actor->job & HOLDING ? actor->item + 1 : 0) << 8 | swing_left(actor, now));

    for (const Crew *crew = part->gates.first; crew; crew = crew->next)
        for (const Gate *gate = crew->members, *end = gate + crew->size; gate < end; gate++)
            if (gate->job == SPLIT) VISIT(gate->preferred);
    return word;
}

static u64 *new_state(const Part *part) {
    u64 *start = (u64 *)heap_top;
    return NEW(u64, walk_state(part, start, MEASURE) - start);
}

OUTLINE void save_state(const Part *part, u64 *state) { walk_state(part, state, SAVE); }

OUTLINE bool is_in_state(const Part *part, u64 *state) { return walk_state(part, state, COMPARE); }

// Tells most different states apart for a few instructions.
INLINE u32 fingerprint(const Part *part) {
    u32 sum = 0;
    for (const Stretch *track = part->moving_tracks; track; track = track->next_moving)
        sum += track->lead;
    return sum;
}
