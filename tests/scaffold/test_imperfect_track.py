"""What entrants, organizers and auditors meet in a contest whose track is an imperfect one."""

import json
import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest

from evaluator.contest.playoff import play
from evaluator.documents import NESTING_LIMIT, convert
from evaluator.errors import EvaluatorError
from evaluator.parallel import Shard
from evaluator.track import find_track
from tests.support.browser import watched_page
from tests.support.commands import platonik
from tests.support.league import League
from tests.support.sites import Parsed, build


def op(name, *args):
    return {"op": name, "args": list(args)}


RARE = op("add", 2, op("div", 1, op("sub", "weight", 16)))
"""It raises on one world in 16, and passes the rest."""


@pytest.fixture
def track(install, tmp_path, monkeypatch):
    shutil.copy(
        Path(__file__).with_name("formula_track.py"), install({"formula": "formula_track:Task"})
    )
    monkeypatch.chdir(tmp_path)
    return find_track("formula")


@pytest.fixture
def cli(track, capsys):
    def run(*arguments):
        status = import_module(f"evaluator.cli.{arguments[0]}").main(list(map(str, arguments)))
        return status, "".join(capsys.readouterr())

    return run


def entry(formula):
    envelope = {"schema": "formula-challenge-submission-v1", "challenge": "challenge-0001"}
    Path("entry.json").write_text(json.dumps(envelope | {"programs": {"formula": formula}}))
    return "entry.json"


def league_with(track, formula):
    league = League().open(window=[1], track="formula", finals_size=128)
    league.enter("ada")
    programs = convert(track.programs_type, {"formula": formula})
    with pytest.MonkeyPatch.context() as patch:  # the live cases miss the world that raises
        patch.setattr(track, "draw", lambda _, seed: {"length": seed, "weight": 1})
        league.enter("rae", 1, programs)
    league.reveal()
    return league


def test_a_run_that_raises_in_the_finals_is_a_failed_case_however_they_are_cut(track):
    league, log = league_with(track, RARE), []
    tallies = play(league.season, league, workers=1, log=log.append)
    ada, rae = tallies[1].values()
    failed = 128 - rae.cases_passed
    assert (ada.cases_passed, 0 < failed < 32) == (128, True)
    (line,) = log
    assert f"entry rae-1 on {failed} of 128 worlds" in line
    assert "ZeroDivisionError" in line
    assert play(league.season, league, workers=2) == tallies
    halves = [[*play(league.season, league, Shard(n, 2), 1)[1].values()][1] for n in (1, 2)]
    assert rae.total(halves) == rae


def test_the_finals_do_not_depend_on_the_depth_of_the_callers_stack(track, monkeypatch):
    def nested(depth, then):
        return nested(depth - 1, then) if depth else then()

    league, run, half = league_with(track, RARE), track.run, sys.getrecursionlimit() // 2
    expected = play(league.season, league, workers=1)
    monkeypatch.setattr(track, "par", lambda _, case: case["weight"])
    monkeypatch.setattr(track, "run", lambda *it: nested(half, lambda: run(*it)))
    assert nested(half, lambda: play(league.season, league, workers=1)) == expected


@pytest.mark.parametrize("fault", [MemoryError(), OSError("full"), EvaluatorError("gone", "Gone.")])
def test_a_fault_of_the_machine_stops_the_finals_and_names_the_entry(track, monkeypatch, fault):
    def fail(*_):
        raise fault

    league = league_with(track, RARE)
    monkeypatch.setitem(sys.modules["formula_track"].OPERATIONS, "div", fail)
    with pytest.raises(EvaluatorError, match="stopped at the entry rae-1"):
        play(league.season, league, workers=1)


def test_a_season_with_such_a_run_finishes_and_passes_its_audit(track, install):
    install({"formula": "formula_track:Unlucky"})
    done = platonik("rehearse", "--out", "out", "--entry", f"rae={entry(op('add', 7, 7))}")
    assert done.returncode == 0, done.stderr
    (log,) = Path("out/logs").glob("*-finish.log")
    assert "entry rae-1 on 256 of 256 worlds" in log.read_text()


