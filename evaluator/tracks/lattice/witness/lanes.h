// Items on belts. Every position is a multiple of 32, so one lane of a tile is a cell of eight
// slots, one bit each, and neighbouring items are at least two slots apart. A slot is named by
// its bit address in memory, which falls as an item advances.
#pragma once
#include "prototypes.h"
#include "scenario.h"
#include "schedule.h"

// Cells are laid out in sheets. At a fixed distance from each cell are two more bytes, which mark
// the slots that someone is waiting on.
enum {
    SHEET = 2048,
    WANT_ITEM = SHEET,      // wake the cell's takers when an item lands here
    WANT_ROOM = 2 * SHEET,  // wake the cell's givers when this slot is vacated
    PLANES = 3,
};

enum : u8 { EDGE = 0x01, WHOLE_TILE = 0xff, LAST_SLOT = 0x80 };
enum : u32 { NO_SLOT = ~0u };

typedef struct {
    Listener *takers, *givers;
} Audience;

// A piece of a track with one speed. Its items are a jam, which stands packed against the
// downstream end, and behind the jam loose ones, which all move at that speed.
typedef struct Stretch Stretch;
struct Stretch {
    Stretch *next_moving;
    u32 start;  // its first slot
    u32 jam;    // where the next item will come to rest
    u32 hole;   // a slot in the jam whose item was just taken, or 0
    u32 lead;   // the first loose item, or NO_SLOT
    u32 tail;   // no loose item is behind this slot; 0 without any
    u32 speed;
    bool closes_holes;  // a jam here advances in one tick, and nobody can tell its items apart
    bool listed;        // in the list of moving tracks
    Stretch *track;     // the track's first stretch, which stands for all of it
    Stretch *upstream;
    u8 *cells, *last_cell;
    Audience *audiences;  // by cell

    // Items keep their order, so a stretch that can carry several kinds lists them in a queue.
    Item *queue, *queue_end, *store, *store_end;
    Item only_item;

    Stretch *next_in_part;
};

// The tracks of the current part that may move in this tick.
static Stretch *moving_tracks;

INLINE u32 slot_of(const u8 *cell, u32 index) { return (u32)cell * 8 + index; }
INLINE u8 *cell_of(u32 slot) { return (u8 *)(slot / 8); }

// The slots from this one on. The first 56 bits are sure to be filled in.
INLINE u64 slots_from(u32 slot) { return *(AnyU64 *)cell_of(slot) >> slot % 8; }

INLINE Audience *audience(const Stretch *stretch, const u8 *cell) {
    return stretch->audiences + (cell - stretch->cells);
}

INLINE void wake_takers(const Stretch *stretch, u8 *cell) {
    cell[WANT_ITEM] = 0;
    wake(audience(stretch, cell)->takers);
}

INLINE void wake_givers(const Stretch *stretch, u8 *cell) {
    cell[WANT_ROOM] = 0;
    wake(audience(stretch, cell)->givers);
}

INLINE void start_moving(Stretch *stretch) {
    Stretch *track = stretch->track;
    if (track->listed) return;
    track->listed = true;
    PUSH(moving_tracks, track, next_moving);
}

// Makes the first item at or behind a slot the lead.
INLINE void find_lead(Stretch *stretch, u32 slot) {
    for (u32 tail = stretch->tail; slot <= tail; slot += 56) {
        u64 slots = slots_from(slot);
        if (!slots) continue;
        stretch->lead = slot + __builtin_ctzll(slots);
        return;
    }
    stretch->lead = NO_SLOT;
    stretch->tail = 0;
}

// Cuts the jam short at a slot, or at its hole if that comes first. The rest becomes loose.
INLINE void loosen(Stretch *stretch, u32 slot) {
    if (stretch->hole) slot = MIN(slot, stretch->hole);
    stretch->tail = MAX(stretch->tail, stretch->jam - 2);
    stretch->jam = slot;
    stretch->hole = 0;
    find_lead(stretch, slot);
}

// The place in the queue of the first item at or behind a slot.
INLINE Item *queued_at(const Stretch *stretch, u32 slot) {
    Item *place = stretch->queue;
    const AnyU64 *word = (AnyU64 *)stretch->cells;
    for (slot -= stretch->start; slot >= 64; slot -= 64) place += __builtin_popcountll(*word++);
    return place + __builtin_popcountll(*word & ~(~(u64)0 << slot));
}

INLINE void enqueue(Stretch *stretch, Item *place, Item item) {
    __builtin_memmove(place + 1, place, stretch->queue_end - place);
    *place = item;
    if (++stretch->queue_end < stretch->store_end) return;
    u32 length = stretch->queue_end - stretch->queue;
    stretch->queue = __builtin_memmove(stretch->store, stretch->queue, length);
    stretch->queue_end = stretch->queue + length;
}

INLINE Item dequeue(Stretch *stretch, Item *place) {
    Item item = *place, *front = stretch->queue++;
    __builtin_memmove(front + 1, front, place - front);
    return item;
}

INLINE Item head_item(const Spot *spot) {
    const Stretch *stretch = spot->stretch;
    return stretch->queue ? *queued_at(stretch, slot_of(spot->cell, 0)) : stretch->only_item;
}

// The items that leave no room at a slot.
INLINE u32 in_the_way(const Spot *spot, u32 index) { return *spot->cell & 7 << (index - 1); }

INLINE void await_room(const Spot *spot, u32 index) {
    spot->cell[WANT_ROOM] |= in_the_way(spot, index);
}

INLINE void await_item(const Spot *spot, u8 slots) { spot->cell[WANT_ITEM] |= slots; }

// Puts an item where there is room. Returns whether that woke anyone.
INLINE bool put(const Spot *spot, u32 index, Item item) {
    Stretch *stretch = spot->stretch;
    u8 *cell = spot->cell;
    u32 slot = slot_of(cell, index);
    if (stretch->queue) enqueue(stretch, queued_at(stretch, slot), item);
    *cell |= 1 << index;
    if (slot < stretch->jam) {
        stretch->hole = 0;
    } else {
        if (slot > stretch->tail) stretch->tail = slot;
        if (slot < stretch->lead) stretch->lead = slot, start_moving(stretch);
    }
    // Inserters always watch the last slot. Those who watch only the edge can sleep on.
    if (!(cell[WANT_ITEM] & LAST_SLOT)) return false;
    wake_takers(stretch, cell);
    return true;
}

// Takes the head of a cell, which is in the given slot. Sets `woke` if that woke anyone.
INLINE Item take(const Spot *spot, u32 index, bool *woke) {
    Stretch *stretch = spot->stretch;
    u8 *cell = spot->cell;
    u32 slot = slot_of(cell, index);
    *cell ^= 1 << index;
    if (slot < stretch->jam) {
        if (stretch->closes_holes && !stretch->hole) stretch->hole = slot;
        else loosen(stretch, slot);
        start_moving(stretch);
    } else if (slot == stretch->lead) {
        find_lead(stretch, slot);
    }
    if (index && cell[WANT_ROOM] >> index & 1) wake_givers(stretch, cell), *woke = true;
    if (!stretch->queue) return stretch->only_item;
    // An inserter that refused this head may want the next.
    if (cell[WANT_ITEM] & LAST_SLOT) wake_takers(stretch, cell), *woke = true;
    return dequeue(stretch, queued_at(stretch, slot));
}
