"""Runs a module on a scenario, and holds what it returns against the reference's answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from pydantic import TypeAdapter, ValidationError

from evaluator.documents import canonical
from evaluator.track import Failure
from evaluator.tracks import sandbox
from evaluator.tracks.lattice.scenario import Scenario
from evaluator.tracks.lattice.state import Snapshot, State, checksum, entity_bytes

ENTRY_NAME = "simulate"


@dataclass(frozen=True)
class Outcome:
    """`fuel` is None where the module gave no answer at all."""

    fuel: int | None
    failure: Failure | None = None
    culprit: int | None = None
    """The first entity that is wrong, in a snapshot that is."""


def solve(scenario: Scenario) -> list[Snapshot]:
    """The reference's answer. Its engine is slow to import, and needs the extra."""
    sandbox.require("numba")
    from evaluator.tracks.lattice import reference

    return reference.solve(scenario)


def local_limits(fuel: int) -> sandbox.Limits:
    """Limits for a run on the entrant's own machine, where time hardly counts."""
    return sandbox.Limits(fuel=fuel, seconds=min(60 + fuel // 10**8, 86_400))


def judge(
    module: bytes,
    scenario: Scenario,
    expected: Sequence[Snapshot],
    limits: sandbox.Limits,
    entry: str = ENTRY_NAME,
) -> Outcome:
    # Room for any state, even indented; more would only cost the host time to read.
    room = 2**20 + 2**10 * len(scenario.entities) * len(scenario.snapshots)
    answer = sandbox.run(module, canonical(scenario), replace(limits, output_bytes=room), entry)
    if isinstance(answer, Failure):
        return Outcome(None, answer)
    try:
        state = _state_reader().validate_json(answer.output, strict=True)
    except ValidationError as error:
        return Outcome(None, _malformed(error))
    failure = compare(state, expected)
    if failure and failure.cause == "wrong_state":
        at = [each["tick"] for each in expected].index(failure.tick or 0)
        pairs = enumerate(zip(state[at]["entities"], expected[at]["entities"], strict=False))
        wrong = (i for i, (given, wanted) in pairs if entity_bytes(given) != entity_bytes(wanted))
        return Outcome(answer.fuel, failure, next(wrong, None))
    return Outcome(answer.fuel, failure)


def compare(state: Sequence[Snapshot], expected: Sequence[Snapshot]) -> Failure | None:
    if len(state) != len(expected):
        detail = f"expected {len(expected)} snapshots, submission returned {len(state)}"
        return Failure("wrong_count", detail)
    for given, reference in zip(state, expected, strict=True):
        tick, wanted = reference["tick"], reference["checksum"]
        if given["tick"] != tick:
            return Failure("wrong_tick", "the snapshot returned here has another tick", tick)
        try:
            found = checksum(tick, given["entities"])
        except KeyError:
            return Failure("unknown_item", "the state names an item that does not exist", tick)
        if found != given["checksum"]:
            detail = f"the checksum returned is not that of the state returned, which is {found}"
            return Failure("checksum_mismatch", detail, tick)
        if found != wanted:
            detail = f"snapshot tick {tick}: expected {wanted} got {found}"
            return Failure("wrong_state", detail, tick)
    return None


@cache
def _state_reader() -> TypeAdapter[list[Snapshot]]:
    return TypeAdapter(State)


def _malformed(error: ValidationError) -> Failure:
    """Says where the output is wrong, in numbers, as any name there may be the module's own."""
    first = error.errors(include_url=False, include_input=False)[0]
    if first["type"] == "json_invalid":
        column = re.search(r" at line \d+ column \d+$", first["msg"])
        problem = f"it does not parse{column[0] if column else ''}"
    else:
        indexes = [step for step in first["loc"] if isinstance(step, int)]
        steps = zip(("snapshot", "entity", "item"), indexes, strict=False)
        place = ", ".join(f"{name} {index}" for name, index in steps) or "the top level"
        problem = f"a field is {'missing' if first['type'] == 'missing' else 'wrong'} at {place}"
    return Failure("malformed_output", f"The output is not state JSON: {problem}.")
