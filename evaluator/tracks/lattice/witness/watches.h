// A watch is a mover's view of a few slots of a belt, and its way to sleep until they change.
// Time on belts is counted in moves: the movement phases so far.
#pragma once
#include "schedule.h"

typedef struct Stretch Stretch;

typedef struct Watch Watch;
struct Watch {
    Stretch *stretch;  // null for a missing port
    i32 low, high;     // the first and last of its slots
    u64 until;         // the move that its alarm is set for, after which it lapses
    Watch *next, **list;
    bool listed;
    bool early;  // its mover acts before belts move, so it sees a move on the next tick
    Bell bell;
    const Mover *mover;
};

// Wakes the mover once belts have moved `delay` more times, which is at least once.
INLINE void wake_after(Watch *watch, u64 moves, u32 delay) {
    watch->until = moves + delay;
    ring(&watch->bell, (u32)moves + delay + watch->early);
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
