// Sleeping and waking. Whatever moves items is a member of a crew of up to 64, one bit each, and
// takes its turn only when its bit is set. The order of the bits is the order of the rules.
// A needless turn is always harmless, so no alarm or watch is ever cancelled.
#pragma once
#include "base.h"

enum { CREW_SIZE = 64, HORIZON = 64 };

typedef struct Crew Crew;
struct Crew {
    u64 woken;
    Crew *next;
    void *members;
    u32 size;
    u64 alarms[];  // a wheel of HORIZON ticks, in the crews of sources and inserters
};

// Everyone to wake when something happens. Who they are never changes.
typedef struct Listener {
    Crew *crew;
    u64 bits;
    struct Listener *next;
} Listener;

static void listen(Listener **list, Crew *crew, u64 bit) {
    if (!*list || (*list)->crew != crew) {
        Listener *listener = NEW(Listener, 1);
        listener->crew = crew;
        PUSH(*list, listener, next);
    }
    (*list)->bits |= bit;
}

// The list must not be empty.
INLINE void wake(const Listener *listener) {
    do listener->crew->woken |= listener->bits;
    while ((listener = listener->next));
}

// A crew at work.
typedef struct {
    Crew *crew;
    u64 waiting;  // who has yet to take a turn in this tick
    u64 now;
} Shift;

INLINE void set_alarm(Shift *shift, u64 bit, u64 tick) {
    shift->crew->alarms[tick % HORIZON] |= bit;
}

// After a member has woken others, those later in its own crew still act in this tick.
INLINE void admit_woken(Shift *shift, u64 bit) {
    u64 later = shift->crew->woken & -bit;
    shift->crew->woken ^= later;
    shift->waiting |= later & ~bit;
}
