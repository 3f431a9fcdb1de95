// Turns the nodes and links of each part into their running state.
#pragma once
#include "partition.h"

// How far an origin slides between rewinds, beyond the length of its stretch. Farther saves fuel,
// but a vast factory needs the memory more.
INLINE u32 extra_slide(void) { return entity_count < 20000 ? 400 : 2 * BLOCK; }

// Takes the alarms of stretches that have no exit.
static Crew no_crew;

// Builds the stretch that ends with a belt. Returns the first belt upstream of it.
static Entity *build_stretch(Entity *belt, u32 lane, Part *part) {
    Stretch *stretch = NEW(Stretch, 1);
    Kinds kinds = belt->nodes[lane].offers;
    stretch->mixed = !is_single(kinds);
    stretch->speed = belt->speed;
    i32 length = 0;
    for (; belt && belt->speed == stretch->speed; belt = belt->upstream, length += TILE)
        belt->spots[lane] = (Spot){stretch, length};
    stretch->length = length;
    stretch->exit.crew = &no_crew;
    stretch->jammed = NEW(Mark, length / SPACING + 2 * BLOCK);

    // The origin slides far enough that a rewind never copies the items onto themselves.
    u32 slide = length + extra_slide();
    stretch->buffer = NEW(Mark, FRONT_MARGIN + slide + length + 2 * BLOCK);
    stretch->first_origin = address(stretch->buffer + FRONT_MARGIN);
    stretch->last_origin = stretch->buffer + FRONT_MARGIN + slide;
    stretch->lead = NO_LEAD;
    reckon_settling(stretch);
    PUSH(part->stretches, stretch, next_in_part);
    return belt;
}

static Crafter *crafter_of(Entity *entity, Part *part) {
    if (entity->crafter) return entity->crafter;
    const Recipe *recipe = &RECIPES[entity->item];
    Crafter *crafter = entity->crafter = NEW(Crafter, 1);
    crafter->stock = (Stock){{{0, 0}, BUFFER_CAP, 1}};
    crafter->needs = (Stock){{{recipe->quantity[0], recipe->quantity[1]}, recipe->yield, 1}};
    crafter->time = recipe->time;
    crafter->ingredient[0] = recipe->ingredient[0];
    crafter->ingredient[1] = recipe->ingredient[1];
    entity->part = part;
    if (!part->crafters) part->agenda = NEW(Crafter *, AGENDA);
    return PUSH(part->crafters, crafter, next_in_part);
}

// Returns counts that can be indexed by any item of the link's cargo.
static Count *new_counts(const Link *link, Part *part) {
    u32 lowest = __builtin_ctz(link->cargo), highest = 31 - __builtin_clz(link->cargo);
    Count *counts = NEW(Count, highest - lowest + 1) - lowest;
    for (Kinds kinds = link->cargo; kinds; kinds &= kinds - 1) {
        Count *count = counts + __builtin_ctz(kinds);
        count->item = __builtin_ctz(kinds);
        PUSH(part->counts, count, next_in_part);
        PUSH(link->to->entity->counts, count, next_in_sink);
    }
    return counts;
}

// Everyone has a turn on the first tick, to find out what to wait for.
static Mover *new_mover(Part *part) {
    if (!part->seated) {
        part->movers = NEW(Mover, part->size);
        part->crews = NEW(Crew, (part->size - 1) / CREW_SIZE + 1);
    }
    u32 seat = part->seated++;
    Mover *mover = part->movers + seat;
    Crew *crew = part->crews + seat / CREW_SIZE;
    if (seat % CREW_SIZE == 0) {
        crew->movers = mover;
        if (seat) crew[-1].next = crew;
    }
    mover->bell = (Bell){crew, (u64)1 << seat % CREW_SIZE};
    ring(&mover->bell, 1);
    return mover;
}

// Sets a watch on the slots from `low` to `high` of a port's tile.
static void aim(Watch *watch, const Mover *mover, const Port *port, i32 low, i32 high) {
    Spot spot = port->entity->spots[port->lane];
    watch->stretch = spot.stretch;
    watch->low = spot.slot + low;
    watch->high = spot.slot + high;
    watch->list = &spot.stretch->hungry;
    watch->early = mover->job < CROSS;
    watch->bell = mover->bell;
    watch->mover = mover;
}

static void aim_giver(Watch *watch, const Mover *mover, const Port *port, i32 slot) {
    aim(watch, mover, port, slot - 1, slot + 1);
    watch->list = &watch->stretch->blocked;
}

static void aim_exit(Watch *watch, const Mover *mover, const Port *port, i32 slot) {
    aim(watch, mover, port, 0, 0);
    Stretch *stretch = watch->stretch;
    watch->polls = watch->low || stretch->exit.bits;
    if (!watch->polls) stretch->exit = mover->bell, stretch->exit_slot = slot;
}

