// A starter engine for Lattice. Build it with:
//
//   python -m ziglang cc --target=wasm32-freestanding -O2 -nostdlib -Wl,--no-entry,--strip-all engine.c -o engine.wasm
//
// It gets every rule right, on grids of up to 16 million tiles. It leaves the contest itself to
// you: each tick it visits every entity eight times, looks up each neighbour again and moves every
// item. It never lets a machine sleep and never skips a cycle. `lattice rules` explains it all.

#include <stdbool.h>
#include <stdint.h>

#define EXPORT(name) __attribute__((export_name(name)))
#define EACH(e) for (Entity *e = entities; e < entities + entity_count; e++)

enum { BELT, SPLITTER, INSERTER, ASSEMBLER, SOURCE, SINK, FURNACE, LANE_SPLITTER, NOBODY };
enum { NONE = -1, LEFT, RIGHT, BOTH };
enum { ITEM_COUNT = 17, COAL = 16, ENTRY = 192, SWING = 8, CAP = 8 };

static const char *const TYPES[] = {"belt",   "splitter", "inserter", "assembler",
                                    "source", "sink",     "furnace",  "lane-splitter"};
static const char *const DIRS[] = {"N", "E", "S", "W"};  // clockwise
static const char *const TIERS[] = {"slow", "fast", "express"};
static const char *const LANES[] = {"left", "right", "both"};
static const char *const ITEMS[ITEM_COUNT] = {
    "iron-ore", "iron-plate", "iron-gear", "copper-ore", "copper-plate", "copper-cable", "circuit",
    "transport-belt", "fast-transport-belt", "express-transport-belt", "assembler",
    "fast-assembler", "express-assembler", "inserter", "fast-inserter", "express-inserter", "coal"};
static const int DX[] = {0, 1, 0, -1}, DY[] = {-1, 0, 1, 0};

// By product: the quantity of each of two ingredients, the yield and the time.
static const struct Recipe { int item[2], quantity[2], yield, time; } RECIPES[ITEM_COUNT] = {
    [1] = {{0, COAL}, {1, 1}, 1, 32}, [4] = {{3, COAL}, {1, 1}, 1, 32},
    [2] = {{1, 1}, {2, 0}, 1, 64},    [5] = {{4, 4}, {1, 0}, 2, 32},
    [6] = {{1, 5}, {1, 3}, 1, 96},    [7] = {{1, 2}, {1, 1}, 2, 48},
    [13] = {{2, 6}, {1, 1}, 1, 64},   [10] = {{7, 6}, {2, 1}, 1, 96}};

typedef struct { int count, pos[4], item[4]; } Lane;
typedef struct Entity {
    int type, x, y, dir, speed, lane;
    int item;  // a source's item, a crafter's product or an inserter's load
    uint32_t period;
    bool is_curve, in_run, ends_run;
    struct Entity *upstream;
    Lane lanes[2];
    int timer, output, pref[2];
    uint64_t counts[ITEM_COUNT];  // a crafter's inputs or a sink's totals
} Entity;

static Entity *entities, **owners, nobody = {.type = NOBODY, .dir = NONE};
static uint64_t *snapshots, tick;
static int entity_count, snapshot_count, width, height;

// Memory: fresh pages, which are all zero. Nothing is ever freed.

EXPORT("alloc") void *alloc(uint32_t bytes) {
    long page = __builtin_wasm_memory_grow(0, bytes / 65536 + 1);
    if (page < 0) __builtin_trap();
    return (void *)(page * 65536);
}

// Reading. The input has no whitespace and its keys come in a fixed order, so they are skipped.

static const char *in;

static uint64_t digits(void) {
    uint64_t value = 0;
    while (*in >= '0' && *in <= '9') value = value * 10 + (*in++ - '0');
    return value;
}
static void skip_past(char mark) { while (*in++ != mark) {} }
static uint64_t number(void) { return skip_past(':'), digits(); }
static int name(const char *const *names) {
    skip_past(':');
    for (int index = 0;; index++) {
        const char *a = names[index], *b = in + 1;
        while (*a && *a == *b) a++, b++;
        if (!*a && *b == '"') return in = b + 1, index;
    }
}

