// A part is a piece of the factory that exchanges no items with the rest. Each has its own clock
// and runs on its own, so one can skip cycles while another never repeats.
#pragma once
#include "actors.h"
#include "motion.h"

// The crews of one phase, in order.
typedef struct {
    Crew *first, *last;
    u32 vacancies;  // members that have yet to join
} Roster;

typedef struct Part Part;
struct Part {
    u64 clock;    // ticks simulated
    u64 skipped;  // always even, so the clock tells a splitter which input goes first
    Roster actors, gates;
    Stretch *moving_tracks;
    Crafter **agenda;

    Actor *sources;
    Stretch *stretches;
    Crafter *crafters;
    Count *counts;
    u32 size;  // its actors and gates

    struct Search *searches;
    Part *next;
};

static Part *parts;

// For the parts that have no crafter.
static Crafter *empty_agenda[AGENDA];

INLINE u64 tick_of(const Part *part) { return part->clock + part->skipped; }

// Crafters and sinks share nothing, so sinks can go first, with the other gates.
OUTLINE void run_until(Part *part, u64 tick) {
    Crew *actors = part->actors.first, *gates = part->gates.first;
    u64 now = part->clock, end = tick - part->skipped;
    moving_tracks = part->moving_tracks;
    agenda = part->agenda;
    skipped = part->skipped;
    while (now < end) {
        now++;
        run_actors(actors, now);
        move_tracks();
        run_gates(gates, now);
        run_crafters(now);
    }
    part->moving_tracks = moving_tracks;
    part->clock = now;
}
