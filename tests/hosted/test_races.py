"""Runs that overlap, as real processes."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from evaluator.hosting.names import ADMIN_WORKFLOW
from evaluator.rehearsal.jobs import ADMIN, SCORE
from tests.support.commands import platonik
from tests.support.hosted import entry_file
from tests.support.outcomes import (
    assert_refused,
    assert_scored_once,
    assert_succeeded,
    assert_waiting,
    charges,
)

PATH = "season/entries/example_a-1.json"


def approved(hosted, pull):
    """A function that starts its score job."""
    run = hosted.run_of(pull)
    tickets = hosted.runner.screen(run).tickets
    hosted.github.approve(run)
    return lambda: hosted.runner.start(SCORE, run, {"TICKETS": tickets})


def meet_at(hosted, match, jobs):
    """Hold the next matching requests until there is one from each job."""
    barrier = Barrier(jobs, timeout=200)
    hosted.github.intercept(match, before=lambda _: barrier.wait(), times=jobs)


def together(*starts):
    jobs = [started.wait() for started in [start() for start in starts]]
    assert_succeeded(jobs)


def test_twenty_entries_at_once(hosted):
    hosted.open()
    pulls = [hosted.propose(f"example_{n % 10}", entry_file(1 + n // 10 * 32)) for n in range(20)]
    with ThreadPoolExecutor(20) as pool:
        starts = list(pool.map(lambda pull: approved(hosted, pull), pulls))
    meet_at(hosted, "git/get-blob", 20)
    together(*starts)
    names = {(it["entrant"], it["entry"]) for it in (assert_scored_once(hosted, p) for p in pulls)}
    assert names == {(f"github:example_{n}", entry) for n in range(10) for entry in (1, 2)}
    audit = platonik("audit", hosted.clone())
    assert audit.returncode == 0, audit.stdout + audit.stderr


@pytest.mark.parametrize(
    ("allowance", "second", "code"), [(1, 33, "no_attempts_left"), (8, 1, "duplicate")]
)
def test_two_entries_of_one_account_of_which_only_one_can_count(hosted, allowance, second, code):
    hosted.open(allowance=allowance)
    pulls = [hosted.propose("example_a", entry_file(challenge)) for challenge in (1, second)]
    starts = [approved(hosted, pull) for pull in pulls]
    meet_at(hosted, "advertise-push", 2)
    together(*starts)
    loser, winner = sorted(pulls, key=lambda pull: len(charges(hosted, pull)))
    assert_scored_once(hosted, winner)
    assert_refused(hosted, loser, code)


@pytest.mark.parametrize("meeting", ["advertise-push", "POST */comments"])
def test_one_pull_request_approved_twice(hosted, meeting):
    hosted.open()
    pull = hosted.propose("example_a")
    start = approved(hosted, pull)
    meet_at(hosted, "git/get-blob", 2)
    meet_at(hosted, meeting, 2)
    together(start, start)
    assert_scored_once(hosted, pull)


def test_a_push_after_approval_needs_its_own_approval(hosted):
    hosted.open()
    pull = hosted.propose("example_a")
    start = approved(hosted, pull)
    hosted.github.push(pull, {PATH: entry_file(33)})
    together(start)
    assert_waiting(hosted, pull)
    hosted.play(pull)
    assert assert_scored_once(hosted, pull)["challenge"] == 33


def test_a_scored_pull_request_reopened_with_a_new_head(hosted):
    hosted.open()
    pull = hosted.enter("example_a")
    hosted.github.push(pull, {PATH: entry_file(33)})
    hosted.github.reopen(pull)
    (screen,) = hosted.play(pull)
    assert screen.tickets == ""
    assert assert_scored_once(hosted, pull)["challenge"] == 1
    assert "later commits need a new one" in pull.comments[0].body


@pytest.mark.parametrize(("moment", "charged"), [("before", 0), ("after", 1)])
def test_withdrawing_against_scoring(hosted, moment, charged):
    hosted.open()
    pull = hosted.propose("example_a")
    start = approved(hosted, pull)
    hosted.github.intercept("pulls/get", **{moment: lambda _: hosted.github.close(pull)})
    together(start)
    assert len(charges(hosted, pull)) == len(hosted.verdicts(pull)) == charged


@pytest.mark.parametrize("first", ["close", "score"])
def test_closing_the_season_against_scoring(hosted, first):
    hosted.open()
    pull = hosted.propose("example_a")
    run = hosted.github.dispatch(ADMIN_WORKFLOW, {"command": "close", "arguments": "--abandon"})
    starts = {"score": approved(hosted, pull), "close": lambda: hosted.runner.start(ADMIN, run)}
    overtaker = starts.pop(first)
    hosted.github.intercept("advertise-push", before=lambda _: together(overtaker))
    together(*starts.values())
    season = hosted.season()
    assert season.status == "closed"
    if first == "close":
        assert_refused(hosted, pull, "season_not_open")
        assert season.abandoned == [pull.number]
    else:
        assert_scored_once(hosted, pull)
        assert season.abandoned == []


def test_a_ticket_is_not_charged_to_a_later_season(hosted):
    hosted.open()
    pull = hosted.propose("example_a")
    start = approved(hosted, pull)
    assert_succeeded([hosted.admin("close", "--abandon"), hosted.admin("open")])
    together(start)
    assert_refused(hosted, pull, "season_not_open")
    assert hosted.season("season-0002").entries == []


def test_an_admin_run_that_is_run_again_leaves_a_later_season_alone(hosted):
    hosted.open()
    run = hosted.github.dispatch(ADMIN_WORKFLOW, {"command": "finish"})
    assert_succeeded([*hosted.runner.admin(run), hosted.admin("open")])
    tip = hosted.github.tip()
    hosted.github.rerun(run)
    assert_succeeded(hosted.runner.admin(run))
    assert (hosted.github.tip(), hosted.season().status) == (tip, "open")
