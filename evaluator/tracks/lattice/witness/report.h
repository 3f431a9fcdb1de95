// The state of every entity at a snapshot.
#pragma once
#include "engine.h"
#include "writer.h"

enum { LONGEST_ENTITY = 1024 };  // a sink with twenty digits of every item

static const Text POSITIONS[] = {
#define AT(position) TEXT("{\"pos\":" #position ",\"item\":\"")
    AT(0), AT(32), AT(64), AT(96), AT(128), AT(160), AT(192), AT(224),
};

INLINE void report_lane(Writer *out, u64 lane) {
    u32 count = 0;
    for (u32 slot = 0; slot < 8; slot++) count += !!(u8)(lane >> slot * 8);
    hash_small(out, count, 4);
    for (u32 slot = 0; lane; slot++, lane >>= 8) {
        if (!(u8)lane) continue;
        hash_small(out, slot * 32, 4);
        hash_small(out, (u8)lane - 1, 2);
        put_text(out, &POSITIONS[slot]);
        put_text(out, &ITEM_NAMES[(u8)lane - 1]);
        PUT(out, "},");
    }
    end_list(out);
}

INLINE void report_belt(Writer *out, const Belt *belt) {
    PUT(out, "{\"belt\":{\"left\":[");
    report_lane(out, belt->lane[LEFT]);
    PUT(out, "],\"right\":[");
    report_lane(out, belt->lane[RIGHT]);
    PUT(out, "]}},");
}

INLINE void report_splitter(Writer *out, const Splitter *splitter, u64 tick) {
    u32 preferred = splitter->preferred[LEFT] + 2 * splitter->preferred[RIGHT];
    hash_small(out, preferred, 2);
    hash_small(out, tick & 1, 1);
    PUT(out, "{\"splitter\":{\"out_pref\":");
    put_digit(out, preferred);
    PUT(out, ",\"in_first\":");
    put_digit(out, tick & 1);
    PUT(out, "}},");
}

INLINE void report_inserter(Writer *out, const Inserter *inserter) {
    u32 swing_left = inserter->swing_left;
    if (inserter->held) {
        hash_number(out, 0x0101, 2);
        hash_small(out, inserter->held - 1, 2);
        PUT(out, "{\"inserter\":{\"phase\":\"swing\",\"held\":\"");
        put_text(out, &ITEM_NAMES[inserter->held - 1]);
    } else if (swing_left) {
        hash_small(out, 2, 2);
        PUT(out, "{\"inserter\":{\"phase\":\"return\"");
    } else {
        hash_small(out, 0, 2);
        PUT(out, "{\"inserter\":{\"phase\":\"idle\"");
    }
    hash_small(out, swing_left, 2);
    PUT(out, ",\"swing_left\":");
    put_digit(out, swing_left);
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
    const Crafter *crafter = entity->state;
    const Recipe *recipe = &RECIPES[entity->item];
    if (entity->type == FURNACE) PUT(out, "{\"furnace\":{\"inputs\":{");
    else PUT(out, "{\"assembler\":{\"inputs\":{");
    hash_small(out, !!crafter->input[0] + !!crafter->input[1], 1);
    report_count(out, recipe->ingredient[0], crafter->input[0], 2);
    report_count(out, recipe->ingredient[1], crafter->input[1], 2);
    end_list(out);
    PUT(out, "},\"output\":{");
    hash_small(out, !!crafter->output, 1);
    report_count(out, entity->item, crafter->output, 2);
    end_list(out);
    PUT(out, "},\"craft_left\":");
    hash_small(out, crafter->craft_left, 2);
    put_number(out, crafter->craft_left);
    PUT(out, "}},");
}

INLINE void report_source(Writer *out, u32 phase) {
    hash_number(out, phase, 4);
    PUT(out, "{\"source\":{\"emit_phase\":");
    put_number(out, phase);
    PUT(out, "}},");
}

INLINE void report_sink(Writer *out, const Sink *sink) {
    u32 kinds = 0;
    for (Item item = 0; item < ITEMS; item++) kinds += !!sink->consumed[item];
    hash_small(out, kinds, 1);
    PUT(out, "{\"sink\":{\"consumed\":{");
    for (Item item = 0; item < ITEMS; item++) report_count(out, item, sink->consumed[item], 8);
    end_list(out);
    PUT(out, "}}},");
}

// Writes one snapshot, with a comma after it, and returns where it ends.
OUTLINE char *report(char *at, u64 tick) {
    Writer *out = &(Writer){at, FNV_BASIS};
    reach(out->at + LONGEST_ENTITY);
    hash_number(out, tick, 8);
    hash_number(out, entity_count, 4);
    PUT(out, "{\"tick\":");
    put_number(out, tick);
    PUT(out, ",\"entities\":[");
    for (const Entity *entity = entities, *end = entities_end; entity < end; entity++) {
        reach(out->at + 2 * LONGEST_ENTITY);
        hash_small(out, entity->type, 1);
        if (entity->type == BELT) report_belt(out, entity->state);
        else if (entity->type == INSERTER) report_inserter(out, entity->state);
        else if (is_crafter(entity)) report_crafter(out, entity);
        else if (entity->type == SOURCE) report_source(out, tick % entity->period);
        else if (entity->type == SINK) report_sink(out, entity->state);
        else if (entity->type == SPLITTER) report_splitter(out, entity->state, tick);
        else PUT(out, "{\"lanesplitter\":{}},");
    }
    end_list(out);
    PUT(out, "],\"checksum\":\"fnv1a64:");
    put_hash(out);
    PUT(out, "\"},");
    return out->at;
}
