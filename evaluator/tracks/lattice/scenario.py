"""The scenario document: a factory, and the ticks at which to report its state."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, model_validator

from evaluator.documents import U32, U64, Record, nearest_name, parse, quote
from evaluator.errors import EvaluatorError, Fault
from evaluator.tracks.lattice.prototypes import (
    ITEMS,
    MACHINE_SIZES,
    RECIPES,
    SPEEDS,
    Direction,
    Tile,
    step,
)

I32 = Annotated[int, Field(ge=-(2**31), le=2**31 - 1)]
Lanes = Literal["left", "right", "both"]


def _listed(names: Collection[str]) -> Any:
    """Names for the JSON Schema. They are checked after parsing, in the order of the rules."""
    return Field(json_schema_extra={"enum": list(names)})


class Keyed(Record):
    """A record that must be an object. Reading a list as one is Platonik's rule, not Lattice's."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_list(cls, value: Any) -> Any:
        if isinstance(value, list):
            raise ValueError("should be an object")
        return value


class Placed(Keyed):
    model_config = ConfigDict(extra="ignore")

    type: str
    x: I32
    y: I32

    @property
    def anchor(self) -> Tile:
        return self.x, self.y

    def tiles(self) -> list[Tile]:
        return [self.anchor]


class Facing(Placed):
    dir: Direction

    @property
    def ahead(self) -> Tile:
        return step(self.anchor, self.dir)

    @property
    def behind(self) -> Tile:
        return step(self.anchor, self.dir, -1)


class Belt(Facing):
    type: Literal["belt"]
    tier: str = _listed(SPEEDS)


class Splitter(Facing):
    type: Literal["splitter", "lane-splitter"]

    def tiles(self) -> list[Tile]:
        return [self.anchor, step(self.anchor, "S" if self.dir in "EW" else "E")]


class Inserter(Facing):
    type: Literal["inserter"]


class Crafter(Placed):
    type: Literal["assembler", "furnace"]
    recipe: str = _listed(RECIPES)

    def tiles(self) -> list[Tile]:
        side = range(MACHINE_SIZES[self.type])
        return [(self.x + dx, self.y + dy) for dy in side for dx in side]


class Source(Facing):
    type: Literal["source"]
    item: str = _listed(ITEMS)
    lane: Lanes
    period: U32


class Sink(Facing):
    type: Literal["sink"]


Entity = Belt | Splitter | Inserter | Crafter | Source | Sink


class Grid(Keyed):
    width: I32
    height: I32


class Scenario(Keyed):
    """A factory. The order of `entities` is the order in which they act and are reported."""

    version: U32 = Field(json_schema_extra={"const": 1})
    grid: Grid
    ticks: U64
    snapshots: list[U64]
    entities: list[Annotated[Entity, Field(discriminator="type")]]


def read_scenario(data: bytes) -> Scenario:
    scenario = parse(Scenario, data)
    for fault in _faults(scenario):
        raise EvaluatorError("invalid_scenario", "The scenario is not valid.", [fault])
    return scenario


def _faults(scenario: Scenario) -> Iterator[Fault]:
    if scenario.version != 1:
        yield Fault("version", "should be 1", quote(scenario.version))
    for side, length in scenario.grid:
        if length < 1:
            yield Fault(f"grid.{side}", "should be at least 1", quote(length))
    if not scenario.snapshots:
        yield Fault("snapshots", "should list at least one tick")
    for index, (previous, tick) in enumerate(pairwise([0, *scenario.snapshots])):
        if not previous < tick <= scenario.ticks:
            problem = f"should be above {previous} and at most ticks, which is {scenario.ticks}"
            yield Fault(f"snapshots[{index}]", problem, quote(tick))
    for index, entity in enumerate(scenario.entities):
        yield from _entity_faults(f"entities[{index}]", entity, scenario.grid)


def _entity_faults(place: str, entity: Entity, grid: Grid) -> Iterator[Fault]:
    for axis, value, size in ("x", entity.x, grid.width), ("y", entity.y, grid.height):
        if not 0 <= value < size:
            yield Fault(f"{place}.{axis}", f"should be on the grid, 0 to {size - 1}", quote(value))
    match entity:
        case Belt():
            yield from _unless_among(f"{place}.tier", entity.tier, SPEEDS)
        case Crafter():
            own = [name for name, recipe in RECIPES.items() if recipe.machine == entity.type]
            yield from _unless_among(f"{place}.recipe", entity.recipe, own)
        case Source():
            yield from _unless_among(f"{place}.item", entity.item, ITEMS)
            if entity.period < 1:
                yield Fault(f"{place}.period", "should be at least 1", quote(entity.period))


def _unless_among(place: str, name: str, names: Collection[str]) -> Iterator[Fault]:
    if name not in names:
        problem = f"should be one of {', '.join(names)}"
        yield Fault(place, problem, quote(name), nearest_name(name, names))
