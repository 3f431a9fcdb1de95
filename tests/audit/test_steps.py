"""A tampered case for each step that needs only the files, caught by that step and no other."""

import dataclasses
import json
from datetime import UTC, datetime

import pytest

from evaluator.contest import paths
from evaluator.contest.audit.steps import Step
from evaluator.contest.contest import Contest
from evaluator.contest.evidence import make_evidence, stored_candidate
from evaluator.contest.finals import finals_file, read_finals
from evaluator.contest.manifest import entry_root
from evaluator.documents import canonical, pretty, sha256
from evaluator.track import find_track
from tests.audit.forgery import (
    ENTRY,
    LEDGER,
    RESULT,
    SEASON,
    Files,
    failed_steps,
    finished,
    live,
    played,
)
from tests.support.commands import platonik
from tests.support.league import account_of

FINALS = paths.finals(SEASON)
TRACK = find_track("platonik")


def on_another_salt(files):
    """ada-1, honestly run on worlds that the season's salt does not give."""
    root = entry_root(bytes(32), "github:ada", 1, 1)
    manifest = Contest.load(files).season().manifest()
    evidence = make_evidence(manifest, stored_candidate(TRACK, files[ENTRY]), "github:ada", 1, root)
    files.update(evidence.files())
    return {"result_hash": sha256(evidence.result_file), "cases": evidence.cases}, f"{root:016x}"


def with_result(files, data):
    files[RESULT] = data
    return files.rerecord(2, result_hash=sha256(data))


def with_entry(files, data):
    files[ENTRY] = data
    return files.rerecord(2, entry_hash=sha256(data))


def with_case(files, **changes):
    cases = files.lines()[1]["record"]["cases"]
    return files.rerecord(2, cases=[cases[0] | changes, *cases[1:]])


def with_terms(files, **changes):
    return files.rerecord(1, terms=files.lines()[0]["record"]["terms"] | changes)


def with_finals(files, data):
    files[FINALS] = data
    return files.rerecord(7, finals_hash=sha256(data))


def test_honest_seasons_pass_and_say_what_is_not_established():
    def unproven(report):
        assert report.outcome == "passed"
        return [it.step for it in report.steps if it.status != "ok"]

    assert unproven(live().report()) == [2, 8, 10, 11, 12]
    assert unproven(finished().report()) == [2, 11, 12]


def test_rulings_after_the_finals_and_a_second_season_pass():
    league = played()
    league.finish()
    league.rule("voided", "ada", 1, "copied")
    league.open(window=(2,)).enter("bob", 2)
    report = Files(league.all_files()).report()
    assert report.outcome == "passed"
    assert [note.message for note in report.listed] == ["ada-1 is void: copied"]


def test_an_edited_line_fails_its_signature_and_the_next_link():
    files = live()
    files[LEDGER] = files[LEDGER].replace(b'"pull":1,', b'"pull":9,')
    found = [(it.step, it.place) for it in files.report().findings]
    assert found == [(1, f"{LEDGER}:2"), (1, f"{LEDGER}:3")]


def test_reordered_lines_fail_the_chain():
    files = live()
    one, two, three, four = files[LEDGER].splitlines(keepends=True)
    files[LEDGER] = one + two + four + three
    assert failed_steps(files.report()) == [Step.LEDGER]


def test_the_audit_goes_on_after_an_unreadable_line_and_blames_no_honest_one():
    files = live()
    files[LEDGER] = files[LEDGER].replace(b'"number":2', b'"number":two')
    files[paths.result(SEASON, "bob-1")] += b" "
    report = files.report()
    assert failed_steps(report) == [Step.LEDGER, Step.FILES]
    assert paths.result(SEASON, "bob-1") in [note.place for note in report.findings]


def test_rewritten_line_ends_are_named():
    files = live()
    files[LEDGER] = files[LEDGER].replace(b"\n", b"\r\n")
    [finding] = files.report().findings
    assert "core.autocrlf" in finding.message


@pytest.mark.parametrize(
    ("path", "old", "new", "step"),
    [
        (paths.manifest(SEASON), b'"max_entries": 8', b'"max_entries": 9', Step.MANIFEST),
        (RESULT, b'"entry":1', b'"entry":2', Step.FILES),
        (ENTRY, b"github:ada", b"github:eve", Step.FILES),
        (paths.board(SEASON), b"github:bob", b"github:eve", Step.BOARDS),
        (paths.STANDINGS_PAGE, b"`bob`", b"`eve`", Step.BOARDS),
        (FINALS, b"github:bob", b"github:eve", Step.FINALS),
    ],
)
def test_an_edited_or_missing_file_fails_its_step(path, old, new, step):
    files = finished()
    files[path] = files[path].replace(old, new)
    assert [(it.step, it.place) for it in files.report().findings] == [(step, path)]
    del files[path]
    assert [(it.step, it.place) for it in files.report().findings] == [(step, path)]


@pytest.mark.parametrize(
    "path",
    [
        paths.result(SEASON, "eve-1"),
        "season/entries/eve-1.json",
        "seasons/season-0002.json",
        FINALS,
    ],
)
def test_an_extra_file_is_a_finding(path):
    report = Files(live() | {path: b"{}", "season/.DS_Store": b""}).report()
    assert [(it.step, it.place) for it in report.findings] == [(Step.FILES, path)]


def test_honest_runs_on_another_salt_fail_before_the_reveal(tmp_path):
    files = live()
    changes, _ = on_another_salt(files)
    assert failed_steps(files.rerecord(2, **changes).report()) == [Step.CASES]
    files.write(tmp_path)
    upstream = platonik("season", "verify", paths.manifest(SEASON), RESULT, cwd=tmp_path)
    assert upstream.returncode == 0, upstream.stderr


