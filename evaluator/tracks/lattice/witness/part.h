// A part is a piece of the factory that exchanges no items with the rest. Each has its own clock
// and runs on its own, so one can skip cycles while another never repeats.
#pragma once
#include "gates.h"
#include "inserters.h"
#include "joints.h"
#include "sources.h"

typedef struct Part Part;
struct Part {
    u64 clock;    // ticks simulated
    u64 skipped;  // always even, so the clock tells a splitter which input goes first
    Mover *movers;
    u32 size, seated;  // how many movers it has, and how many of them are built
    Crew *crews;
    Crafter **agenda;

    Mover *sources;
    Stretch *stretches;
    Crafter *crafters;
    Count *counts;

    struct Search *searches;
    Part *next;
};

static Part *parts;

// For the parts that have no crafter.
static Crafter *empty_agenda[AGENDA];

INLINE u64 tick_of(const Part *part) { return part->clock + part->skipped; }

#define INSERTER_CASES(origin, target)                          \
    case INSERTER_JOB(origin, target):                          \
        return run_inserter(mover, now, origin, target, false); \
    case INSERTER_JOB(origin, target) + HOLDING:                \
        return run_inserter(mover, now, origin, target, true)

INLINE void take_turn(Mover *mover, u64 now) {
    current_mover = mover;
    // Otherwise the compiler works out every job's alarm times on every tick, used or not.
    __asm__ volatile("" : "+r"(now));
    switch (mover->job) {
        INSERTER_CASES(FROM_SOURCE, TO_BELT);
        INSERTER_CASES(FROM_SOURCE, TO_CRAFTER);
        INSERTER_CASES(FROM_SOURCE, TO_SINK);
        INSERTER_CASES(FROM_CRAFTER, TO_BELT);
        INSERTER_CASES(FROM_CRAFTER, TO_CRAFTER);
        INSERTER_CASES(FROM_CRAFTER, TO_SINK);
        INSERTER_CASES(FROM_BELT, TO_BELT);
        INSERTER_CASES(FROM_BELT, TO_CRAFTER);
        INSERTER_CASES(FROM_BELT, TO_SINK);
        INSERTER_CASES(FROM_CHOICE, TO_CRAFTER);
    case EMIT: return emit(mover, now);
    case CROSS: return cross(mover, now);
    case PASS: return pass(mover, now);
    case SPLIT: return split(mover, now);
    case DRAIN: return drain(mover, now);
    default: __builtin_unreachable();
    }
}

// Crafters and sinks share nothing, so sinks can go first, with the other gates.
OUTLINE void run_until(Part *part, u64 tick) {
    Crew *first = part->crews;
    u64 now = part->clock, end = tick - part->skipped;
    agenda = part->agenda;
    skipped = part->skipped;
    while (now < end) {
        current_tick = ++now;
        Crew *crew = first;
        do {
            // A turn can add later movers to this very word.
            u64 *alarms = &crew->alarms[now % HORIZON];
            for (u64 waiting; (waiting = *alarms);) {
                *alarms = waiting & (waiting - 1);
                take_turn(crew->movers + __builtin_ctzll(waiting), now);
            }
        } while ((crew = crew->next));
        run_crafters(now);
    }
    part->clock = now;
}

// Looks at a stretch between two ticks.
INLINE Mark *inspect(const Part *part, Stretch *stretch) {
    current_tick = part->clock;
    current_mover = part->movers + part->size;
    return look_at(stretch, part->clock);
}
