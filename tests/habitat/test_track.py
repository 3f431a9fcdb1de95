"""The habitat as a contest sees it."""

import json
import pickle
import re

import pytest

from evaluator.contest.challenge import public_cases
from evaluator.contest.submission import submission_type
from evaluator.documents import canonical, convert, parse, sha256
from evaluator.errors import EvaluatorError
from evaluator.track import find_track
from evaluator.tracks.habitat.program import Programs
from evaluator.tracks.habitat.replayer import HabitatReplayer
from evaluator.tracks.habitat.world import experiment_json
from tests.habitat.oracle import Oracle, compact
from tests.habitat.worlds import rule

TRACK = find_track("platonik")
FAMILIES = pytest.mark.parametrize("challenge", [TRACK.challenge(30), TRACK.challenge(60)])
PUBLIC_RESULTS = "sha256:3b15026c04f50ac7ecfb9315676189854257d9e9de2e3d88d169551a963b0547"
WAIT = {"kind": "wait"}
TRUE = {"kind": "constant", "value": True}


def entry(*rules, cell="1"):
    return convert(Programs, {cell: {"rules": list(rules)}})


def first_case(challenge):
    return public_cases(TRACK, challenge)[0][0].case


def test_the_witness_wins_and_the_control_loses_every_public_case():
    evidence = []
    for challenge in TRACK.challenges:
        for found in public_cases(TRACK, challenge)[1]:
            run = TRACK.run(found.case, TRACK.witness(challenge), receipt=True)
            assert (run.passed, run.work) == (True, found.par)
            assert not TRACK.run(found.case, TRACK.control(challenge)).passed
            evidence.append(run.receipt.seal(TRACK.name).result_hash)
    assert sha256(canonical(evidence)) == PUBLIC_RESULTS


@FAMILIES
def test_drawn_worlds_are_valid_and_giving_up_early_loses_no_win(challenge):
    cases = list(filter(None, (TRACK.draw(challenge, seed) for seed in range(150))))
    runs = [TRACK.run(case, TRACK.witness(challenge)) for case in cases]
    assert {run.passed for run in runs} == {True, False}
    for case, run in zip(cases, runs, strict=True):
        assert TRACK.par(challenge, case) == (run.work if run.passed else None)
    for case in cases[:20]:
        assert HabitatReplayer().replay(json.loads(experiment_json(case)))[0] == case
    receipt = TRACK.run(cases[0], TRACK.witness(challenge), receipt=True).receipt
    assert compact(Oracle(json.loads(receipt.experiment)).result()) == receipt.result.decode()


@pytest.mark.parametrize(
    ("index", "programs", "expected"),
    [
        (1, convert(Programs, {}), ("programs.1", None, None)),
        (1, entry(rule(WAIT), cell="01"), ("programs.01", '"01"', '"1"')),
        (33, entry(rule(WAIT)), ("programs.1", '"1"', '"2"')),
        (1, entry(), ("programs.1.rules", "0", "1")),
        (1, entry(*[rule(WAIT)] * 33), ("programs.1.rules", "33", "32")),
        (
            1,
            entry(rule(WAIT, *[{"kind": "carrying", "value": True}] * 9)),
            ("programs.1.rules[0].when", "9", "8"),
        ),
        (
            1,
            entry(rule(WAIT, {"kind": "has_message", "port": 4, "value": True})),
            ("programs.1.rules[0].when[0].port", "4", "3"),
        ),
        (
            1,
            entry(rule(WAIT), rule({"kind": "take_message", "port": 3, "slot": 200})),
            ("programs.1.rules[1].action.slot", "200", "3"),
        ),
        (
            1,
            entry(rule({"kind": "send", "port": 0, "bit": {"kind": "memory", "slot": 4}})),
            ("programs.1.rules[0].action.bit.slot", "4", "3"),
        ),
        (
            1,
            entry(rule(WAIT, remember={"slot": 4, "value": 0})),
            ("programs.1.rules[0].remember.slot", "4", "3"),
        ),
        (
            1,
            entry(rule({"kind": "route", "valve": 30, "bit": TRUE})),
            ("programs.1.rules[0].action.kind", '"route"', None),
        ),
        (
            33,
            entry(rule({"kind": "route", "valve": 3, "bit": TRUE}), cell="2"),
            ("programs.2.rules[0].action.valve", "3", "30"),
        ),
    ],
)
def test_each_fault_is_located(index, programs, expected):
    faults = TRACK.faults(TRACK.challenge(index), programs)
    assert [(it.place, it.found, it.nearest) for it in faults] == [expected]


def test_the_largest_legal_program_can_be_scored():
    challenge = TRACK.challenge(64)
    longest = {"kind": "blocked", "direction": "forward", "value": False}
    action = {"kind": "route", "valve": 30, "bit": {**TRUE, "value": False}}
    programs = entry(*[rule(action, *[longest] * 8, remember=[3, 255])] * 32, cell="2")
    assert not TRACK.faults(challenge, programs)
    assert len(canonical(programs)) < 20_000
    run = TRACK.run(first_case(challenge), programs, receipt=True)
    assert HabitatReplayer().replay(json.loads(run.receipt.experiment))[1] == run


def test_programs_sort_their_keys_keep_the_last_of_a_key_and_pickle():
    idle, empty = (
        b'{"rules":[{"when":[],"action":{"kind":"wait"},"remember":null}]}',
        b'{"rules":[]}',
    )
    programs = parse(Programs, b'{"2":%b,"10":%b,"2":%b}' % (empty, empty, idle))
    assert canonical(programs) == b'{"10":%b,"2":%b}' % (empty, idle)
    assert pickle.loads(pickle.dumps(programs)) == programs
    with pytest.raises(EvaluatorError, match="should be an object"):
        parse(Programs, b'{"2":7,"2":%b}' % idle)


def test_a_failure_has_its_first_cause():
    challenge = TRACK.challenge(1)
    case, idle = first_case(challenge), TRACK.control(challenge)
    beacon = case.beacons[0]
    failure = TRACK.run(case, idle).failure
    dies = beacon.initial_charge * beacon.drain_every
    assert (failure.cause, failure.tick) == ("beacon 20 ran out", dies)
    changes = {
        "beacon 20 missed its quota": {"ticks": 2},
        "fuel ran out": {"fuel": 100},
        "activation limit reached": {"activation_fuel": 2},
    }
    for cause, change in changes.items():
        assert TRACK.run(case._replace(**change), idle).failure.cause == cause


def test_the_foundry_is_refused_by_name():
    with pytest.raises(EvaluatorError, match="challenge-0065 is in the foundry family"):
        TRACK.challenge(65)


@FAMILIES
def test_the_example_in_the_rules_is_the_witness(challenge):
    example = re.search(r"```json\n(.*?)```", TRACK.rules(challenge), re.S)[1]
    submission = parse(submission_type(TRACK), example.encode())
    assert (submission.challenge, submission.programs) == (challenge.id, TRACK.witness(challenge))