@pytest.mark.parametrize(("stage", "steps"), [(live, []), (finished, [Step.REVEAL])])
def test_publishing_the_other_root_too_is_caught_by_the_reveal(stage, steps):
    files = stage()
    changes, root = on_another_salt(files)
    assert failed_steps(files.rerecord(2, root=root, **changes).report()) == steps


def test_a_salt_that_was_not_committed_to():
    files = finished()
    del files[FINALS]
    files.resign(files.lines()[:6]).rerecord(6, salt="00" * 32)
    assert failed_steps(files.report()) == [Step.REVEAL]


def test_an_inflated_par():
    assert failed_steps(with_case(live(), par=10**6).report()) == [Step.CASES]


def test_a_flattering_record():
    [finding] = with_case(live(), work=1).report().findings
    assert (finding.step, finding.message) == (6, "A replay of ada-1 gives another cases[0].work.")


def test_a_replay_that_was_short_of_time_accuses_nobody(monkeypatch):
    files, run = finished(), TRACK.run

    def slow(*arguments, **options):
        return dataclasses.replace(run(*arguments, **options), passed=False, repeatable=False)

    monkeypatch.setattr(find_track("platonik"), "run", slow)
    report = files.report()
    assert (report.outcome, report.findings) == ("incomplete", [])
    assert {note.step for note in report.not_established if note.kind == "obstacle"} == {6, 10}


def test_the_wording_of_a_failure_is_not_compared():
    assert with_case(live(), why="in other words").report().outcome == "passed"


def test_a_flattering_result_is_located():
    files = live()
    result = json.loads(files[RESULT])
    result["result"]["total_work"] -= 1
    [finding] = with_result(files, canonical(result) + b"\n").report().findings
    assert (finding.step, finding.message) == (6, "A replay gives another result.total_work.")


@pytest.mark.parametrize("data", [b"", b"[]", b"\xff", b"[" * 10**5, b'{"result":{"receipts":3}}'])
@pytest.mark.parametrize("replace", [with_entry, with_result])
def test_signed_evidence_that_does_not_parse_is_a_finding(replace, data):
    assert failed_steps(replace(live(), data).report()) == [Step.REPLAY]


@pytest.mark.parametrize(
    "changes",
    [{"agent": {"name": "github:eve"}}, {"challenge": "challenge-0002"}, {"schema": "other"}],
)
def test_a_signed_entry_that_scoring_would_not_have_written(changes):
    files = live()
    report = with_entry(files, pretty(json.loads(files[ENTRY]) | changes)).report()
    assert failed_steps(report) == [Step.REPLAY]


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"allowance": 1}, "used all 1"),
        ({"roster": [{"id": account_of("ada"), "login": "ada"}]}, "not on the roster"),
        ({"deadline": datetime(2027, 1, 1, 0, 40, tzinfo=UTC)}, "after the deadline"),
        ({"finals_size": 10**30}, "finals is above"),
    ],
)
def test_a_breach_of_the_terms(terms, words):
    [finding] = with_terms(live(), **terms).report().findings
    assert finding.step == Step.TERMS
    assert words in finding.message


@pytest.mark.parametrize(("login", "words"), [("ada", "already scored"), ("eve", "is revealed")])
def test_a_duplicate_or_an_entry_after_the_reveal(login, words):
    league = played()
    if login == "eve":
        league.reveal()
    record, evidence = league.score(login, 1)
    files = Files(league.all_files() | evidence.files())
    lines = files.lines()
    [finding] = files.resign([*lines, lines[-1] | {"record": record}]).report().findings
    assert finding.step == Step.TERMS
    assert words in finding.message


def test_a_pull_request_charged_in_two_seasons():
    league = played()
    league.reveal()
    league.open().pulls = 0
    league.enter("ada")
    assert failed_steps(Files(league.all_files()).report()) == [Step.TERMS]


def test_finals_that_rank_false_tallies_rightly():
    files = finished()
    season = Contest.load(files).season()
    tallies = read_finals(season, files[FINALS])
    program = season.entries[0].scored.submission_hash
    tallies[1][program] = tallies[1][program]._replace(work=1, cost=1)
    [finding] = with_finals(files, finals_file(season, tallies)).report().findings
    assert finding.step == Step.FINALS
    assert program in finding.message


def test_finals_that_rank_true_tallies_wrongly():
    files = finished()
    finals = json.loads(files[FINALS])
    finals["overall"].reverse()
    assert failed_steps(with_finals(files, pretty(finals)).report()) == [Step.FINALS]


@pytest.mark.parametrize("opened", [{"track": "elsewhere"}, {"versions": {"simulator": "2"}}])
def test_a_track_that_is_not_installed_as_agreed_is_neither_fraud_nor_a_pass(opened):
    files = finished()
    files = files.rerecord(1, **opened) if "track" in opened else with_terms(files, **opened)
    report = files.report()
    assert (report.outcome, report.findings) == ("incomplete", [])
    assert any("Install the track" in note.message for note in report.not_established)
    del files[RESULT]
    assert failed_steps(files.report()) == [Step.FILES]


def test_a_format_that_is_too_new_is_not_fraud(tmp_path, audit):
    files = finished()
    lines = files.lines()
    lines[2] |= {"format": 2, "novelty": True}
    printed = audit(files.resign(lines, derive=False).write(tmp_path))
    assert (printed.status, printed.steps()) == (2, [])
    assert "Upgrade" in printed.said("not_established", 1)


def test_a_page_of_another_layout_is_not_established():
    files = live()
    files.resign([line | {"layout": 99} for line in files.lines()])
    files[paths.STANDINGS_PAGE] = b"As a later release writes it.\n"
    report = files.report()
    assert (report.outcome, report.steps[Step.BOARDS - 1].status) == ("passed", "not established")
