"""Who an entry is from, when it came, and when two entries are the same."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from evaluator.contest.terms import parse_deadline
from tests.support.hosted import entry_file
from tests.support.outcomes import assert_refused, assert_scored_once, assert_waiting

PATH = "season/entries/example_a-1.json"
DEADLINE = datetime(2031, 3, 31, 22, tzinfo=UTC)
SECOND = timedelta(seconds=1)


def test_an_account_keeps_its_row_under_a_new_login_and_another_gets_its_own(hosted):
    hosted.open(allowance=2)
    first = assert_scored_once(hosted, hosted.enter("example_old"))
    hosted.github.rename("example_old", "example_new")
    renamed = assert_scored_once(hosted, hosted.enter("example_new", entry_file(33)))
    assert (renamed["entrant"], renamed["entry"]) == ("github:example_old", 2)
    spent = hosted.enter("example_new", entry_file(example="idle"))
    assert_refused(hosted, spent, "no_attempts_left")
    squatter = assert_scored_once(hosted, hosted.enter("example_old"))
    assert squatter["account"] != first["account"]
    assert squatter["entrant"] == f"github:example_old.{squatter['account']}"
    board = json.loads(hosted.github.read_file("season/boards/season-0001.json"))
    assert [row["attempted"] for row in board["global"]] == [2, 1]


@pytest.mark.parametrize("text", ["2031-03-31T22:00:00", "2031-03-31", "next Friday"])
def test_a_deadline_without_an_offset_is_refused(hosted, text):
    typed = hosted.step("open", "--deadline", text)
    assert (typed.status, hosted.github.runs) == (2, [])
    assert "+02:00" in typed.log
    assert hosted.admin("open", f"--deadline '{text}'").status == 2


@pytest.mark.parametrize(
    ("zone", "deadline"),
    [
        ("UTC0", "2031-03-31T22:00:00Z"),
        ("IST-5:30", "2031-04-01T03:30:00+05:30"),
        ("PST8", "2031-03-31 14:00:00-08:00"),
    ],
)
def test_a_second_either_side(hosted, monkeypatch, zone, deadline):
    monkeypatch.setenv("TZ", zone)
    assert parse_deadline(deadline) == DEADLINE
    hosted.step("open", "--deadline", deadline)
    pulls = []
    for number, time in enumerate([DEADLINE - SECOND, DEADLINE, DEADLINE + SECOND]):
        hosted.github.clock.set(time)
        pulls.append(hosted.enter(f"example_{number}"))
    assert assert_scored_once(hosted, pulls[0])["submitted"] == "2031-03-31T21:59:59Z"
    assert_scored_once(hosted, pulls[1])
    assert_refused(hosted, pulls[2], "late")


@pytest.fixture
def on_time(hosted):
    """A pull request that was opened a second before the deadline, which has now passed."""
    hosted.open(deadline=DEADLINE)
    hosted.github.clock.set(DEADLINE - SECOND)
    pull = hosted.propose("example_a")
    hosted.github.clock.set(DEADLINE + timedelta(days=3))
    return pull


@pytest.mark.parametrize("route", ["its own run", "a batch"])
def test_an_on_time_entry_that_is_approved_late_counts(hosted, on_time, route):
    hosted.github.comment(on_time, "example_a", "Any news?")
    tickets = hosted.runner.screen(hosted.run_of(on_time)).tickets
    if route == "a batch":
        hosted.batch()
    else:
        hosted.runner.score(hosted.run_of(on_time), tickets)
    assert assert_scored_once(hosted, on_time)["submitted"] == "2031-03-31T21:59:59Z"


def test_a_late_push_with_a_backdated_commit_does_not(hosted, on_time):
    hosted.runner.screen(hosted.run_of(on_time))
    hosted.github.push(on_time, {PATH: entry_file(33)}, date=DEADLINE - timedelta(days=1))
    hosted.play(on_time)
    assert_refused(hosted, on_time, "late")


def test_a_batch_leaves_an_apparently_late_entry_to_a_maintainer(hosted, on_time):
    hosted.github.comment(on_time, "example_a", "Any news?")
    plainly_late = hosted.propose("example_b")
    (screen,) = hosted.batch()
    assert f"#{on_time.number} was opened on time" in screen.summary
    assert_waiting(hosted, on_time)
    assert_refused(hosted, plainly_late, "late")
    hosted.play(on_time)
    assert_scored_once(hosted, on_time)


def test_a_draft_is_submitted_when_it_is_made_ready(hosted):
    hosted.open(deadline=DEADLINE)
    hosted.github.clock.set(DEADLINE - SECOND)
    pull = hosted.enter("example_a", draft=True)
    hosted.github.clock.set(DEADLINE + SECOND)
    hosted.github.mark_ready(pull)
    hosted.play(pull)
    assert_refused(hosted, pull, "late")


def test_layout_key_order_and_notes_make_no_new_entry(hosted):
    hosted.open()
    hosted.enter("example_a")
    document = json.loads(entry_file())
    for text in (
        json.dumps(document, indent="\t"),
        json.dumps(document, sort_keys=True),
        json.dumps(document | {"agent": {"name": "x", "notes": "second try"}}),
    ):
        assert_refused(hosted, hosted.enter("example_a", text), "duplicate")


def test_files_as_people_save_them_score_as_the_clean_one(hosted):
    hosted.open()
    text = entry_file().decode()
    forms = [
        text.encode(),
        text.replace("\n", "\r\n").encode(),
        text.encode("utf-8-sig"),
        text.replace("\n", "\r\n").encode("utf-16"),
        text.encode("utf-16-be"),
    ]
    pulls = [hosted.enter(f"example_{number}", data) for number, data in enumerate(forms)]
    scored = [assert_scored_once(hosted, pull) for pull in pulls]
    assert len({(it["submission_hash"], it["program_bytes"]) for it in scored}) == 1
    assert all(case["passed"] for it in scored for case in it["cases"])


def test_reopening_after_the_deadline_never_makes_an_on_time_head_late(hosted, on_time):
    first_run = hosted.run_of(on_time)
    hosted.github.close(on_time)
    hosted.runner.screen(hosted.github.reopen(on_time))
    assert_waiting(hosted, on_time)
    hosted.runner.screen(first_run)
    hosted.github.close(on_time)
    hosted.runner.entry(hosted.github.reopen(on_time))
    assert assert_scored_once(hosted, on_time)["submitted"] == "2031-03-31T21:59:59Z"
