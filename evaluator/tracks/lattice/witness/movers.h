// Everything that takes turns: sources, inserters, joints and gates.
#pragma once
#include "crafters.h"
#include "lanes.h"

// How many of one item one mover has put into a sink. Each keeps its own counts, so that a shared
// sink does not join two parts of the factory into one.
typedef struct Count Count;
struct Count {
    u64 total;
    u64 noted[2];  // for each search in cycles.h
    Count *next_in_part, *next_in_sink;
    Item item;
};

typedef enum {
    FROM_SOURCE,
    FROM_CRAFTER,
    FROM_BELT,    // any head will do, or all are of one kind
    FROM_CHOICE,  // a belt whose heads may differ, for a crafter
} Origin;

typedef enum { TO_BELT, TO_CRAFTER, TO_SINK, TARGETS } Target;

// A job selects the code for a turn. An inserter has two, for an empty hand and a full one, that
// are compiled for its own origin and target.
#define INSERTER_JOB(origin, target) (2 * ((origin) * TARGETS + (target)))
enum { HOLDING = 1 };
enum { EMIT = INSERTER_JOB(FROM_CHOICE, TO_SINK), CROSS, PASS, SPLIT, DRAIN };

struct Mover {
    u32 job;
    Mark mark;  // a source's item, or the last one that an inserter picked up
    Bell bell;
    Watch from[2], to[2];  // in order of preference
    Count *counts;         // by item, for a mover that fills a sink
    union {
        struct {
            u64 due;  // the first tick on which it may pick up or deliver
            Crafter *origin, *target;
            u8 *buffer;          // the target's, for the item
            Watch (*wishes)[2];  // by lane and ingredient, for FROM_CHOICE
        };
        struct {
            u64 period;
            u64 blocked_since;  // it has had no room on any tick from this one on
            Mover *next_source;
        };
        u32 preferred;  // a splitter's output
    };
};
