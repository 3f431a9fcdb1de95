// The rules, one tick at a time.
#pragma once
#include "layout.h"

// Every position is a multiple of 32, so a lane of a tile is eight slots: bytes of item + 1.
typedef struct { u64 lane[2]; } Belt;
typedef struct { u8 held, swing_left; } Inserter;
typedef struct { u8 input[2], output, craft_left; } Crafter;
typedef struct { u8 preferred[2]; } Splitter;
typedef struct { u64 consumed[ITEMS]; } Sink;
typedef struct { Entity *self, *from[4], *to[2]; } Actor;
typedef struct { u64 *cells; u8 *speeds; u32 tiles; } Run;

static Actor *actors[NOTHING], *actors_end[NOTHING];
static Run *runs, *runs_end;
static u64 *world, *saved, *totals, *saved_totals, now, saved_at, stride, cycle;
static u32 world_words, total_words;

INLINE u64 *lane_of(Entity *belt, u32 lane) { return (u64 *)belt->state + lane; }
INLINE bool has_room(u64 *lane, u32 slot) { return !(*lane >> (slot - 1) * 8 & 0xffffff); }
INLINE u32 head(u64 lane) { return lane >> (__builtin_ctzg(lane, 0) & 56) & 255; }
INLINE void take_head(u64 *lane) { ((u8 *)lane)[__builtin_ctzll(*lane) / 8] = 0; }

INLINE bool place(u64 *lane, u32 slot, u32 held) {
    return has_room(lane, slot) && (((u8 *)lane)[slot] = held);
}

INLINE bool pass(u64 *from, Entity *belt, u32 lane, u32 slot) {
    if (!(u8)*from || !belt || !place(lane_of(belt, lane), slot, (u8)*from)) return false;
    *(u8 *)from = 0;
    return true;
}

static Entity *belt_facing(u64 key, Direction dir) {
    Entity *found = entity_at(key);
    return found->type == BELT && found->dir == dir ? found : nullptr;
}

static void build(void) {
    u32 counts[NOTHING] = {};
    for (Entity *e = entities; e < entities_end; e++) counts[e->type == FURNACE ? ASSEMBLER : e->type]++;
    for (u32 type = 0; type < NOTHING; type++) actors[type] = actors_end[type] = NEW(Actor, counts[type]);
    world_words = entity_count + counts[BELT];
    total_words = counts[SINK] * ITEMS;
    u64 *word = world = NEW(u64, world_words), *total = totals = NEW(u64, total_words);
    saved = NEW(u64, world_words), saved_totals = NEW(u64, total_words);
    runs = runs_end = NEW(Run, counts[BELT]);
    u8 *speed = NEW(u8, counts[BELT]);
    stride = 16;
    for (Entity *e = entities; e < entities_end; e++) {
        Actor actor = {.self = e};
        u64 step = STEPS[e->dir];
        if (e->ahead) actor.to[0] = e->ahead->owner;
        if (e->type != BELT) e->state = word++;
        if (e->type == BELT) {
            if (e->downstream) continue;
            *runs_end = (Run){word, speed, 0};
            for (Entity *belt = e; belt; belt = belt->upstream)
                belt->state = word, word += 2, *speed++ = belt->speed, runs_end->tiles++;
            runs_end++;
            Entity *next = actor.to[0];
            if (next->type != BELT || next->dir == e->dir || is_curve(next)) continue;
        } else if (e->type == SOURCE) {
            if (actor.to[0]->type != BELT) continue;
            u64 a = stride, b = e->period;
            while (b) { u64 rest = a % b; a = b, b = rest; }
            stride = stride >> 32 ? ~(u64)0 : stride / a * e->period;
        } else if (e->type == INSERTER) {
            actor.from[0] = entity_at(anchor(e) - step);
        } else if (e->type == SINK) {
            e->state = total, total += ITEMS;
            for (u32 dir = 0; dir < 4; dir++) actor.from[dir] = belt_facing(anchor(e) - STEPS[dir], dir);
        } else if (is_splitter(e)) {
            for (u32 half = 0; half < 2; half++) {
                actor.from[half] = belt_facing(splitter_half(e, half) - step, e->dir);
                actor.to[half] = belt_facing(splitter_half(e, half) + step, e->dir);
            }
        }
        *actors_end[e->type == FURNACE ? ASSEMBLER : e->type]++ = actor;
    }
}

INLINE u8 *buffer_for(Entity *crafter, u32 held) {
    const Recipe *recipe = &RECIPES[crafter->item];
    u8 *input = ((Crafter *)crafter->state)->input;
    return held == recipe->ingredient[0] + 1u ? input : held == recipe->ingredient[1] + 1u ? input + 1 : nullptr;
}

INLINE bool accepts(Entity *target, Direction dir, u32 held) {
    if (target->type == BELT) return has_room(lane_of(target, near_lane(target->dir, dir)), 6);
    if (!is_crafter(target)) return target->type == SINK;
    u8 *buffer = buffer_for(target, held);
    return buffer && *buffer < BUFFER_CAP;
}

