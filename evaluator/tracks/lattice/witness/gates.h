// Whatever takes items from the edge of a belt: side-loads, splitters, lane splitters and sinks.
// A gate is one lane of one of these.
#pragma once
#include "lanes.h"
#include "links.h"

// How many of one item one gate or inserter has put into a sink. Each keeps its own counts, so
// that a shared sink does not join two parts of the factory into one.
typedef struct Count Count;
struct Count {
    u64 total;
    u64 noted[2];  // for each search in cycles.h
    Count *next_in_part, *next_in_sink;
    Item item;
};

typedef struct Gate {
    enum : u8 { PASS, SPLIT, DRAIN } job;
    u8 slot;
    u8 preferred;  // a splitter's output
    Spot from[2], to[2];
    Count *counts;  // by item
} Gate;

// An item at the edge, or one just behind it.
enum { QUEUING = 0b101 };

INLINE Item take_edge(const Spot *spot) {
    bool woke;  // only inserters, whose phase is over
    return take(spot, 0, &woke);
}

// A gate needs both an item and room, so it can sleep on either. It picks the likelier to last.
INLINE void pass(const Gate *gate) {
    const Spot *from = gate->from, *to = gate->to;
    if (*from->cell & EDGE) {
        if (!in_the_way(to, gate->slot)) put(to, gate->slot, take_edge(from));
        if (*from->cell & QUEUING) return await_room(to, gate->slot);
    }
    await_item(from, EDGE);
}

INLINE void split_from(Gate *gate, const Spot *from) {
    if (!(*from->cell & EDGE)) return;
    const Spot *to = gate->to + gate->preferred;
    if (!in_the_way(to, ENTRY_SLOT)) gate->preferred ^= 1;
    else if (in_the_way(to = gate->to + (gate->preferred ^ 1), ENTRY_SLOT)) return;
    put(to, ENTRY_SLOT, take_edge(from));
}

INLINE void split(Gate *gate, u64 now) {
    const Spot *from = gate->from, *to = gate->to;
    split_from(gate, from + (~now & 1));
    split_from(gate, from + (now & 1));
    if ((*from[0].cell | *from[1].cell) & QUEUING && in_the_way(to, ENTRY_SLOT) &&
        in_the_way(to + 1, ENTRY_SLOT)) {
        await_room(to, ENTRY_SLOT);
        await_room(to + 1, ENTRY_SLOT);
    } else {
        await_item(from, EDGE);
        await_item(from + 1, EDGE);
    }
}

INLINE void drain(const Gate *gate) {
    if (*gate->from->cell & EDGE) gate->counts[take_edge(gate->from)].total++;
    await_item(gate->from, EDGE);
}

// No gate can free the way for another in the same tick, so late wakers can wait for the next.
INLINE void run_gates(Crew *crew, u64 now) {
    for (; crew; crew = crew->next) {
        u64 waiting = crew->woken;
        if (!waiting) continue;
        crew->woken = 0;
        do {
            Gate *gate = (Gate *)crew->members + __builtin_ctzll(waiting);
            if (gate->job == PASS) pass(gate);
            else if (gate->job == SPLIT) split(gate, now);
            else drain(gate);
        } while (waiting &= waiting - 1);
    }
}
