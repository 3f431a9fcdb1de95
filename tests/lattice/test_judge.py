import json
from copy import deepcopy

import pytest

from evaluator.tracks.lattice import judge
from evaluator.tracks.lattice.state import checksum
from tests.lattice.factories import belt, document, scenario_of, source, thing
from tests.lattice.modules import saying, wasm

ENTITIES = [source(0, 0), belt(1, 0), thing("sink", 2, 0), thing("inserter", 5, 5)]
SCENARIO = scenario_of(document(ENTITIES, 2, 9))
LIMITS = judge.local_limits(10**6)


@pytest.fixture
def state():
    return judge.solve(SCENARIO)


def judged(output):
    text = output if isinstance(output, bytes) else json.dumps(output).encode()
    return judge.judge(saying(text), SCENARIO, judge.solve(SCENARIO), LIMITS)


def resealed(state):
    return [it | {"checksum": checksum(it["tick"], it["entities"])} for it in state]


def test_order_spacing_unknown_fields_and_a_null_hand_are_free(state):
    state[0]["note"] = state[0]["entities"][1]["belt"]["note"] = [1.5]
    state[0]["entities"][1]["belt"]["left"][0]["note"] = None
    state[1]["entities"][3]["inserter"]["held"] = None
    assert judged(json.dumps(state, indent=8, sort_keys=True).encode()) == judge.Outcome(4)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["tick"], 8, "wrong_tick"),
        (["checksum"], "SHOUT", "checksum_mismatch"),
        (["entities"], [], "checksum_mismatch"),
        (["entities", 1, "belt", "left"], [], "checksum_mismatch"),
        (["entities", 2, "sink", "consumed", "circuit"], 0, "checksum_mismatch"),
        (["entities", 1, "belt", "left", 0, "item"], "SHOUT", "unknown_item"),
        (["entities", 2, "sink", "consumed"], {f"SHOUT{n}": 1 for n in range(300)}, "unknown_item"),
        (["entities", 3, "inserter", "held"], "SHOUT", "unknown_item"),
        (["tick"], 9.0, "malformed_output"),
        (["entities", 0], {}, "malformed_output"),
        (["entities", 0], {"SHOUT": {}}, "malformed_output"),
        (["entities", 0, "SHOUT"], {}, "malformed_output"),
        (["entities", 0, "lanesplitter"], {}, "malformed_output"),
        (["entities", 0, "source"], {}, "malformed_output"),
        (["entities", 0, "source"], None, "malformed_output"),
        (["entities", 0, "source", "emit_phase"], 2**32, "malformed_output"),
        (["entities", 2, "sink", "consumed", "SHOUT"], -1, "malformed_output"),
        (["entities", 3, "inserter", "phase"], "SHOUT", "malformed_output"),
        (["entities", 3, "inserter", "swing_left"], False, "malformed_output"),
    ],
)
def test_each_flaw_has_its_verdict_in_our_own_words(state, path, value, cause):
    node = state[1]
    for step in path[:-1]:
        node = node[step]
    node[path[-1]] = deepcopy(value)
    outcome = judged(state)
    assert outcome.failure.cause == cause
    assert "SHOUT" not in outcome.failure.detail
    answered = cause != "malformed_output"
    assert (outcome.fuel, outcome.failure.tick) == ((4, 9) if answered else (None, None))


@pytest.mark.parametrize("text", [b"", b"SHOUT", b"\xff", b"[]\0", b"{}", b"[" * 100_000])
def test_output_that_is_no_state(text):
    failure = judged(text).failure
    assert failure.cause == "malformed_output"
    assert "SHOUT" not in failure.detail


def test_a_wrong_state_with_its_own_checksum_names_the_entity(state):
    wanted = state[1]["checksum"]
    state[1]["entities"][2]["sink"]["consumed"]["coal"] += 1
    outcome, given = judged(resealed(state)), resealed(state)[1]["checksum"]
    assert outcome.failure.detail == f"snapshot tick 9: expected {wanted} got {given}"
    assert (outcome.failure.cause, outcome.culprit) == ("wrong_state", 2)


def test_too_few_snapshots(state):
    assert judged(state[:1]).failure.detail == "expected 2 snapshots, submission returned 1"


def test_a_huge_output_is_never_read(state):
    module = wasm(f"i64.const {2**28}", memory='(memory (export "memory") 4096)')
    assert judge.judge(module, SCENARIO, state, LIMITS).failure.cause == "output_too_large"


@pytest.mark.parametrize(
    ("old", "new", "diagnosis"),
    [
        ('"tick"', '"z": NaN, "tick"', "output: NaN is not JSON"),
        ('"tick"', '"z": [-Infinity], "tick"', "output: -Infinity is not JSON"),
        ('"tick"', '"tick": 1, "tick"', "output[0].tick: is there twice"),
        ('"source"', '"source": {"emit_phase": 0}, "source"', "source: is there twice"),
        ('"emit_phase": 0', '"emit_phase": -0', "emit_phase: Input should be a valid integer"),
        ('"tick"', '"z": -0, "z": {"tick": 1, "tick": "NaN"}, "tick"', None),
    ],
)
def test_what_a_lenient_parser_forgives_is_malformed(state, old, new, diagnosis):
    assert old in json.dumps(state)
    outcome = judged(json.dumps(state).replace(old, new, 1).encode())
    if diagnosis:
        assert outcome.failure.cause == "malformed_output"
        assert outcome.diagnosis.endswith(diagnosis)
    else:
        assert outcome == judge.Outcome(4)
