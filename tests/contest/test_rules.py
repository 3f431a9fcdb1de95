"""Which record may come next."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.contest.records import Account, Amended, Finalized, Revealed, Sealed
from evaluator.contest.terms import parse_deadline
from evaluator.documents import digest
from evaluator.errors import EvaluatorError
from tests.contest.paper import Paper
from tests.support.league import account_of

DEADLINE = datetime(2027, 6, 1, tzinfo=UTC)
SECOND = timedelta(seconds=1)
ADA, BOB = (Account(id=account_of(login), login=login) for login in ("ada", "bob"))


def refusal(paper, record):
    before = paper.season.ledger_file()
    with pytest.raises(EvaluatorError) as raised:
        paper.append(record)
    assert paper.season.ledger_file() == before
    return raised.value.code


def counted(paper):
    return [entry.name for entry in paper.season.counted()]


@pytest.mark.parametrize(
    ("login", "changes", "code"),
    [
        ("bob", {"challenge": 2}, "challenge_not_in_season"),
        ("eve", {}, "not_enrolled"),
        ("bob", {"submitted": DEADLINE + SECOND}, "late"),
        ("ada", {"programs": "same"}, "duplicate"),
        ("bob", {"pull": 1}, "not_allowed"),
        ("bob", {"entry": 2}, "not_allowed"),
        ("bob", {"entrant": "github:ada"}, "not_allowed"),
        ("ada", {"entrant": "github:renamed"}, "not_allowed"),
    ],
)
def test_an_entry_against_the_terms(login, changes, code):
    paper = Paper().open(deadline=DEADLINE, roster=[ADA, BOB]).add("ada", programs="same")
    assert refusal(paper, paper.record(login, **changes)) == code


def test_the_same_programs_are_new_for_another_account_or_challenge():
    paper = Paper().open().add("ada", programs="same").add("ada", 33, programs="same")
    assert counted(paper.add("bob", programs="same")) == ["ada-1", "ada-2", "bob-1"]


def test_an_account_keeps_its_name_and_allowance_and_a_taken_login_gets_an_id():
    paper = Paper().open(allowance=2).add("Ada").add("renamed", account=ADA.id)
    assert refusal(paper, paper.record("again", account=ADA.id)) == "no_attempts_left"
    assert counted(paper.add("ada", account=7)) == ["ada-1", "ada-2", "ada.7-1"]


def test_the_deadline_itself_is_on_time_and_an_extension_is_one_accounts():
    paper = Paper().open(deadline=DEADLINE).add("bob", submitted=DEADLINE)
    paper.append(Amended(deadline=DEADLINE + SECOND, account=ADA))
    paper.add("ada", submitted=DEADLINE + SECOND)
    assert refusal(paper, paper.record("bob", submitted=DEADLINE + SECOND)) == "late"
    paper.append(Amended(deadline=DEADLINE + 9 * SECOND))
    assert paper.season.deadline_of(ADA.id) == DEADLINE + 9 * SECOND


@pytest.mark.parametrize("text", ["2027-06-01T02:00:00+02:00", " 2027-06-01 00:00Z\n"])
def test_a_deadline_is_read_with_its_offset(text):
    assert parse_deadline(text) == DEADLINE


@pytest.mark.parametrize(
    "text", ["2027-06-01T00:00", "2027-06-01", "June", "0001-01-01T00:00+14:00"]
)
def test_a_deadline_that_is_no_single_moment_is_refused(text):
    with pytest.raises(EvaluatorError, match="Write it like"):
        parse_deadline(text)


amendments = st.builds(
    Amended,
    deadline=st.none() | st.integers(-3, 3).map(lambda days: DEADLINE + timedelta(days)),
    account=st.sampled_from([None, None, ADA, BOB]),
    allowance=st.none() | st.integers(1, 12),
    enrolled=st.sampled_from([[], [], [BOB]]),
)


@given(st.sampled_from([None, DEADLINE]), st.sampled_from([None, [ADA]]), st.lists(amendments))
def test_terms_never_tighten(deadline, roster, amended):
    paper = Paper().open(deadline=deadline, roster=roster)

    def freedoms():
        season, never = paper.season, datetime.max.replace(tzinfo=UTC)
        deadlines = [season.deadline_of(it) or never for it in (ADA.id, BOB.id, 7)]
        may_enter = [season.roster is None or it in season.roster for it in (ADA.id, BOB.id, 7)]
        return [season.allowance, *deadlines, *may_enter]

    for amendment in amended:
        before = freedoms()
        with suppress(EvaluatorError):
            paper.append(amendment)
        assert all(old <= new for old, new in zip(before, freedoms(), strict=True))


def test_a_larger_allowance_and_roster_take_effect():
    paper = Paper().open(allowance=1, roster=[ADA]).add("ada")
    paper.append(Amended(allowance=2, enrolled=[BOB]))
    assert counted(paper.add("ada").add("bob")) == ["ada-1", "ada-2", "bob-1"]


def test_a_season_goes_one_way():
    paper = Paper().open()
    stages = [
        Sealed(abandoned=[]),
        Revealed(salt=paper.keys.salt.hex()),
        Finalized(finals_hash=digest("finals")),
    ]
    for due in stages:
        for record in (paper.season.opened, *stages):
            assert record is due or refusal(paper, record) == "not_allowed"
        paper.append(due)
        assert refusal(paper, paper.record("ada")) == "season_not_open"
        assert refusal(paper, Amended(allowance=9)) == "not_allowed"


def test_voiding_keeps_the_charge_and_restoring_undoes_only_what_it_names():
    paper = Paper().open().add("ada").add("ada").add("bob")
    board = paper.season.board_file()
    paper.rule("voided", "ada", 1)
    paper.rule("voided", "ada")
    assert (counted(paper), paper.season.attempts_left(ADA.id)) == (["bob-1"], 6)
    assert b"github:ada" not in paper.season.board_file()
    paper.rule("restored", "ada")
    assert counted(paper) == ["ada-2", "bob-1"]
    paper.rule("restored", "ada", 1)
    assert paper.season.board_file() == board


@pytest.mark.parametrize(
    ("ruling", "words"),
    [
        (("voided", "eve"), "no entry of eve"),
        (("voided", "ada", 2), "no entry of ada-2"),
        (("voided", "ada", 1), "void already"),
        (("restored", "ada"), "not voided under that name"),
        (("voided", "ada", None, " "), "needs a reason"),
    ],
)
def test_a_ruling_that_means_nothing(ruling, words):
    paper = Paper().open().add("ada")
    paper.rule("voided", "ada", 1)
    with pytest.raises(EvaluatorError, match=words):
        paper.rule(*ruling)
