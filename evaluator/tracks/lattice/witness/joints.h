// A joint carries items from one stretch into the next, where a track changes speed. This is all
// that is left of the movement phase. Joints take their turns from downstream to upstream.
#pragma once
#include "movers.h"

// The first slot that an entering item may reach, counted from the end of the stretch: 0 or less.
INLINE i32 first_open_slot(View onward) {
    i32 length = onward.stretch->length;
    u32 last_four = *(AnyU32 *)(onward.origin + length - 4);
    if (last_four) return SPACING - 1 - __builtin_clz(last_four) / 8;
    return MAX(onward.stretch->jam - length, -4);
}

INLINE void enter(View onward, i32 slot, Mark mark) {
    put_at(onward, onward.stretch->length + slot, mark);
}

// The front of the stretch is held back. Its jam follows the last item downstream as one piece.
INLINE Mark *creep(Stretch *stretch, View onward, i32 open) {
    i32 base = stretch->jam ? MAX(stretch->base - (i32)stretch->speed, open) : open;
    stretch->jam += base - stretch->base;
    stretch->base = base;
    Mark *origin = settle(stretch, onward.moves);
    for (; stretch->base < 0 && stretch->base < stretch->jam; stretch->base += SPACING) {
        enter(onward, stretch->base, stretch->jammed[0]);
        unlist_jammed(stretch, 0);
    }
    if (stretch->base == stretch->jam) stretch->base = stretch->jam = 0;
    reckon_settling(stretch);
    FOR_WATCHES(giver, stretch->blocked, onward.moves) if (!jam_blocks(giver)) wake_now(giver);
    FOR_WATCHES(taker, stretch->stuck, onward.moves) wake_now(taker);
    return origin;
}

INLINE void cross(Mover *joint, u64 now) {
    View onward = view(joint->to, now);
    if (jam_blocks(joint->to) && !joint->from->stretch->base) return sleep_on(joint->to);

    View lane = view(joint->from, now - 1);
    Stretch *stretch = lane.stretch;
    lane.origin += stretch->speed;
    lane.moves = now;
    i32 open = first_open_slot(onward);
    if (stretch->jam || stretch->lead < lane.origin + open) {
        lane.origin = creep(stretch, onward, open);
        if (stretch->base) return ring(&joint->bell, now + 1);
        if (stretch->jam) return await_room(joint->to, now);
    }
    for (Mark *lead; (lead = stretch->lead) < lane.origin; take_loose(stretch, lead))
        enter(onward, lead - lane.origin, *lead);
    await_lead(lane, &joint->bell, -1);
}