static void build_source(Mover *source, const Link *link, Part *part) {
    source->job = EMIT;
    source->period = link->entity->period;
    source->blocked_since = NEVER;
    aim_giver(source->to, source, link->to, ENTRY_SLOT);
    PUSH(part->sources, source, next_source);
}

// A joint waits for an item to pass the edge, and for the last item downstream to leave slot 6.
static void build_joint(Mover *joint, const Link *link) {
    joint->job = CROSS;
    aim_exit(joint->from, joint, link->from, -1);
    aim_giver(joint->to, joint, link->to, TILE - 1);
}

static void build_gate(Mover *gate, const Link *link, u32 phase, Part *part) {
    gate->job = phase == SPLITTERS ? SPLIT : phase == SINKS ? DRAIN : PASS;
    FOR_PORTS(port, link->from) aim_exit(gate->from + (port - link->from), gate, port, 0);
    if (gate->job == DRAIN) gate->counts = new_counts(link, part);
    else FOR_PORTS(port, link->to) aim_giver(gate->to + (port - link->to), gate, port, link->slot);
    if (gate->job == SPLIT) link->entity->gates[link->from->lane] = gate;
}

static Target connect_target(Mover *inserter, const Link *link, Part *part) {
    Entity *target = link->to->entity;
    if (target->type == BELT) {
        aim_giver(inserter->to, inserter, link->to, ENTRY_SLOT);
        return TO_BELT;
    }
    if (target->type == SINK) {
        inserter->counts = new_counts(link, part);
        return TO_SINK;
    }
    Crafter *crafter = inserter->target = crafter_of(target, part);
    for (u32 index = 0; index < 2; index++) {
        if (!(link->cargo >> crafter->ingredient[index] & 1)) continue;
        add_bell(&crafter->feeders[index], inserter->bell);
        inserter->buffer = crafter->stock.input + index;
    }
    return TO_CRAFTER;
}

// A lane's own watch is for an unwanted item in the jam. Each ingredient on it has another.
static void add_wishes(Mover *inserter, u32 side, const Port *port) {
    Stretch *stretch = inserter->from[side].stretch;
    inserter->from[side].list = &stretch->stuck;
    if (!stretch->hungry_for) stretch->hungry_for = NEW(Watch *, ITEMS);
    for (u32 index = 0; index < 2; index++) {
        Item item = inserter->target->ingredient[index];
        if (!(port->node->offers >> item & 1)) continue;
        Watch *wish = &inserter->wishes[side][index];
        aim(wish, inserter, port, 0, TILE - 1);
        wish->wanted = mark_of(item);
        wish->list = &stretch->hungry_for[item];
    }
}

static Origin connect_origin(Mover *inserter, const Link *link, Part *part) {
    Entity *origin = link->from->entity;
    if (origin->type == SOURCE) return FROM_SOURCE;
    if (origin->type != BELT) {
        inserter->origin = crafter_of(origin, part);
        add_bell(&inserter->origin->takers, inserter->bell);
        return FROM_CRAFTER;
    }
    Kinds offered = 0;
    FOR_PORTS(port, link->from) offered |= port->node->offers;
    bool chooses = inserter->target && !is_single(offered);
    if (chooses) inserter->wishes = allocate(2 * sizeof *inserter->wishes);
    // Unused watches are checked with the rest, and must never lapse.
    for (u32 side = 0; side < 2; side++) {
        inserter->from[side].until = NEVER;
        if (chooses) inserter->wishes[side][0].until = inserter->wishes[side][1].until = NEVER;
    }
    u32 side = 0;
    FOR_PORTS(port, link->from) {
        aim(inserter->from + side, inserter, port, 0, TILE - 1);
        if (chooses) add_wishes(inserter, side, port);
        side++;
    }
    return chooses ? FROM_CHOICE : FROM_BELT;
}

static void build_mover(const Link *link, u32 phase) {
    Part *part = part_of(link->root);
    Mover *mover = new_mover(part);
    mover->mark = mark_of(__builtin_ctz(link->cargo));
    if (phase == SOURCES) return build_source(mover, link, part);
    if (phase == JOINTS) return build_joint(mover, link);
    if (phase != INSERTERS) return build_gate(mover, link, phase, part);
    Target target = connect_target(mover, link, part);
    mover->job = INSERTER_JOB(connect_origin(mover, link, part), target);
    link->entity->inserter = mover;
    link->entity->part = part;
}

static void assemble(void) {
    find_parts();
    for (Entity *last = entities; last < entities_end; last++) {
        if (last->type != BELT || last->downstream) continue;
        for (u32 lane = 0; lane < 2; lane++) {
            if (!last->nodes[lane].offers) continue;
            Part *part = part_of(last->nodes + lane);
            for (Entity *belt = last; belt;) belt = build_stretch(belt, lane, part);
        }
    }
    FOR_LINKS(link, phase) if (link->cargo) build_mover(link, phase);
}
