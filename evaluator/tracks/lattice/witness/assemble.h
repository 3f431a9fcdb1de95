// Divides the graph into parts, and turns its nodes and links into their running state.
#pragma once
#include "part.h"

enum { LONGEST_STRETCH = 256 };  // in tiles

// Stand-ins for missing ports: a lane that is always empty and one that is always full.
static u8 stand_ins[PLANES * SHEET] = {0, WHOLE_TILE};
static const Spot NO_INPUT = {stand_ins, nullptr}, NO_OUTPUT = {stand_ins + 1, nullptr};

static Node *root_of(Node *node) {
    while (node->parent) {
        if (node->parent->parent) node->parent = node->parent->parent;
        node = node->parent;
    }
    return node;
}

// Sources never run out and sinks never fill, so sharing one joins nothing.
INLINE bool has_state(const Port *port) {
    return port->entity->type != SOURCE && port->entity->type != SINK;
}

// Joins the nodes that a link touches, and returns their root, if there are any.
static Node *join_ports(Link *link) {
    Node *root = nullptr;
    for (u32 side = 0; side < 2; side++) FOR_PORTS(port, side ? link->to : link->from) {
        if (!has_state(port)) continue;
        Node *other = root_of(port->node);
        if (!root) root = other;
        else if (other != root) other->parent = root;
    }
    return root;
}

static Part *part_of(Node *node) {
    Node *root = root_of(node);
    if (root->part) return root->part;
    Part *part = root->part = NEW(Part, 1);
    part->agenda = empty_agenda;
    return PUSH(parts, part, next);
}

INLINE bool is_gate(u32 phase) { return phase >= SIDE_LOADS; }

static void find_parts(void) {
    FOR_LINKS(link, phase) {
        if (!(link->cargo = cargo(link))) continue;
        if (!(link->root = join_ports(link))) link->root = NEW(Node, 1);
    }
    FOR_LINKS(link, phase) {
        if (!link->cargo) continue;
        Part *part = part_of(link->root);
        (is_gate(phase) ? &part->gates : &part->actors)->vacancies++;
        part->size++;
    }
}

// Cells for a stretch, with its spare cell in front and its padding behind.
static u8 *new_cells(u32 tiles) {
    static u8 *next, *end;
    u32 needed = 1 + tiles + PADDING;
    if ((u32)(end - next) < needed) next = NEW(u8, PLANES * SHEET), end = next + SHEET;
    return (next += needed) - needed + 1;
}

// Builds the stretch that ends with a belt, and returns it.
static Stretch *new_stretch(Entity *belt, u32 lane, u32 tiles) {
    Stretch *stretch = NEW(Stretch, 1);
    u8 *cell = stretch->cells = new_cells(tiles);
    stretch->last_cell = cell + tiles - 1;
    stretch->start = stretch->jam = slot_of(cell, 0);
    stretch->lead = NO_SLOT;
    stretch->speed = belt->speed;
    stretch->closes_holes = belt->speed >= 2;
    stretch->audiences = NEW(Audience, tiles);
    Kinds kinds = belt->nodes[lane].offers;
    stretch->only_item = __builtin_ctz(kinds);
    if (!is_single(kinds)) {
        // Four items fit on a tile. The rest is room for the queue to drift in.
        stretch->queue = stretch->queue_end = stretch->store = NEW(Item, 16 * tiles + 32);
        stretch->store_end = stretch->store + 16 * tiles + 32;
    }
    for (; tiles--; belt = belt->upstream) belt->spots[lane] = (Spot){cell++, stretch};
    return stretch;
}