static void read_scenario(uint32_t length) {
    for (int field = 0; field < 5; field++) number();  // version, grid, its sides, ticks
    snapshots = alloc(length * 4);
    skip_past('[');
    do snapshots[snapshot_count++] = digits(); while (*in++ == ',');
    entities = alloc(length / 32 * sizeof(Entity));
    for (skip_past('['); *in != ']'; skip_past('}')) {
        Entity *e = &entities[entity_count++];
        e->type = name(TYPES), e->x = number(), e->y = number(), e->item = NONE;
        if (e->type == ASSEMBLER || e->type == FURNACE) e->dir = NONE, e->item = name(ITEMS);
        else e->dir = name(DIRS);
        if (e->type == BELT) e->speed = 32 * (name(TIERS) + 1);
        if (e->type == SOURCE) e->item = name(ITEMS), e->lane = name(LANES), e->period = number();
        if (e->x + 3 > width) width = e->x + 3;
        if (e->y + 3 > height) height = e->y + 3;
    }
}

// The layout.

static bool is_crafter(Entity *e) { return e->type == ASSEMBLER || e->type == FURNACE; }
static int near(Entity *belt, Entity *actor) { return actor->dir != (belt->dir + 1) % 4; }
static Entity *owner(int x, int y) {
    bool inside = x >= 0 && y >= 0 && x < width && y < height;
    return inside && owners[y * width + x] ? owners[y * width + x] : &nobody;
}
static Entity *beside(Entity *e, int dir, int steps) {
    return owner(e->x + DX[dir] * steps, e->y + DY[dir] * steps);
}
static Entity *port(Entity *e, int half, int steps) {
    int sideways = e->dir % 2, x = e->x + half * !sideways, y = e->y + half * sideways;
    Entity *belt = owner(x + DX[e->dir] * steps, y + DY[e->dir] * steps);
    return belt->type == BELT && belt->dir == e->dir ? belt : 0;
}

static void build_world(void) {
    if ((uint64_t)width * height > 1 << 24) __builtin_trap();
    owners = alloc(width * height * sizeof(Entity *));
    EACH(e) {
        int w = e->type == ASSEMBLER ? 3 : e->type == FURNACE ? 2 : 1, h = w;
        if (e->type == SPLITTER || e->type == LANE_SPLITTER) e->dir % 2 ? h++ : w++;
        for (int i = 0; i < w * h; i++) owners[(e->y + i / w) * width + e->x + i % w] = e;
    }
    EACH(e) if (e->type == BELT) {
        int feeders = 0;
        for (int dir = 0; dir < 4; dir++) {
            Entity *feeder = beside(e, dir, -1);
            if (feeder->dir != dir || feeder->type == SINK) continue;
            e->is_curve = ++feeders == 1 && feeder->type == BELT && dir != e->dir;
        }
    }
    EACH(e) if (e->type == BELT && !e->is_curve && !e->in_run && !port(e, 0, -1)) {
        Entity *last = e, *next;
        e->in_run = true;
        while ((next = beside(last, last->dir, 1))->type == BELT && !next->in_run &&
               (next->dir == last->dir || next->is_curve))
            next->in_run = true, next->upstream = last, last = next;
        last->ends_run = true;
    }
    EACH(e) if (e->type == BELT && !e->in_run) e->ends_run = true;
}

// Lanes.

static bool at_edge(Lane *lane) { return lane->count && lane->pos[0] == 0; }
static int head(Lane *lane) { return lane->count ? lane->item[0] : NONE; }
static int take_head(Lane *lane) {
    int item = lane->item[0];
    for (int i = 0; i < 3; i++) lane->pos[i] = lane->pos[i + 1], lane->item[i] = lane->item[i + 1];
    return lane->count--, item;
}
static bool has_room(Lane *lane, int pos) {
    for (int i = 0; i < lane->count; i++)
        if (lane->pos[i] > pos - 64 && lane->pos[i] < pos + 64) return false;
    return true;
}
static bool place(Lane *lane, int pos, int item) {
    if (!has_room(lane, pos)) return false;
    int i = lane->count++;
    for (; i && lane->pos[i - 1] > pos; i--)
        lane->pos[i] = lane->pos[i - 1], lane->item[i] = lane->item[i - 1];
    return lane->pos[i] = pos, lane->item[i] = item, true;
}
static bool hand_over(Lane *from, Lane *to, int pos) {
    return at_edge(from) && place(to, pos, head(from)) && (take_head(from), true);
}

// The phases of a tick.

static void emit(Entity *e) {
    Entity *belt = beside(e, e->dir, 1);
    if (tick % e->period || belt->type != BELT) return;
    if (e->lane != RIGHT) place(&belt->lanes[LEFT], ENTRY, e->item);
    if (e->lane != LEFT) place(&belt->lanes[RIGHT], ENTRY, e->item);
}

