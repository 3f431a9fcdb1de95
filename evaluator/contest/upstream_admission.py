"""What Platonik's own commands ask of a submission. A hosted season asks `admission.py`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from evaluator.contest.challenge import parse_index
from evaluator.contest.manifest import Manifest, trim
from evaluator.contest.submission import SCHEMA_SUFFIX, Submission
from evaluator.contest.verification import require
from evaluator.documents import digest, quote
from evaluator.errors import EvaluatorError
from evaluator.track import AnyTrack, Challenge


class Attempt(NamedTuple):
    """What admission needs of one of an entrant's earlier results."""

    entry: int
    challenge: str
    submission_hash: str


def entrant_of(submission: Submission[Any]) -> str:
    """Empty if the submission names none."""
    return trim(submission.agent.name) if submission.agent else ""


def check_submission(track: AnyTrack, challenge: Challenge, submission: Submission[Any]) -> None:
    """Upstream's submission check. It sees which cells have programs, but not what is in them."""
    schema = track.name + SCHEMA_SUFFIX
    require(submission.schema_ == schema, f"The submission's schema must be {schema}.")
    require(submission.challenge == challenge.id, f"The submission is not for {challenge.id}.")
    cells = list(track.witness(challenge).model_dump())
    require(
        list(submission.programs.model_dump()) == cells,
        f"The keys of programs must be exactly {quote(cells)}.",
    )


def check_programs(track: AnyTrack, challenge: Challenge, submission: Submission[Any]) -> None:
    """Upstream leaves this until an admitted submission is evaluated."""
    if faults := track.faults(challenge, submission.programs):
        raise EvaluatorError("invalid_submission", "The programs are not legal.", faults)


def admission_report(
    track: AnyTrack, manifest: Manifest, submission: Submission[Any], earlier: Sequence[Attempt]
) -> dict[str, Any]:
    """The Admission of a submission, given its entrant's earlier attempts in this season."""
    manifest.check()
    index = parse_index("challenge", submission.challenge) or 0
    submission_hash = digest(submission.programs)
    refusals = {
        f"season is {manifest.status}": manifest.status != "open",
        "challenge is not in the season window": not index or index not in manifest.challenges,
        "submission names no entrant": not entrant_of(submission),
        "entry quota reached": len(earlier) >= manifest.max_entries,
        "duplicate": any(it[1:] == (submission.challenge, submission_hash) for it in earlier),
    }
    refusal = next((reason for reason, applies in refusals.items() if applies), None)
    if not refusal:
        check_submission(track, track.challenge(index), submission)
    return {
        "schema": "platonik-season-admission-v1",
        "admitted": not refusal,
        "entry": 0 if refusal else 1 + max((it.entry for it in earlier), default=0),
        "reason": refusal or "admitted",
        "submission_hash": submission_hash,
    }