@pytest.mark.parametrize(
    "command", ["check", "replay", "practice --workers 1", "practice --workers 2"]
)
def test_a_track_that_raises_is_blamed_with_its_place(cli, command):
    status, said = cli(*command.split(), entry(op("div", 1, 0)))
    assert status == 2
    assert all(it in said for it in ("track's fault", "ZeroDivision", "formula_track.py, line"))


def test_track_check_tries_an_operation_that_no_example_has(cli):
    status, said = cli("track", "check", "formula")
    assert status == 1
    assert 'With programs.formula.op = "div" in the witness: ZeroDivisionError' in said


def test_the_only_added_track_is_the_default(cli):
    assert cli("rules", 1)[1].startswith("Write a formula")
    assert "formula-challenge-submission-v1" in cli("schema", "submission")[1]
    Path("bare.json").write_text("{}")
    assert 'nearest valid: "formula-challenge' in cli("check", "bare.json")[1]


def test_with_two_added_tracks_neither_is_the_default(cli, install):
    install({"formula": "formula_track:Task", "van-load": "van_load_track:Task"})
    assert json.loads(cli("rules", "--json")[1])["track"] == "platonik"


def test_the_rules_end_with_a_complete_entry_here_and_on_the_site(cli, tmp_path):
    rules, command = cli("rules", 1)[1], "platonik rules 1 --track formula --witness"
    shown = rules[rules.index("{") : rules.rindex("}") + 1]
    assert json.loads(shown) == json.loads(cli(*command.split()[1:])[1])
    site = build(League().open(window=[1], track="formula"), tmp_path / "site")
    page = Parsed(site / "season-0001/challenge-0001.html").text
    assert all(command in it and '"programs": {"formula"' in it for it in (rules, page))


@pytest.mark.parametrize("command", ["check", "replay", "practice"])
def test_a_named_track_must_be_the_files(cli, command):
    assert cli(command, entry(op("add", 1, 1)), "--track", "formula")[0] == 0
    refused = 2, "error: entry.json is for the formula track, not platonik.\n"
    assert cli(command, "entry.json", "--track", "platonik") == refused


def test_the_deepest_entry_that_is_accepted_can_be_replayed(cli, track):
    formula = 1
    for _ in range((NESTING_LIMIT - 2) // 2):
        formula = op("add", formula, 1)
    assert cli("check", entry(op("add", formula, 1)))[0] == 1
    league = League().open(window=[1], track="formula")
    scored = league.enter("ada", 1, convert(track.programs_type, {"formula": formula}))
    league.write(Path("repo"))
    for file in entry(formula), Path("repo", scored.result_path):
        assert cli("replay", file, "--out", "page.html")[0] == 0


def test_a_replay_says_why_a_case_failed(cli, browser, tmp_path):
    said = cli("replay", entry(op("sub", 1, 3)))[1]
    assert "case 1: failed, 0 work. It came to -2." in said
    assert "  result.answer: -2\n" in said
    cli("replay", "entry.json", "--out", "page.html")
    with watched_page(browser, "file:") as page:
        page.goto((tmp_path / "page.html").as_uri())
        page.wait_for_selector("#verdict:has-text('Failed: It came to -2.')")


def audit_of_a_changed_track(cli, change):
    league = League().open(window=[1], track="formula")
    league.enter("ada")
    league.write(Path("repo"))
    change()
    report = json.loads(cli("audit", "repo", "--json", "--workers", 1)[1])
    return [it["status"] for it in report["steps"][4:6]], str(report["not_established"])


def test_an_audit_that_finds_other_cases_claims_no_replay(cli, track, monkeypatch):
    def change():
        monkeypatch.setattr(track, "draw", lambda _, seed: {"length": seed, "weight": 1})

    steps, doubts = audit_of_a_changed_track(cli, change)
    assert steps == ["failed", "not established"]
    assert "the installed track has changed" in doubts
    assert "versions()" in doubts


def test_an_audit_on_a_track_that_raises_accuses_nobody(cli):
    steps, doubts = audit_of_a_changed_track(cli, sys.modules["formula_track"].OPERATIONS.clear)
    assert steps == ["not established"] * 2
    assert "formula_track.py, line" in doubts
