"""Parses receipts and results, and runs each receipt's experiment again.

Only a file that does not parse is an error here. A receipt that does not hold becomes a `Mismatch`,
since the caller may have other errors to report first.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, Protocol, TypeVar

from pydantic_core import from_json

from evaluator.contest.challenge import CASES
from evaluator.contest.scoring import ChallengeResult, SeasonResult
from evaluator.documents import canonical, convert, parse
from evaluator.errors import EvaluatorError
from evaluator.track import AnyTrack, Challenge, Run

T = TypeVar("T")


class Replayer(Protocol):
    """A track whose receipts hold all that was run, programs included."""

    @property
    def track(self) -> AnyTrack: ...

    def replay(self, experiment: object) -> tuple[Any, Run]:
        """What an experiment describes and its run, with a receipt. Raises if it is invalid."""

    def split(self, challenge: Challenge, played: Any) -> tuple[Any, Any]:
        """The case and the programs in what `replay` gave. Raises if it has no such programs."""

    def check_status(self, status: str) -> None:
        """Raise `invalid_json` unless a run can end with this status."""


class Replay(NamedTuple):
    """A receipt that a fresh run reproduced."""

    played: Any
    run: Run


class Mismatch(NamedTuple):
    """A receipt that a fresh run did not reproduce."""

    reason: str


Replayed = Replay | Mismatch


def replay_receipt(replayer: Replayer, data: bytes) -> Replayed:
    def interpret(value: object) -> tuple[Replayed, list[Replayed]]:
        replayed = _replay(replayer, value)
        return replayed, [replayed]

    return _parse_and_replay(data, interpret, lambda: replayer.track.receipt_type)


def replay_challenge_result(replayer: Replayer, data: bytes) -> ChallengeResult[Replayed]:
    def interpret(value: object) -> tuple[ChallengeResult[Replayed], list[Replayed]]:
        result = _replay_all(replayer, convert(ChallengeResult[Any], value))
        return result, result.receipts

    return _parse_and_replay(data, interpret, lambda: _with_receipts(ChallengeResult, replayer))


def replay_season_result(replayer: Replayer, data: bytes) -> SeasonResult[Replayed]:
    def interpret(value: object) -> tuple[SeasonResult[Replayed], list[Replayed]]:
        outer = convert(SeasonResult[Any], value)
        result = _replay_all(replayer, outer.result)
        return outer.model_copy(update={"result": result}), result.receipts

    return _parse_and_replay(data, interpret, lambda: _with_receipts(SeasonResult, replayer))


def _parse_and_replay(
    data: bytes,
    interpret: Callable[[object], tuple[T, list[Replayed]]],
    strict_type: Callable[[], Any],
) -> T:
    """Parse a document that holds receipts.

    Checking the type of every frame takes many times as long as making the frames. A receipt
    that is byte for byte what a fresh run writes needs no such check, so that is tried first.
    """
    with suppress(ValueError, EvaluatorError):
        value = from_json(data, allow_inf_nan=False)
        # The quick parser forgives a repeated key and -0, but neither survives being rewritten.
        if _unspaced(canonical(value)) == _unspaced(data):
            document, receipts = interpret(value)
            if all(isinstance(receipt, Replay) for receipt in receipts):
                return document
    return interpret(from_json(canonical(parse(strict_type(), data))))[0]


def _with_receipts(result_type: Any, replayer: Replayer) -> Any:
    return result_type[replayer.track.receipt_type]


def _unspaced(data: bytes) -> bytes:
    return data.translate(None, b" \t\r\n")


def _replay_all(replayer: Replayer, result: ChallengeResult[Any]) -> ChallengeResult[Replayed]:
    for case in result.cases:
        replayer.check_status(case.status)
    receipts: list[Replayed] = [Mismatch(f"There are more than {CASES} receipts.")]
    if len(result.receipts) <= CASES:
        receipts = [_replay(replayer, receipt) for receipt in result.receipts]
    return result.model_copy(update={"receipts": receipts})


def _replay(replayer: Replayer, receipt: object) -> Replayed:
    if not isinstance(receipt, dict):
        return Mismatch("It is not an object.")
    try:
        played, run = replayer.replay(receipt.get("experiment"))
    except EvaluatorError as error:
        return Mismatch(" ".join([error.message, *error.fault_lines()]))
    assert run.receipt
    fresh = run.receipt.seal(replayer.track.name).document
    if canonical(receipt) == fresh:
        return Replay(played, run)
    wrong = [name for name, value in from_json(fresh).items() if receipt.get(name) != value]
    return Mismatch(f"A fresh run of its experiment gives another {' and '.join(wrong)}.")