static bool accepts(Entity *e, Entity *target, int item) {
    if (item == NONE) return false;
    if (target->type == BELT) return has_room(&target->lanes[near(target, e)], ENTRY);
    if (!is_crafter(target)) return target->type == SINK;
    const int *ingredients = RECIPES[target->item].item;
    return (item == ingredients[0] || item == ingredients[1]) && target->counts[item] < CAP;
}

static int pick_up(Entity *e, Entity *origin, Entity *target) {
    if (origin->type == SOURCE && accepts(e, target, origin->item)) return origin->item;
    if (origin->output && accepts(e, target, origin->item)) return origin->output--, origin->item;
    if (origin->type != BELT) return NONE;
    Lane *close = &origin->lanes[near(origin, e)], *far = &origin->lanes[!near(origin, e)];
    int a = head(far), b = head(close);
    if (!accepts(e, target, a)) return accepts(e, target, b) ? take_head(close) : NONE;
    if (!is_crafter(target) || !accepts(e, target, b) || a == COAL) return take_head(far);
    return take_head(b == COAL || target->counts[b] < target->counts[a] ? close : far);
}

static void swing(Entity *e) {
    Entity *target = beside(e, e->dir, 1);
    if (e->timer > (e->item != NONE)) {
        e->timer--;
    } else if (e->item == NONE) {
        e->item = pick_up(e, beside(e, e->dir, -1), target);
        if (e->item != NONE) e->timer = SWING;
    } else if (accepts(e, target, e->item)) {
        if (target->type == BELT) place(&target->lanes[near(target, e)], ENTRY, e->item);
        else target->counts[e->item]++;
        e->item = NONE, e->timer = SWING;
    }
}

static void move_track(Entity *belt, int side) {
    int limit = 0;  // the lowest position that is free, counted from this tile's exit
    for (Lane *ahead = 0; belt; ahead = &belt->lanes[side], belt = belt->upstream, limit -= 256) {
        Lane *lane = &belt->lanes[side];
        int kept = 0;
        for (int i = 0; i < lane->count; i++) {
            int pos = lane->pos[i] - belt->speed;
            if (pos < limit) pos = limit;
            limit = pos + 64;
            if (pos >= 0) lane->pos[kept] = pos, lane->item[kept++] = lane->item[i];
            else ahead->pos[ahead->count] = pos + 256, ahead->item[ahead->count++] = lane->item[i];
        }
        lane->count = kept;
    }
}

static void side_load(Entity *e) {
    if (!at_edge(&e->lanes[LEFT]) && !at_edge(&e->lanes[RIGHT])) return;
    Entity *to = beside(e, e->dir, 1);
    if (to->type != BELT || to->dir == e->dir || to->is_curve) return;
    for (int side = LEFT, lane = near(to, e); side <= RIGHT; side++) {
        int pos = to->dir == (e->dir + 2) % 4 ? 128 : side == lane ? 64 : 192;
        hand_over(&e->lanes[side], &to->lanes[lane], pos);
    }
}

static bool cross(Entity *e, int input, int output, int side) {
    Entity *from = port(e, input, -1), *to = port(e, output, 1);
    return from && to && hand_over(&from->lanes[side], &to->lanes[side], ENTRY);
}

static void split(Entity *e) {
    for (int side = LEFT; side <= RIGHT; side++)
        for (int turn = 0; turn < 2; turn++) {
            int input = (tick - 1 + turn) % 2, *pref = &e->pref[side];
            if (cross(e, input, *pref, side)) *pref = !*pref;
            else cross(e, input, !*pref, side);
        }
}

static void craft(Entity *e) {
    const struct Recipe *recipe = &RECIPES[e->item];
    if (e->timer && --e->timer == 0) e->output += recipe->yield;
    if (e->timer || e->output + recipe->yield > CAP) return;
    for (int i = 0; i < 2; i++)
        if (e->counts[recipe->item[i]] < (uint64_t)recipe->quantity[i]) return;
    for (int i = 0; i < 2; i++) e->counts[recipe->item[i]] -= recipe->quantity[i];
    e->timer = recipe->time;
}

static void drain(Entity *e) {
    for (int dir = 0; dir < 4; dir++) {
        Entity *belt = beside(e, dir, -1);
        for (int side = LEFT; side <= RIGHT && belt->dir == dir; side++)
            if (at_edge(&belt->lanes[side])) e->counts[take_head(&belt->lanes[side])]++;
    }
}

