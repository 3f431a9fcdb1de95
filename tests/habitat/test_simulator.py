"""The simulator against a literal reading of the rules."""

import json
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from evaluator.documents import canonical, parse
from evaluator.track import Dice, mix
from evaluator.tracks.habitat.lanes import roll, turn_keys
from evaluator.tracks.habitat.receipt import Receipt
from evaluator.tracks.habitat.replayer import HabitatReplayer
from evaluator.tracks.habitat.track import run_world
from tests.habitat.oracle import Oracle, compact
from tests.habitat.worlds import random_experiment

ERRORS = {
    *("movement_blocked", "cargo_full", "not_at_source", "source_empty", "cargo_empty"),
    *("depot_full", "beacon_rejects_bit", "not_at_receiver", "no_message", "no_signal_queued"),
    *("valve_not_adjacent", "valve_disabled", "depot_empty", "fuel_exhausted", "activation_limit"),
}
ACTIONS = {
    "wait",
    "move",
    "turn",
    "pickup",
    "drop",
    "write_memory",
    "take_message",
    "send",
    "route",
}
OUTCOMES = {
    *(("sent", it) for it in ("queued", "disabled", "not_adjacent", "full")),
    *(("due", it) for it in ("delivered", "disabled", "not_adjacent", "full")),
    *(("due", it) for it in ("expired", "consumed")),
}


def agreed_result(experiment):
    world, run = HabitatReplayer().replay(experiment)
    expected = Oracle(experiment).result()
    assert run.receipt.experiment.decode() == compact(experiment)
    assert json.loads(run.receipt.result) == expected
    assert run.receipt.result.decode() == compact(expected)
    assert (run.passed, run.status) == (expected["outcome"]["passed"], expected["status"])
    assert run.work == sum(expected["costs"].values())
    assert run.passed == (run.failure is None)
    assert run_world(world) == replace(run, receipt=None)
    return expected


def test_random_worlds_reach_every_outcome_and_agree():
    errors, successes, outcomes = set(), set(), set()
    for seed in range(1200):
        for frame in agreed_result(random_experiment(seed))["frames"]:
            errors |= {it["error"] for it in frame["activations"] if it["error"]}
            successes |= {it["action"]["kind"] for it in frame["activations"] if it["success"]}
            outcomes |= {
                ("sent" if it["signal"]["sent_tick"] == frame["tick"] else "due", it["outcome"])
                for it in frame["signals"]
            }
    assert (errors, successes, outcomes) == (ERRORS, ACTIONS, OUTCOMES)


def test_a_limit_can_bite_on_any_unit():
    for seed in range(8):
        experiment = random_experiment(seed) | {"fuel": 9999}
        experiment["ticks"] = 3
        experiment["events"] = [{**it, "tick": 1 + it["tick"] % 3} for it in experiment["events"]]
        frames = agreed_result(experiment)["frames"]
        loaded, total = frames[0]["costs"]["loading"], sum(frames[-1]["costs"].values())
        for fuel in 0, *range(loaded - 1, total + 2):
            agreed_result(experiment | {"fuel": fuel})
        for allowance in range(1, 25):
            agreed_result(experiment | {"activation_fuel": allowance})


def test_the_receipt_type_reads_and_rewrites_what_is_recorded():
    for seed in range(30):
        _, run = HabitatReplayer().replay(random_experiment(seed))
        document = run.receipt.seal("platonik").document
        assert canonical(parse(Receipt, document)) == document


@given(st.integers(0, 2**64 - 1), st.integers(0, 2**16 - 1), st.integers(1, 128))
def test_lanes_give_the_same_numbers_as_one_by_one(seed, cell, count):
    together, apart = Dice(seed), Dice(seed)
    assert list(roll(together, count)) == [apart.next() for _ in range(count)]
    assert together.next() == apart.next()
    keys = [mix(seed ^ tick << 32 ^ cell) for tick in range(1, count + 1)]
    assert list(turn_keys(seed, cell, count)) == keys
