"""Platonik's commands: their answers, error codes and exit statuses."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from evaluator.cli import upstream
from evaluator.cli.files import RESULT_LIMIT
from tests.support.commands import platonik


@pytest.fixture(autouse=True)
def files(cli):
    """A season, an entry, and its result, first receipt and first experiment."""
    Path("salt").write_text("AB" * 32 + "\r\n")
    Path("other-salt").write_text("cd" * 32)
    cli("season begin 7 1-2,33 2 --salt salt").save("season")
    cli("challenge reference challenge-0001 resilient").save("entry")
    result = cli("season eval season entry 1 --salt salt").save("result").document
    receipt = result["result"]["receipts"][0]
    Path("receipt").write_text(json.dumps(receipt))
    Path("experiment").write_text(json.dumps(receipt["experiment"]))


def edit(name, *replacements):
    text = Path(name).read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new, 1)
    Path(name).write_text(text)


def test_a_failed_mission_is_a_valid_no_whose_record_verifies(cli):
    assert cli("run experiment")[0::2] == (0, "")
    edit("experiment", ('"activation_fuel": 128', '"activation_fuel": 3'))
    assert cli("run experiment").save("failed").status == 1
    report = cli("verify failed")
    assert (report.status, report.document["passed"]) == (0, False)
    assert " ".join(report.document) == (
        "schema verified passed protocol experiment_hash result_hash ticks_completed work"
    )


def test_public_results_are_verified_and_ranked(cli):
    for policy, status in ("idle", 1), ("keeper", 0):
        cli(f"challenge reference challenge-0033 {policy}").save("entry")
        assert (
            cli("challenge eval challenge-+033 entry").save(f"results/{policy}.JSON").status
            == status
        )
    assert " ".join(cli("challenge verify results/idle.JSON").document) == (
        "schema verified challenge passed cases_passed total_work submission_hash"
    )
    Path("results/broken.json").write_text("{")
    board = cli("challenge board results")
    assert [row["entrant"] for row in board.document["global"]] == [
        "reference:keeper",
        "reference:idle",
    ]
    assert board.err.startswith("skipped results/broken.json")
    Path("results/withheld.json").write_text(
        json.dumps(json.loads(Path("result").read_text())["result"])
    )
    assert cli("challenge board results").code == "invalid_challenge"


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("frobnicate", "usage"),
        ("run", "usage"),
        ("season verify season -", "usage"),
        ("season reveal --salt salt season", "usage"),
        ("run absent", "input_io"),
        ("challenge board salt", "input_io"),
        ("run results", "invalid_input"),
        ("run result", "input_limit"),
        ("season reveal season --salt entry", "input_limit"),
        ("run entry", "invalid_json"),
        ("verify entry", "invalid_json"),
        ("season verify season entry --salt absent", "invalid_json"),
        ("season reveal season --salt season", "invalid_salt"),
        ("challenge challenge-0000", "invalid_challenge"),
        ("challenge challenge-0065", "invalid_challenge"),
        ("challenge reference challenge-0001 keeper", "invalid_challenge"),
        ("challenge eval challenge-0002 entry", "invalid_challenge"),
        ("season begin 1 64-65 8 --salt salt", "invalid_season"),
        ("season begin 1 1, 8 --salt salt", "invalid_season"),
        ("season begin 1 1 257 --salt salt", "invalid_season"),
        ("season begin 1 1 257 --salt season", "invalid_salt"),
        ("season begin 0 1 8 --salt absent", "input_io"),
        ("season begin 0 1 8 --salt salt", "invalid_season"),
        ("season begin 10000 1 8 --salt salt", "invalid_season"),
        ("season begin 1 1 0 --salt salt", "invalid_season"),
        ("season begin 1 1-300 8 --salt season", "invalid_salt"),
        (f"season begin {2**64 - 1} 1 8 --salt season", "invalid_salt"),
        (f"season begin {2**64} 1 8 --salt season", "invalid_season"),
        (f"season begin 1 1 {2**32} --salt season", "invalid_season"),
        ("season eval season entry 0 --salt season", "invalid_salt"),
        ("season eval season entry 0 --salt salt", "invalid_season"),
        ("season eval season entry x --salt season", "invalid_season"),
        ("season show season/", "input_io"),
        ("season eval season entry 3 --salt salt", "invalid_season"),
        ("season eval season entry 1 --salt other-salt", "invalid_season"),
        ("season verify season result --salt other-salt", "invalid_season"),
    ],
)
def test_error_codes(cli, line, code):
    assert cli(line).code == code


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('"work_after": ', '"work_after": 1', "invalid_receipt"),
        ('"result_hash": "', '"result_hash": " ', "invalid_receipt"),
        ('"version": 1', '"version": 3', "invalid_receipt"),
        ('"tick": 0', '"tick": -0', "invalid_json"),
        ('"tick": 0', '"tick": 0.0', "invalid_json"),
        ('"tick": 0', '"tick": false', "invalid_json"),
        ('"tick": 0', '"tick": 0, "tick": 0', "invalid_json"),
        ('"complete"', '"com plete"', "invalid_json"),
        ('"draining": ', '"copying": 1, "draining": ', "invalid_json"),
    ],
)
def test_a_changed_receipt_is_refused(cli, old, new, code):
    edit("receipt", (old, new))
    assert cli("verify receipt").code == code


def test_a_receipt_in_another_spelling_verifies(cli):
    expected = cli("verify receipt")
    edit(
        "receipt",
        ('"draining": ', '"copying": 0, "draining": '),
        ('"cargo": null', '"part": null'),
        ('"next_signal"', '"closed_edges": [], "next_signal"'),
    )
    Path("receipt").write_text(Path("receipt").read_text(), "utf-16")
    assert cli("verify receipt") == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("season-0007", "season-0008"),
        ('"entry": 1', '"entry": 3'),
        ('"entrant": "', '"entrant": "x'),
        ('"challenge-0001"', '"challenge-0002"'),
        ('"generator": 1', '"generator": 2'),
        ('"total_work": ', '"total_work": 1'),
        ('"program_bytes": ', '"program_bytes": 1'),
        ('"eval-2"', '"eval-1"'),
        ('"work_before": ', '"work_before": 1'),
    ],
)
def test_a_changed_result_fails_even_without_the_salt(cli, old, new):
    edit("result", (old, new))
    assert cli("season verify season result").code == "invalid_season"


def test_only_the_salt_shows_whose_cases_they_were(cli):
    cli("season reveal season --salt salt").save("revealed")
    assert cli("season verify revealed result").document["derivation"] == "revealed"
    assert cli("season eval revealed entry 1 --salt salt").code == "invalid_season"
    edit("result", ('"entry": 1', '"entry": 2'))
    assert cli("season verify season result").document["derivation"] == "withheld"
    assert cli("season verify revealed result").code == "invalid_season"


def test_admission_gives_the_first_reason_that_applies(cli):
    def answer():
        reply = cli("season admit season results entry")
        return reply.status, reply.document["entry"], reply.document["reason"]

    assert answer() == (0, 1, "admitted")
    shutil.copy("result", "results/1.json")
    assert answer() == (1, 0, "duplicate")
    edit(
        "entry",
        ("challenge-0001", "challenge-0002"),
        ('"drop"', '"write_memory","slot":9,"value":0'),
    )
    assert answer() == (0, 2, "admitted")
    assert cli("season eval season entry 2 --salt salt").code == "invalid_season"
    edit("entry", ('"1":', '"01":'))
    assert cli("season admit season results entry").code == "invalid_season"
    shutil.copy("result", "results/2.json")
    assert answer() == (1, 0, "entry quota reached")
    edit("entry", ("reference:resilient", " "))
    assert answer() == (1, 0, "submission names no entrant")
    edit("entry", ("challenge-0002", "challenge-0003"))
    assert answer() == (1, 0, "challenge is not in the season window")
    edit("season", ("open", "closed"))
    assert answer() == (1, 0, "season is closed")


def test_a_board_of_many_results_is_that_of_one_process(cli):
    shutil.copy("result", "results/0.json")
    expected = cli("season board season results").out
    for number in range(1, 17):
        shutil.copy("result", f"results/{number}.json")
    assert platonik("season", "board", "season", "results", "--salt", "salt").stdout == expected


def test_standard_input_and_output(cli):
    assert (
        platonik("run", "-", input=Path("experiment").read_text()).stdout
        == cli("run experiment").out
    )
    closed = platonik("run", "-", preexec_fn=lambda: os.close(0))
    assert (closed.returncode, json.loads(closed.stderr)["error"]["code"]) == (2, "input_io")


@pytest.mark.parametrize("argument", ["challenges", "season", "--version", "--help"])
def test_output_that_cannot_be_written(argument):
    with Path("salt").open() as unwritable:
        done = platonik(argument, capture_output=False, stdout=unwritable, stderr=subprocess.PIPE)
    assert (done.returncode, json.loads(done.stderr)["error"]["code"]) == (2, "output_io")


def test_an_empty_path_is_no_file():
    assert json.loads(platonik("run", "").stderr)["error"]["code"] == "input_io"


def test_a_pipe_is_not_a_regular_file(cli):
    os.mkfifo("pipe")
    assert cli("run pipe").code == "invalid_input"


def test_the_output_limit_is_inclusive_and_counts_the_newline(cli, monkeypatch):
    size = len(cli("run experiment").out)
    monkeypatch.setattr(upstream, "RESULT_LIMIT", size)
    assert cli("run experiment").status == 0
    monkeypatch.setattr(upstream, "RESULT_LIMIT", size - 1)
    assert cli("run experiment").code == "receipt_limit"


def test_a_directory_is_sized_up_before_anything_is_checked(cli):
    cli("challenge eval challenge-0001 entry").save("results/a.json")
    edit("results/a.json", ('"total_work": ', '"total_work": 1'))
    with Path("results/b.json").open("wb") as huge:
        huge.truncate(RESULT_LIMIT + 1)
    assert cli("challenge board results").code == "input_limit"
    assert cli("season board season results --salt season").code == "input_limit"


def test_skipped_files_are_named_only_beside_an_answer(cli):
    Path("results/broken.json").write_text("{")
    assert cli("season admit season results entry").err.startswith("skipped results/broken.json")
    edit("season", ("open", "ajar"))
    assert cli("season admit season results entry").code == "invalid_season"
