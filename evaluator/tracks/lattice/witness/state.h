// A part's state as a list of words, to save and to compare. Timers count from the present, and
// sink counts and the phases of sources are left out.
#pragma once
#include "part.h"

typedef enum { MEASURE, SAVE, COMPARE } Purpose;

#define VISIT(value)                                                     \
    do {                                                                 \
        if (purpose == SAVE) *word = (value);                            \
        if (purpose == COMPARE && *word != (u64)(value)) return nullptr; \
        word++;                                                          \
    } while (false)

// Returns the end of the list, or null at the first difference.
INLINE u64 *walk_state(const Part *part, u64 *word, Purpose purpose) {
    u64 now = part->clock;
    for (const Crafter *crafter = part->crafters; crafter; crafter = crafter->next_in_part)
        VISIT((u64)craft_left(crafter, now) << 32 | crafter->stock.all);

    for (Stretch *stretch = part->stretches; stretch; stretch = stretch->next_in_part) {
        if (purpose == MEASURE) {
            word += 2 + stretch->length / SPACING;  // enough for any load
            continue;
        }
        Mark *origin = inspect(part, stretch);
        VISIT(stretch->jam);
        const AnyU64 *marks = (AnyU64 *)stretch->jammed;
        for (i32 left = stretch->mixed ? stretch->jam >> 1 : 0; left > 0; left -= 8, marks++)
            VISIT(left < 8 ? *marks << (64 - 8 * left) : *marks);
        for (Mark *at = stretch->lead; at != NO_LEAD; at = next_loose(stretch, at + 8)) {
            VISIT(at - origin);
            VISIT(*(AnyU64 *)at);
        }
        VISIT(NEVER);
    }

    for (const Mover *mover = part->movers, *end = mover + part->size; mover < end; mover++) {
        if (mover->job < EMIT)
            VISIT((mover->job & HOLDING ? mover->mark : 0) << 8 | swing_left(mover, now));
        else if (mover->job == SPLIT) VISIT(mover->preferred);
    }
    return word;
}

static u64 *new_state(const Part *part) {
    u64 *start = (u64 *)heap_top;
    return NEW(u64, walk_state(part, start, MEASURE) - start);
}

OUTLINE void save_state(const Part *part, u64 *state) { walk_state(part, state, SAVE); }

OUTLINE bool is_in_state(const Part *part, u64 *state) { return walk_state(part, state, COMPARE); }
