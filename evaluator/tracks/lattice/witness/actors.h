// Sources and inserters. Each sleeps until its timer runs out or until the one thing that stops
// it has changed.
#pragma once
#include "crafters.h"
#include "gates.h"

typedef enum {
    FROM_SOURCE,
    FROM_CRAFTER,
    FROM_BELT,   // any head will do, or all are of one kind
    FROM_CHOICE, // a belt whose heads may differ, for a crafter
} Origin;

typedef enum { TO_BELT, TO_CRAFTER, TO_SINK, TARGETS } Target;

// An actor's job selects code that is compiled for its own origin and target.
#define INSERTER_JOB(origin, target) (2 * ((origin) * TARGETS + (target)))
enum { HOLDING = 1, EMIT = INSERTER_JOB(FROM_CHOICE, TO_SINK) };

typedef struct Actor Actor;
struct Actor {
    u64 bit;  // in its crew
    u32 job;
    Item item;  // a source's, or the last one picked up
    Spot to;
    union {
        struct {
            u64 due;       // the first tick on which it may pick up or deliver
            Spot from[2];  // far lane first
            Crafter *origin, *target;
            u8 *buffer;     // the target's, for `item`
            Count *counts;  // by item
        };
        struct {
            u64 period;
            u64 blocked_since;  // it has had no room on any tick from this one on
            Actor *next_source;
        };
    };
};

// The ticks that the current part has skipped, which its clock does not count.
static u64 skipped;

INLINE void emit(Shift *shift, Actor *source) {
    u64 now = shift->now;
    if (in_the_way(&source->to, ENTRY_SLOT)) {
        if (source->blocked_since == NEVER) source->blocked_since = now;
        return await_room(&source->to, ENTRY_SLOT);
    }
    u64 phase = (now + skipped) % source->period;
    if (!phase) {
        if (put(&source->to, ENTRY_SLOT, source->item)) admit_woken(shift, source->bit);
        if (source->to.stretch->jam >= slot_of(source->to.cell, ENTRY_SLOT)) {
            source->blocked_since = now + 1;
            return await_room(&source->to, ENTRY_SLOT);
        }
    }
    source->blocked_since = NEVER;
    set_alarm(shift, source->bit, now + MIN(source->period - phase, HORIZON - 1));
}

// A crafter wakes its inserters unasked. A belt has to be asked.
INLINE bool target_refuses(const Actor *inserter, Target target) {
    if (target == TO_CRAFTER) return *inserter->buffer == BUFFER_CAP;
    if (target == TO_SINK || !in_the_way(&inserter->to, ENTRY_SLOT)) return false;
    await_room(&inserter->to, ENTRY_SLOT);
    return true;
}

INLINE void take_head(Shift *shift, Actor *inserter, const Spot *lane) {
    bool woke = false;
    inserter->item = take(lane, __builtin_ctz(*lane->cell), &woke);
    if (woke) admit_woken(shift, inserter->bit);
}

// How much a crafter wants the head of a lane, and the buffer for it. A lower rank is better.
typedef struct {
    u32 rank;
    u8 *buffer;
} Claim;

enum { REFUSED = BUFFER_CAP + 1 };

INLINE Claim claim(Crafter *crafter, const Spot *lane) {
    if (!*lane->cell) return (Claim){REFUSED, nullptr};
    Item item = head_item(lane);
    u8 *buffer = crafter->stock.input;
    if (item != crafter->ingredient[0] && (buffer++, item != crafter->ingredient[1]))
        return (Claim){REFUSED, nullptr};
    return (Claim){item == COAL && *buffer < BUFFER_CAP ? 0 : *buffer + 1, buffer};
}

INLINE void await_new_head(const Spot *lane) {
    u32 slots = *lane->cell;
    if (!slots) await_item(lane, WHOLE_TILE);
    // A lone item can only be followed by one that has yet to enter the tile.
    else if (lane->stretch->queue) await_item(lane, slots & (slots - 1) ? WHOLE_TILE : 0xe0);
}

