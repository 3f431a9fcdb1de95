// Geometry: who owns each tile, which belts are curves, and how belts join into runs.
#pragma once
#include "scenario.h"

typedef struct Tile {
    u64 key;  // 0 in an unused place of the table
    Entity *owner;
    u32 feeders;  // a bit for the direction of each belt that feeds the tile, and OTHER_FEEDER
} Tile;

enum { OTHER_FEEDER = 1 << 4 };

// Tiles are kept in a hash table, since the grid may be vast and footprints may leave it.
static Tile *tiles;
static u32 tile_shift;
static Entity nobody = {.type = NOTHING};

#define ROW ((u64)1 << 32)
static const u64 STEPS[] = {[NORTH] = -ROW, [EAST] = 1, [SOUTH] = ROW, [WEST] = -1};

// The margin keeps the key of a tile just outside the grid above 0.
INLINE u64 anchor(const Entity *entity) { return (entity->y + 2) * ROW + entity->x + 2; }

INLINE Tile *tile_at(u64 key) {
    Tile *tile = tiles + (key * 0x9e3779b97f4a7c15 >> tile_shift);
    for (; tile->key; tile++)
        if (tile->key == key) return tile;
    tile->key = key;
    tile->owner = &nobody;
    return tile;
}

static Entity *entity_at(u64 key) { return tile_at(key)->owner; }

INLINE bool is_splitter(const Entity *entity) {
    return entity->type == SPLITTER || entity->type == LANE_SPLITTER;
}

INLINE u64 splitter_half(const Entity *splitter, u32 half) {
    return anchor(splitter) + half * (splitter->dir & 1 ? ROW : 1);
}

INLINE u32 near_lane(Direction belt, Direction actor) {
    return actor == ((belt + 1) & 3) ? LEFT : RIGHT;
}

INLINE bool is_curve(const Entity *belt) {
    u32 feeders = belt->tile->feeders;
    return __builtin_popcount(feeders) == 1 && !(feeders & (OTHER_FEEDER | 1 << belt->dir));
}

static void claim_tiles(void) {
    // No entity covers or looks at more than nine tiles, and most only at one new one. A search
    // runs on past the last place instead of wrapping round.
    u32 most = 1;
    for (Entity *entity = entities; entity < entities_end; entity++)
        most += entity->type == BELT ? 2 : 9;
    tile_shift = __builtin_clzll(most + most / 4);
    tiles = NEW(Tile, (~(u64)0 >> tile_shift) + 1 + most);

    for (Entity *entity = entities; entity < entities_end; entity++) {
        u64 key = anchor(entity);
        (entity->tile = tile_at(key))->owner = entity;
        if (entity->type == BELT) continue;
        if (is_splitter(entity)) tile_at(splitter_half(entity, 1))->owner = entity;
        if (!is_crafter(entity)) continue;
        u32 side = entity->type == ASSEMBLER ? 3 : 2;
        for (u32 y = 0; y < side; y++)
            for (u32 x = 0; x < side; x++) tile_at(key + y * ROW + x)->owner = entity;
    }
}

static void find_feeders(void) {
    for (Entity *entity = entities; entity < entities_end; entity++) {
        if (is_crafter(entity) || entity->type == SINK) continue;
        u64 step = STEPS[entity->dir];
        entity->ahead = tile_at(anchor(entity) + step);
        if (entity->tile->owner == entity)
            entity->ahead->feeders |= entity->type == BELT ? 1 << entity->dir : OTHER_FEEDER;
        if (is_splitter(entity) && entity_at(splitter_half(entity, 1)) == entity)
            tile_at(splitter_half(entity, 1) + step)->feeders |= OTHER_FEEDER;
    }
}

// A belt that no start leads to stays without neighbours, which makes it a run by itself.
static void join_runs(void) {
    for (Entity *start = entities; start < entities_end; start++) {
        if (start->type != BELT || start->in_run) continue;
        if (start->tile->feeders >> start->dir & 1 || is_curve(start)) continue;
        for (Entity *belt = start;;) {
            belt->in_run = true;
            Entity *next = belt->ahead->owner;
            if (next->type != BELT || next->in_run) break;
            if (next->dir != belt->dir && !is_curve(next)) break;
            belt->downstream = next;
            next->upstream = belt;
            belt = next;
        }
    }
}

static void lay_out(void) {
    claim_tiles();
    find_feeders();
    join_runs();
}
