// The module's two exports. The engine is one translation unit, so that all of it can be inlined.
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