INLINE bool choose(Shift *shift, Actor *inserter) {
    const Spot *lane = inserter->from;
    Claim best = claim(inserter->target, lane), near = claim(inserter->target, lane + 1);
    if (near.rank < best.rank) best = near, lane++;
    if (best.rank == REFUSED) return await_new_head(lane), await_new_head(lane + 1), false;
    inserter->buffer = best.buffer;
    take_head(shift, inserter, lane);
    return true;
}

INLINE bool pick_up(Shift *shift, Actor *inserter, Origin origin, Target target) {
    if (origin == FROM_CHOICE) return choose(shift, inserter);
    if (origin == FROM_CRAFTER && inserter->origin->stock.space == BUFFER_CAP) return false;
    if (target_refuses(inserter, target)) return false;
    if (origin == FROM_CRAFTER) {
        inserter->origin->stock.space++;
        restock(inserter->origin, shift->now);
    } else if (origin == FROM_BELT) {
        const Spot *lane = inserter->from;
        if (!*lane->cell && !*(++lane)->cell) {
            await_item(inserter->from, WHOLE_TILE);
            await_item(inserter->from + 1, WHOLE_TILE);
            return false;
        }
        take_head(shift, inserter, lane);
    }
    return true;
}

INLINE void fetch(Shift *shift, Actor *inserter, Origin origin, Target target) {
    if (shift->now < inserter->due) return set_alarm(shift, inserter->bit, inserter->due);
    if (!pick_up(shift, inserter, origin, target)) return;
    inserter->job = INSERTER_JOB(origin, target) + HOLDING;
    set_alarm(shift, inserter->bit, inserter->due = shift->now + SWING);
}

INLINE void deliver(Shift *shift, Actor *inserter, Origin origin, Target target) {
    if (shift->now < inserter->due || target_refuses(inserter, target)) return;
    inserter->job = INSERTER_JOB(origin, target);
    inserter->due = shift->now + SWING + 1;
    if (target == TO_BELT) {
        if (put(&inserter->to, ENTRY_SLOT, inserter->item)) admit_woken(shift, inserter->bit);
    } else if (target == TO_CRAFTER) {
        bool full = ++*inserter->buffer == BUFFER_CAP;
        restock(inserter->target, shift->now);
        if (full && origin != FROM_CHOICE) return;
    } else {
        inserter->counts[inserter->item].total++;
    }
    // As with a full target above, an alarm is no use while there is nothing to fetch.
    if (origin == FROM_CRAFTER && inserter->origin->stock.space == BUFFER_CAP) return;
    set_alarm(shift, inserter->bit, shift->now + SWING + 1);
}

#define INSERTER_CASES(origin, target)                                          \
    case INSERTER_JOB(origin, target): return fetch(shift, actor, origin, target); \
    case INSERTER_JOB(origin, target) + HOLDING: return deliver(shift, actor, origin, target)

INLINE void act(Shift *shift, Actor *actor) {
    switch (actor->job) {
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
    case EMIT: return emit(shift, actor);
    default: __builtin_unreachable();
    }
}

INLINE void run_actors(Crew *crew, u64 now) {
    do {
        u64 *alarm = &crew->alarms[now % HORIZON];
        Shift shift = {crew, crew->woken | *alarm, now};
        if (!shift.waiting) continue;
        crew->woken = *alarm = 0;
        do act(&shift, (Actor *)crew->members + __builtin_ctzll(shift.waiting));
        while (shift.waiting &= shift.waiting - 1);
    } while ((crew = crew->next));
}

INLINE u32 swing_left(const Actor *inserter, u64 now) {
    u32 left = inserter->due > now ? inserter->due - now : 0;
    return inserter->job & HOLDING ? MAX(left, 1) : MAX(left, 1) - 1;
}
