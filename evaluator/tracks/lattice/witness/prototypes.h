// The items and recipes of the game.
#pragma once
#include "base.h"

typedef enum : u8 {
    IRON_ORE, IRON_PLATE, IRON_GEAR, COPPER_ORE, COPPER_PLATE, COPPER_CABLE, CIRCUIT,
    TRANSPORT_BELT, FAST_TRANSPORT_BELT, EXPRESS_TRANSPORT_BELT,
    ASSEMBLER_ITEM, FAST_ASSEMBLER, EXPRESS_ASSEMBLER,
    INSERTER_ITEM, FAST_INSERTER, EXPRESS_INSERTER,
    COAL, ITEMS
} Item;

enum { SWING = 8, BUFFER_CAP = 8 };

// Text that is copied as two whole blocks, of which `length` bytes count.
typedef struct {
    char letters[31];
    u8 length;
} Text;

#define TEXT(literal) {literal, sizeof(literal) - 1}

// Each name has its closing quote, so that none is the beginning of another.
static const Text ITEM_NAMES[ITEMS] = {
    TEXT("iron-ore\""),       TEXT("iron-plate\""),          TEXT("iron-gear\""),
    TEXT("copper-ore\""),     TEXT("copper-plate\""),        TEXT("copper-cable\""),
    TEXT("circuit\""),
    TEXT("transport-belt\""), TEXT("fast-transport-belt\""), TEXT("express-transport-belt\""),
    TEXT("assembler\""),      TEXT("fast-assembler\""),      TEXT("express-assembler\""),
    TEXT("inserter\""),       TEXT("fast-inserter\""),       TEXT("express-inserter\""),
    TEXT("coal\""),
};

// Ingredients are in rising order of item. A quantity of 0 means that there is no second one.
typedef struct {
    Item ingredient[2];
    u8 quantity[2];
    u8 yield, time;
} Recipe;

// Indexed by product.
static const Recipe RECIPES[ITEMS] = {
    [IRON_PLATE] = {{IRON_ORE, COAL}, {1, 1}, 1, 32},
    [COPPER_PLATE] = {{COPPER_ORE, COAL}, {1, 1}, 1, 32},
    [IRON_GEAR] = {{IRON_PLATE, ITEMS}, {2, 0}, 1, 64},
    [COPPER_CABLE] = {{COPPER_PLATE, ITEMS}, {1, 0}, 2, 32},
    [CIRCUIT] = {{IRON_PLATE, COPPER_CABLE}, {1, 3}, 1, 96},
    [TRANSPORT_BELT] = {{IRON_PLATE, IRON_GEAR}, {1, 1}, 2, 48},
    [INSERTER_ITEM] = {{IRON_GEAR, CIRCUIT}, {1, 1}, 1, 64},
    [ASSEMBLER_ITEM] = {{CIRCUIT, TRANSPORT_BELT}, {1, 2}, 1, 96},
};
