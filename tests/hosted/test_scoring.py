"""From a pull request to a committed, told score."""

import json
import subprocess

from evaluator.contest.submission import Agent
from evaluator.hosting.names import SITE_WORKFLOW
from tests.support.commands import platonik
from tests.support.hosted import entry_file
from tests.support.outcomes import (
    assert_refused,
    assert_scored_once,
    assert_succeeded,
    assert_waiting,
)


def git(hosted, *arguments):
    command = ["git", "--git-dir", hosted.github.git_dir, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()


def test_one_commit_holds_the_entry_its_result_its_line_and_the_boards(hosted):
    hosted.open()
    before = hosted.github.tip()
    pull = hosted.enter("Example_A")
    charge = assert_scored_once(hosted, pull)
    assert git(hosted, "rev-list", "--parents", f"{before}..main") == [hosted.github.tip(), before]
    assert git(hosted, "diff", "--name-only", before, "main") == [
        "season/README.md",
        "season/boards/season-0001.json",
        "season/entries/season-0001/example_a-1.json",
        "season/ledger/season-0001.jsonl",
        "season/results/season-0001/example_a-1.json",
    ]
    assert (charge["head"], charge["account"]) == (pull.head_sha, pull.author.id)
    assert (charge["run"], charge["approver"]) == (hosted.run_of(pull).id, "example-org")
    assert hosted.github.runs[-1].workflow == SITE_WORKFLOW


def test_the_verdict_tells_everything(hosted):
    hosted.open()
    hosted.enter("example_a")
    pull = hosted.enter("example_b", entry_file(example="idle"))
    charge, body = assert_scored_once(hosted, pull), pull.comments[-1].body
    result = hosted.verdicts(pull)[0].result
    assert (result.cases_passed, result.ratio, result.rank) == (0, 1_000_000, 2)
    assert result.total_work == sum(case["work"] for case in charge["cases"])
    for number, case in enumerate(charge["cases"], 1):
        assert f"entry=example_b-1&case={number}) | {case['work']:,} | {case['par']:,} |" in body
        assert case["why"] in body
    assert "**7 attempts left**" in body
    assert "/blob/main/season/results/season-0001/example_b-1.json" in body
    assert f"\n{result.receipt}\n" in body


def test_upstreams_commands_accept_what_was_committed(hosted):
    hosted.open()
    for login, challenge in [("example_b", 1), ("example_a", 1), ("example_a", 33)]:
        hosted.enter(login, entry_file(challenge))
    for derivation in ("withheld", "revealed"):
        repo = hosted.clone(derivation)
        manifest, results = repo / "seasons/season-0001.json", repo / "season/results/season-0001"
        report = platonik("season", "verify", manifest, results / "example_a-2.json")
        assert json.loads(report.stdout)["derivation"] == derivation
        board = platonik("season", "board", manifest, results).stdout
        assert board == (repo / "season/boards/season-0001.json").read_text()
        if derivation == "withheld":
            assert_succeeded([hosted.admin("close"), hosted.admin("reveal")])


def test_the_entrant_is_the_author_whatever_the_file_claims(hosted):
    hosted.open()
    agent = Agent(name="github:example_victim", tokens=7, notes="kept")
    assert_scored_once(hosted, hosted.enter("example_a", entry_file(agent=agent)))
    stored = json.loads(hosted.github.read_file("season/entries/season-0001/example_a-1.json"))
    assert stored["agent"] == {"name": "github:example_a", "tokens": 7, "notes": "kept"}
    assert b"victim" not in hosted.github.read_file("season/boards/season-0001.json")


def test_the_allowance_counts_only_committed_results(hosted):
    hosted.open(window=(1, 2), allowance=2)
    first = hosted.enter("example_a")
    assert_refused(hosted, hosted.enter("example_a", b"{"), "invalid_json")
    duplicate = assert_refused(hosted, hosted.enter("example_a"), "duplicate")
    assert duplicate.result.receipt == hosted.verdicts(first)[0].result.receipt
    assert duplicate.attempts_left == 1
    # The same programs on another challenge are a new attempt.
    assert assert_scored_once(hosted, hosted.enter("example_a", entry_file(2)))["entry"] == 2
    spent = hosted.enter("example_a", entry_file(example="idle"))
    assert assert_refused(hosted, spent, "no_attempts_left").attempts_left == 0


def test_an_entry_takes_16_requests_and_fetches_no_earlier_result(hosted):
    league = hosted.league().open()
    for number in range(12):
        league.enter(f"example_{number}")
    league.pulls = 0
    hosted.commit(league)
    for _ in league.season.entries:  # their pull request numbers are taken
        hosted.github.close(hosted.propose("example_earlier"))
    derived = git(hosted, "rev-parse", "main:season/ledger/season-0001.jsonl", "main")
    pull = hosted.enter("example_a")
    assert_scored_once(hosted, pull)
    assert len(hosted.github.requests()) <= 16
    fetches = [it.body for it in hosted.github.log if it.operation == "fetch"]
    assert {it["filter"] for it in fetches} == {"blob:none"}
    assert {sha for it in fetches for sha in it["wants"]} <= {*derived, hosted.github.tip()}


def test_the_screen_keeps_one_comment_up_to_date(hosted):
    hosted.open()
    pull = hosted.propose("example_a", entry_file(example="idle"))
    stale = hosted.run_of(pull)
    hosted.runner.screen(stale)
    assert "passed 0 of 4" in pull.comments[0].body
    run = hosted.github.push(pull, {"season/entries/example_a-1.json": entry_file()})
    assert hosted.runner.screen(run).tickets
    assert hosted.runner.screen(stale).tickets == ""
    (comment,) = pull.comments
    for expected in ("passed 4 of 4", "attempt 1 of 8", pull.head_sha, f"/actions/runs/{run.id}"):
        assert expected in comment.body


def test_a_draft_is_commented_on_but_never_ticketed_or_closed(hosted):
    hosted.open()
    pull = hosted.enter("example_a", b"{", draft=True)
    assert "invalid_json" in pull.comments[0].body
    hosted.github.push(pull, {"season/entries/example_a-1.json": entry_file()})
    assert_succeeded(hosted.play(pull) + hosted.batch())
    assert "This is a draft" in pull.comments[0].body
    assert_waiting(hosted, pull)
    hosted.github.mark_ready(pull)
    hosted.play(pull)
    assert_scored_once(hosted, pull)


def test_a_refused_entry_can_be_mended_and_reopened(hosted):
    hosted.open()
    pull = hosted.enter("example_a", b"")
    hosted.github.push(pull, {"season/entries/example_a-1.json": entry_file()})
    hosted.github.reopen(pull)
    hosted.play(pull)
    assert_scored_once(hosted, pull)


def test_a_branch_that_merged_later_results_is_still_one_change(hosted):
    hosted.open()
    hosted.enter("example_a")
    pull = hosted.propose("example_b")
    hosted.enter("example_c")
    hosted.play(pull)
    assert_scored_once(hosted, pull)


def test_an_inherited_season_does_not_claim_this_repositorys_pull_requests(hosted):
    league = hosted.league()
    own, league.venue = league.venue, league.venue._replace(repository_id=999_999, example=True)
    league.open().enter("example_a")
    league.finish()
    league.venue = own
    hosted.commit(league.open())
    pull = hosted.enter("example_a")
    assert pull.number == 1
    assert hosted.verdicts(pull)[0].season == "season-0002"


def test_a_missing_label_does_not_keep_a_pull_request_open(hosted):
    hosted.open()
    hosted.github.labels.clear()
    pull = hosted.enter("example_a")
    assert (pull.state, len(hosted.verdicts(pull)), pull.labels) == ("closed", 1, [])


def test_a_wrong_board_fails_the_job_after_the_entrant_is_told(hosted):
    hosted.open()
    pull = hosted.propose("example_a")
    spoil = {"season/boards/season-0001.json": "{}"}
    hosted.github.intercept("push", after=lambda _: hosted.github.commit(spoil))
    score = hosted.play(pull)[-1]
    assert score.status == 2
    assert "does not follow from the ledger" in score.log
    assert_scored_once(hosted, pull)
