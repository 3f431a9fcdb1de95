// Reads the scenario. The host has validated it and written it in one fixed form, so the reader
// steps over keys by their length and tells names apart by a letter or two.
#pragma once
#include "prototypes.h"

// In the order of the checksum's tags.
typedef enum : u8 {
    BELT, SPLITTER, INSERTER, ASSEMBLER, SOURCE, SINK, FURNACE, LANE_SPLITTER, NOTHING
} Type;

typedef enum : u8 { NORTH, EAST, SOUTH, WEST } Direction;  // clockwise

enum { LEFT, RIGHT };

// One lane of one belt tile.
typedef struct {
    struct Stretch *stretch;
    i32 slot;  // the one at its edge
} Spot;

typedef struct Entity Entity;
struct Entity {
    u32 x, y;
    Type type;
    Direction dir;
    Item item;   // a source's item or a crafter's product
    u8 lanes;    // a source's lanes, one bit each
    u8 speed;    // a belt's, in slots of 32 units a tick
    u32 period;  // a source's

    // Filled in by layout.h.
    struct Tile *tile, *ahead;
    Entity *upstream, *downstream;  // a belt's neighbours in its run
    bool in_run;

    // Filled in by links.h. A belt has one for each lane.
    struct Node *nodes;

    // Filled in by assemble.h. An entity that can never do anything has no state.
    struct Part *part;
    union {
        Spot spots[2];
        struct Mover *inserter;
        struct Crafter *crafter;
        struct Mover *gates[2];  // a splitter's, by lane
        struct Count *counts;   // a sink's
    };
};

static Entity *entities, *entities_end;
static u32 entity_count;
static u64 *snapshots;
static u32 snapshot_count;

#define SKIP(literal) (at += sizeof(literal) - 1)

#define READ_NUMBER(Type)                                                   \
    ({                                                                      \
        Type number = *at++ - '0';                                          \
        while ((u32)(*at - '0') < 10) number = number * 10 + (*at++ - '0'); \
        number;                                                             \
    })

static const Direction DIRECTIONS[] = {['N'] = NORTH, ['E'] = EAST, ['S'] = SOUTH, ['W'] = WEST};

static Item item_named(const char *name) {
    switch (name[0]) {
    case 'a': return ASSEMBLER_ITEM;
    case 't': return TRANSPORT_BELT;
    case 'f': return name[5] == 't' ? FAST_TRANSPORT_BELT
                   : name[5] == 'a' ? FAST_ASSEMBLER : FAST_INSERTER;
    case 'e': return name[8] == 't' ? EXPRESS_TRANSPORT_BELT
                   : name[8] == 'a' ? EXPRESS_ASSEMBLER : EXPRESS_INSERTER;
    case 'i':
        if (name[1] == 'n') return INSERTER_ITEM;
        return name[5] == 'o' ? IRON_ORE : name[5] == 'p' ? IRON_PLATE : IRON_GEAR;
    default:
        if (name[1] == 'i') return CIRCUIT;
        if (name[2] == 'a') return COAL;
        return name[7] == 'o' ? COPPER_ORE : name[7] == 'p' ? COPPER_PLATE : COPPER_CABLE;
    }
}

INLINE const char *read_type(const char *at, Entity *entity) {
    if (at[0] == 'b') entity->type = BELT, SKIP("belt");
    else if (at[0] == 'i') entity->type = INSERTER, SKIP("inserter");
    else if (at[0] == 'a') entity->type = ASSEMBLER, SKIP("assembler");
    else if (at[0] == 'f') entity->type = FURNACE, SKIP("furnace");
    else if (at[0] == 'l') entity->type = LANE_SPLITTER, SKIP("lane-splitter");
    else if (at[1] == 'o') entity->type = SOURCE, SKIP("source");
    else if (at[1] == 'i') entity->type = SINK, SKIP("sink");
    else entity->type = SPLITTER, SKIP("splitter");
    return at;
}

INLINE const char *read_item(const char *at, Entity *entity) {
    entity->item = item_named(at);
    return at + ITEM_NAMES[entity->item].length;
}

INLINE bool is_crafter(const Entity *entity) {
    return entity->type == ASSEMBLER || entity->type == FURNACE;
}

// Returns the address of the entity's closing brace.
INLINE const char *read_entity(const char *at, Entity *entity) {
    SKIP("{'type':'");
    at = read_type(at, entity);
    SKIP("','x':");
    entity->x = READ_NUMBER(u32);
    SKIP(",'y':");
    entity->y = READ_NUMBER(u32);
    if (is_crafter(entity)) return read_item(SKIP(",'recipe':'"), entity);

    SKIP(",'dir':'");
    entity->dir = DIRECTIONS[(u8)*at];
    SKIP("N'");
    if (entity->type == BELT) {
        SKIP(",'tier':'");
        if (*at == 'e') entity->speed = 3, SKIP("express'");
        else entity->speed = *at == 'f' ? 2 : 1, SKIP("fast'");
    } else if (entity->type == SOURCE) {
        at = read_item(SKIP(",'item':'"), entity);
        SKIP(",'lane':'");
        if (*at == 'r') entity->lanes = 1 << RIGHT, SKIP("right'");
        else entity->lanes = *at == 'l' ? 1 << LEFT : 1 << LEFT | 1 << RIGHT, SKIP("left'");
        SKIP(",'period':");
        entity->period = READ_NUMBER(u32);
    }
    return at;
}

// Both lists grow at the top of the heap, one after the other, so neither needs counting first.
static void read_scenario(const char *at) {
    SKIP("{'version':1,'grid':{'width':1,'height':1},'ticks':1,'snapshots':");
    while (*at != '[') at++;
    snapshots = (u64 *)heap_top;
    do {
        at++;
        *NEW(u64, 1) = READ_NUMBER(u64);
        snapshot_count++;
    } while (*at == ',');

    SKIP("],'entities':[");
    Entity *entity = entities = (Entity *)heap_top;
    for (; *at == '{'; entity++) {
        if ((char *)(entity + 1) > heap_end) reach((char *)(entity + 1));
        at = read_entity(at, entity);
        SKIP("},");
    }
    entities_end = entity;
    entity_count = entity - entities;
    NEW(Entity, entity_count);
}
