// Putting items on belts and taking them off. Whoever does either wakes those whom it affects.
#pragma once
#include "arrivals.h"

// Taking

// The first item of a tile.
typedef struct {
    Mark mark;  // 0 on an empty tile
    bool jammed;
    i32 slot;
} Head;

INLINE Head head_of(View lane) {
    i32 tile = lane.watch->low;
    if (jam_reaches(lane.stretch, tile))
        return (Head){lane.stretch->jammed[tile >> 1], true, tile + lane.stretch->base};
    u64 slots = *(AnyU64 *)(lane.origin + tile);
    if (!slots) return (Head){};
    i32 slot = tile + (u32)__builtin_ctzll(slots) / 8;
    return (Head){lane.origin[slot], false, slot};
}

// On a stretch with one kind of item, the list reads the same without it.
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
            wake_after(giver, lane.moves, moves_for(stretch, last + 1 - giver->low), giver->early);
    }
    FOR_WATCHES(taker, stretch->stuck, lane.moves) {
        if (taker->high < slot) continue;
        if (taker->low <= slot) wake_now(taker);
        else wake_after(taker, lane.moves, 1, true);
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

// Sets the exit's alarm for the lead, on a stretch without a jam.
INLINE void await_lead(View lane, const Bell *exit, i32 slot) {
    Mark *lead = lane.stretch->lead;
    if (lead == NO_LEAD) return;
    ring(exit, (u32)lane.moves + delay_for(lane.stretch, lead - lane.origin - slot));
}

// Giving. A giver watches its slot and the one on either side.

INLINE bool jam_blocks(const Watch *watch) { return watch->low + 1 < watch->stretch->jam; }

INLINE bool has_room(View lane) {
    return !jam_blocks(lane.watch) && !(*(AnyU32 *)(lane.origin + lane.watch->low) & 0xffffff);
}

// Loose items pass quickly, and any of them may be taken, so a giver just tries again.
INLINE void await_room(Watch *watch, u64 moves) {
    if (jam_blocks(watch)) sleep_on(watch);
    else ring(&watch->bell, (u32)moves + 1 + watch->early);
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
        if (place < stretch->lead) {
            stretch->lead = place;
            reckon_settling(stretch);
            u32 distance = slot - stretch->exit_slot;
            if (!stretch->jam) ring(&stretch->exit, (u32)lane.moves + delay_for(stretch, distance));
        }
    }
    announce(stretch->hungry, lane, slot);
    if (stretch->hungry_for) announce(stretch->hungry_for[item_of(mark)], lane, slot);
}

INLINE void put(View lane, Mark mark) { put_at(lane, lane.watch->low + 1, mark); }
