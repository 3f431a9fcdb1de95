"""Platonik's `run`, `verify`, `challenges` and `challenge` commands."""

from pydantic_core import from_json

from evaluator.cli import upstream_files as files
from evaluator.cli.files import RESULT_LIMIT
from evaluator.cli.upstream_files import HABITAT, TRACK, Answer
from evaluator.contest.board import BoardEntry, challenge_board
from evaluator.contest.challenge import GENERATOR, parse_index, public_cases
from evaluator.contest.replay import Mismatch, replay_challenge_result, replay_receipt
from evaluator.contest.scoring import score
from evaluator.contest.submission import Agent, new_submission
from evaluator.contest.upstream_admission import check_programs, check_submission
from evaluator.contest.verification import require, verify_challenge_result
from evaluator.documents import load, sha256
from evaluator.errors import EvaluatorError
from evaluator.track import Challenge, challenge_id
from evaluator.tracks.habitat.families import FAMILIES
from evaluator.tracks.habitat.world import experiment_json

SCORE_FIELDS = {"passed", "cases_passed", "total_work", "submission_hash"}
_LAST_LISTED = 96


def run(experiment: str) -> Answer:
    _, outcome = HABITAT.replay(load(files.read(experiment)))
    assert outcome.receipt
    return Answer(from_json(outcome.receipt.seal(TRACK.name).document), outcome.passed)


def verify_receipt(name: str) -> Answer:
    replayed = replay_receipt(HABITAT, files.read(name, RESULT_LIMIT))
    if isinstance(replayed, Mismatch):
        raise EvaluatorError("invalid_receipt", f"The receipt does not verify. {replayed.reason}")
    receipt = replayed.run.receipt
    assert receipt
    report = {
        "schema": "platonik-verification-v1",
        "verified": True,
        "passed": replayed.run.passed,
        "protocol": receipt.protocol,
        "experiment_hash": sha256(receipt.experiment),
        "result_hash": sha256(receipt.result),
        "ticks_completed": from_json(receipt.result)["ticks_completed"],
        "work": replayed.run.work,
    }
    return Answer(report)


def listing() -> Answer:
    document = {
        "schema": "platonik-challenges-v1",
        "generator": GENERATOR,
        "families": [*FAMILIES, "foundry"],
        "challenges": [challenge_id(index) for index in range(1, _LAST_LISTED + 1)],
    }
    return Answer(document)


def bundle(name: str) -> Answer:
    challenge = _named(name)
    family = FAMILIES[challenge.family]
    training, evaluation = (
        [from_json(experiment_json(found.case)) for found in cases]
        for cases in public_cases(TRACK, challenge)
    )
    document = {
        "schema": "platonik-challenge-v1",
        "id": challenge.id,
        "index": challenge.index,
        "generator": GENERATOR,
        "family": challenge.family,
        "band": challenge.band,
        "editable": [family.editable_cell],
        "witness": family.witness_name,
        "train": training,
        "eval": evaluation,
    }
    return Answer(document)


def reference(name: str, policy: str) -> Answer:
    challenge = _named(name)
    examples = TRACK.examples(challenge)
    require(policy in examples, f"The policies of {challenge.id} are {', '.join(examples)}.")
    agent = Agent(name=f"reference:{policy}", notes="Public baseline; iterates on nothing.")
    return Answer(new_submission(TRACK, challenge, examples[policy], agent))


def evaluate(name: str, submission_file: str) -> Answer:
    challenge = _named(name)
    submission = files.read_submission(submission_file)
    check_submission(TRACK, challenge, submission)
    check_programs(TRACK, challenge, submission)
    scored = score(TRACK, challenge, submission, public_cases(TRACK, challenge)[1])
    return Answer(from_json(scored.challenge_result()), scored.head.passed)


def verify(name: str) -> Answer:
    result = replay_challenge_result(HABITAT, files.read(name, RESULT_LIMIT))
    verify_challenge_result(HABITAT, result)
    fields = result.model_dump(include={"challenge", *SCORE_FIELDS})
    return Answer({"schema": "platonik-challenge-verify-v1", "verified": True, **fields})


def board(directory: str) -> Answer:
    entries, notes = files.each_result(files.list_results(directory), _board_entry)
    return Answer(challenge_board(entries), notes=notes)


def _board_entry(data: bytes) -> BoardEntry:
    result = replay_challenge_result(HABITAT, data)
    verify_challenge_result(HABITAT, result)
    return BoardEntry.of(result, TRACK.challenge(result.index).band)


def _named(name: str) -> Challenge:
    index = parse_index("challenge", name) or 0
    require(index, f'"{name}" is not an id like challenge-0001. See: platonik challenge help')
    return TRACK.challenge(index)
