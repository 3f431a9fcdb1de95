"""The fixed numbers and names of the game."""

from typing import Literal, NamedTuple

Direction = Literal["N", "S", "E", "W"]
Tile = tuple[int, int]

TILE = 256
SPACING = 64
ENTRY = 192
SWING = 8
INPUT_CAP = 8
OUTPUT_CAP = 8

LEFT, RIGHT = 0, 1
SPEEDS = {"slow": 32, "fast": 64, "express": 96}
STEPS: dict[Direction, Tile] = {"N": (0, -1), "S": (0, 1), "E": (1, 0), "W": (-1, 0)}
CLOCKWISE: dict[Direction, Direction] = {"N": "E", "E": "S", "S": "W", "W": "N"}
OPPOSITE: dict[Direction, Direction] = {"N": "S", "S": "N", "E": "W", "W": "E"}

ITEMS = (
    "iron-ore",
    "iron-plate",
    "iron-gear",
    "copper-ore",
    "copper-plate",
    "copper-cable",
    "circuit",
    "transport-belt",
    "fast-transport-belt",
    "express-transport-belt",
    "assembler",
    "fast-assembler",
    "express-assembler",
    "inserter",
    "fast-inserter",
    "express-inserter",
    "coal",
)
ITEM_INDEX = {name: index for index, name in enumerate(ITEMS)}


class Recipe(NamedTuple):
    """How to make `amount` of the item that the recipe is named after."""

    machine: Literal["assembler", "furnace"]
    ingredients: dict[str, int]
    amount: int
    time: int


RECIPES = {
    "iron-plate": Recipe("furnace", {"iron-ore": 1, "coal": 1}, 1, 32),
    "copper-plate": Recipe("furnace", {"copper-ore": 1, "coal": 1}, 1, 32),
    "iron-gear": Recipe("assembler", {"iron-plate": 2}, 1, 64),
    "copper-cable": Recipe("assembler", {"copper-plate": 1}, 2, 32),
    "circuit": Recipe("assembler", {"iron-plate": 1, "copper-cable": 3}, 1, 96),
    "transport-belt": Recipe("assembler", {"iron-plate": 1, "iron-gear": 1}, 2, 48),
    "inserter": Recipe("assembler", {"iron-gear": 1, "circuit": 1}, 1, 64),
    "assembler": Recipe("assembler", {"transport-belt": 2, "circuit": 1}, 1, 96),
}
MACHINE_SIZES = {"assembler": 3, "furnace": 2}


def step(tile: Tile, direction: Direction, distance: int = 1) -> Tile:
    dx, dy = STEPS[direction]
    return tile[0] + dx * distance, tile[1] + dy * distance


def near_lane(belt: Direction, actor: Direction) -> int:
    """The lane of a belt that is near to something that acts on it while facing `actor`."""
    return LEFT if actor == CLOCKWISE[belt] else RIGHT
