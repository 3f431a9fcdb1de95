"""A season's receipt: what was run, how it ended, and a film of the factory for the viewer."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any, Literal

from pydantic import Field

from evaluator.documents import Record
from evaluator.errors import inert
from evaluator.tracks.lattice import judge
from evaluator.tracks.lattice.generator import Order
from evaluator.tracks.lattice.prototypes import ITEM_INDEX, ITEMS
from evaluator.tracks.lattice.scenario import Scenario
from evaluator.tracks.lattice.state import Snapshot

PROTOCOL = "lattice-v1"

# Beside the snapshots, a film has the run's last ticks: fewer of them for a larger factory.
_MOST_TICKS = 40
_MOST_ENTITY_TICKS = 4000


class Experiment(Record):
    order: Order
    fuel_limit: int
    scenario_hash: str
    module_hash: str


class Problem(Record):
    cause: str
    detail: str
    tick: int | None
    entity: int | None


class Frame(Record):
    """The reference's state. `entities` has a word for each, with a space between them.

    An item is a letter, from `a` for the first of `items`. A belt is its left lane, a slash and
    its right lane, with each item's position over 32 before its letter. An inserter is its
    `swing_left` and what it holds, a machine its `craft_left` and a sink its total.
    """

    tick: int
    checksum: str | None = Field(description="Only where the module was asked for a snapshot.")
    entities: str


class Film(Record):
    items: list[str]
    layout: str = Field(description="type,x,y,dir,tier or recipe or item; spaces between entities")
    frames: list[Frame]


class Result(Record):
    passed: bool
    fuel: int | None
    failure: Problem | None
    film: Film


class SealedReceipt(Record):
    schema_: Literal["lattice-receipt-v1"] = Field(alias="schema")
    protocol: str
    experiment_hash: str
    result_hash: str
    experiment: Experiment
    result: Result


def film(scenario: Scenario) -> Film:
    length = min(_MOST_TICKS, _MOST_ENTITY_TICKS // len(scenario.entities))
    ticks = sorted({*scenario.snapshots, *range(max(scenario.ticks - length, 1), scenario.ticks)})
    state = judge.solve(scenario.model_copy(update={"snapshots": ticks}))
    return Film(
        items=list(ITEMS),
        layout=" ".join(_placed(entity.model_dump()) for entity in scenario.entities),
        frames=[_frame(each, scenario.snapshots) for each in state],
    )


def narrate(receipt: SealedReceipt) -> str:
    order, result, failure = receipt.experiment.order, receipt.result, receipt.result.failure
    fuel = "" if result.fuel is None else f" with {result.fuel:,} fuel"
    lines = [f"Failed{fuel}: {failure.detail}" if failure else f"Passed{fuel}."]
    wrong_from = order.ticks + 1 if failure is None else failure.tick or 0
    for frame in result.film.frames:
        if frame.checksum:
            verdict = "matched" if frame.tick < wrong_from else "not matched"
            lines.append(f"  tick {frame.tick:>7,}  {frame.checksum}  {verdict}")
    return "\n".join(
        [
            *map(inert, lines),
            "To run it again:",
            f"  lattice gen {order.flags()} --out case.json",
            "  lattice run --module engine.wasm --scenario case.json"
            f" --fuel-limit {receipt.experiment.fuel_limit}",
        ]
    )


def _placed(entity: Mapping[str, Any]) -> str:
    detail = entity.get("tier") or entity.get("recipe") or entity.get("item", "")
    return f"{entity['type']},{entity['x']},{entity['y']},{entity.get('dir', '')},{detail}"


def _frame(snapshot: Snapshot, asked: Sequence[int]) -> Frame:
    return Frame(
        tick=snapshot["tick"],
        checksum=snapshot["checksum"] if snapshot["tick"] in asked else None,
        entities=" ".join(_word(*entity.values()) for entity in snapshot["entities"]),
    )


def _word(state: Any) -> str:
    match state:
        case {"left": left, "right": right}:
            return f"{_lane(left)}/{_lane(right)}"
        case {"held": held, "swing_left": timer}:
            return f"{timer}{_letter(held)}"
        case {"swing_left": timer} | {"craft_left": timer}:
            return str(timer)
        case {"consumed": counts}:
            return str(sum(counts.values()))
    return ""


def _lane(items: Sequence[Mapping[str, Any]]) -> str:
    return "".join(f"{each['pos'] // 32}{_letter(each['item'])}" for each in items)


def _letter(item: str) -> str:
    return ascii_lowercase[ITEM_INDEX[item]]
