// The state of every entity at a snapshot.
#pragma once
#include "links.h"
#include "part.h"
#include "writer.h"

enum { LONGEST_ENTITY = 1024 };  // a sink with twenty digits of every item

static const Text POSITIONS[] = {
#define AT(position) TEXT("{\"pos\":" #position ",\"item\":\"")
    AT(0), AT(32), AT(64), AT(96), AT(128), AT(160), AT(192), AT(224),
};

INLINE void report_item(Writer *out, u32 slot, Mark mark) {
    const Text *name = &ITEM_NAMES[item_of(mark)];
    hash_small(out, slot * 32, 4);
    hash_small(out, item_of(mark), 2);
    put_text(out, &POSITIONS[slot]);
    put_text(out, name);
    PUT(out, "},");
}

// The eight slots of a lane, a byte each.
INLINE u64 slots_of(const Spot *spot) {
    const Stretch *stretch = spot->stretch;
    if (!stretch) return 0;
    u64 slots = *(AnyU64 *)(stretch->reported_origin + spot->slot);
    if (!jam_reaches(stretch, spot->slot)) return slots;
    u64 jammed = wasm_u64x2_extract_lane(wasm_u16x8_load8x8(stretch->jammed + spot->slot / 2), 0);
    i32 beyond = spot->slot + TILE - (stretch->jam - stretch->base);
    if (beyond > 0) jammed &= ~(u64)0 >> 8 * beyond;
    return slots | jammed << 8 * stretch->base;
}

INLINE void report_lane(Writer *out, const Spot *spot) {
    u64 slots = slots_of(spot), present = slots & 0x8080808080808080;
    hash_small(out, __builtin_popcountll(present), 4);
    if (!present) return;
    do {
        u32 slot = (u32)__builtin_ctzll(present) / 8;
        report_item(out, slot, slots >> 8 * slot);
    } while (present &= present - 1);
    out->at--;
}

INLINE void report_belt(Writer *out, const Entity *belt) {
    PUT(out, "{\"belt\":{\"left\":[");
    report_lane(out, &belt->spots[LEFT]);
    PUT(out, "],\"right\":[");
    report_lane(out, &belt->spots[RIGHT]);
    PUT(out, "]}},");
}

INLINE void report_splitter(Writer *out, const Entity *splitter, u64 tick) {
    u32 preferred = 0;
    for (u32 lane = 0; lane < 2; lane++)
        if (splitter->gates[lane]) preferred |= splitter->gates[lane]->preferred << lane;
    hash_small(out, preferred, 2);
    hash_small(out, tick & 1, 1);
    PUT(out, "{\"splitter\":{\"out_pref\":");
    put_digit(out, preferred);
    PUT(out, ",\"in_first\":");
    put_digit(out, tick & 1);
    PUT(out, "}},");
}

INLINE void report_inserter(Writer *out, const Entity *entity) {
    const Mover *inserter = entity->inserter;
    u32 left = inserter ? swing_left(inserter, entity->part->clock) : 0;
    if (!left) {
        hash_small(out, 0, 4);
        PUT(out, "{\"inserter\":{\"phase\":\"idle\",\"swing_left\":0}},");
        return;
    }
    if (inserter->job & HOLDING) {
        hash_small(out, 1, 1);
        hash_small(out, 1, 1);
        hash_small(out, item_of(inserter->mark), 2);
        PUT(out, "{\"inserter\":{\"phase\":\"swing\",\"held\":\"");
        put_text(out, &ITEM_NAMES[item_of(inserter->mark)]);
    } else {
        hash_small(out, 2, 2);
        PUT(out, "{\"inserter\":{\"phase\":\"return\"");
    }
    hash_small(out, left, 2);
    PUT(out, ",\"swing_left\":");
    put_digit(out, left);
    PUT(out, "}},");
}

INLINE void report_count(Writer *out, Item item, u64 count, u32 width) {
    if (!count) return;
    hash_small(out, item, 2);
    hash_number(out, count, width);
    *out->at++ = '"';
    put_text(out, &ITEM_NAMES[item]);
    *out->at++ = ':';
    put_number(out, count);
    *out->at++ = ',';
}

INLINE void report_crafter(Writer *out, const Entity *entity) {
    const Crafter *crafter = entity->crafter;
    Stock stock = crafter ? crafter->stock : (Stock){.space = BUFFER_CAP};
    u32 output = BUFFER_CAP - stock.space;
    u32 left = crafter ? craft_left(crafter, entity->part->clock) : 0;
    const Recipe *recipe = &RECIPES[entity->item];
    if (entity->type == FURNACE) PUT(out, "{\"furnace\":{\"inputs\":{");
    else PUT(out, "{\"assembler\":{\"inputs\":{");
    hash_small(out, !!stock.input[0] + !!stock.input[1], 1);
    report_count(out, recipe->ingredient[0], stock.input[0], 2);
    report_count(out, recipe->ingredient[1], stock.input[1], 2);
    end_list(out);
    PUT(out, "},\"output\":{");
    hash_small(out, !!output, 1);
    report_count(out, entity->item, output, 2);
    end_list(out);
    PUT(out, "},\"craft_left\":");
    hash_small(out, left, 2);
    put_number(out, left);
    PUT(out, "}},");
}

INLINE void report_source(Writer *out, u32 phase) {
    hash_number(out, phase, 4);
    PUT(out, "{\"source\":{\"emit_phase\":");
    put_number(out, phase);
    PUT(out, "}},");
}

INLINE void report_sink(Writer *out, const Entity *sink) {
    u64 totals[ITEMS];
    Kinds kinds = 0;
    for (const Count *count = sink->counts; count; count = count->next_in_sink) {
        if (!count->total) continue;
        totals[count->item] = count->total + (kinds >> count->item & 1 ? totals[count->item] : 0);
        kinds |= 1 << count->item;
    }
    hash_small(out, __builtin_popcount(kinds), 1);
    PUT(out, "{\"sink\":{\"consumed\":{");
    for (; kinds; kinds &= kinds - 1)
        report_count(out, __builtin_ctz(kinds), totals[__builtin_ctz(kinds)], 8);
    end_list(out);
    PUT(out, "}}},");
}

// Writes one snapshot, with a comma after it, and returns where it ends.
OUTLINE char *report(char *at, u64 tick) {
    Writer *out = &(Writer){at, FNV_BASIS};
    for (const Part *part = parts; part; part = part->next)
        for (Stretch *stretch = part->stretches; stretch; stretch = stretch->next_in_part)
            stretch->reported_origin = inspect(part, stretch);
    reach(out->at + LONGEST_ENTITY);
    hash_number(out, tick, 8);
    hash_number(out, entity_count, 4);
    PUT(out, "{\"tick\":");
    put_number(out, tick);
    PUT(out, ",\"entities\":[");
    for (const Entity *entity = entities, *end = entities_end; entity < end; entity++) {
        reach(out->at + 2 * LONGEST_ENTITY);
        hash_small(out, entity->type, 1);
        if (entity->type == BELT) report_belt(out, entity);
        else if (entity->type == INSERTER) report_inserter(out, entity);
        else if (is_crafter(entity)) report_crafter(out, entity);
        else if (entity->type == SOURCE) report_source(out, tick % entity->period);
        else if (entity->type == SINK) report_sink(out, entity);
        else if (entity->type == SPLITTER) report_splitter(out, entity, tick);
        else PUT(out, "{\"lanesplitter\":{}},");
    }
    end_list(out);
    PUT(out, "],\"checksum\":\"fnv1a64:");
    put_hash(out);
    PUT(out, "\"},");
    return out->at;
}
