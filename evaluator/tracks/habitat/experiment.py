"""The Experiment document, and the world that a valid one describes."""

from typing import Annotated, Literal, TypeVar

from pydantic import BeforeValidator, Field

from evaluator.documents import U8, U16, U32, U64, Record, bare_name, canonical
from evaluator.tracks.habitat import world
from evaluator.tracks.habitat.program import BY_KIND, Heading, Program, listed

T = TypeVar("T")

Status = Annotated[
    Literal["complete", "fuel_exhausted", "activation_limit"], BeforeValidator(bare_name)
]
Four = Annotated[list[T], Field(min_length=4, max_length=4)]
# Fields of later versions are read only while they are empty, and never written.
LaterValue = Annotated[None, Field(exclude=True)]
LaterList = Annotated[list[None], Field(max_length=0, exclude=True)]


class Point(Record):
    x: U8
    y: U8

    @property
    def packed(self) -> world.Point:
        return world.point(self.x, self.y)


class Edge(Record):
    a: Point
    b: Point


class Spark(Record):
    id: U32
    bit: bool


class Source(Record):
    id: U16
    position: Point
    sparks: list[Spark]


class Depot(Record):
    id: U16
    position: Point
    capacity: U8


class Beacon(Record):
    id: U16
    position: Point
    accepts: bool
    initial_charge: U32
    drain_every: U32
    drain_amount: U32
    spark_charge: U32
    required_deliveries: U32


class Valve(Record):
    id: U16
    position: Point
    depot: U16
    beacon_zero: U16
    beacon_one: U16
    enabled: bool


class Cell(Record):
    id: U16
    position: Point
    heading: Heading
    mobile: bool
    memory: Four[U8]
    program: Program


class CellPort(Record):
    kind: Literal["cell"]
    id: U16
    port: U8


class DepotPort(Record):
    kind: Literal["depot"]
    id: U16


Endpoint = Annotated[CellPort | DepotPort, BY_KIND, listed(CellPort | DepotPort)]


class Link(Record):
    id: U16
    from_: Endpoint = Field(alias="from")
    to_cell: U16
    to_port: U8
    delay: U32
    enabled: bool


class SwitchEvent(Record):
    kind: Literal["link_enabled", "valve_enabled"]
    id: U16
    enabled: bool


class MemoryEvent(Record):
    kind: Literal["clear_memory"]
    cell: U16


class EdgeEvent(Record):
    kind: Literal["edge_blocked"]
    edge: Edge
    blocked: bool


_EventBodies = SwitchEvent | MemoryEvent | EdgeEvent
EventBody = Annotated[_EventBodies, BY_KIND, listed(_EventBodies)]


class Event(Record):
    tick: U32
    event: EventBody


class Experiment(Record):
    version: U32
    seed: U64
    width: U8
    height: U8
    walls: list[Point]
    sources: list[Source]
    depots: list[Depot]
    beacons: list[Beacon]
    valves: list[Valve]
    cells: list[Cell]
    links: list[Link]
    events: list[Event]
    ticks: U32
    fuel: U64
    activation_fuel: U32
    construction: LaterValue = None
    facilities: LaterList = Field(default_factory=list)


def world_of(experiment: Experiment) -> world.World:
    """The world of an experiment that has no faults."""
    return world.World(
        version=experiment.version,
        seed=experiment.seed,
        width=experiment.width,
        height=experiment.height,
        walls=tuple(wall.packed for wall in experiment.walls),
        sources=tuple(map(_source, experiment.sources)),
        depots=tuple(_station(world.Depot, it) for it in experiment.depots),
        beacons=tuple(_station(world.Beacon, it) for it in experiment.beacons),
        valves=tuple(_station(world.Valve, it) for it in experiment.valves),
        cells=tuple(map(_cell, experiment.cells)),
        links=tuple(map(_link, experiment.links)),
        events=tuple(map(_event, experiment.events)),
        ticks=experiment.ticks,
        fuel=experiment.fuel,
        activation_fuel=experiment.activation_fuel,
    )


def _station(kind: type[T], it: Depot | Beacon | Valve) -> T:
    return kind(**{**vars(it), "position": it.position.packed})


def _source(it: Source) -> world.Source:
    sparks = tuple((spark.id, spark.bit) for spark in it.sparks)
    return world.Source(it.id, it.position.packed, sparks)


def _cell(it: Cell) -> world.Cell:
    heading, program = world.HEADINGS.index(it.heading), canonical(it.program).decode()
    return world.Cell(it.id, it.position.packed, heading, it.mobile, tuple(it.memory), program)


def _link(it: Link) -> world.Link:
    port = it.from_.port if isinstance(it.from_, CellPort) else None
    return world.Link(it.id, it.from_.id, port, it.to_cell, it.to_port, it.delay, it.enabled)


def _event(it: Event) -> world.Event:
    body = it.event
    if isinstance(body, SwitchEvent):
        return world.Switch(it.tick, body.kind, body.id, body.enabled)
    if isinstance(body, MemoryEvent):
        return world.ClearMemory(it.tick, body.cell)
    return world.BlockEdge(it.tick, (body.edge.a.packed, body.edge.b.packed), body.blocked)
