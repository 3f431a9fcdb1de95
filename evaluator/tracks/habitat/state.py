"""What changes during a run."""

from evaluator.tracks.habitat import view
from evaluator.tracks.habitat.meter import Meter
from evaluator.tracks.habitat.policy import Decision, policy_of
from evaluator.tracks.habitat.world import (
    STEPS,
    Beacon,
    Cell,
    Edge,
    Event,
    Link,
    Point,
    Spark,
    Valve,
    World,
    grid,
)

Signal = tuple[int, "LinkState", bool, int, int | None]
"""Its id, its link, its bit, the tick when it is due, and the spark that it is evidence of."""
Activation = tuple["CellState", Decision, str | None, Point, int, int]
"""The cell, its decision, any error, where it stood, and the meter before and after."""

TOWARDS = dict(zip(STEPS, view.BLOCKED, strict=True))
"""For each difference between adjacent points, the bit that says that this way is blocked."""


class CellState:
    __slots__ = (
        *("bits", "cargo", "decisions", "evidence", "id", "inbox", "links", "policy", "position"),
        "rivals",
    )

    def __init__(self, cell: Cell) -> None:
        self.id = cell.id
        self.position = cell.position
        memory = int.from_bytes(cell.memory, "little") << view.SLOTS[0]
        self.bits = cell.heading | cell.mobile * view.MOBILE | memory  # its own part of its view
        self.evidence: list[int | None] = [None] * 4
        self.cargo: Spark | None = None
        self.inbox: list[Signal | None] = [None] * 4
        self.policy = policy_of(cell.program)
        self.decisions = self.policy.decisions
        self.links: tuple[list[LinkState], ...] = [], [], [], []  # by the port that they leave
        self.rivals: list[CellState] = []  # the other cells that can walk into its way


class Stock:
    """A source or a depot."""

    __slots__ = ("capacity", "id", "links", "position", "sparks")

    def __init__(self, id: int, position: Point, sparks: list[Spark], capacity: int = 0) -> None:
        self.id = id
        self.position = position
        self.sparks = sparks
        self.capacity = capacity
        self.links: list[LinkState] = []


class BeaconState:
    __slots__ = ("charge", "delivered", "drained", "exhausted", "plan")

    def __init__(self, beacon: Beacon) -> None:
        self.plan = beacon
        self.charge = beacon.initial_charge
        self.delivered = 0
        self.drained = 0
        self.exhausted = False


class ValveState:
    __slots__ = ("depot", "enabled", "outlets", "position")

    def __init__(self, valve: Valve, state: "State") -> None:
        self.position = valve.position
        self.enabled = valve.enabled
        self.depot = state.depots[valve.depot]
        self.outlets = state.beacons[valve.beacon_zero], state.beacons[valve.beacon_one]


class LinkState:
    __slots__ = ("delay", "enabled", "plan", "port", "recipient", "sender")

    def __init__(self, link: Link, state: "State") -> None:
        self.plan = link
        self.enabled = link.enabled
        self.delay = link.delay
        self.recipient = state.cells[link.to_cell]
        self.port = link.to_port
        self.sender: CellState | Stock
        if link.from_port is None:
            self.sender = state.depots[link.sender]
            self.sender.links.append(self)
        else:
            self.sender = state.cells[link.sender]
            self.sender.links[link.from_port].append(self)

    def obstacle(self) -> str | None:
        """Why no signal can cross now. It is asked when one is sent, and again when it is due."""
        if not self.enabled:
            return "disabled"
        return None if self.sender.position - self.recipient.position in TOWARDS else "not_adjacent"


class Log:
    """What happened in the current tick. Only a run that writes frames keeps one."""

    __slots__ = ("activations", "events", "signals")

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.signals: list[tuple[Signal, str]] = []
        self.activations: list[Activation] = []


class State:
    """The dictionaries are keyed by id, in the experiment's order, unless named for a point."""

    def __init__(self, world: World, log: Log | None) -> None:
        self.tick = 0
        self.meter = Meter(world.fuel, world.activation_fuel)
        self.log = log
        self.cells = {it.id: CellState(it) for it in world.cells}
        self.source_at = {it.position: Stock(*it[:2], list(it.sparks)) for it in world.sources}
        self.depots = {it.id: Stock(it.id, it.position, [], it.capacity) for it in world.depots}
        self.beacons = {it.id: BeaconState(it) for it in world.beacons}
        self.valves = {it.id: ValveState(it, self) for it in world.valves}
        self.links = {it.id: LinkState(it, self) for it in world.links}
        self.depot_at = {it.position: it for it in self.depots.values()}
        self.beacon_at = {it.plan.position: it for it in self.beacons.values()}
        self.pending: list[Signal] = []
        self.next_signal = 1
        self.delivered: list[tuple[int, Spark, int]] = []  # the tick, the spark, the beacon's id
        self.closed_edges: set[Edge] = set()
        self.ground: dict[Point, int] = {}  # what `survey` has found since an edge last changed
        self._floor = set(grid(world.width, world.height)).difference(world.walls)
        for cell in world.cells:
            if not cell.mobile:
                self._floor.remove(cell.position)
                continue
            for other in self.cells.values():
                if other.id != cell.id:
                    other.rivals.append(self.cells[cell.id])

    def survey(self, at: Point) -> int:
        """The part of a view that comes from standing at a point, leaving out mobile cells."""
        bits = view.ON_FLOOR | len(self.closed_edges) << view.CLOSED_EDGES
        for step, blocked in TOWARDS.items():
            if at + step not in self._floor:
                bits |= blocked
        for edge in self.closed_edges:
            if at in edge:
                bits |= TOWARDS[sum(edge) - 2 * at]
        if at in self.source_at:
            bits |= view.AT_SOURCE
        elif at in self.depot_at:
            bits |= view.AT_DEPOT
        elif at in self.beacon_at:
            bits |= view.AT_BEACON
        self.ground[at] = bits
        return bits
