"""The same two jobs with no pull request named."""

import pytest

from evaluator.hosting.names import ENTRY_WORKFLOW
from evaluator.hosting.screen import QUOTA_RESERVE
from evaluator.rehearsal.standin.exchange import error
from tests.support.hosted import entry_file
from tests.support.outcomes import (
    assert_refused,
    assert_scored_once,
    assert_succeeded,
    assert_waiting,
    charges,
)


def propose(hosted, count):
    return [hosted.propose(f"example_{number}") for number in range(count)]


def set_quota(hosted, remaining):
    hosted.github.quota_of(hosted.github.bot).remaining = remaining


@pytest.mark.parametrize("trigger", ["dispatch", "schedule"])
def test_five_pull_requests_and_one_event(hosted, trigger):
    hosted.open()
    pulls = propose(hosted, 5)
    hosted.play(pulls[2])
    run = getattr(hosted.github, trigger)(ENTRY_WORKFLOW)
    if trigger == "schedule":
        del run.payload["repository"]
    screen, score = hosted.runner.entry(run)
    assert_succeeded([screen, score])
    assert [assert_scored_once(hosted, pull)["pull"] for pull in pulls] == [1, 2, 3, 4, 5]
    assert [entry.scored.pull for entry in hosted.season().entries] == [3, 1, 2, 4, 5]
    assert [pull.head_sha in screen.summary for pull in pulls] == [True, True, False, True, True]
    assert len(run.reviews) == 1
    (idle,) = hosted.batch()
    assert idle.tickets == ""


def test_in_batch_mode_entries_are_screened_at_once_but_scored_together(hosted):
    hosted.open(approval="batch")
    pulls = propose(hosted, 6)
    for pull in pulls:
        assert len(hosted.play(pull)) == 1
        assert "next batch" in pull.comments[0].body
    assert_succeeded(hosted.batch())
    for pull in pulls:
        assert_scored_once(hosted, pull)
    assert len(hosted.github.requests()) <= 16 * len(pulls) + 3  # the list, the approval, the site


@pytest.mark.parametrize("moment", ["before the batch", "while it awaits approval"])
def test_what_a_maintainer_rejected_or_closed_is_never_scored(hosted, moment):
    hosted.open()
    rejected, closed, sound = pulls = propose(hosted, 3)
    for pull in pulls:
        hosted.runner.screen(hosted.run_of(pull))
    run = hosted.github.dispatch(ENTRY_WORKFLOW)
    tickets = None if moment == "before the batch" else hosted.runner.screen(run).tickets
    hosted.github.reject(hosted.run_of(rejected))
    hosted.github.close(closed, hosted.github.owner)
    assert_succeeded([hosted.runner.score(run, tickets or hosted.runner.screen(run).tickets)])
    assert_refused(hosted, rejected, "declined")
    assert charges(hosted, closed) == hosted.verdicts(closed) == []
    assert_scored_once(hosted, sound)


def test_one_approval_covers_only_what_was_listed(hosted):
    hosted.open()
    listed = hosted.propose("example_a")
    run = hosted.github.dispatch(ENTRY_WORKFLOW)
    tickets = hosted.runner.screen(run).tickets
    later = hosted.propose("example_b")
    hosted.runner.score(run, tickets)
    assert_scored_once(hosted, listed)
    assert_waiting(hosted, later)


def test_screening_stops_at_its_reserve_and_says_what_remains(hosted):
    hosted.open()
    pulls = propose(hosted, 4)
    set_quota(hosted, QUOTA_RESERVE + 14)
    screen, score = hosted.batch()
    assert_succeeded([screen, score])
    assert "remain for a later batch: #3, #4." in screen.summary
    assert [pull.state for pull in pulls] == ["closed", "closed", "open", "open"]
    (event,) = hosted.play(pulls[3])
    assert (event.status, pulls[3].comments) == (0, [])
    set_quota(hosted, 1000)
    hosted.batch()
    for pull in pulls:
        assert_scored_once(hosted, pull)


def test_scoring_stops_before_the_quota_ends_and_says_what_remains(hosted):
    hosted.open()
    pulls = propose(hosted, 4)
    run = hosted.github.dispatch(ENTRY_WORKFLOW)
    tickets = hosted.runner.screen(run).tickets
    set_quota(hosted, 26)
    score = hosted.runner.score(run, tickets)
    assert score.status == 0
    assert "remain for a later batch: #3, #4." in score.log
    assert all(exchange.status < 400 for exchange in hosted.github.requests())
    assert_scored_once(hosted, pulls[1])
    assert_waiting(hosted, pulls[2])


@pytest.mark.parametrize("call", ["GET */issues/2/comments", "GET */pulls/2"])
def test_a_fault_with_one_entry_does_not_stop_the_others(hosted, call):
    hosted.open()
    pulls = propose(hosted, 3)
    hosted.github.intercept(call, before=error(500, "Server Error"), times=None)
    assert sorted(job.status for job in hosted.batch()) == [0, 2]
    assert_scored_once(hosted, pulls[0])
    assert_waiting(hosted, pulls[1])
    assert_scored_once(hosted, pulls[2])


def test_a_slow_batch_does_not_overwrite_what_a_later_head_was_told(hosted):
    hosted.open()
    refused, rejected = propose(hosted, 2)

    def push_to_both(_):
        hosted.github.push(refused, {"season/entries/example_0-1.json": b"{"})
        hosted.play(refused)
        run = hosted.github.push(rejected, {"season/entries/example_1-1.json": entry_file(33)})
        hosted.runner.screen(run)
        hosted.github.reject(run)

    hosted.github.intercept("pulls/list", after=push_to_both)
    assert_succeeded(hosted.batch() + hosted.batch())
    assert_refused(hosted, refused, "invalid_json")
    assert_refused(hosted, rejected, "declined")


def test_terms_that_are_loosened_during_a_batch_apply(hosted):
    hosted.open(roster=[])
    (pull,) = propose(hosted, 1)
    hosted.github.intercept(
        "git/get-blob", before=lambda _: hosted.admin("amend", "--enrol example_0")
    )
    hosted.batch()
    assert_scored_once(hosted, pull)


def test_an_edited_comment_cannot_swap_the_file(hosted):
    hosted.open(approval="batch")
    pull, other = hosted.enter("example_a"), hosted.enter("example_b", entry_file(33))
    hosted.github.close(other)
    pull.comments[0].body = other.comments[0].body.replace(other.head_sha, pull.head_sha)
    hosted.batch()
    assert assert_scored_once(hosted, pull)["challenge"] == 1


def test_one_accounts_flood_starves_neither_a_batch_nor_closing(hosted):
    hosted.open()
    for number in range(40):
        hosted.github.open_pull("example_flood", {f"note-{number}": "x"})
    pull = hosted.propose("example_a")
    set_quota(hosted, QUOTA_RESERVE + 20)
    assert_succeeded(hosted.batch())
    assert_scored_once(hosted, pull)
    set_quota(hosted, 30)
    assert hosted.admin("close").status == 2
    assert_succeeded([hosted.admin("close", "--abandon")])
