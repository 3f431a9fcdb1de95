"""Scenario documents for tests: drawn by hand, and at random."""

import json
import random

from evaluator.tracks.lattice.prototypes import RECIPES, SPEEDS, step
from evaluator.tracks.lattice.scenario import read_scenario


def thing(kind, x, y, way="E", **fields):
    return {"type": kind, "x": x, "y": y, "dir": way, **fields}


def belt(x, y, way="E", tier="fast"):
    return thing("belt", x, y, way, tier=tier)


def source(x, y, way="E", item="coal", lane="both", period=1):
    return thing("source", x, y, way, item=item, lane=lane, period=period)


def crafter(x, y, recipe):
    return {"type": RECIPES[recipe].machine, "x": x, "y": y, "recipe": recipe}


def document(entities, *snapshots, size=16):
    return {
        "version": 1,
        "grid": {"width": size, "height": size},
        "ticks": snapshots[-1],
        "snapshots": list(snapshots),
        "entities": entities,
    }


def scenario_of(fields):
    return read_scenario(json.dumps(fields).encode())


def tangle(seed, *snapshots):
    """A dense factory of winding trails, which cross, overlap, loop and stick out of the grid."""
    dice = random.Random(seed)
    size, entities = dice.randint(4, 9), []
    for _ in range(dice.randint(3, size + 3)):
        recipe = dice.choice(list(RECIPES))
        tile, way = (dice.randrange(size), dice.randrange(size)), dice.choice("NESW")
        kinds = dice.choices(
            ["belt", "inserter", "splitter", "lane-splitter", "feed", "source", "sink"],
            [24, 4, 3, 2, 2, 1, 1],
            k=dice.randint(3, 12),
        )
        for kind in ["source", *kinds, dice.choice(["sink", "belt"])]:
            if kind == "belt":
                way = dice.choice([way] * 8 + list("NESW"))
                entities.append(belt(*tile, way, dice.choice(list(SPEEDS))))
            elif kind == "source":
                item = dice.choice(list(RECIPES[recipe].ingredients))
                lane, period = dice.choice(["left", "right", "both"]), dice.randint(1, 12)
                entities.append(source(*tile, way, item, lane, period))
            elif kind == "feed":
                entities.append(thing("inserter", *tile, way))
                x, y = step(tile, way)
                reach = 2 if RECIPES[recipe].machine == "assembler" else 1
                entities.append(crafter(x - reach * (way == "W"), y - reach * (way == "N"), recipe))
                tile = step(tile, way, reach + 2)
                entities.append(thing("inserter", *tile, way))
            else:
                entities.append(thing(kind, *tile, way))
            tile = step(tile, way)
    entities = [it for it in entities if 0 <= it["x"] < size and 0 <= it["y"] < size]
    if dice.random() < 0.5:
        dice.shuffle(entities)
    return document(entities, *snapshots, size=size)
