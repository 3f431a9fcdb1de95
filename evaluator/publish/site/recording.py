"""What can be replayed: a receipt, a ChallengeResult, a SeasonResult or an entry's training."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from evaluator.contest.admission import Candidate
from evaluator.contest.challenge import training_cases
from evaluator.contest.scoring import (
    SEASON_RESULT_SCHEMA,
    CaseResult,
    ChallengeResult,
    SeasonResult,
    score,
)
from evaluator.contest.submission import SCHEMA_SUFFIX
from evaluator.documents import canonical, convert, load_result, quote
from evaluator.errors import EvaluatorError, Fault, inert
from evaluator.track import AnyTrack, find_track

CASE_LIMIT = 64

Receipt = dict[str, Any]


@dataclass(frozen=True)
class Recording:
    """`document` is the file in its canonical shape. A bare receipt has no `rows`."""

    track: AnyTrack
    document: object
    receipts: list[Receipt]
    rows: list[CaseResult]
    why: dict[int, str] = field(default_factory=dict)
    """Why cases failed, by number. Only a run made here tells, as a receipt need not."""
    is_fresh: bool = False
    """Whether it was run here, so that no fault in it can be the file's."""

    def first_failure(self) -> int:
        """The number of the first case that failed, or else 1."""
        return next((n for n, row in enumerate(self.rows, 1) if not row.passed), 1)

    def narrate(self, case: int) -> str:
        if case > len(self.receipts):
            message = f"There is no case {case}: the file has {len(self.receipts)}."
            raise EvaluatorError("usage", message)
        try:
            text = self.track.narrate(self.receipts[case - 1])
        except (LookupError, ValueError, TypeError, ArithmeticError, StopIteration):
            if self.is_fresh:
                raise
            # It is well typed, but its parts contradict each other.
            raise _refusal("", f"case {case} does not describe a run of its track") from None
        return "\n".join(map(inert, text.rstrip("\n").split("\n")))


def read_recording(data: bytes) -> Recording:
    return recording_of(load_result(data))


def is_entry(document: object) -> bool:
    return _schema(document).endswith(SCHEMA_SUFFIX)


def record_training(entry: Candidate) -> Recording:
    """An entry's runs on its challenge's training cases."""
    track, challenge = entry.track, entry.challenge
    scored = score(track, challenge, entry.submission, training_cases(track, challenge))
    result = load_result(scored.challenge_result())
    for number, row in enumerate(result["cases"], 1):
        row["id"] = f"train-{number}"
    why = {n: inert(run.failure.detail) for n, run in enumerate(scored.runs, 1) if run.failure}
    return replace(recording_of(result), why=why, is_fresh=True)


def recording_of(document: object) -> Recording:
    schema = _schema(document)
    if schema.endswith("-receipt-v1"):
        track = _track_of(document, "schema")
        receipt = _normalized(track, document)
        return Recording(track, receipt, [receipt], [])
    whole: SeasonResult[Receipt] | ChallengeResult[Receipt]
    if schema == SEASON_RESULT_SCHEMA:
        whole = convert(SeasonResult[Receipt], document)
        result = whole.result
    elif schema.endswith("-challenge-result-v1"):
        whole = result = convert(ChallengeResult[Receipt], document)
    else:
        problem = "names no receipt or result, and no entry"
        raise _refusal("schema", problem, quote(schema) if schema else None)
    if not result.schema_.endswith("-challenge-result-v1"):
        raise _refusal("result.schema", "names no result", quote(result.schema_))
    if not 1 <= len(result.receipts) == len(result.cases) <= CASE_LIMIT:
        raise _refusal("receipts", f"should be one for each case, from 1 to {CASE_LIMIT}")
    track = _track_of(result.receipts[0], "receipts[0].schema")
    if any(_schema(it) != _schema(result.receipts[0]) for it in result.receipts):
        raise _refusal("receipts", "should all be of one track")
    result.receipts[:] = [_normalized(track, it) for it in result.receipts]
    return Recording(track, whole, result.receipts, result.cases)


def _schema(document: object) -> str:
    schema = document.get("schema") if isinstance(document, Mapping) else None
    return schema if isinstance(schema, str) else ""


def _track_of(receipt: object, place: str) -> AnyTrack:
    found = re.fullmatch(r"([\w.-]{1,100})-receipt-v1", _schema(receipt))
    if not found:
        raise _refusal(place, "names no receipt", quote(_schema(receipt)))
    return find_track(found[1])


def _normalized(track: AnyTrack, receipt: object) -> Receipt:
    """Checked against the track's type, and spelled as its viewer expects."""
    plain: Receipt = load_result(canonical(convert(track.receipt_type, receipt)))
    return plain


def _refusal(place: str, problem: str, found: str | None = None) -> EvaluatorError:
    faults = [Fault(place, problem, found)]
    return EvaluatorError("invalid_input", "The file cannot be replayed.", faults)
