// How items lie on a belt, and how they move without being touched.
//
// Every position is a multiple of 32, so a tile has eight slots and items are at least two apart.
// A stretch is a piece of a track with one speed. Its items are a jam, packed against its
// downstream end, and behind that loose ones, which all move at full speed. The jam is a list.
// Loose items stay where they are in a buffer, a byte for each slot, while the address of slot 0,
// the origin, slides towards them. Those that have run into the jam join it when someone next
// looks at the stretch.
#pragma once
#include <wasm_simd128.h>

#include "prototypes.h"
#include "watches.h"

enum { TILE = 8, SPACING = 2, BLOCK = 16 };

// An item on a belt or in a hand. The top bit tells it from an empty slot.
typedef u8 Mark;
enum { PRESENT = 0x80 };
INLINE Mark mark_of(Item item) { return item | PRESENT; }
INLINE Item item_of(Mark mark) { return mark - PRESENT; }

#define NO_LEAD ((Mark *)0x70000000)  // above every address

enum { FRONT_MARGIN = 8 };  // of a buffer, for items that are leaving

struct Stretch {
    i64 first_origin, speed;  // the origin is first_origin + speed * moves
    i64 settle_beyond;        // the stretch is up to date until the origin passes this address

    // The jam has items in the slots base, base + 2, ... up to but excluding `jam`. The base is 0,
    // or 1 while the jam creeps into the next stretch.
    i32 base, jam;
    Mark *jammed;

    // An item taken from the jam leaves the list at once, though those behind it have yet to close
    // up. Most holes close before anyone looks.
    i32 hole;
    Mark *behind_hole;  // where the next item would be in the buffer, or null without a hole

    Mark *lead, *tail;  // the first loose item, and a bound on the last
    Mark *buffer, *last_origin;
    i32 length;
    bool mixed;  // it can carry more than one kind of item

    Bell exit;      // the gate or joint at its end, which waits for the lead
    i32 exit_slot;  // where that takes it: 0, or -1 for a joint

    Watch *blocked;      // givers that the jam leaves no room
    Watch *stuck;        // takers that have no use for the jammed item before them
    Watch *hungry;       // takers that wait for any item
    Watch **hungry_for;  // takers that wait for one kind, by item

    Mark *reported_origin;  // at the latest snapshot
    Stretch *next_in_part;
};

INLINE i64 address(const Mark *mark) { return (u32)mark; }

INLINE void reckon_settling(Stretch *stretch) {
    i32 joining = (i32)stretch->lead - stretch->jam;
    stretch->settle_beyond = MIN(joining, (i32)stretch->last_origin);
}

// The first loose item at or behind a place, or NO_LEAD.
INLINE Mark *next_loose(const Stretch *stretch, Mark *place) {
    for (const Mark *tail = stretch->tail; place <= tail; place += BLOCK) {
        u32 found = wasm_i8x16_bitmask(wasm_v128_load(place));
        if (found) return place + __builtin_ctz(found);
    }
    return NO_LEAD;
}

// Someone has looked while a hole is open, so the items behind it become loose.
INLINE void loosen_behind_hole(Stretch *stretch, u64 moves) {
    i32 hole = stretch->hole;
    const Mark *from = stretch->jammed + (hole >> 1), *end = stretch->jammed + (stretch->jam >> 1);
    Mark *to = stretch->lead = stretch->behind_hole;
    for (; from + 8 <= end; from += 8, to += BLOCK) wasm_v128_store(to, wasm_u16x8_load8x8(from));
    for (; from < end; to += SPACING) *to = *from++;
    stretch->tail = MAX(stretch->tail, to - SPACING);
    stretch->jam = hole;
    if (hole == stretch->base) stretch->base = stretch->jam = 0;

    FOR_WATCHES(watch, stretch->blocked, moves) if (watch->high >= hole) wake_now(watch);
    FOR_WATCHES(watch, stretch->stuck, moves) if (watch->high >= hole) wake_now(watch);
}

// The lead joins the jam, and so does every item that is packed behind it.
INLINE void join_jam(Stretch *stretch) {
    Mark *first = stretch->lead, *from = first;
    Mark *to = stretch->jammed + ((stretch->jam - stretch->base) >> 1);
    if (from[SPACING]) {
        for (;; from += BLOCK, to += 8) {
            v128_t eight = wasm_v128_load(from);
            if (wasm_i8x16_bitmask(eight) != 0x5555) break;
            wasm_v128_store64_lane(to, wasm_u8x16_narrow_i16x8(eight, eight), 0);
            wasm_v128_store(from, wasm_i8x16_const_splat(0));
        }
    }
    for (; *from; from += SPACING) *to++ = *from, *from = 0;
    stretch->jam += from - first;
    stretch->lead = next_loose(stretch, from);
}

// The origin has reached the end of the buffer, so it and the loose items go back to the start.
INLINE void rewind(Stretch *stretch, i64 distance) {
    stretch->first_origin -= distance;
    if (stretch->lead == NO_LEAD) {
        stretch->tail = nullptr;
        return;
    }
    for (Mark *from = stretch->lead; from <= stretch->tail; from += BLOCK) {
        wasm_v128_store(from - distance, wasm_v128_load(from));
        wasm_v128_store(from, wasm_i8x16_const_splat(0));
    }
    stretch->lead -= distance;
    stretch->tail -= distance;
}

OUTLINE Mark *settle(Stretch *stretch, u64 moves) {
    i64 origin = stretch->first_origin + stretch->speed * moves;
    if (stretch->behind_hole) {
        if (address(stretch->behind_hole - stretch->hole) > origin)
            loosen_behind_hole(stretch, moves);
        stretch->behind_hole = nullptr;
    }
    while (stretch->lead != NO_LEAD && address(stretch->lead - stretch->jam) < origin)
        join_jam(stretch);
    if (origin > address(stretch->last_origin)) {
        rewind(stretch, origin - address(stretch->buffer + FRONT_MARGIN));
        origin = address(stretch->buffer + FRONT_MARGIN);
    }
    reckon_settling(stretch);
    return (Mark *)(u32)origin;
}

// Brings a stretch up to date and returns its origin. Every use of a stretch begins with this.
INLINE Mark *look_at(Stretch *stretch, u64 moves) {
    i64 origin = stretch->first_origin + stretch->speed * moves;
    return origin > stretch->settle_beyond ? settle(stretch, moves) : (Mark *)(u32)origin;
}

// How many moves an item needs to come a distance nearer.
INLINE u32 moves_for(const Stretch *stretch, u32 distance) {
    return (distance - 1) / (u32)stretch->speed + 1;
}

// The same, as far as an alarm can reach.
INLINE u32 delay_for(const Stretch *stretch, u32 distance) {
    return MIN(moves_for(stretch, distance), LONGEST_DELAY);
}

INLINE bool jam_reaches(const Stretch *stretch, i32 tile) { return tile + 1 < stretch->jam; }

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
