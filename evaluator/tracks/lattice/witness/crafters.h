// Assemblers and furnaces. They cannot affect one another, so they wait in plain lists, one for
// each of the coming ticks, and only until a craft ends or can begin.
#pragma once
#include "prototypes.h"
#include "schedule.h"

enum { AGENDA = 128 };  // longer than any craft

// Four counts in one word, so that one subtraction compares them all with what a craft needs.
typedef union {
    struct {
        u8 input[2];
        u8 space;  // in the output buffer
        u8 idle;   // 1 unless it is on the agenda
    };
    u32 all;
} Stock;

typedef struct Crafter Crafter;
struct Crafter {
    Stock stock, needs;
    u64 due;  // when its latest craft ends
    u32 time;
    Item ingredient[2];
    Bells *feeders[2], *takers;
    Crafter *next_due, *next_in_part;
};

// The current part's lists.
static Crafter **agenda;

INLINE bool can_begin(u32 stock, const Crafter *crafter) {
    return !((stock - crafter->needs.all) & 0x80808080);
}

// An inserter has changed a buffer. A craft that this allows begins later in the tick.
INLINE void restock(Crafter *crafter, u64 now) {
    if (!can_begin(crafter->stock.all, crafter)) return;
    crafter->stock.idle = 0;
    PUSH(agenda[now % AGENDA], crafter, next_due);
}

INLINE void craft(Crafter *crafter, u64 now) {
    if (crafter->due == now) {
        if (crafter->stock.space == BUFFER_CAP && crafter->takers)
            ring_all(crafter->takers, now + 1);
        crafter->stock.space -= crafter->needs.space;
    }
    crafter->stock.idle = 1;
    Stock stock = crafter->stock;
    if (!can_begin(stock.all, crafter)) return;
    // Only a full buffer can have kept an inserter waiting.
    if (stock.all & BUFFER_CAP) ring_all(crafter->feeders[0], now + 1);
    if (stock.all & BUFFER_CAP << 8) ring_all(crafter->feeders[1], now + 1);
    // The space is only used up when the craft ends.
    crafter->stock.all = stock.all - (crafter->needs.all & ~(Stock){.space = 0xff}.all);
    crafter->due = now + crafter->time;
    PUSH(agenda[crafter->due % AGENDA], crafter, next_due);
}

INLINE void run_crafters(u64 now) {
    Crafter **list = &agenda[now % AGENDA], *crafter = *list;
    if (!crafter) return;
    *list = nullptr;
    do {
        Crafter *next = crafter->next_due;
        craft(crafter, now);
        crafter = next;
    } while (crafter);
}

INLINE u32 craft_left(const Crafter *crafter, u64 now) {
    return crafter->due > now ? crafter->due - now : 0;
}
