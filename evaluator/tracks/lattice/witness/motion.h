// Belt movement. On a stretch only the first gap ever shrinks, so a tick shifts all loose items
// at once, sixteen tiles at a time, and the jam costs nothing.
#pragma once
#include <wasm_simd128.h>

#include "lanes.h"

// Empty cells after a stretch, which its shifts may read and rewrite.
enum { PADDING = 16 };

#define PACKED 0x5555555555555555

INLINE void wake_watchers(const Stretch *stretch, u8 *block, v128_t sprung) {
    u32 tiles = wasm_i8x16_bitmask(wasm_i8x16_ne(sprung, wasm_i8x16_const_splat(0)));
    do {
        u8 *cell = block + __builtin_ctz(tiles);
        if (cell[WANT_ITEM] & *cell) wake_takers(stretch, cell);
        if (cell[WANT_ROOM] & ~*cell) wake_givers(stretch, cell);
    } while (tiles &= tiles - 1);
}

INLINE v128_t shifted(const u8 *block, u32 distance) {
    return wasm_u64x2_shr(wasm_v128_load(block), distance) |
           wasm_i64x2_shl(wasm_v128_load(block + 8), -distance);
}

// The watched slots of a block that now hold what their watchers are waiting for.
INLINE v128_t sprung_by(v128_t slots, const u8 *block) {
    return wasm_v128_bitselect(
        wasm_v128_load(block + WANT_ITEM), wasm_v128_load(block + WANT_ROOM), slots);
}

// Moves every loose item forward. There must be room in front of the lead.
INLINE void shift_loose(Stretch *stretch, u32 distance) {
    u32 lead = stretch->lead -= distance;
    u8 *block = cell_of(lead), *last = cell_of(stretch->tail);
    stretch->tail -= distance;
    if (slot_of(block, 0) < stretch->jam) {
        // The first cell is shared with the jam, whose slots stay as they are.
        v128_t loose = wasm_i64x2_replace_lane(wasm_i64x2_const_splat(-1), 0, ~(u64)0 << lead % 8);
        v128_t slots = wasm_v128_bitselect(shifted(block, distance), wasm_v128_load(block), loose);
        wasm_v128_store(block, slots);
        v128_t sprung = sprung_by(slots, block) & loose;
        if (wasm_v128_any_true(sprung)) wake_watchers(stretch, block, sprung);
        if ((block += 16) > last) return;
    }
    do {
        v128_t slots = shifted(block, distance);
        wasm_v128_store(block, slots);
        v128_t sprung = sprung_by(slots, block);
        if (wasm_v128_any_true(sprung)) wake_watchers(stretch, block, sprung);
    } while ((block += 16) <= last);
}

// The lead has reached the jam. It joins it, with all that are packed behind it.
INLINE void join_jam(Stretch *stretch) {
    u32 slot = stretch->jam, packed;
    while ((packed = __builtin_ctzg(slots_from(slot) ^ PACKED, 64)) >= 56) slot += 56;
    find_lead(stretch, stretch->jam = slot + packed);
}

// When a jam advances by one item, only two slots change: its hole fills and its end empties.
INLINE void close_hole(Stretch *stretch) {
    u32 hole = stretch->hole, end = stretch->jam -= 2;
    stretch->hole = 0;
    u8 *filled = cell_of(hole), *emptied = cell_of(end);
    *filled ^= 1 << hole % 8;
    *emptied ^= 1 << end % 8;
    if (filled[WANT_ITEM] & *filled) wake_takers(stretch, filled);
    if (emptied[WANT_ROOM] & ~*emptied) wake_givers(stretch, emptied);
}

// One tick of a stretch whose jam stays where it is. Returns whether any item is still loose.
INLINE bool move_stretch(Stretch *stretch) {
    if (stretch->hole) close_hole(stretch);
    if (stretch->lead == NO_SLOT) return false;
    for (u32 distance = stretch->speed;;) {
        u32 gap = stretch->lead - stretch->jam;
        if (gap > distance) return shift_loose(stretch, distance), true;
        if (gap) shift_loose(stretch, gap);
        join_jam(stretch);
        if (stretch->lead == NO_SLOT) return false;
        if (!(distance -= gap)) return true;
    }
}

// Items that leave a stretch land in a spare cell in front of it. This hands them downstream.
INLINE void hand_over(Stretch *from, Stretch *to, u32 slots) {
    u8 *cell = to->last_cell;
    from->cells[-1] = 0;
    *cell |= slots;
    if (to->lead == NO_SLOT) to->lead = slot_of(cell, __builtin_ctz(slots));
    to->tail = slot_of(cell, 31 - __builtin_clz(slots));
    if (cell[WANT_ITEM] & slots) wake_takers(to, cell);
    if (!from->queue) return;
    do enqueue(to, to->queue_end, *from->queue++);
    while (slots &= slots - 1);
}

// One tick of a stretch that flows into another, which has already moved.
INLINE bool move_into(Stretch *stretch, Stretch *downstream) {
    u32 start = stretch->start;
    // The first slot open to it: two behind the last item downstream.
    u32 open = start + 25 - __builtin_clzg((u32)*downstream->last_cell, 32);
    bool has_jam = stretch->jam != start;
    bool crosses = open < start && (has_jam || stretch->lead <= start + stretch->speed);
    if (crosses) {
        if (has_jam) loosen(stretch, start);
        stretch->jam = open;
    }
    bool loose = move_stretch(stretch);
    if (!crosses) return loose;
    if (stretch->cells[-1]) hand_over(stretch, downstream, stretch->cells[-1]);
    loosen(stretch, start);
    return true;
}

INLINE void move_tracks(void) {
    Stretch **link = &moving_tracks;
    for (Stretch *track; (track = *link);) {
        bool moving = move_stretch(track);
        for (Stretch *stretch = track; stretch->upstream; stretch = stretch->upstream)
            moving |= move_into(stretch->upstream, stretch);
        if (moving) {
            link = &track->next_moving;
        } else {
            *link = track->next_moving;
            track->listed = false;
        }
    }
}
