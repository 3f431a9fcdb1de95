"""Records a run as its canonical RunResult.

Most of a frame is the same as in the frame before, so the JSON is put together from pieces of
text that are written once.
"""

from functools import lru_cache

from evaluator.documents import canonical
from evaluator.track import Receipt
from evaluator.tracks.habitat import view
from evaluator.tracks.habitat.meter import CATEGORIES, WORK, counters
from evaluator.tracks.habitat.policy import Decision
from evaluator.tracks.habitat.simulator import Simulation
from evaluator.tracks.habitat.state import CellState, Log, Signal, Stock
from evaluator.tracks.habitat.world import (
    BOOLEANS,
    HEADINGS,
    World,
    edge_json,
    ends_json,
    event_json,
    point_json,
    sparks_json,
)

_COSTS = "{" + ",".join(f'"{name}":%d' for name in CATEGORIES) + "}"
_NO_MAIL = "null,null,null,null"


class Recorder:
    def __init__(self, world: World) -> None:
        self._log = Log()
        self.simulation = Simulation(world, self._log)
        self._state = self.simulation.state
        self._frames: list[str] = []
        self._signals: dict[int, str] = {}
        self._ends = {it.id: f'"link":{it.id},{ends_json(it)}' for it in world.links}
        self._write_stocks()
        self._write_beacons()
        self._write_switches()

    def record(self) -> Receipt:
        simulation, state = self.simulation, self._state
        simulation.run(self._end_frame)
        beacons = state.beacons.values()
        held = [len(it.sparks) for it in (*state.source_at.values(), *state.depots.values())]
        carried = [cell.cargo for cell in state.cells.values() if cell.cargo]
        outcome = {
            "all_beacons_positive": not any(it.exhausted for it in beacons),
            "quotas_met": all(it.delivered >= it.plan.required_deliveries for it in beacons),
            "conserved": sum(held) + len(carried) + len(state.delivered) == simulation.sparks,
            "passed": not simulation.failure,
        }
        completed = max(0, state.tick - (simulation.status == "fuel_exhausted"))
        protocol = simulation.world.protocol
        result = (
            f'{{"protocol":"{protocol}","status":"{simulation.status}",'
            f'"ticks_completed":{completed},"initial_sparks":{simulation.sparks},'
            f'"costs":{self._costs},"outcome":{canonical(outcome).decode()},'
            f'"frames":[{",".join(self._frames)}],"final_state":{self._snapshot}}}'
        )
        return Receipt(protocol, simulation.experiment.encode(), result.encode())

    def _end_frame(self, complete: bool) -> None:
        state, log = self._state, self._log
        events = signals = pending = ""
        if log.events:
            events = ",".join(map(event_json, log.events))
            log.events.clear()
            self._write_switches()
        if log.signals:
            signals = ",".join(
                [f'{{"signal":{self._signal(it)},"outcome":"{end}"}}' for it, end in log.signals]
            )
            log.signals.clear()
        if state.pending:
            pending = ",".join(map(self._signal, state.pending))
        activations = []
        for cell, decision, error, at, before, after in log.activations:
            activations.append(
                f'{{"cell":{cell.id},{_deed(decision, error)},"position_before":{point_json(at)},'
                f'"position_after":{point_json(cell.position)},'
                f'"work_before":{before >> WORK},"work_after":{after >> WORK}}}'
            )
            if not error and decision.interaction in ("pickup", "drop", "route"):
                self._write_stocks()
                self._write_beacons()
        log.activations.clear()
        if state.tick in self.simulation.drain_ticks:
            self._write_beacons()
        self._snapshot = (
            f'{{"tick":{state.tick},"cells":[{",".join(map(self._cell, state.cells.values()))}],'
            f'{self._stocks},"beacons":[{self._beacons}],{self._switches},"pending":[{pending}],'
            f'"delivered":[{self._delivered}],"next_signal":{state.next_signal}{self._edges}}}'
        )
        self._costs = _COSTS % counters(state.meter.spent)
        self._frames.append(
            f'{{"tick":{state.tick},"complete":{BOOLEANS[complete]},"events":[{events}],'
            f'"signals":[{signals}],"activations":[{",".join(activations)}],'
            f'"state":{self._snapshot},"costs":{self._costs}}}'
        )

    def _cell(self, cell: CellState) -> str:
        inbox = _NO_MAIL
        if cell.bits & view.INBOX:
            inbox = ",".join([self._signal(it) if it else "null" for it in cell.inbox])
        return (
            f'{{"id":{cell.id},"position":{point_json(cell.position)},'
            f'{_inner_life(cell.bits, cell.cargo, *cell.evidence)},"inbox":[{inbox}]}}'
        )

    def _signal(self, signal: Signal) -> str:
        text = self._signals.get(signal[0])
        if not text:
            number, link, bit, due, evidence = signal
            text = self._signals[number] = (
                f'{{"id":{number},{self._ends[link.plan.id]},"bit":{BOOLEANS[bit]},'
                f'"sent_tick":{due - link.delay},"deliver_tick":{due},'
                f'"receipt_spark":{"null" if evidence is None else evidence}}}'
            )
        return text

    def _write_stocks(self) -> None:
        state = self._state
        sources = ",".join(map(_stock, state.source_at.values()))
        depots = ",".join(map(_stock, state.depots.values()))
        self._stocks = f'"sources":[{sources}],"depots":[{depots}]'
        self._delivered = ",".join(
            f'{{"tick":{tick},"spark":{sparks_json([spark])},"beacon":{beacon}}}'
            for tick, spark, beacon in state.delivered
        )

    def _write_beacons(self) -> None:
        self._beacons = ",".join(
            [
                f'{{"id":{number},"charge":{it.charge},"delivered":{it.delivered},'
                f'"drained":{it.drained},"exhausted":{BOOLEANS[it.exhausted]}}}'
                for number, it in self._state.beacons.items()
            ]
        )

    def _write_switches(self) -> None:
        state = self._state
        valves, links = (
            ",".join(f'{{"id":{key},"enabled":{BOOLEANS[it.enabled]}}}' for key, it in kind.items())
            for kind in (state.valves, state.links)
        )
        self._switches = f'"valves":[{valves}],"links":[{links}]'
        edges = ",".join(map(edge_json, sorted(state.closed_edges)))
        self._edges = edges and f',"closed_edges":[{edges}]'


def _stock(stock: Stock) -> str:
    return f'{{"id":{stock.id},"sparks":[{sparks_json(stock.sparks)}]}}'


@lru_cache(maxsize=4096)
def _deed(decision: Decision, error: str | None) -> str:
    """An activation's fields from `rule` to `error`."""
    fields = {"rule": decision.rule, "action": decision.action, "success": not error}
    return canonical({**fields, "error": error})[1:-1].decode()


@lru_cache(maxsize=4096)
def _inner_life(bits: int, cargo: tuple[int, bool] | None, *evidence: int | None) -> str:
    """A cell's fields from `heading` to `cargo`."""
    fields = {
        "heading": HEADINGS[bits & view.HEADING],
        "memory": [view.recall(bits, slot) for slot in range(4)],
        "evidence": evidence,
        "cargo": cargo and {"id": cargo[0], "bit": cargo[1]},
    }
    return canonical(fields)[1:-1].decode()
