// The factory as a graph. Nodes hold items and links move them. Following the graph shows which
// kinds of item can reach each track, and so which links can ever do anything.
#pragma once
#include "layout.h"

typedef u32 Kinds;  // a bit for each item

enum : Kinds { ALL_KINDS = (1 << ITEMS) - 1 };

// A track (one lane of a whole run), a crafter, a source's supply or a sink.
typedef struct Node Node;
struct Node {
    Kinds offers, accepts;
    struct Edge *edges;  // to the tracks that its items can move to
    Node *next_changed;
    bool changed;
    Node *parent;  // nodes with one root are in one part of the factory
    struct Part *part;
};

typedef struct Edge {
    Node *to;
    struct Edge *next;
} Edge;

typedef struct {
    Node *node;  // null where there is no port
    Entity *entity;
    u32 lane;
} Port;

// An inserter, or what another entity does to one lane. Ports are in order of preference.
typedef struct Link Link;
struct Link {
    Link *next;
    Entity *entity;
    Port from[2], to[2];
    u32 slot;  // where it puts items on a belt
    Kinds cargo;  // what it can move
    Node *root;   // a node of its part
};

enum { ENTRY_SLOT = 6 };

// The phases that move items. Each list ends up in placement order, left lane first.
enum { SOURCES, INSERTERS, JOINTS, SIDE_LOADS, SPLITTERS, LANE_SPLITTERS, SINKS, PHASES };
static Link *links[PHASES];

static Node *changed_nodes;

INLINE bool is_single(Kinds kinds) { return __builtin_popcount(kinds) == 1; }

static void offer(Node *node, Kinds kinds) {
    if (!(kinds & ~node->offers)) return;
    node->offers |= kinds;
    if (!node->changed) PUSH(changed_nodes, node, next_changed);
    node->changed = true;
}

static void make_nodes(void) {
    for (Entity *entity = entities; entity < entities_end; entity++) {
        if (entity->type == BELT) {
            if (entity->downstream) continue;
            Node *tracks = NEW(Node, 2);
            tracks[LEFT].accepts = tracks[RIGHT].accepts = ALL_KINDS;
            for (Entity *belt = entity; belt; belt = belt->upstream) belt->nodes = tracks;
        } else if (entity->type == SINK) {
            (entity->nodes = NEW(Node, 1))->accepts = ALL_KINDS;
        } else if (entity->type == SOURCE || is_crafter(entity)) {
            offer(entity->nodes = NEW(Node, 1), 1 << entity->item);
            if (entity->type == SOURCE) continue;
            const Item *ingredient = RECIPES[entity->item].ingredient;
            entity->nodes->accepts = (1 << ingredient[0] | 1 << ingredient[1]) & ALL_KINDS;
        }
    }
}

INLINE Port port(Entity *entity, u32 lane) {
    return (Port){entity->nodes ? entity->nodes + lane : nullptr, entity, lane};
}

// The lane that is near to an actor, or far from it, if the entity is a belt.
INLINE Port side_port(Entity *entity, const Entity *actor, bool far) {
    if (entity->type == BELT) return port(entity, near_lane(entity->dir, actor->dir) ^ far);
    return port(entity, 0);
}

static Entity *belt_facing(u64 key, Direction dir) {
    Entity *found = entity_at(key);
    return found->type == BELT && found->dir == dir ? found : &nobody;
}

INLINE Link *add_link(u32 phase, Entity *entity, Port from, Port to) {
    Link *link = NEW(Link, 1);
    link->entity = entity;
    link->from[0] = from;
    link->to[0] = to;
    link->slot = ENTRY_SLOT;
    return PUSH(links[phase], link, next);
}

#define FOR_LANES_BACKWARDS(lane) for (u32 lane = 2; lane--;)

static void link_source(Entity *source) {
    Entity *belt = source->ahead->owner;
    if (belt->type != BELT) return;
    FOR_LANES_BACKWARDS(lane)
        if (source->lanes >> lane & 1) add_link(SOURCES, source, port(source, 0), port(belt, lane));
}

