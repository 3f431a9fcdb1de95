"""Platonik's published worlds, bundles and rankings."""

import json
from functools import cache

import pytest

from evaluator.contest.board import BoardEntry, challenge_board
from evaluator.contest.challenge import public_cases
from evaluator.contest.scoring import score
from evaluator.contest.submission import Agent, new_submission
from evaluator.documents import convert
from evaluator.tracks.habitat.experiment import Experiment
from evaluator.tracks.habitat.track import HabitatTrack, run_world
from evaluator.tracks.habitat.validation import valid_world
from tests.support.outside import vectors

VECTORS = vectors("platonik.json")
TRACK = HabitatTrack()


def replay(head):
    run = run_world(valid_world(convert(Experiment, head["experiment"])), receipt=True)
    document = run.receipt.seal("platonik").document
    receipt = json.loads(document)
    result = receipt.pop("result")
    frames, _ = result.pop("frames"), result.pop("final_state")
    assert {**receipt, "result_head": result} == head
    return document, frames


@pytest.mark.parametrize("world", VECTORS["worlds"], ids=lambda world: world["name"])
def test_hand_made_worlds(world):
    document, frames = replay(world["receipt"])
    assert len(document) + 1 == world["total_chars"]
    opening = world.get("first_frames", [])
    assert frames[: len(opening)] == opening
    orders = world.get("first_activation_orders", [])
    assert [[it["cell"] for it in f["activations"]] for f in frames[1 : len(orders) + 1]] == orders


@pytest.mark.parametrize("result", VECTORS["season_results"], ids=lambda result: result["name"])
def test_first_receipts_of_season_results(result):
    replay(result["first_receipt"])


@cache
def reference_entries(index):
    challenge = TRACK.challenge(index)
    _, cases = public_cases(TRACK, challenge)
    entries = []
    for policy, programs in TRACK.examples(challenge).items():
        submission = new_submission(TRACK, challenge, programs, Agent(name=f"reference:{policy}"))
        entries.append(
            BoardEntry.of(score(TRACK, challenge, submission, cases).head, challenge.band)
        )
    return entries


@pytest.mark.parametrize("board", VECTORS["reference_rows"], ids=lambda board: board["challenge"])
def test_reference_rows(board):
    published = {key: value for key, value in board.items() if key != "source"}
    assert challenge_board(reference_entries(board["index"]))["challenges"] == [published]


@pytest.mark.parametrize("board", VECTORS["global_boards"])
def test_global_boards(board):
    first, last = board["challenges"]
    names = [f"reference:{policy}" for policy in board["policies"]]
    entries = [
        it for n in range(first, last + 1) for it in reference_entries(n) if it.name in names
    ]
    assert challenge_board(entries)["global"] == board["global"]
