"""A valid experiment as a light, comparable value, and its canonical JSON."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

# A point is one number, so a step is an addition and points sort by x, then y. The stride is
# wider than any grid, so a step off one side never lands on the other.
STRIDE = 64
HEADINGS = ("north", "east", "south", "west")
NORTH, EAST, SOUTH, WEST = range(4)
STEPS = (-1, STRIDE, 1, -STRIDE)
RELATIVES = ("forward", "right", "back", "left")
BOOLEANS = ("false", "true")

Point = int
Edge = tuple[Point, Point]
Spark = tuple[int, bool]
"""Its id and its bit."""


def point(x: int, y: int) -> Point:
    return x * STRIDE + y


def coordinates(at: Point) -> tuple[int, int]:
    return divmod(at, STRIDE)


@cache
def grid(width: int, height: int) -> tuple[Point, ...]:
    """Every point, row by row."""
    return tuple(point(x, y) for y in range(height) for x in range(width))


class Source(NamedTuple):
    id: int
    position: Point
    sparks: tuple[Spark, ...]


class Depot(NamedTuple):
    id: int
    position: Point
    capacity: int


class Beacon(NamedTuple):
    id: int
    position: Point
    accepts: bool
    initial_charge: int
    drain_every: int
    drain_amount: int
    spark_charge: int
    required_deliveries: int


class Valve(NamedTuple):
    id: int
    position: Point
    depot: int
    beacon_zero: int
    beacon_one: int
    enabled: bool


class Cell(NamedTuple):
    """`program` is canonical JSON."""

    id: int
    position: Point
    heading: int
    mobile: bool
    memory: tuple[int, ...]
    program: str


class Link(NamedTuple):
    """`sender` is a cell's id, or a depot's if `from_port` is None."""

    id: int
    sender: int
    from_port: int | None
    to_cell: int
    to_port: int
    delay: int
    enabled: bool


class Switch(NamedTuple):
    """An event whose `kind` is `link_enabled` or `valve_enabled`."""

    tick: int
    kind: str
    id: int
    enabled: bool


class ClearMemory(NamedTuple):
    tick: int
    cell: int


class BlockEdge(NamedTuple):
    tick: int
    edge: Edge
    blocked: bool


Event = Switch | ClearMemory | BlockEdge


class World(NamedTuple):
    version: int
    seed: int
    width: int
    height: int
    walls: tuple[Point, ...]
    sources: tuple[Source, ...]
    depots: tuple[Depot, ...]
    beacons: tuple[Beacon, ...]
    valves: tuple[Valve, ...]
    cells: tuple[Cell, ...]
    links: tuple[Link, ...]
    events: tuple[Event, ...]
    ticks: int
    fuel: int
    activation_fuel: int

    @property
    def protocol(self) -> str:
        return f"platonik-habitat-v{self.version}"

    def running(self, programs: Mapping[int, str]) -> "World":
        """This world with other programs in the cells whose ids are given."""
        cells = [Cell(*it[:-1], programs[it.id]) if it.id in programs else it for it in self.cells]
        return self._replace(cells=tuple(cells))


def experiment_json(world: World) -> str:
    """The canonical Experiment, which is all ASCII."""
    return (
        f'{{"version":{world.version},"seed":{world.seed},'
        f'"width":{world.width},"height":{world.height},'
        f'"walls":[{",".join(map(point_json, world.walls))}],'
        f'"sources":[{",".join(map(_source_json, world.sources))}],'
        f'"depots":[{",".join(map(_depot_json, world.depots))}],'
        f'"beacons":[{",".join(map(_beacon_json, world.beacons))}],'
        f'"valves":[{",".join(map(_valve_json, world.valves))}],'
        f'"cells":[{",".join(map(_cell_json, world.cells))}],'
        f'"links":[{",".join(map(_link_json, world.links))}],'
        f'"events":[{",".join(map(_timed_event_json, world.events))}],'
        f'"ticks":{world.ticks},"fuel":{world.fuel},"activation_fuel":{world.activation_fuel}}}'
    )


@cache
def point_json(at: Point) -> str:
    x, y = coordinates(at)
    return f'{{"x":{x},"y":{y}}}'


def edge_json(edge: Edge) -> str:
    return f'{{"a":{point_json(edge[0])},"b":{point_json(edge[1])}}}'


def sparks_json(sparks: Iterable[Spark]) -> str:
    return ",".join([f'{{"id":{number},"bit":{BOOLEANS[bit]}}}' for number, bit in sparks])


def ends_json(link: Link) -> str:
    """The fields that a signal copies from its link."""
    sender = f'"kind":"depot","id":{link.sender}'
    if link.from_port is not None:
        sender = f'"kind":"cell","id":{link.sender},"port":{link.from_port}'
    return f'"from":{{{sender}}},"to_cell":{link.to_cell},"to_port":{link.to_port}'


def event_json(event: Event) -> str:
    """An event's body, without its tick."""
    if isinstance(event, Switch):
        return f'{{"kind":"{event.kind}","id":{event.id},"enabled":{BOOLEANS[event.enabled]}}}'
    if isinstance(event, ClearMemory):
        return f'{{"kind":"clear_memory","cell":{event.cell}}}'
    edge = edge_json(event.edge)
    return f'{{"kind":"edge_blocked","edge":{edge},"blocked":{BOOLEANS[event.blocked]}}}'


def _timed_event_json(event: Event) -> str:
    return f'{{"tick":{event.tick},"event":{event_json(event)}}}'


def _source_json(it: Source) -> str:
    return (
        f'{{"id":{it.id},"position":{point_json(it.position)},"sparks":[{sparks_json(it.sparks)}]}}'
    )


def _depot_json(it: Depot) -> str:
    return f'{{"id":{it.id},"position":{point_json(it.position)},"capacity":{it.capacity}}}'


def _beacon_json(it: Beacon) -> str:
    return (
        f'{{"id":{it.id},"position":{point_json(it.position)},"accepts":{BOOLEANS[it.accepts]},'
        f'"initial_charge":{it.initial_charge},"drain_every":{it.drain_every},'
        f'"drain_amount":{it.drain_amount},"spark_charge":{it.spark_charge},'
        f'"required_deliveries":{it.required_deliveries}}}'
    )


def _valve_json(it: Valve) -> str:
    return (
        f'{{"id":{it.id},"position":{point_json(it.position)},"depot":{it.depot},'
        f'"beacon_zero":{it.beacon_zero},"beacon_one":{it.beacon_one},'
        f'"enabled":{BOOLEANS[it.enabled]}}}'
    )


def _cell_json(it: Cell) -> str:
    first, second, third, fourth = it.memory
    return (
        f'{{"id":{it.id},"position":{point_json(it.position)},"heading":"{HEADINGS[it.heading]}",'
        f'"mobile":{BOOLEANS[it.mobile]},"memory":[{first},{second},{third},{fourth}],'
        f'"program":{it.program}}}'
    )


def _link_json(it: Link) -> str:
    return f'{{"id":{it.id},{ends_json(it)},"delay":{it.delay},"enabled":{BOOLEANS[it.enabled]}}}'
