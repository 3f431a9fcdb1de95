"""Entities from a picture in text.

    > v < ^   a belt              e s w n   an inserter         E S W N   a source
    Y         a splitter, east    L         a lane splitter     o         a sink
    M         the anchor of a machine

Any other character is empty ground, and a space starts the next row.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from evaluator.documents import convert
from evaluator.tracks.lattice.prototypes import MACHINE_SIZES, RECIPES, Tile
from evaluator.tracks.lattice.scenario import Lanes, Scenario

Fields = dict[str, Any]

_BELTS = {">": "E", "v": "S", "<": "W", "^": "N"}
_OTHERS = {"Y": "splitter", "L": "lane-splitter", "o": "sink"}


class Feed(NamedTuple):
    item: str
    period: int
    lane: Lanes = "both"


@dataclass(frozen=True)
class Sketch:
    """A picture, with what its sources give and its machines make, in reading order."""

    picture: str
    feeds: tuple[Feed, ...] = ()
    recipes: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return max(map(len, self.picture.split()))

    @property
    def height(self) -> int:
        return len(self.picture.split())

    def entities(self, corner: Tile, tiers: Iterator[str]) -> Iterator[Fields]:
        feeds, recipes = iter(self.feeds), iter(self.recipes)
        for y, row in enumerate(self.picture.split(), corner[1]):
            for x, mark in enumerate(row, corner[0]):
                at = {"x": x, "y": y}
                if mark in _BELTS:
                    yield {"type": "belt", **at, "dir": _BELTS[mark], "tier": next(tiers)}
                elif mark in "eswn":
                    yield {"type": "inserter", **at, "dir": mark.upper()}
                elif mark in "ESWN":
                    yield {"type": "source", **at, "dir": mark, **next(feeds)._asdict()}
                elif mark in _OTHERS:
                    yield {"type": _OTHERS[mark], **at, "dir": "E"}
                elif mark == "M":
                    recipe = next(recipes)
                    yield {"type": RECIPES[recipe].machine, **at, "recipe": recipe}


def mirrored(entity: Fields, width: int) -> Fields:
    """The entity with east and west exchanged, in a grid of this width."""
    x = width - entity["x"] - MACHINE_SIZES.get(entity["type"], 1)
    return _turned(entity, {"E": "W", "W": "E"}) | {"x": x}


def transposed(entity: Fields) -> Fields:
    """The entity with x and y exchanged."""
    turns = {"E": "S", "S": "E", "W": "N", "N": "W"}
    return _turned(entity, turns) | {"x": entity["y"], "y": entity["x"]}


def assemble(entities: list[Fields], width: int, height: int, ticks: Iterable[int]) -> Scenario:
    """A scenario with a snapshot at each of `ticks` but 0."""
    snapshots = sorted(set(ticks) - {0})
    grid = {"width": width, "height": height}
    times = {"ticks": snapshots[-1], "snapshots": snapshots}
    return convert(Scenario, {"version": 1, "grid": grid, **times, "entities": entities})


def _turned(entity: Fields, turns: dict[str, str]) -> Fields:
    if entity.get("dir") in turns:
        return entity | {"dir": turns[entity["dir"]]}
    return entity