static void build_track(Entity *belt, u32 lane) {
    Part *part = part_of(belt->nodes + lane);
    for (Stretch *downstream = nullptr; belt;) {
        Entity *first = belt;
        u32 tiles = 0;
        for (; belt && belt->speed == first->speed && tiles < LONGEST_STRETCH; tiles++)
            belt = belt->upstream;
        Stretch *stretch = new_stretch(first, lane, tiles);
        stretch->track = downstream ? downstream->track : stretch;
        if (downstream) downstream->upstream = stretch;
        downstream = PUSH(part->stretches, stretch, next_in_part);
    }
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

typedef struct {
    Crew *crew;
    u64 bit;
    void *member;
} Seat;

// Everyone starts awake, to find out what to wait for.
INLINE Seat take_seat(Roster *roster, u32 member_bytes, u32 alarms) {
    Crew *crew = roster->last;
    if (!crew || crew->size == CREW_SIZE) {
        crew = allocate(sizeof(Crew) + alarms * sizeof(u64));
        crew->members = allocate(MIN(roster->vacancies, CREW_SIZE) * member_bytes);
        *(roster->last ? &roster->last->next : &roster->first) = crew;
        roster->last = crew;
    }
    roster->vacancies--;
    u64 bit = (u64)1 << crew->size;
    crew->woken |= bit;
    return (Seat){crew, bit, (char *)crew->members + member_bytes * crew->size++};
}

static Spot connect_input(const Port *port, const Seat *seat) {
    if (!port->node) return NO_INPUT;
    Spot spot = port->entity->spots[port->lane];
    listen(&audience(spot.stretch, spot.cell)->takers, seat->crew, seat->bit);
    return spot;
}

static Spot connect_output(const Port *port, const Seat *seat) {
    if (!port->node) return NO_OUTPUT;
    Spot spot = port->entity->spots[port->lane];
    listen(&audience(spot.stretch, spot.cell)->givers, seat->crew, seat->bit);
    return spot;
}

static void build_gate(const Link *link, u32 phase, Part *part) {
    Seat seat = take_seat(&part->gates, sizeof(Gate), 0);
    Gate *gate = seat.member;
    gate->job = phase == SPLITTERS ? SPLIT : phase == SINKS ? DRAIN : PASS;
    gate->slot = link->slot;
    for (u32 side = 0; side < (gate->job == SPLIT ? 2 : 1); side++) {
        gate->from[side] = connect_input(link->from + side, &seat);
        if (gate->job != DRAIN) gate->to[side] = connect_output(link->to + side, &seat);
    }
    if (gate->job == DRAIN) gate->counts = new_counts(link, part);
    if (gate->job == SPLIT) link->entity->gates[link->from->lane] = gate;
}

static Target connect_target(Actor *inserter, const Link *link, const Seat *seat, Part *part) {
    Entity *target = link->to->entity;
    if (target->type == BELT) return inserter->to = connect_output(link->to, seat), TO_BELT;
    if (target->type == SINK) return inserter->counts = new_counts(link, part), TO_SINK;
    Crafter *crafter = inserter->target = crafter_of(target, part);
    for (u32 index = 0; index < 2; index++) {
        if (!(link->cargo >> crafter->ingredient[index] & 1)) continue;
        listen(&crafter->feeders[index], seat->crew, seat->bit);
        inserter->buffer = crafter->stock.input + index;
    }
    return TO_CRAFTER;
}

static Origin connect_origin(Actor *inserter, Link *link, const Seat *seat, Part *part) {
    Entity *origin = link->from->entity;
    if (origin->type == SOURCE) return FROM_SOURCE;
    if (origin->type != BELT) {
        inserter->origin = crafter_of(origin, part);
        listen(&inserter->origin->takers, seat->crew, seat->bit);
        return FROM_CRAFTER;
    }
    inserter->from[0] = connect_input(link->from, seat);
    inserter->from[1] = connect_input(link->from + 1, seat);
    if (!inserter->target) return FROM_BELT;
    Kinds offered = 0;
    FOR_PORTS(lane, link->from) {
        offered |= lane->node->offers;
        Stretch *stretch = origin->spots[lane->lane].stretch;
        if (stretch->queue) stretch->closes_holes = false;
    }
    return is_single(offered) ? FROM_BELT : FROM_CHOICE;
}

static void build_actor(Link *link, u32 phase, Part *part) {
    Seat seat = take_seat(&part->actors, sizeof(Actor), HORIZON);
    Actor *actor = seat.member;
    actor->bit = seat.bit;
    actor->item = __builtin_ctz(link->cargo);
    if (phase == SOURCES) {
        actor->job = EMIT;
        actor->to = connect_output(link->to, &seat);
        actor->period = link->entity->period;
        actor->blocked_since = NEVER;
        PUSH(part->sources, actor, next_source);
    } else {
        Target target = connect_target(actor, link, &seat, part);
        actor->job = INSERTER_JOB(connect_origin(actor, link, &seat, part), target);
        link->entity->inserter = actor;
    }
}

static void assemble(void) {
    find_parts();
    for (Entity *belt = entities; belt < entities_end; belt++) {
        if (belt->type != BELT || belt->downstream) continue;
        for (u32 lane = 0; lane < 2; lane++)
            if (belt->nodes[lane].offers) build_track(belt, lane);
    }
    FOR_LINKS(link, phase) {
        if (!link->cargo) continue;
        Part *part = link->entity->part = part_of(link->root);
        if (is_gate(phase)) build_gate(link, phase, part);
        else build_actor(link, phase, part);
    }
}
