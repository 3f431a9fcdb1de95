// One lane of a source.
#pragma once
#include "movers.h"

// The ticks that the current part has skipped, which its clock does not count.
static u64 skipped;

// A source that a jam blocks sleeps through its periods.
INLINE void emit(Mover *source, u64 now) {
    u64 phase = (now + skipped) % source->period;
    if (!phase) {
        View lane = view(source->to, now - 1);
        bool room = has_room(lane);
        if (room) put(lane, source->mark);
        if (jam_blocks(source->to)) {
            if (room || source->blocked_since == NEVER) source->blocked_since = now + room;
            return sleep_on(source->to);
        }
    }
    source->blocked_since = NEVER;
    ring(&source->bell, now + MIN(source->period - phase, LONGEST_DELAY));
}