static void step(void) {
    tick++;
    EACH(e) if (e->type == SOURCE) emit(e);
    EACH(e) if (e->type == INSERTER) swing(e);
    EACH(e) if (e->ends_run) move_track(e, LEFT), move_track(e, RIGHT);
    EACH(e) if (e->type == BELT) side_load(e);
    EACH(e) if (e->type == SPLITTER) split(e);
    EACH(e) if (e->type == LANE_SPLITTER) cross(e, 0, 0, LEFT), cross(e, 0, 1, RIGHT);
    EACH(e) if (is_crafter(e)) craft(e);
    EACH(e) if (e->type == SINK) drain(e);
}

// Writing. Each value goes into the JSON and into the checksum at once.

static char *out;
static uint64_t hash;

static void mix(uint64_t value, int bytes) {
    for (; bytes--; value >>= 8) hash = (hash ^ (value & 255)) * 0x100000001b3;
}
static void text(const char *words) {  // with ' for "
    for (; *words; words++) *out++ = *words == '\'' ? '"' : *words;
}
static void end_list(const char *bracket) { out -= out[-1] == ',', text(bracket); }
static void decimal(uint64_t value) {
    if (value >= 10) decimal(value / 10);
    *out++ = '0' + value % 10;
}
static void field(const char *key, uint64_t n, int bytes) { text(key), decimal(n), mix(n, bytes); }
static void item(const char *key, int i) { text(key), text(ITEMS[i]), text("'"), mix(i, 2); }
static void counts(const char *key, const uint64_t *by_item, int bytes) {
    int entries = 0;
    for (int i = 0; i < ITEM_COUNT; i++) entries += by_item[i] > 0;
    text(key), text("{"), mix(entries, 1);
    for (int i = 0; i < ITEM_COUNT; i++)
        if (by_item[i]) item("'", i), field(":", by_item[i], bytes), text(",");
    end_list("}");
}
static void write_lane(const char *key, Lane *lane) {
    text(key), text("["), mix(lane->count, 4);
    for (int i = 0; i < lane->count; i++)
        field("{'pos':", lane->pos[i], 4), item(",'item':'", lane->item[i]), text("},");
    end_list("]");
}

static void write_entity(Entity *e) {
    text("{'"), text(e->type == LANE_SPLITTER ? "lanesplitter" : TYPES[e->type]), text("':{");
    mix(e->type, 1);
    if (e->type == BELT) write_lane("'left':", e->lanes), write_lane(",'right':", e->lanes + 1);
    if (e->type == SOURCE) field("'emit_phase':", tick % e->period, 4);
    if (e->type == SINK) counts("'consumed':", e->counts, 8);
    if (e->type == SPLITTER)
        field("'out_pref':", e->pref[0] + 2 * e->pref[1], 2), field(",'in_first':", tick % 2, 1);
    if (e->type == INSERTER) {
        int phase = e->item != NONE ? 1 : e->timer ? 2 : 0;
        text(phase == 1 ? "'phase':'swing'" : phase ? "'phase':'return'" : "'phase':'idle'");
        mix(phase, 1), mix(phase == 1, 1);
        if (phase == 1) item(",'held':'", e->item);
        field(",'swing_left':", e->timer, 2);
    }
    if (is_crafter(e)) {
        static uint64_t made[ITEM_COUNT];
        counts("'inputs':", e->counts, 2);
        made[e->item] = e->output, counts(",'output':", made, 2), made[e->item] = 0;
        field(",'craft_left':", e->timer, 2);
    }
    text("}},");
}

EXPORT("simulate") uint64_t simulate(const char *input, uint32_t length) {
    in = input;
    read_scenario(length);
    build_world();
    char *start = out = alloc(snapshot_count * (entity_count + 1) * 700);
    text("[");
    for (int i = 0; i < snapshot_count; i++) {
        while (tick < snapshots[i]) step();
        hash = 0xcbf29ce484222325;
        field("{'tick':", tick, 8), mix(entity_count, 4), text(",'entities':[");
        EACH(e) write_entity(e);
        end_list("],'checksum':'fnv1a64:");
        for (int shift = 60; shift >= 0; shift -= 4) *out++ = "0123456789abcdef"[hash >> shift & 15];
        text("'},");
    }
    end_list("]");
    return (uint64_t)(uintptr_t)start << 32 | (uint32_t)(out - start);
}
