"""Every way that GitHub and git are known to go wrong, at every call where it can."""

from functools import partial

import pytest

from evaluator.rehearsal.standin import faults
from evaluator.rehearsal.standin.exchange import Answer, error
from tests.support.hosted import entry_file
from tests.support.outcomes import (
    assert_scored_once,
    assert_succeeded,
    assert_waiting,
    charges,
)

PATH = "season/entries/example_a-1.json"


def is_api(exchange):
    return exchange.kind == "api"


def is_git(exchange):
    return exchange.kind == "git"


def is_read(exchange):
    return is_api(exchange) and exchange.method == "GET"


PASSING = {
    "applied, then 502": (faults.applied_but_502, is_api),
    "applied, then dropped": (faults.applied_but_dropped, is_api),
    "502": (faults.bad_gateway, is_api),
    "brief 404": (faults.brief_404, is_read),
    "403 with retry-after": (partial(faults.rate_limited, status=403, retry_after=1), is_api),
    "429 without": (partial(faults.rate_limited, status=429), is_api),
    "git: applied, then 502": (faults.applied_but_502, is_git),
    "git: 502": (faults.bad_gateway, is_git),
}


@pytest.mark.parametrize(("fault", "match"), PASSING.values(), ids=PASSING)
def test_a_passing_fault_at_any_call_is_ridden_out(hosted, fault, match, record_property):
    hosted.open()
    hosted.enter("example_clean")
    calls = sum(1 for exchange in hosted.github.log if match(exchange))
    for call in range(1, calls + 1):
        pull = hosted.propose(f"example_{call}")
        trap = fault(hosted.github, match, nth=call)
        assert_succeeded(hosted.play(pull))
        assert trap.fired
        assert assert_scored_once(hosted, pull)["approver"] == "example-org"
        assert len(pull.comments) == 2
    record_property("faults", calls)


@pytest.mark.parametrize("status", [403, 429])
@pytest.mark.parametrize("form", [{}, {"retry_after": 30}, {"reset_in": 30}], ids=str)
def test_each_form_of_rate_limit_is_waited_for(hosted, status, form):
    hosted.open()
    trap = faults.rate_limited(hosted.github, "POST */comments", status, nth=2, **form)
    assert_scored_once(hosted, hosted.enter("example_a"))
    assert trap.fired


@pytest.mark.parametrize("status", [403, 404, 500])
def test_a_lasting_failure_of_any_read_is_never_a_refusal(hosted, status, record_property):
    hosted.open()
    hosted.runner.screen(hosted.run_of(hosted.propose("example_clean")))
    reads = sum(map(is_read, hosted.github.log))
    pull = hosted.propose("example_a")
    for call in range(1, reads + 1):
        trap = hosted.github.intercept(is_read, before=error(status, "No"), nth=call, times=None)
        (screen,) = hosted.play(pull)
        trap.cancel()
        assert (screen.status, screen.tickets) == (2, "")
        assert "Traceback" not in screen.log
        assert_waiting(hosted, pull)
    assert_succeeded(hosted.batch())
    assert_scored_once(hosted, pull)
    record_property("faults", reads)


PUSHES = {
    "lost early": partial(faults.lost_race, times=3),
    "lost late": partial(faults.lost_race, late=True, times=3),
    "refused once": faults.ruleset_refusal,
    "landed, then dropped": partial(faults.applied_but_dropped, match="push"),
}


@pytest.mark.parametrize("fault", PUSHES.values(), ids=PUSHES)
def test_each_outcome_of_a_push(hosted, fault):
    hosted.open()
    trap = fault(hosted.github)
    assert_scored_once(hosted, hosted.enter("example_a"))
    assert trap.fired


def test_a_rule_that_keeps_refusing_fails_loudly_and_charges_nothing(hosted):
    hosted.open()
    trap = faults.ruleset_refusal(hosted.github, times=None)
    pull = hosted.propose("example_a")
    score = hosted.play(pull)[-1]
    assert score.status == 2
    assert "platonik host doctor" in score.log
    assert_waiting(hosted, pull)
    trap.cancel()
    hosted.batch()
    assert_scored_once(hosted, pull)


