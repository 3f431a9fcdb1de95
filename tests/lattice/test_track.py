import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from evaluator.documents import canonical, parse, sha256
from evaluator.parallel import spread
from evaluator.track import find_case, find_track
from evaluator.tracks.lattice import track as lattice
from evaluator.tracks.lattice.scenario import read_scenario
from evaluator.tracks.lattice.track import LatticeTrack, Programs
from tests.lattice.modules import ENDLESS, saying, wasm
from tests.support.commands import run

TRACK = find_track("lattice")
FIRST = TRACK.challenges[0]
CASE = TRACK.draw(FIRST, 1)


def sealed(case, programs):
    return TRACK.run(case, programs, receipt=True).receipt.seal("lattice").document


def witness_receipt(seed):
    return sealed(TRACK.draw(FIRST, seed), TRACK.witness(FIRST))


def test_challenges_are_layouts_and_sizes():
    assert [(it.index, it.family, it.band) for it in TRACK.challenges[:3]] == [
        (1, "lines", 1),
        (2, "bus", 1),
        (3, "lines", 2),
    ]
    assert TRACK.versions()["wasmtime"] == "51.0.0"


@pytest.mark.parametrize("challenge", TRACK.challenges, ids=lambda it: it.id)
def test_the_witness_is_par_the_starter_passes_and_the_control_fails(challenge):
    found = find_case(TRACK, challenge, root=77, ordinal=0)
    examples = TRACK.examples(challenge)
    assert [TRACK.faults(challenge, it) for it in examples.values()] == [[], [], []]
    runs = {name: TRACK.run(found.case, it, receipt=True) for name, it in examples.items()}
    assert (found.attempts, runs["witness"].passed, runs["witness"].work) == (1, True, found.par)
    assert runs["starter"].passed
    assert found.par < runs["starter"].work < 0.7 * found.case.fuel_limit
    assert (runs["control"].passed, runs["control"].failure.cause) == (False, "wrong_count")
    document = runs["witness"].receipt.seal("lattice").document
    assert len(document) < 40_000
    assert canonical(parse(TRACK.receipt_type, document)) == document
    assert f"{found.case.fuel_limit:,}" in TRACK.rules(challenge)


def test_worker_processes_write_the_same_receipts():
    receipts = list(spread(witness_receipt, [1, 2], workers=2))
    assert receipts == [witness_receipt(1), witness_receipt(2)]
    assert receipts[0] != receipts[1]


@pytest.mark.parametrize(
    ("module", "cause"),
    [
        (ENDLESS, "out_of_fuel"),
        (wasm("unreachable", '(func $SHOUT (export "SHOUT"))'), "trap"),
        (wasm(extra='(func (export "SHOUT")) (func (export "SHOUT"))'), "invalid_module"),
        (saying(b"::error::SHOUT"), "malformed_output"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_whatever_a_module_does_is_a_score_without_its_words(module, cause):
    programs = TRACK.wrap(module)
    assert TRACK.faults(FIRST, programs) == []
    outcome = TRACK.run(CASE, programs)
    assert (outcome.passed, outcome.work, outcome.failure.cause) == (False, CASE.fuel_limit, cause)
    document = sealed(CASE, programs)
    assert b"SHOUT" not in document
    assert programs.module.encode() not in document


def test_time_and_fuel_run_out_alike_and_a_slow_run_is_not_repeated(monkeypatch):
    programs, track = TRACK.wrap(ENDLESS), LatticeTrack()
    out_of_fuel = track.run(CASE, programs)
    monkeypatch.setattr(lattice, "LIMITS", replace(lattice.LIMITS, seconds=0.2))
    boundless = replace(CASE, fuel_limit=2**60)
    out_of_time = track.run(boundless, programs)
    assert out_of_time.failure == out_of_fuel.failure
    assert (out_of_fuel.repeatable, out_of_time.repeatable) == (True, False)
    monkeypatch.delattr(lattice.judge, "judge")
    assert track.run(boundless, programs) == out_of_time


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("AGFzbQEAAAA", "base64"),
        ("AGFz\nbQEAAAA=", "base64"),
        ("é", "base64"),
        ("", "not valid binary WebAssembly"),
        ("AGFzbQEAAAAA" + "AAAA" * 180_000, "larger than 524,288 bytes"),
    ],
    ids=range(5),
)
def test_what_is_no_module_is_refused_before_it_is_charged(text, problem):
    [fault] = TRACK.faults(FIRST, Programs(module=text))
    assert (fault.place, problem in fault.problem) == ("programs.module", True)


def test_the_largest_module_fits_in_an_entry():
    assert len(canonical(TRACK.wrap(bytes(lattice.LIMITS.module_bytes)))) + 8192 < TRACK.entry_limit


def test_the_narration_says_how_to_make_the_case_again():
    receipt = json.loads(sealed(CASE, TRACK.witness(FIRST)))
    told = TRACK.narrate(receipt)
    assert told.startswith(f"Passed with {TRACK.par(FIRST, CASE):,} fuel.")
    assert (told.count(" matched"), told.count("not matched")) == (4, 0)
    [line] = [line.split() for line in told.splitlines() if "lattice gen" in line]
    made = read_scenario(run(*line[:-2]).stdout.encode())
    assert sha256(canonical(made)) == receipt["experiment"]["scenario_hash"]
    lost = TRACK.narrate(json.loads(sealed(CASE, TRACK.control(FIRST))))
    assert lost.count("not matched") == 4


def test_the_picture_has_a_shape_for_each_entity():
    case = TRACK.draw(TRACK.challenges[-1], 3)
    assert len(ElementTree.fromstring(TRACK.picture(case))) == len(case.order.generate().entities)
