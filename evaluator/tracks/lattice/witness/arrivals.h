// Inserters that wait for an item to come along the belt. A loose item's arrival can be foreseen,
// and can only turn out later, so they sleep until then.
//
// Those who want the same thing from a stretch form a queue, from upstream to downstream. Each
// minds only the belt between itself and the one before it, since an item that comes from farther
// up is seldom left. Whoever lets an item go by leaves the queue, and the next takes over.
#pragma once
#include "stretches.h"

// Sets the alarm for the first wanted item in a taker's care. Returns false, and sets none, if
// that is on its tile already.
INLINE bool forecast(View lane, bool any) {
    Watch *taker = lane.watch;
    Stretch *stretch = lane.stretch;
    Mark *place = MAX(lane.origin + taker->low, stretch->lead), *last = stretch->tail;
    if (taker->previous) last = MIN(last, lane.origin + taker->previous->low - 1);
    for (v128_t wanted = wasm_v128_load8_splat(&taker->wanted); place <= last; place += BLOCK) {
        v128_t slots = wasm_v128_load(place);
        u32 found = wasm_i8x16_bitmask(any ? slots : wasm_i8x16_eq(slots, wanted));
        if (!found) continue;
        if ((place += __builtin_ctz(found)) > last) break;
        i32 distance = place - lane.origin - taker->high;
        if (distance <= 0) return false;
        wake_after(taker, lane.moves, delay_for(stretch, distance), true);
        return true;
    }
    taker->until = NEVER;
    return true;
}

// Takers on one tile queue in the order of their turns.
INLINE bool goes_before(const Watch *one, const Watch *other) {
    return one->low != other->low ? one->low > other->low : one->mover < other->mover;
}

INLINE void join_queue(Watch *taker) {
    Watch *previous = nullptr, *next = *taker->list;
    while (next && goes_before(next, taker)) previous = next, next = next->next;
    taker->listed = true;
    taker->previous = previous;
    taker->next = next;
    *(previous ? &previous->next : taker->list) = taker;
    if (next) next->previous = taker;
}

OUTLINE void leave_queue(Watch *taker, u64 moves) {
    Watch *previous = taker->previous, *next = taker->next;
    taker->listed = false;
    taker->until = NEVER;
    *(previous ? &previous->next : taker->list) = next;
    if (!next) return;
    next->previous = previous;
    View lane = view(next, moves);
    if (!jam_reaches(lane.stretch, next->low) &&
        (next->wanted ? forecast(lane, false) : forecast(lane, true)))
        return;
    wake_now(next);
}

// Due at the end of each of the inserter's turns: it has let go any item that it was woken for.
INLINE void leave_if_lapsed(Watch *taker, u64 moves) {
    if (taker->until <= moves) leave_queue(taker, moves);
}

// The jam must not reach the taker.
INLINE void await_item(View lane, bool any) {
    Watch *taker = lane.watch;
    if (!taker->listed) join_queue(taker);
    else if (taker->until > lane.moves) return;
    if (forecast(lane, any)) return;
    // The item is here, behind one that is not wanted.
    taker->until = 0;
    ring(&taker->bell, (u32)lane.moves + 2);
}

// Tells the nearest taker downstream of an item that has just been put on the belt.
INLINE void announce(Watch *taker, View lane, i32 slot) {
    while (taker && taker->low > slot) taker = taker->next;
    if (!taker) return;
    i32 distance = slot - taker->high;
    if (distance <= 0) {
        do wake_now(taker);
        while ((taker = taker->next) && taker->high >= slot);
        return;
    }
    u32 delay = delay_for(lane.stretch, distance);
    if (lane.moves + delay < taker->until) wake_after(taker, lane.moves, delay, true);
}
