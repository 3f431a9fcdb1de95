"""What makes a well-typed experiment invalid. The simulator is given only those without faults."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

from evaluator.documents import Record, canonical
from evaluator.errors import EvaluatorError, Fault
from evaluator.tracks.habitat.actions import LINK_LIMIT
from evaluator.tracks.habitat.experiment import (
    EdgeEvent,
    Experiment,
    MemoryEvent,
    Point,
    world_of,
)
from evaluator.tracks.habitat.legality import (
    count_faults,
    index_faults,
    program_faults,
    range_faults,
)
from evaluator.tracks.habitat.world import World

EXPERIMENT_LIMIT = 65_536
SPARK_LIMIT = 128

_SETTINGS = {
    "version": (1, 2),
    "width": (3, 32),
    "height": (3, 32),
    "ticks": (1, 128),
    "fuel": (0, 2_000_000),
    "activation_fuel": (1, 1024),
}
_COUNTS = {
    "walls": (0, 512),
    "sources": (0, 8),
    "depots": (0, 8),
    "beacons": (1, 8),
    "valves": (0, 8),
    "cells": (1, 16),
    "links": (0, LINK_LIMIT),
    "events": (0, 64),
}
_BEACON_SETTINGS = {
    "initial_charge": (1, 10_000),
    "drain_every": (1, 128),
    "drain_amount": (1, 1024),
    "spark_charge": (1, 64),
    "required_deliveries": (0, 128),
}
_STATIONS = ("sources", "depots", "beacons", "valves")
_NAMED = (*_STATIONS, "cells", "links")


def valid_world(experiment: Experiment) -> World:
    faults = list(_size_faults(experiment)) or list(_Inspection(experiment).faults())
    if faults:
        raise EvaluatorError("invalid_experiment", "The experiment is invalid.", faults)
    return world_of(experiment)


def _size_faults(experiment: Experiment) -> Iterator[Fault]:
    yield from _setting_faults("", experiment, _SETTINGS)
    for name, limits in _COUNTS.items():
        yield from count_faults(name, getattr(experiment, name), *limits)
    if sum(len(source.sparks) for source in experiment.sources) > SPARK_LIMIT:
        yield Fault("sources", f"hold more than {SPARK_LIMIT} sparks in all")
    if len(canonical(experiment)) > EXPERIMENT_LIMIT:
        yield Fault("", f"is more than {EXPERIMENT_LIMIT:,} bytes as canonical JSON")


class _Inspection:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.walls = set(map(_pair, experiment.walls))
        self.by_id = {kind: {it.id: it for it in getattr(experiment, kind)} for kind in _NAMED}

    def faults(self) -> Iterator[Fault]:
        yield from self._places()
        for kind in _NAMED:
            yield from _repeats((f"{place}.id", it.id) for place, it in self._each(kind))
        yield from _repeats(
            (f"{place}.sparks[{number}].id", spark.id)
            for place, source in self._each("sources")
            for number, spark in enumerate(source.sparks)
        )
        for place, cell in self._each("cells"):
            yield from program_faults(f"{place}.program", cell.program, self.by_id["valves"])
        for place, depot in self._each("depots"):
            yield from range_faults(f"{place}.capacity", depot.capacity, 1, 128)
        for place, beacon in self._each("beacons"):
            yield from _setting_faults(f"{place}.", beacon, _BEACON_SETTINGS)
        yield from self._valves()
        yield from self._links()
        yield from self._events()

    def _places(self) -> Iterator[Fault]:
        for place, wall in self._each("walls"):
            if not self._inside(wall):
                yield Fault(place, "is outside the grid")
        yield from _repeats((place, _pair(wall)) for place, wall in self._each("walls"))
        for kinds in _STATIONS, ("cells",):
            spots = [(f"{place}.position", it.position) for place, it in self._each(*kinds)]
            for place, position in spots:
                yield from self._usable(place, position)
            yield from _repeats((place, _pair(position)) for place, position in spots)

    def _valves(self) -> Iterator[Fault]:
        for place, valve in self._each("valves"):
            yield from self._beside(f"{place}.depot", "depots", valve.depot, valve.position)
            for name, accepts in ("beacon_zero", False), ("beacon_one", True):
                here, number = f"{place}.{name}", getattr(valve, name)
                yield from self._beside(here, "beacons", number, valve.position)
                beacon = self.by_id["beacons"].get(number)
                if beacon and beacon.accepts != accepts:
                    yield Fault(here, "names a beacon that accepts the other bit", str(number))

    def _links(self) -> Iterator[Fault]:
        for place, link in self._each("links"):
            yield from range_faults(f"{place}.delay", link.delay, 1, 16)
            yield from index_faults(place, link)
            yield from index_faults(f"{place}.from", link.from_)
            senders = f"{link.from_.kind}s"
            yield from self._exists(f"{place}.from.id", senders, link.from_.id)
            if sender := self.by_id[senders].get(link.from_.id):
                yield from self._beside(f"{place}.to_cell", "cells", link.to_cell, sender.position)

    def _events(self) -> Iterator[Fault]:
        for place, event in self._each("events"):
            yield from range_faults(f"{place}.tick", event.tick, 1, self.experiment.ticks)
            here, body = f"{place}.event", event.event
            if isinstance(body, MemoryEvent):
                yield from self._exists(f"{here}.cell", "cells", body.cell)
            elif isinstance(body, EdgeEvent):
                a, b = body.edge.a, body.edge.b
                if self.experiment.version < 2:
                    yield Fault(f"{here}.kind", "needs version 2")
                yield from self._usable(f"{here}.edge.a", a)
                yield from self._usable(f"{here}.edge.b", b)
                if not _adjacent(a, b) or _pair(a) > _pair(b):
                    yield Fault(f"{here}.edge", "should have b one step east or south of a")
            else:
                kind = "links" if body.kind == "link_enabled" else "valves"
                yield from self._exists(f"{here}.id", kind, body.id)

    def _each(self, *kinds: str) -> Iterator[tuple[str, Any]]:
        for kind in kinds:
            for number, item in enumerate(getattr(self.experiment, kind)):
                yield f"{kind}[{number}]", item

    def _inside(self, at: Point) -> bool:
        return at.x < self.experiment.width and at.y < self.experiment.height

    def _usable(self, place: str, at: Point) -> Iterator[Fault]:
        if not self._inside(at) or _pair(at) in self.walls:
            yield Fault(place, "is outside the grid or in a wall", canonical(at).decode())

    def _exists(self, place: str, kind: str, number: int) -> Iterator[Fault]:
        if number not in self.by_id[kind]:
            yield Fault(place, f"names none of the {kind}", str(number))

    def _beside(self, place: str, kind: str, number: int, at: Point) -> Iterator[Fault]:
        yield from self._exists(place, kind, number)
        if (other := self.by_id[kind].get(number)) and not _adjacent(other.position, at):
            yield Fault(place, "is not adjacent", str(number))


def _setting_faults(
    prefix: str, record: Record, limits: Mapping[str, tuple[int, int]]
) -> Iterator[Fault]:
    for name, (low, high) in limits.items():
        yield from range_faults(prefix + name, getattr(record, name), low, high)


def _repeats(values: Iterable[tuple[str, Hashable]]) -> Iterator[Fault]:
    first: dict[Hashable, str] = {}
    for place, value in values:
        if first.setdefault(value, place) != place:
            yield Fault(place, f"is the same as {first[value]}")


def _pair(at: Point) -> tuple[int, int]:
    return at.x, at.y


def _adjacent(a: Point, b: Point) -> bool:
    return abs(a.x - b.x) + abs(a.y - b.y) == 1
