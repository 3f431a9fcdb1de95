// Inserters. Each sleeps until its swing ends or until the thing that stops it has changed.
// A crafter wakes its inserters unasked, and a belt has to be watched.
#pragma once
#include "movers.h"

// How much a crafter wants the head of a lane. A lower rank is better.
enum { REFUSED = BUFFER_CAP + 1 };

typedef struct {
    View lane;
    Head head;
    u32 rank;
    u8 *buffer;
} Offer;

INLINE Offer offer_of(Crafter *crafter, Watch *watch, u64 moves) {
    Offer offer = {.rank = REFUSED};
    if (!watch->stretch) return offer;
    offer.head = head_of(offer.lane = view(watch, moves));
    Mark mark = offer.head.mark;
    if (mark == mark_of(crafter->ingredient[0])) offer.buffer = &crafter->stock.input[0];
    else if (mark == mark_of(crafter->ingredient[1])) offer.buffer = &crafter->stock.input[1];
    else return offer;
    offer.rank = mark == mark_of(COAL) && *offer.buffer < BUFFER_CAP ? 0 : *offer.buffer + 1;
    return offer;
}

INLINE void await_wish(const Crafter *crafter, View lane, Watch *wishes, u32 index) {
    lane.watch = wishes + index;
    if (lane.watch->stretch && crafter->stock.input[index] < BUFFER_CAP)
        await_item(lane, false);
}

INLINE void await_better(const Crafter *crafter, const Offer *offer, Watch *wishes) {
    if (!offer->lane.stretch) return;
    if (!offer->head.jammed) {
        await_wish(crafter, offer->lane, wishes, 0);
        await_wish(crafter, offer->lane, wishes, 1);
    } else if (offer->lane.stretch->mixed) {
        sleep_on(offer->lane.watch);
    }
}

INLINE bool choose(Mover *inserter, u64 moves) {
    Crafter *crafter = inserter->target;
    Offer best = offer_of(crafter, inserter->from, moves);
    Offer near = offer_of(crafter, inserter->from + 1, moves);
    if (near.rank < best.rank) best = near;
    if (best.rank == REFUSED) {
        await_better(crafter, &best, inserter->wishes[0]);
        await_better(crafter, &near, inserter->wishes[1]);
        return false;
    }
    inserter->buffer = best.buffer;
    inserter->mark = best.head.mark;
    take(best.lane, best.head);
    return true;
}

// An inserter with one usable lane has it first.
INLINE bool take_first_head(Mover *inserter, u64 moves) {
    View lane = view(inserter->from, moves);
    Head head = head_of(lane);
    if (!head.mark) {
        View first = lane;
        bool has_second = inserter->from[1].stretch;
        if (has_second) head = head_of(lane = view(inserter->from + 1, moves));
        if (!head.mark) {
            await_item(first, true);
            if (has_second) await_item(lane, true);
            return false;
        }
    }
    inserter->mark = head.mark;
    take(lane, head);
    return true;
}

INLINE bool has_nothing(const Mover *inserter, Origin origin) {
    return origin == FROM_CRAFTER && inserter->origin->stock.space == BUFFER_CAP;
}

INLINE bool pick_up(Mover *inserter, u64 now, Origin origin, Target target) {
    if (origin == FROM_CHOICE) return choose(inserter, now - 1);
    if (has_nothing(inserter, origin)) return false;
    if (target == TO_CRAFTER && *inserter->buffer == BUFFER_CAP) return false;
    if (target == TO_BELT && !has_room(view(inserter->to, now - 1))) {
        await_room(inserter->to, now - 1);
        return false;
    }
    if (origin == FROM_BELT) return take_first_head(inserter, now - 1);
    if (origin == FROM_CRAFTER) {
        inserter->origin->stock.space++;
        restock(inserter->origin, now);
    }
    return true;
}

INLINE void fetch(Mover *inserter, u64 now, Origin origin, Target target) {
    if (now < inserter->due) return ring(&inserter->bell, inserter->due);
    if (!pick_up(inserter, now, origin, target)) return;
    inserter->job = INSERTER_JOB(origin, target) + HOLDING;
    ring(&inserter->bell, inserter->due = now + SWING);
}

INLINE void deliver(Mover *inserter, u64 now, Origin origin, Target target) {
    if (now < inserter->due) return;
    if (target == TO_BELT) {
        View lane = view(inserter->to, now - 1);
        if (!has_room(lane)) return await_room(inserter->to, now - 1);
        put(lane, inserter->mark);
    } else if (target == TO_CRAFTER) {
        if (*inserter->buffer == BUFFER_CAP) return;
        ++*inserter->buffer;
        restock(inserter->target, now);
    } else {
        inserter->counts[item_of(inserter->mark)].total++;
    }
    inserter->job = INSERTER_JOB(origin, target);
    inserter->due = now + SWING + 1;
    // An alarm is no use while it will have to wait for a crafter anyway.
    if (has_nothing(inserter, origin)) return;
    if (target == TO_CRAFTER && origin != FROM_CHOICE && *inserter->buffer == BUFFER_CAP) return;
    ring(&inserter->bell, now + SWING + 1);
}

INLINE void run_inserter(Mover *inserter, u64 now, Origin origin, Target target, bool holding) {
    if (holding) deliver(inserter, now, origin, target);
    else fetch(inserter, now, origin, target);
    if (origin == FROM_BELT) {
        leave_if_lapsed(&inserter->from[0], now - 1);
        leave_if_lapsed(&inserter->from[1], now - 1);
    } else if (origin == FROM_CHOICE) {
        Watch(*wishes)[2] = inserter->wishes;
        leave_if_lapsed(&wishes[0][0], now - 1);
        leave_if_lapsed(&wishes[0][1], now - 1);
        leave_if_lapsed(&wishes[1][0], now - 1);
        leave_if_lapsed(&wishes[1][1], now - 1);
    }
}

INLINE u32 swing_left(const Mover *inserter, u64 now) {
    u32 left = inserter->due > now ? inserter->due - now : 0;
    return inserter->job & HOLDING ? MAX(left, 1) : MAX(left, 1) - 1;
}
