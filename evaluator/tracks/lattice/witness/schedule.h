// Sleeping and waking. Whatever moves items is a mover, and a mover takes a turn only on the ticks
// for which it has an alarm. Alarms are bits, in the order that the rules give the movers.
// A needless turn is harmless, so no alarm is ever cancelled.
#pragma once
#include "base.h"

enum { CREW_SIZE = 64, HORIZON = 64 };

// The farthest that an alarm is set ahead. Whoever has longer to wait then sets another.
enum { LONGEST_DELAY = HORIZON - 2 };

typedef struct Mover Mover;

// Up to 64 movers, and a wheel of their alarms for the coming ticks.
typedef struct Crew {
    u64 alarms[HORIZON];
    Mover *movers;
    struct Crew *next;
} Crew;

typedef struct {
    Crew *crew;
    u64 bits;
} Bell;

INLINE void ring(const Bell *bell, u32 tick) { bell->crew->alarms[tick % HORIZON] |= bell->bits; }

// The tick in progress and whose turn it is. A part's movers lie in memory in their order.
static u32 current_tick;
static const Mover *current_mover;

INLINE void ring_at_next_turn(const Bell *bell, const Mover *mover) {
    ring(bell, current_tick + (mover <= current_mover));
}

// A fixed group of movers that are woken together.
typedef struct Bells {
    Bell bell;
    struct Bells *next;
} Bells;

static void add_bell(Bells **list, Bell bell) {
    if (!*list || (*list)->bell.crew != bell.crew) {
        Bells *bells = NEW(Bells, 1);
        bells->bell.crew = bell.crew;
        PUSH(*list, bells, next);
    }
    (*list)->bell.bits |= bell.bits;
}

// The list must not be empty.
INLINE void ring_all(const Bells *bells, u32 tick) {
    do ring(&bells->bell, tick);
    while ((bells = bells->next));
}