INLINE u32 pick_up(Entity *origin, Entity *target, Direction dir) {
    if (origin->type == BELT) {
        u32 side = near_lane(origin->dir, dir);
        u64 *near = lane_of(origin, side), *far = lane_of(origin, 1 - side), *lane = *far ? far : near;
        if (!*lane) return 0;
        if (*far && *near && is_crafter(target) && accepts(target, dir, head(*near))) {
            u32 a = head(*far), b = head(*near);
            if (!accepts(target, dir, a) || (a != COAL + 1 && (b == COAL + 1 || *buffer_for(target, b) < *buffer_for(target, a)))) lane = near;
        }
        u32 held = head(*lane);
        if (!accepts(target, dir, held)) return 0;
        take_head(lane);
        return held;
    }
    Crafter *crafter = origin->state;
    if (is_crafter(origin) ? !crafter->output : origin->type != SOURCE) return 0;
    if (!accepts(target, dir, origin->item + 1)) return 0;
    if (is_crafter(origin)) crafter->output--;
    return origin->item + 1;
}

#define EACH(type) for (Actor *a = actors[type], *end = actors_end[type]; a < end; a++)

static void tick(void) {
    now++;
    EACH(SOURCE) if (now % a->self->period == 0)
        for (u32 lane = 0; lane < 2; lane++)
            if (a->self->lanes >> lane & 1) place(lane_of(a->to[0], lane), 6, a->self->item + 1);
    EACH(INSERTER) {
        Inserter *hand = a->self->state;
        Entity *target = a->to[0];
        Direction dir = a->self->dir;
        if (hand->swing_left > !!hand->held) hand->swing_left--;
        else if (!hand->held) {
            if ((hand->held = pick_up(a->from[0], target, dir))) hand->swing_left = SWING;
        } else if (accepts(target, dir, hand->held)) {
            if (target->type == BELT) place(lane_of(target, near_lane(target->dir, dir)), 6, hand->held);
            else if (target->type == SINK) ((Sink *)target->state)->consumed[hand->held - 1]++;
            else ++*buffer_for(target, hand->held);
            *hand = (Inserter){0, SWING};
        }
    }
    for (Run *run = runs; run < runs_end; run++)
        for (u32 lane = 0; lane < 2; lane++) {
            u64 *cells = run->cells + lane;
            i32 least = 0;
            for (u32 tile = 0; tile < run->tiles; tile++) {
                u64 slots = cells[2 * tile];
                cells[2 * tile] = 0;
                while (slots) {
                    u32 bit = __builtin_ctzll(slots) & 56;
                    i32 to = tile * 8 + bit / 8 - run->speeds[tile];
                    if (to < least) to = least;
                    ((u8 *)cells)[to + (to & ~7)] = slots >> bit;
                    slots &= ~((u64)255 << bit);
                    least = to + 2;
                }
            }
        }
    EACH(BELT) for (u32 lane = 0; lane < 2; lane++) {
        u32 onto = near_lane(a->to[0]->dir, a->self->dir);
        pass(lane_of(a->self, lane), a->to[0], onto, (a->to[0]->dir ^ a->self->dir) == 2 ? 4 : lane == onto ? 2 : 6);
    }
    EACH(SPLITTER) for (u32 lane = 0; lane < 2; lane++)
        for (u32 turn = 1; turn < 3; turn++) {
            Entity *input = a->from[(now + turn) & 1];
            u8 *preferred = ((Splitter *)a->self->state)->preferred + lane;
            if (!input) continue;
            if (pass(lane_of(input, lane), a->to[*preferred], lane, 6)) *preferred ^= 1;
            else pass(lane_of(input, lane), a->to[*preferred ^ 1], lane, 6);
        }
    EACH(LANE_SPLITTER) for (u32 lane = 0; lane < 2; lane++)
        if (a->from[0]) pass(lane_of(a->from[0], lane), a->to[lane], lane, 6);
    EACH(ASSEMBLER) {
        Crafter *c = a->self->state;
        const Recipe *recipe = &RECIPES[a->self->item];
        if (c->craft_left) {
            if (--c->craft_left) continue;
            c->output += recipe->yield;
        }
        if (c->input[0] < recipe->quantity[0] || c->input[1] < recipe->quantity[1] || c->output + recipe->yield > BUFFER_CAP) continue;
        c->input[0] -= recipe->quantity[0], c->input[1] -= recipe->quantity[1];
        c->craft_left = recipe->time;
    }
    EACH(SINK) for (u32 side = 0; side < 4; side++)
        for (u32 lane = 0; a->from[side] && lane < 2; lane++) {
            u8 *edge = (u8 *)lane_of(a->from[side], lane);
            if (*edge) ((Sink *)a->self->state)->consumed[*edge - 1]++, *edge = 0;
        }
}

static void advance(u64 until) {
    while (now < until) {
        if (cycle && until - now >= cycle) {
            u64 laps = (until - now) / cycle;
            for (u32 i = 0; i < total_words; i++) totals[i] += laps * saved_totals[i];
            now += laps * cycle;
            continue;
        }
        tick();
        if (cycle || now % stride) continue;
        u32 same = 0;
        while (same < world_words && world[same] == saved[same]) same++;
        if (same == world_words) {
            cycle = now - saved_at;
            for (u32 i = 0; i < total_words; i++) saved_totals[i] = totals[i] - saved_totals[i];
        } else if (now - saved_at > saved_at / 2) {
            __builtin_memcpy(saved, world, world_words * 8);
            __builtin_memcpy(saved_totals, totals, total_words * 8);
            saved_at = now;
        }
    }
}
