"""Upstream's verification of results, and its admission of a submission to a season."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from evaluator.contest.challenge import CASES, Cases, parse_index, public_cases, withheld_cases
from evaluator.contest.manifest import Manifest, entry_root, parse_key, trim
from evaluator.contest.replay import Replay, Replayed, Replayer
from evaluator.contest.scoring import SEASON_RESULT_SCHEMA, ChallengeResult, SeasonResult, score_of
from evaluator.contest.submission import SCHEMA_SUFFIX, Submission, new_submission
from evaluator.documents import digest
from evaluator.errors import EvaluatorError
from evaluator.track import AnyTrack, Challenge

_public_cases = cache(public_cases)


class Attempt(NamedTuple):
    """What admission needs of one of an entrant's earlier results."""

    entry: int
    challenge: str
    submission_hash: str


def entrant_of(submission: Submission[Any]) -> str:
    """Empty if the submission names none."""
    return trim(submission.agent.name) if submission.agent else ""


def check_submission(
    track: AnyTrack, challenge: Challenge, submission: Submission[Any], *, runnable: bool = True
) -> None:
    """Unless it must be `runnable`, only the keys of `programs` are looked at."""
    schema = track.name + SCHEMA_SUFFIX
    require(submission.schema_ == schema, f"The submission's schema must be {schema}.")
    require(submission.challenge == challenge.id, f"The submission is not for {challenge.id}.")
    keys = list(track.witness(challenge).model_dump())
    if runnable or list(submission.programs.model_dump()) != keys:
        faults = track.faults(challenge, submission.programs)
        if faults:
            raise EvaluatorError("invalid_submission", "The programs are not legal.", faults)


def admit(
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
        check_submission(track, track.challenge(index), submission, runnable=False)
    return {
        "schema": "platonik-season-admission-v1",
        "admitted": not refusal,
        "entry": 0 if refusal else 1 + max((it.entry for it in earlier), default=0),
        "reason": refusal or "admitted",
        "submission_hash": submission_hash,
    }


def verify_challenge_result(replayer: Replayer, result: ChallengeResult[Replayed]) -> None:
    challenge = replayer.track.challenge(result.index)
    cases = _verify_runs(replayer, challenge, result)
    _verify_cases(challenge, result, cases, _public_cases(replayer.track, challenge)[1])


def verify_season_result(
    replayer: Replayer, manifest: Manifest, outer: SeasonResult[Replayed], salt: bytes | None
) -> str:
    """Verify a result, and tell whether the derivation of its cases is revealed or withheld."""
    manifest.check()
    result, entrant = outer.result, outer.entrant
    require(outer.schema_ == SEASON_RESULT_SCHEMA, f"The schema must be {SEASON_RESULT_SCHEMA}.")
    require(
        (outer.season, outer.commitment) == (manifest.id, manifest.commitment),
        f"The result's season or commitment is not that of {manifest.id}.",
    )
    require(entrant and entrant == trim(entrant), "The entrant is empty or has spaces around it.")
    require(not result.agent or trim(result.agent.name) == entrant, "The agent is not the entrant.")
    challenge = season_challenge(replayer.track, manifest, result.challenge, outer.entry)
    cases = _verify_runs(replayer, challenge, result)
    if manifest.salt is not None:
        revealed = parse_key(manifest.salt)
        require(revealed, "The manifest's salt is not 64 hex digits.")
        salt = salt or revealed
    if not salt:
        return "withheld"
    manifest.check_salt(salt)
    root = entry_root(salt, entrant, challenge.index, outer.entry)
    _verify_cases(challenge, result, cases, withheld_cases(replayer.track, challenge, root))
    return "revealed"


def season_challenge(track: AnyTrack, manifest: Manifest, name: str, entry: int) -> Challenge:
    """The challenge that an entry names, if the season has room for that entry."""
    allowance = manifest.max_entries
    require(1 <= entry <= allowance, f"The entry number must be from 1 to {allowance}.")
    index = parse_index("challenge", name) or 0
    require(index and index in manifest.challenges, f'"{name}" is not in the season\'s window.')
    return track.challenge(index)


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise EvaluatorError("unverified", otherwise)


def _verify_runs(
    replayer: Replayer, challenge: Challenge, result: ChallengeResult[Replayed]
) -> list[Any]:
    """Check that a result is the score of one program's real runs, and return their cases."""
    replays: list[Replay] = []
    for number, receipt in enumerate(result.receipts, 1):
        if isinstance(receipt, str):
            raise EvaluatorError("unverified", f"Receipt {number} does not verify. {receipt}")
        replays.append(receipt)
    require(len(replays) == CASES, f"A result has {CASES} receipts, not {len(replays)}.")
    cases, programs = zip(*(replayer.split(challenge, it.played) for it in replays), strict=True)
    require(programs.count(programs[0]) == CASES, "The receipts do not all run the same program.")
    require(all(cases.count(case) == 1 for case in cases), "Two receipts are of the same case.")
    submission = new_submission(replayer.track, challenge, programs[0])
    fresh = score_of(replayer.track, challenge, submission, [it.run for it in replays]).head
    for name, value in fresh:
        if name not in ("challenge", "receipts", "agent"):
            field = name.removesuffix("_")
            require(getattr(result, name) == value, f'The result has the wrong "{field}".')
    return list(cases)


def _verify_cases(
    challenge: Challenge, result: ChallengeResult[Replayed], cases: list[Any], derived: Cases
) -> None:
    require(result.challenge == challenge.id, f"The result's challenge must be {challenge.id}.")
    require(cases == [it.case for it in derived], "The receipts are not of the derived cases.")
