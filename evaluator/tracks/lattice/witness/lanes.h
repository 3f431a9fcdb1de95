// Putting items on belts, taking them off, and waiting to do either. A loose item's arrival
// anywhere on its stretch can be foreseen, and can only turn out later, so a taker sleeps until
// then. Whoever changes a stretch brings forward the alarms that the change affects.
#pragma once
#include "stretches.h"

// A watch on a stretch that is up to date.
typedef struct {
    Watch *watch;
    Stretch *stretch;
    Mark *origin;
    u64 moves;
} View;

INLINE View view(Watch *watch, u64 moves) {
    Stretch *stretch = watch->stretch;
    return (View){watch, stretch, look_at(stretch, moves), moves};
}

// Taking

// The first item of a tile.
typedef struct {
    Mark mark;  // 0 on an empty tile
    bool jammed;
    i32 slot;
} Head;

INLINE bool jam_reaches(const Stretch *stretch, i32 tile) { return tile + 1 < stretch->jam; }

INLINE Head head_of(View lane) {
    i32 tile = lane.watch->low;
    if (jam_reaches(lane.stretch, tile))
        return (Head){lane.stretch->jammed[tile >> 1], true, tile + lane.stretch->base};
    u64 slots = *(AnyU64 *)(lane.origin + tile);
    if (!slots) return (Head){};
    i32 slot = tile + (u32)__builtin_ctzll(slots) / 8;
    return (Head){lane.origin[slot], false, slot};
}

INLINE void unlist_jammed(Stretch *stretch, u32 index) {
    if (!stretch->mixed) return;
    Mark *place = stretch->jammed + index, *end = stretch->jammed + (stretch->jam >> 1) + 1;
    do wasm_v128_store(place, wasm_v128_load(place + 1));
    while ((place += BLOCK) < end);
}

INLINE void take_jammed(View lane, i32 slot) {
    Stretch *stretch = lane.stretch;
    i32 last = stretch->jam -= SPACING;
    if (slot < last) {
        unlist_jammed(stretch, slot >> 1);
        stretch->hole = slot;
        stretch->behind_hole = lane.origin + slot + SPACING;
        stretch->settle_beyond = 0;
    } else {
        if (last == stretch->base) stretch->base = stretch->jam = 0;
        reckon_settling(stretch);
    }
    // There is room in the hole now, and at the end of the jam once that has advanced.
    FOR_WATCHES(giver, stretch->blocked, lane.moves) {
        if (giver->high < slot) continue;
        if (giver->low <= slot) wake_now(giver);
        else if (giver->low > last - SPACING)
            wake_after(giver, lane.moves, moves_for(stretch, last + 1 - giver->low));
    }
    FOR_WATCHES(taker, stretch->stuck, lane.moves) {
        if (taker->high < slot) continue;
        if (taker->low <= slot) wake_now(taker);
        else wake_after(taker, lane.moves, 1);
    }
}

INLINE void take_loose(Stretch *stretch, Mark *place) {
    *place = 0;
    if (place != stretch->lead) return;
    stretch->lead = next_loose(stretch, place + SPACING);
    reckon_settling(stretch);
}

INLINE void take(View lane, Head head) {
    if (head.jammed) take_jammed(lane, head.slot);
    else take_loose(lane.stretch, lane.origin + head.slot);
}

// Sleeps until the item in a place, or one that is put on the stretch, may be in the watch's slots.
INLINE void await_arrival(View lane, const Mark *place) {
    Watch *watch = lane.watch;
    enlist(watch);
    if (place == NO_LEAD) return (void)(watch->until = NEVER);
    i32 distance = place - lane.origin - watch->high;
    u32 delay = distance > 0 ? moves_for(lane.stretch, distance) : 1;
    wake_after(watch, lane.moves, MIN(delay, LONGEST_DELAY));
}

// The jam must not reach the watch.
INLINE void await_any(View lane) {
    Mark *place = lane.origin + lane.watch->low, *lead = lane.stretch->lead;
    await_arrival(lane, lead >= place ? lead : next_loose(lane.stretch, place));
}

INLINE void await_kind(View lane, Mark mark) {
    Mark *place = lane.origin + lane.watch->low;
    v128_t wanted = wasm_u8x16_splat(mark);
    for (const Mark *tail = lane.stretch->tail; place <= tail; place += BLOCK) {
        u32 found = wasm_i8x16_bitmask(wasm_i8x16_eq(wasm_v128_load(place), wanted));
        if (found) return await_arrival(lane, place + __builtin_ctz(found));
    }
    sleep_on(lane.watch);
}

// Giving. A giver watches its slot and the one on either side.

INLINE bool jam_blocks(const Watch *watch) { return watch->low + 1 < watch->stretch->jam; }

INLINE bool has_room(View lane) {
    return !jam_blocks(lane.watch) && !(*(AnyU32 *)(lane.origin + lane.watch->low) << 8);
}

// Loose items pass quickly, and any of them may be taken, so a giver just tries again.
INLINE void await_room(Watch *watch, u64 moves) {
    if (jam_blocks(watch)) sleep_on(watch);
    else ring(&watch->bell, (u32)moves + 1 + watch->early);
}

INLINE void announce(Watch **takers, View lane, i32 slot) {
    FOR_WATCHES(taker, *takers, lane.moves) {
        if (slot < taker->low) continue;
        i32 distance = slot - taker->high;
        if (distance <= 0) {
            wake_now(taker);
            continue;
        }
        u32 delay = moves_for(lane.stretch, distance);
        if (lane.moves + delay < taker->until)
            wake_after(taker, lane.moves, MIN(delay, LONGEST_DELAY));
    }
}

INLINE void put_at(View lane, i32 slot, Mark mark) {
    Stretch *stretch = lane.stretch;
    if (slot == stretch->jam) {
        stretch->jammed[slot >> 1] = mark;
        stretch->jam += SPACING;
        reckon_settling(stretch);
    } else {
        Mark *place = lane.origin + slot;
        *place = mark;
        if (place > stretch->tail) stretch->tail = place;
        if (place < stretch->lead) stretch->lead = place, reckon_settling(stretch);
    }
    announce(&stretch->hungry, lane, slot);
    if (stretch->hungry_for) announce(&stretch->hungry_for[item_of(mark)], lane, slot);
}

INLINE void put(View lane, Mark mark) { put_at(lane, lane.watch->low + 1, mark); }
