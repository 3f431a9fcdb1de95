// Whatever takes items from the edge of a belt: side-loads, splitters, lane splitters and sinks.
// A gate is one lane of one of these.
#pragma once
#include "movers.h"

INLINE Head edge_of(View lane) {
    i32 edge = lane.watch->low;
    if (edge >= lane.stretch->jam) return (Head){lane.origin[edge], false, edge};
    return (Head){lane.stretch->base ? 0 : lane.stretch->jammed[edge >> 1], true, edge};
}

// For an edge without an item. If a jam is still here, it is advancing.
INLINE void await_edge(View lane) {
    Stretch *stretch = lane.stretch;
    const Bell *bell = &lane.watch->bell;
    if (!stretch->jam && !lane.watch->polls) return await_lead(lane, bell, 0);
    ring(bell, (u32)lane.moves + (stretch->behind_hole ? moves_for(stretch, SPACING) : 1));
}

INLINE void pass(Mover *gate, u64 now) {
    View input = view(gate->from, now);
    Head edge = edge_of(input);
    if (edge.mark) {
        View output = view(gate->to, now);
        if (!has_room(output)) return await_room(gate->to, now);
        put(output, edge.mark);
        take(input, edge);
        // Between two jams, room is what the next item will lack.
        if (edge.jammed && jam_blocks(gate->to)) return sleep_on(gate->to);
    }
    await_edge(input);
}

INLINE void drain(Mover *gate, u64 now) {
    View input = view(gate->from, now);
    Head edge = edge_of(input);
    if (edge.mark) {
        gate->counts[item_of(edge.mark)].total++;
        take(input, edge);
    }
    await_edge(input);
}

// The next item will prefer the output that this one does not take.
INLINE bool find_output(Mover *splitter, u64 now, View *output) {
    Watch *watch = splitter->to + splitter->preferred;
    if (watch->stretch && has_room(*output = view(watch, now))) {
        splitter->preferred ^= 1;
        return true;
    }
    watch = splitter->to + (splitter->preferred ^ 1);
    return watch->stretch && has_room(*output = view(watch, now));
}

INLINE bool is_shut(const Watch *output) { return !output->stretch || jam_blocks(output); }

// Returns whether the splitter must now wait for room, which leaves its other input no chance.
INLINE bool split_from(Mover *splitter, Watch *watch, u64 now) {
    if (!watch->stretch) return false;
    View input = view(watch, now), output;
    Head edge = edge_of(input);
    if (edge.mark) {
        if (!find_output(splitter, now, &output)) return true;
        put(output, edge.mark);
        take(input, edge);
        if (edge.jammed && is_shut(splitter->to) && is_shut(splitter->to + 1)) return true;
    }
    await_edge(input);
    return false;
}

INLINE void split(Mover *splitter, u64 now) {
    if (!split_from(splitter, splitter->from + (~now & 1), now) &&
        !split_from(splitter, splitter->from + (now & 1), now))
        return;
    if (splitter->to[0].stretch) await_room(splitter->to, now);
    if (splitter->to[1].stretch) await_room(splitter->to + 1, now);
}