static void link_inserter(Entity *inserter) {
    Entity *origin = entity_at(anchor(inserter) - STEPS[inserter->dir]);
    Port target = side_port(inserter->ahead->owner, inserter, false);
    Link *link = add_link(INSERTERS, inserter, side_port(origin, inserter, true), target);
    if (origin->type == BELT) link->from[1] = side_port(origin, inserter, false);
}

// Joints are wanted from downstream to upstream, and links are added in reverse.
static void link_joints(Entity *belt) {
    while (belt->upstream) belt = belt->upstream;
    for (Entity *next; (next = belt->downstream); belt = next) {
        if (next->speed == belt->speed) continue;
        FOR_LANES_BACKWARDS(lane) add_link(JOINTS, belt, port(belt, lane), port(next, lane));
    }
}

static void link_side_load(Entity *belt) {
    Entity *next = belt->ahead->owner;
    if (next->type != BELT || next->dir == belt->dir || is_curve(next)) return;
    Port onto = side_port(next, belt, false);
    bool head_on = (next->dir ^ belt->dir) == 2;
    FOR_LANES_BACKWARDS(lane) {
        Link *link = add_link(SIDE_LOADS, belt, port(belt, lane), onto);
        link->slot = head_on ? 4 : lane == onto.lane ? 2 : 6;
    }
}

static void link_splitter(Entity *splitter) {
    Entity *inputs[2], *outputs[2];
    for (u32 half = 0; half < 2; half++) {
        u64 key = splitter_half(splitter, half), step = STEPS[splitter->dir];
        inputs[half] = belt_facing(key - step, splitter->dir);
        outputs[half] = belt_facing(key + step, splitter->dir);
    }
    FOR_LANES_BACKWARDS(lane) {
        if (splitter->type == LANE_SPLITTER) {
            add_link(LANE_SPLITTERS, splitter, port(inputs[0], lane), port(outputs[lane], lane));
            continue;
        }
        Link *link = add_link(SPLITTERS, splitter, port(inputs[0], lane), port(outputs[0], lane));
        link->from[1] = port(inputs[1], lane);
        link->to[1] = port(outputs[1], lane);
    }
}

static void link_sink(Entity *sink) {
    for (Direction dir = NORTH; dir <= WEST; dir++) {
        if (!(sink->tile->feeders >> dir & 1)) continue;
        Entity *belt = entity_at(anchor(sink) - STEPS[dir]);
        FOR_LANES_BACKWARDS(lane) add_link(SINKS, sink, port(belt, lane), port(sink, 0));
    }
}

#define FOR_LINKS(link, phase) \
    for (u32 phase = 0; phase < PHASES; phase++) \
        for (Link *link = links[phase]; link; link = link->next)

#define FOR_PORTS(port, ports) \
    for (auto port = (ports); port < (ports) + 2; port++) \
        if (port->node)

static void spread_kinds(void) {
    FOR_LINKS(link, phase) FOR_PORTS(to, link->to) {
        if (to->entity->type != BELT) continue;
        FOR_PORTS(from, link->from) {
            Edge *edge = NEW(Edge, 1);
            edge->to = to->node;
            PUSH(from->node->edges, edge, next);
        }
    }
    while (changed_nodes) {
        Node *node = changed_nodes;
        changed_nodes = node->next_changed;
        node->changed = false;
        for (Edge *edge = node->edges; edge; edge = edge->next) offer(edge->to, node->offers);
    }
}

// The kinds that a link can move. Closes the ports that will never give it any.
static Kinds find_cargo(Link *link) {
    Kinds accepted = 0, moved = 0;
    FOR_PORTS(to, link->to) accepted |= to->node->accepts;
    FOR_PORTS(from, link->from) {
        moved |= from->node->offers & accepted;
        if (!(from->node->offers & accepted)) from->node = nullptr;
    }
    return moved;
}

static void link_entities(void) {
    make_nodes();
    for (Entity *entity = entities_end; entity-- > entities;) {
        if (entity->type == BELT) {
            if (!entity->downstream) link_joints(entity), link_side_load(entity);
        } else if (entity->type == INSERTER) link_inserter(entity);
        else if (entity->type == SOURCE) link_source(entity);
        else if (entity->type == SINK) link_sink(entity);
        else if (is_splitter(entity)) link_splitter(entity);
    }
    spread_kinds();
}
