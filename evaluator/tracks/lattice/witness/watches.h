// A watch is a mover's view of a few slots of a belt, and its way to sleep until they change.
// Time on belts is counted in moves: the movement phases so far.
#pragma once
#include "schedule.h"

typedef struct Stretch Stretch;

typedef struct Watch Watch;
struct Watch {
    Stretch *stretch;  // null for a missing port
    i32 low, high;     // the first and last of its slots
    const Mover *mover;
    Bell bell;
    bool early;  // its mover acts before belts move, so it sees a move on the next tick
    u8 wanted;   // in a queue of arrivals.h: the mark of an item, or 0 for any
    bool polls;  // its gate is not the stretch's exit, which only overlaps can cause

    // It sleeps in one of the stretch's lists, until the move that its alarm is set for.
    bool listed;
    u64 until;
    Watch **list, *next;
    Watch *previous;  // in a queue of arrivals.h
};

// Wakes the mover once belts have moved `delay` more times, which is at least once.
INLINE void wake_after(Watch *watch, u64 moves, u32 delay, bool early) {
    watch->until = moves + delay;
    ring(&watch->bell, (u32)moves + early + delay);
}

INLINE void wake_now(Watch *watch) {
    watch->until = 0;
    ring_at_next_turn(&watch->bell, watch->mover);
}

INLINE void enlist(Watch *watch) {
    if (watch->listed) return;
    watch->listed = true;
    PUSH(*watch->list, watch, next);
}

INLINE void sleep_on(Watch *watch) {
    watch->until = NEVER;
    enlist(watch);
}

// Visits the watches of a list, and drops those that have lapsed.
#define FOR_WATCHES(watch, list, moves)                            \
    for (Watch **link = &(list), *watch; (watch = *link);)         \
        if (watch->until <= (moves)) {                             \
            *link = watch->next;                                   \
            watch->listed = false;                                 \
        } else if ((link = &watch->next))
