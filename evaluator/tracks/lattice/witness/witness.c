// A Lattice engine that spends fuel when an item changes hands, and next to none in between.
// It is one translation unit, so that all of it can be inlined. In reading order:
//
//   reading    scenario.h, layout.h, links.h     what is where, and what can reach what
//   belts      stretches.h, arrivals.h, lanes.h  items that move without being touched
//   time       schedule.h, watches.h             who has a turn on which tick
//   rules      movers.h, sources.h, inserters.h, joints.h, gates.h, crafters.h
//   parts      part.h, partition.h, assemble.h   pieces of the factory that run on their own
//   cycles     state.h, cycles.h                 skipping what repeats
//   writing    writer.h, report.h                JSON and checksum in one pass
#include "assemble.h"
#include "cycles.h"
#include "report.h"

__attribute__((export_name("alloc"))) void *alloc(u32 length) {
    if (!heap_top) open_heap();
    return allocate(length);
}

__attribute__((export_name("simulate"))) u64 simulate(const char *input, u32) {
    read_scenario(input);
    lay_out();
    link_entities();
    assemble();
    for (Part *part = parts; part; part = part->next) prepare_searches(part);

    // Nothing is allocated from here on, so the answer can grow at the top of the heap.
    char *answer = allocate(1), *at = answer;
    *at++ = '[';
    for (u32 index = 0; index < snapshot_count; index++) {
        for (Part *part = parts; part; part = part->next) advance(part, snapshots[index]);
        at = report(at, snapshots[index]);
    }
    at[-1] = ']';
    return (u64)(u32)answer << 32 | (u32)(at - answer);
}
