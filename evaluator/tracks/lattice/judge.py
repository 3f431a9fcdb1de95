"""Runs a module on a scenario, and holds what it returns against the reference's answer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from evaluator.documents import canonical
from evaluator.track import Failure
from evaluator.tracks import sandbox
from evaluator.tracks.lattice.scenario import Scenario
from evaluator.tracks.lattice.state import Snapshot, State, checksum, entity_bytes

_MALFORMED = Failure("malformed_output", "The output is not state JSON.")


@dataclass(frozen=True)
class Outcome:
    """`fuel` is None where the module gave no answer at all."""

    fuel: int | None
    failure: Failure | None = None
    culprit: int | None = None
    """The first entity that is wrong, in a snapshot that is."""
    diagnosis: str | None = None
    """For the module's author alone: a library's words, which may quote the module's own."""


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
    entry: str = "simulate",
) -> Outcome:
    # Room for any state, even indented; more would only cost the host time to read.
    room = 2**20 + 2**10 * len(scenario.entities) * len(scenario.snapshots)
    answer = sandbox.run(module, canonical(scenario), replace(limits, output_bytes=room), entry)
    if isinstance(answer, Failure):
        return Outcome(None, answer, diagnosis=sandbox.diagnose(module, limits))
    try:
        state = _read_state(answer.output)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        place = "".join(f"[{it}]" if isinstance(it, int) else f".{it}" for it in first["loc"])
        problem = "is there twice" if first["input"] is ... else first["msg"]
        return Outcome(None, _MALFORMED, diagnosis=f"output{place}: {problem}")
    except ValueError as error:
        return Outcome(None, _MALFORMED, diagnosis=f"output: {error}")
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


def _read_state(output: bytes) -> list[Snapshot]:
    state = _state_reader().validate_json(output, strict=True)
    if canonical(state) != output:
        # That quick parser bounds the nesting, but forgives NaN, -0 and a repeated key.
        exact = json.loads(
            output, object_pairs_hook=_spoil_repeats, parse_int=_integer, parse_constant=_not_json
        )
        _state_reader().validate_python(exact, strict=True)
    return state


def _spoil_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key gets a value of no JSON type, which passes only where the key is ignored."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        fields[key] = ... if key in fields else value
    return fields


def _integer(text: str) -> int | float:
    return -0.0 if text == "-0" else int(text)


def _not_json(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


@cache
def _state_reader() -> TypeAdapter[list[Snapshot]]:
    return TypeAdapter(State)
