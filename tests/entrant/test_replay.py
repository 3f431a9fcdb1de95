import json
from pathlib import Path

import pytest

from tests.support.commands import platonik
from tests.support.hosted import entry_file


def test_an_entry_is_replayed_on_the_cases_that_check_runs(cli, entry):
    checked = cli("check", entry(25), "--json").json["training"]
    report = cli("replay", entry(25), "--case", 3, "--json").json
    assert [(it["id"], it["work"]) for it in report["cases"]] == [
        (f"train-{number}", it["work"]) for number, it in enumerate(checked, 1)
    ]
    assert f"Passed with {checked[2]['work']:,} work." in report["text"]
    assert cli("replay", entry(1), "--challenge", 25, "--case", 3, "--json").json == report
    piped = platonik("replay", "-", "--case", 3, "--json", input=entry_file(25).decode())
    assert json.loads(piped.stdout) == report


def test_an_entry_becomes_a_page(cli, entry):
    assert cli("replay", entry(33), "--out", "run.html").status == 0
    assert "Replay.register" in Path("run.html").read_text()


def test_a_bare_file_is_replayed(cli):
    pytest.importorskip("wasmtime")
    from evaluator.tracks.lattice import witness

    Path("engine.wasm").write_bytes(witness.module())
    assert "--challenge" in cli("replay", "engine.wasm").err
    report = cli("replay", "engine.wasm", "--challenge", 1, "--json").json
    assert (report["track"], [it["passed"] for it in report["cases"]]) == ("lattice", [True] * 4)


def test_what_cannot_be_replayed_says_why(cli, entry):
    Path("receipt.json").write_text('{"schema": "platonik-receipt-v1"}')
    for arguments, told in (
        ([entry(), "--challenge", 33], "illegal in challenge-0033"),
        ([entry(), "--case", 5], "no case 5"),
        (["receipt.json", "--challenge", 1], "is for an entry"),
    ):
        done = cli("replay", *arguments)
        assert (done.status, done.out) == (2, "")
        assert told in done.err
