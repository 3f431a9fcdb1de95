"""A job is killed at each of its outside calls. They are found by recording a clean run."""

from functools import partial

import pytest

from evaluator.hosting.names import ENTRY_WORKFLOW
from evaluator.rehearsal.jobs import SCORE, SCREEN
from tests.support.outcomes import (
    assert_refused,
    assert_scored_once,
    assert_succeeded,
    run_and_kill,
)


def screening(hosted, login):
    pull = hosted.propose(login)
    return pull, partial(hosted.runner.start, SCREEN, hosted.run_of(pull)), assert_scored_once


def scoring(hosted, login):
    pull = hosted.propose(login)
    run = hosted.run_of(pull)
    tickets = {"TICKETS": hosted.runner.screen(run).tickets}
    hosted.github.approve(run)
    return pull, partial(hosted.runner.start, SCORE, run, tickets), assert_scored_once


def refusing(hosted, login):
    pull = hosted.propose(login, b"{")
    start = partial(hosted.runner.start, SCREEN, hosted.run_of(pull))
    return pull, start, partial(assert_refused, code="invalid_json")


def declining(hosted, login):
    pull = hosted.propose(login)
    hosted.runner.screen(hosted.run_of(pull))
    hosted.github.reject(hosted.run_of(pull))
    start = partial(hosted.runner.start, SCREEN, hosted.github.dispatch(ENTRY_WORKFLOW))
    return pull, start, partial(assert_refused, code="declined")


def same_job_again(hosted, pull, start):
    job = start().wait()
    return [job, hosted.runner.score(hosted.run_of(pull), job.tickets)] if job.tickets else [job]


def batch(hosted, pull, start):
    return hosted.batch()


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize(
    ("scene", "recovery"),
    [
        *[(it, then) for it in (screening, scoring, refusing) for then in (same_job_again, batch)],
        (declining, batch),
    ],
)
def test_a_killed_job_ends_in_one_outcome(hosted, scene, recovery, when, record_property):
    hosted.open()
    hosted.github.quota_of(hosted.github.bot).remaining = 100_000
    pull, start, assert_outcome = scene(hosted, "example_clean")
    before = len(hosted.github.log)
    clean = start().wait()
    calls = len(hosted.github.log) - before
    assert_succeeded([clean, *recovery(hosted, pull, start)])
    assert_outcome(hosted, pull)
    assert calls >= 10
    for call in range(1, calls + 1):
        pull, start, assert_outcome = scene(hosted, f"example_{call}")
        assert run_and_kill(hosted, start, call, when)
        assert_succeeded(recovery(hosted, pull, start))
        assert_outcome(hosted, pull)
    record_property("crash points", calls)


def test_an_entrant_who_closes_after_a_crash_is_still_charged_and_told(hosted):
    hosted.open()
    pull, start, _ = scoring(hosted, "example_a")
    trap = hosted.github.intercept("push", after=lambda _: job.process.kill())
    job = start()
    job.wait()
    assert trap.fired
    hosted.github.close(pull)
    assert_succeeded(hosted.batch())
    assert_scored_once(hosted, pull)
