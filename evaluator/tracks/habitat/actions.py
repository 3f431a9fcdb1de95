"""The actions that reach outside the cell. Each returns its error, or None if it succeeded.

Each finds out how it will end, pays for the whole activation, and only then changes anything.
So an activation that a limit stops leaves nothing to roll back.
"""

from collections.abc import Callable

from evaluator.tracks.habitat import view
from evaluator.tracks.habitat.meter import (
    CHECKING,
    MEMORY_WRITES,
    MESSAGES,
    SENSORS,
    TRANSFERS,
    Bill,
)
from evaluator.tracks.habitat.policy import Decision
from evaluator.tracks.habitat.state import TOWARDS, BeaconState, CellState, LinkState, State
from evaluator.tracks.habitat.world import Spark

PENDING_LIMIT = 128
LINK_LIMIT = 32

_CHECK = Bill(CHECKING)
_TRANSFER = Bill(CHECKING, TRANSFERS)
_LOOK = Bill(SENSORS)
_TAKE = Bill(SENSORS, MEMORY_WRITES, MESSAGES)
# By the number of links.
_SEND = [Bill(*[MESSAGES, CHECKING] * links) for links in range(LINK_LIMIT + 1)]
_DEPOSIT = [Bill(*_TRANSFER.items, *sending.items) for sending in _SEND]


def pickup(state: State, cell: CellState, decision: Decision) -> str | None:
    source = state.source_at.get(cell.position)
    if cell.cargo:
        return _fail(state, decision, "cargo_full")
    if not source:
        return _fail(state, decision, "not_at_source")
    if not source.sparks:
        return _fail(state, decision, "source_empty")
    state.meter.charge_activation(decision.choosing, _TRANSFER, decision.remembering)
    cell.cargo = source.sparks.pop(0)
    cell.bits ^= view.CARRYING
    return None


def drop(state: State, cell: CellState, decision: Decision) -> str | None:
    spark = cell.cargo
    if not spark:
        return _fail(state, decision, "cargo_empty")
    spark_id, bit = spark
    if depot := state.depot_at.get(cell.position):
        if len(depot.sparks) == depot.capacity:
            return _fail(state, decision, "depot_full")
        bill = _DEPOSIT[len(depot.links)]
        state.meter.charge_activation(decision.choosing, bill, decision.remembering)
        depot.sparks.append(spark)
        _emit(state, depot.links, bit, spark_id)
    elif beacon := state.beacon_at.get(cell.position):
        if beacon.plan.accepts != bit:
            return _fail(state, decision, "beacon_rejects_bit")
        state.meter.charge_activation(decision.choosing, _TRANSFER, decision.remembering)
        _credit(state, beacon, spark)
    else:
        return _fail(state, decision, "not_at_receiver")
    cell.cargo = None
    cell.bits ^= view.CARRYING
    return None


def take_message(state: State, cell: CellState, decision: Decision) -> str | None:
    port, slot = decision.action["port"], decision.action["slot"]
    signal = cell.inbox[port]
    if not signal:
        return _fail(state, decision, "no_message", _LOOK)
    state.meter.charge_activation(decision.choosing, _TAKE, decision.remembering)
    _, _, bit, _, cell.evidence[slot] = signal
    cell.inbox[port] = None
    shift = view.SLOTS[slot]
    cell.bits = cell.bits & ~(view.PORT[port] | 0xFF << shift) | bit << shift
    if state.log:
        state.log.signals.append((signal, "consumed"))
    return None


def send(state: State, cell: CellState, decision: Decision) -> str | None:
    links = cell.links[decision.action["port"]]
    state.meter.charge_activation(decision.choosing, _SEND[len(links)], decision.remembering)
    source = decision.action["bit"]
    evidence = None
    if "slot" in source:
        evidence = cell.evidence[source["slot"]]
    elif "port" in source and (signal := cell.inbox[source["port"]]):
        evidence = signal[-1]
    return None if _emit(state, links, decision.bit, evidence) else "no_signal_queued"


def route(state: State, cell: CellState, decision: Decision) -> str | None:
    valve = state.valves[decision.action["valve"]]
    sparks = valve.depot.sparks
    if valve.position - cell.position not in TOWARDS:
        return _fail(state, decision, "valve_not_adjacent")
    if not valve.enabled:
        return _fail(state, decision, "valve_disabled")
    if not sparks:
        return _fail(state, decision, "depot_empty")
    beacon = valve.outlets[decision.bit]
    if beacon.plan.accepts != sparks[0][1]:
        return _fail(state, decision, "beacon_rejects_bit")
    state.meter.charge_activation(decision.choosing, _TRANSFER, decision.remembering)
    _credit(state, beacon, sparks.pop(0))
    return None


INTERACTIONS: dict[str, Callable[[State, CellState, Decision], str | None]] = {
    action.__name__: action for action in (pickup, drop, take_message, send, route)
}


def _fail(state: State, decision: Decision, error: str, bill: Bill = _CHECK) -> str:
    state.meter.charge_activation(decision.choosing, bill, decision.remembering)
    return error


def _credit(state: State, beacon: BeaconState, spark: Spark) -> None:
    beacon.charge += beacon.plan.spark_charge
    beacon.delivered += 1
    state.delivered.append((state.tick, spark, beacon.plan.id))


def _emit(state: State, links: list[LinkState], bit: bool, evidence: int | None) -> bool:
    """Offer a signal to each link, and tell whether any was queued."""
    queued = False
    for link in links:
        signal = state.next_signal, link, bit, state.tick + link.delay, evidence
        state.next_signal += 1
        if obstacle := link.obstacle():
            outcome = obstacle
        elif len(state.pending) == PENDING_LIMIT:
            outcome = "full"
        else:
            outcome, queued = "queued", True
            state.pending.append(signal)
        if state.log:
            state.log.signals.append((signal, outcome))
    return queued
