"""Upstream's verification of results."""

from functools import cache
from typing import Any

from evaluator.contest.challenge import CASES, Cases, parse_index, public_cases, withheld_cases
from evaluator.contest.manifest import Manifest, entry_root, parse_key, trim
from evaluator.contest.replay import Mismatch, Replay, Replayed, Replayer
from evaluator.contest.scoring import SEASON_RESULT_SCHEMA, ChallengeResult, SeasonResult, score_of
from evaluator.contest.submission import new_submission
from evaluator.errors import EvaluatorError
from evaluator.track import AnyTrack, Challenge

_public_cases = cache(public_cases)


def verify_challenge_result(replayer: Replayer, result: ChallengeResult[Replayed]) -> None:
    challenge = replayer.track.challenge(result.index)
    cases = _verify_runs(replayer, challenge, result)
    _verify_cases(challenge, result, cases, _public_cases(replayer.track, challenge)[1])


def verify_season_result(
    replayer: Replayer, manifest: Manifest, outer: SeasonResult[Replayed], salt: bytes | None
) -> str:
    """Verify a result, and tell whether the derivation of its cases is revealed or withheld."""
    result, entrant = outer.result, outer.entrant

    # 1. The manifest is sound, and the result is of its season.
    manifest.check()
    require(outer.schema_ == SEASON_RESULT_SCHEMA, f"The schema must be {SEASON_RESULT_SCHEMA}.")
    require(
        (outer.season, outer.commitment) == (manifest.id, manifest.commitment),
        f"The result's season or commitment is not that of {manifest.id}.",
    )

    # 2. It has one entrant, and the season has room for its entry and its challenge.
    require(entrant and entrant == trim(entrant), "The entrant is empty or has spaces around it.")
    require(not result.agent or trim(result.agent.name) == entrant, "The agent is not the entrant.")
    challenge = season_challenge(replayer.track, manifest, result.challenge, outer.entry)

    # 3. Its score is that of one program in four real runs.
    cases = _verify_runs(replayer, challenge, result)

    # 4. There is a salt, given or revealed, and it is the one that was committed to.
    if manifest.salt is not None:
        revealed = parse_key(manifest.salt)
        require(revealed, "The manifest's salt is not 64 hex digits.")
        salt = salt or revealed
    if not salt:
        return "withheld"
    manifest.check_salt(salt)

    # 5. The runs were on the cases that the salt gives this entry.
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
        if isinstance(receipt, Mismatch):
            message = f"Receipt {number} does not verify. {receipt.reason}"
            raise EvaluatorError("unverified", message)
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