@pytest.mark.parametrize("fetch", [1, 2], ids=["before the push", "after it"])
def test_a_stale_tip(hosted, fetch):
    hosted.open()
    stale = hosted.github.tip()
    hosted.enter("example_b")
    pull = hosted.propose("example_a")
    tickets = hosted.runner.screen(hosted.run_of(pull)).tickets
    trap = faults.stale_ref(hosted.github, stale, nth=fetch)
    assert_succeeded([hosted.runner.score(hosted.run_of(pull), tickets)])
    assert trap.fired
    assert_scored_once(hosted, pull)


def test_a_push_between_two_reads_is_not_refused_for_the_old_head(hosted):
    hosted.open()
    pull = hosted.propose("example_a", b"{")
    faults.push_between_reads(hosted.github, pull, {PATH: entry_file()})
    hosted.play(pull)
    assert_waiting(hosted, pull)
    hosted.play(pull)
    assert_scored_once(hosted, pull)


def test_a_push_between_two_reads_cannot_swap_the_file(hosted):
    hosted.open()
    pull = hosted.propose("example_a")
    approved = pull.head_sha
    faults.push_between_reads(hosted.github, pull, {PATH: entry_file(example="idle")}, nth=2)
    hosted.play(pull)
    charge = assert_scored_once(hosted, pull)
    assert charge["head"] == approved != pull.head_sha
    assert all(case["passed"] for case in charge["cases"])


@pytest.mark.parametrize(("read", "charged"), [(1, 0), (2, 1)], ids=["screening", "scoring"])
def test_a_deleted_fork(hosted, read, charged):
    hosted.open()
    pull = hosted.propose("example_a")
    faults.fork_deleted(hosted.github, pull, nth=read)
    assert_succeeded(hosted.play(pull))
    assert len(charges(hosted, pull)) == len(hosted.verdicts(pull)) == charged


def test_our_comments_are_found_on_page_two(hosted):
    hosted.open()
    pull = hosted.propose("example_a")
    faults.fill_first_page(hosted.github, pull)
    tickets = hosted.runner.screen(hosted.run_of(pull)).tickets
    hosted.play(pull)
    hosted.runner.score(hosted.run_of(pull), tickets)
    assert_scored_once(hosted, pull)
    assert len(pull.comments) == 102


def test_what_github_leaves_unconfirmed(hosted):
    hosted.open()
    hosted.github.behaviour.approvals_reported = False
    hosted.github.behaviour.closing_twice_fails = True
    pull = hosted.propose("example_a")
    screen, _ = hosted.play(pull)
    assert_succeeded([hosted.runner.score(hosted.run_of(pull), screen.tickets)])
    assert assert_scored_once(hosted, pull)["approver"] is None


def test_an_unreadable_pull_request_delays_closing_but_cannot_block_it(hosted):
    hosted.open()
    pull = hosted.propose("example_a")
    hosted.github.intercept("GET */compare/*", before=error(422, "Too large"), times=None)
    assert f"not scored: #{pull.number}." in hosted.admin("close").log
    assert_succeeded([hosted.admin("close", "--abandon")])
    assert hosted.season().abandoned == [pull.number]


def test_a_pull_request_that_lags_behind_its_event(hosted):
    hosted.open()
    pull = hosted.propose("example_a", b"{")
    before = Answer(200, hosted.github.pull_json(pull))
    hosted.github.push(pull, {PATH: entry_file()})
    hosted.github.intercept("pulls/get", before=before, times=2)
    hosted.play(pull)
    assert_scored_once(hosted, pull)


@pytest.mark.parametrize("status", [403, 404])
def test_approvals_that_cannot_be_read_do_not_stop_scoring(hosted, status):
    hosted.open()
    hosted.github.intercept("GET */approvals", before=error(status, "No"), times=None)
    assert assert_scored_once(hosted, hosted.enter("example_a"))["approver"] is None
