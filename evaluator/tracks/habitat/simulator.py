"""The habitat's clock: what happens in a tick, in the order of the rules.

Start at `Simulation._play`, which is one tick. It leans on these:

- A *view* (`view.py`) is all that a cell can sense, as the bits of one integer.
- A *policy* (`policy.py`) is a program. It turns a view into a *decision*: the rule that fires, its
  cost, and its effect on the cell. `actions.py` does the actions that reach outside the cell.
- A *bill* (`meter.py`) is the charges of one step, added up beforehand. The meter takes it whole,
  or stops part of the way at a limit. A step is paid for before it changes anything.
- *Lanes* (`lanes.py`) roll the order in which the cells act, for every tick at once.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat

from evaluator.track import Failure
from evaluator.tracks.habitat import view
from evaluator.tracks.habitat.actions import INTERACTIONS
from evaluator.tracks.habitat.lanes import turn_keys
from evaluator.tracks.habitat.meter import (
    ACTIONS,
    CHECKING,
    DRAINING,
    FREE,
    LOADING,
    MEMORY_WRITES,
    MESSAGES,
    SCHEDULING,
    WORK,
    ActivationLimitError,
    Bill,
    OutOfFuelError,
)
from evaluator.tracks.habitat.policy import UNDECIDED, Decision
from evaluator.tracks.habitat.state import TOWARDS, CellState, Log, State
from evaluator.tracks.habitat.world import BlockEdge, Event, Point, Switch, World, experiment_json

Turns = Sequence[tuple[int, CellState]]

_SCHEDULE = Bill(SCHEDULING)
_EXPIRE = Bill(MESSAGES)
_DELIVER = Bill(MESSAGES, CHECKING)
_SWITCH = Bill(CHECKING, ACTIONS)
_CLEAR = Bill(CHECKING, 4 * MEMORY_WRITES)
_WATCH = Bill(CHECKING)
_DRAIN = Bill(CHECKING, DRAINING)


class Simulation:
    """One run of a valid world. `failure` is the first thing that went wrong, if any did."""

    def __init__(self, world: World, log: Log | None = None) -> None:
        self.world = world
        self.experiment = experiment_json(world)
        self.state = State(world, log)
        self.sparks = sum([len(source.sparks) for source in world.sources])
        self.status = "complete"
        self.failure: Failure | None = None
        self.drain_ticks: set[int] = set()
        for beacon in world.beacons:
            self.drain_ticks.update(range(0, world.ticks + 1, beacon.drain_every))
        self._has_mail = False
        self._price_closing()

    def run(self, end_frame: Callable[[bool], None] | None = None, give_up: bool = False) -> None:
        """Play to the end, or with `give_up` only until the run has failed.

        `end_frame` is called after the start and after each tick, with whether it was completed.
        """
        try:
            self._start()
            if end_frame:
                end_frame(True)
            self._play(end_frame, give_up)
        except OutOfFuelError as stop:
            self.status = stop.status
            self._fail("fuel ran out", f"all {self.world.fuel:,} units of fuel were spent")
            if end_frame:
                end_frame(False)
        for beacon in self.state.beacons.values():
            if beacon.delivered < beacon.plan.required_deliveries:
                got = f"{beacon.delivered} of {beacon.plan.required_deliveries} sparks"
                name = f"beacon {beacon.plan.id}"
                self._fail(f"{name} missed its quota", f"{name} had {got} when time ran out")

    def _start(self) -> None:
        world = self.world
        stations = world.sources, world.depots, world.beacons, world.valves
        parts = sum(map(len, (world.walls, world.cells, *stations, world.links, world.events)))
        loading = len(self.experiment) * LOADING
        self.state.meter.charge(Bill(loading, (parts + self.sparks) * CHECKING))

    def _play(self, end_frame: Callable[[bool], None] | None, give_up: bool) -> None:
        world, state = self.world, self.state
        meter, ground, pending, log = state.meter, state.ground, state.pending, state.log
        event_ticks = {event.tick for event in world.events}

        for tick, turns in enumerate(self._turns(), 1):
            state.tick = tick
            meter.charge(_SCHEDULE)
            if self._has_mail:
                self._expire()
            if tick in event_ticks:
                for event in world.events:
                    if event.tick == tick:
                        self._apply(event)
            if pending:
                self._deliver()

            for _, cell in turns:
                at, before = cell.position, meter.spent
                seen = (ground.get(at) or state.survey(at)) | cell.bits
                for rival in cell.rivals:
                    seen |= TOWARDS.get(rival.position - at, 0)
                decision = cell.decisions.get(seen) or cell.policy.decide(seen)
                try:
                    if decision.interaction:
                        error = INTERACTIONS[decision.interaction](state, cell, decision)
                    else:
                        meter.charge_activation(decision.choosing, FREE, decision.remembering)
                        error = decision.error
                        cell.position = at + decision.step
                except (OutOfFuelError, ActivationLimitError) as stop:
                    self._interrupt(cell, decision, stop, at, before)
                    continue
                cell.bits = cell.bits & decision.keep | decision.put
                for slot in decision.written:
                    cell.evidence[slot] = None
                if log:
                    log.activations.append((cell, decision, error, at, before, meter.spent))

            if tick in self.drain_ticks:
                self._drain()
                meter.charge(self._closing)
                if give_up and self.failure:
                    return
            else:
                meter.charge(self._quiet_closing)
            if end_frame:
                end_frame(True)

    def _turns(self) -> Iterable[Turns]:
        """For each tick, the cells in the order that they act. Their keys never tie."""
        seed, ticks, cells = self.world.seed, self.world.ticks, self.state.cells.values()
        if len(cells) == 1:
            return repeat(list(enumerate(cells)), ticks)
        keyed = [zip(turn_keys(seed, cell.id, ticks), repeat(cell)) for cell in cells]
        return map(sorted, zip(*keyed, strict=True))

    def _expire(self) -> None:
        state = self.state
        for cell in state.cells.values():
            if cell.bits & view.INBOX:
                for signal in filter(None, cell.inbox):
                    state.meter.charge(_EXPIRE)
                    port = signal[1].port
                    cell.inbox[port] = None
                    cell.bits &= ~view.PORT[port]
                    if state.log:
                        state.log.signals.append((signal, "expired"))
        self._has_mail = False

    def _apply(self, event: Event) -> None:
        state = self.state
        if isinstance(event, Switch):
            state.meter.charge(_SWITCH)
            switches = state.links if event.kind == "link_enabled" else state.valves
            switches[event.id].enabled = event.enabled
        elif isinstance(event, BlockEdge):
            state.meter.charge(Bill((1 + len(state.closed_edges)) * CHECKING, ACTIONS))
            (state.closed_edges.add if event.blocked else state.closed_edges.discard)(event.edge)
            state.ground.clear()
            self._price_closing()
        else:
            state.meter.charge(_CLEAR)
            cell = state.cells[event.cell]
            cell.bits &= ~view.MEMORY
            cell.evidence = [None] * 4
        if state.log:
            state.log.events.append(event)

    def _deliver(self) -> None:
        state = self.state
        for signal in state.pending[:]:
            _, link, bit, due, _ = signal
            if due > state.tick:
                continue
            state.meter.charge(_DELIVER)
            state.pending.remove(signal)
            cell, port = link.recipient, link.port
            if obstacle := link.obstacle():
                outcome = obstacle
            elif cell.inbox[port]:
                outcome = "full"
            else:
                outcome = "delivered"
                cell.inbox[port] = signal
                cell.bits |= view.PORT[port] if bit else view.HAS_MESSAGE[port]
                self._has_mail = True
            if state.log:
                state.log.signals.append((signal, outcome))

    def _interrupt(
        self,
        cell: CellState,
        decision: Decision,
        stop: OutOfFuelError | ActivationLimitError,
        at: Point,
        before: int,
    ) -> None:
        """Record an activation that a limit stopped. Only the lack of fuel ends the run."""
        state = self.state
        if state.log:
            chose = state.meter.work - (before >> WORK) >= decision.selection_work
            shown = decision if chose else UNDECIDED
            state.log.activations.append((cell, shown, stop.status, at, before, state.meter.spent))
        if isinstance(stop, OutOfFuelError):
            raise stop
        self.status = stop.status
        limit = self.world.activation_fuel
        detail = f"cell {cell.id} needed more than {limit} work for one activation"
        self._fail("activation limit reached", detail)

    def _drain(self) -> None:
        tick, meter = self.state.tick, self.state.meter
        for beacon in self.state.beacons.values():
            plan = beacon.plan
            if tick % plan.drain_every:
                meter.charge(_WATCH)
                continue
            meter.charge(_DRAIN)
            amount = min(beacon.charge, plan.drain_amount)
            beacon.charge -= amount
            beacon.drained += amount
            if not beacon.charge and not beacon.exhausted:
                beacon.exhausted = True
                got = f"{beacon.delivered} of {plan.required_deliveries} sparks"
                detail = f"beacon {plan.id} had {got} when its charge reached 0"
                self._fail(f"beacon {plan.id} ran out", detail)

    def _price_closing(self) -> None:
        """The check that ends a tick; and the same with the look at beacons that do not drain."""
        beacons = len(self.world.beacons)
        checks = len(self.world.cells) + beacons + self.sparks + len(self.state.closed_edges)
        self._closing = Bill(checks * CHECKING)
        self._quiet_closing = Bill((beacons + checks) * CHECKING)

    def _fail(self, cause: str, detail: str) -> None:
        self.failure = self.failure or Failure(cause, detail, self.state.tick)
