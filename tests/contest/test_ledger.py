"""Lines, and the fold of them."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.contest.contest import Contest
from evaluator.contest.keys import SeasonKeys
from evaluator.contest.ledger import has_signature, read_line, write_line
from evaluator.contest.records import Ruling
from evaluator.contest.season import fold
from evaluator.errors import EvaluatorError
from tests.contest.paper import Paper
from tests.support.league import SECRET

PAPER = Paper().open().add("ada").add("bob").add("ada", 33)
SEASON, KEYS = PAPER.season, PAPER.keys


def code_of(call, *arguments):
    with pytest.raises(EvaluatorError) as raised:
        call(*arguments)
    return raised.value.code


def trusted(texts):
    """What scoring does before it believes a ledger."""
    return fold(SEASON.id, b"\n".join([*texts, b""])).keys(SECRET)


@given(st.text(max_size=200) | st.just('\n\u2028,"signature":"' + "0" * 128 + '"}'))
def test_any_text_makes_one_signed_line_that_reads_back(text):
    ruling = Ruling(kind="voided", entrant="github:ada", entry=None, reason=text)
    written = write_line(SEASON.id, 2, b"before", ruling, replace(PAPER.stamp(), actor=text), KEYS)
    assert written.splitlines() == [written]
    assert has_signature(written, KEYS.public_key)
    assert (read_line(written).record, read_line(written).actor) == (ruling, text)


@given(st.randoms(use_true_random=True), st.integers(1, 255))
def test_scoring_believes_no_ledger_with_a_changed_byte(random, flip):
    ledger = bytearray(b"\n".join(SEASON.texts))
    ledger[random.randrange(len(ledger))] ^= flip
    codes = "invalid_ledger", "wrong_secret", "format_too_new"
    assert code_of(trusted, [bytes(ledger)]) in codes


@given(st.lists(st.integers(0, 3), max_size=5))
def test_only_a_beginning_of_the_lines_folds(order):
    texts = [SEASON.texts[position] for position in order]
    if order and order == list(range(len(order))):
        assert trusted(texts).salt == KEYS.salt
    else:
        assert code_of(trusted, texts) == "invalid_ledger"


def test_a_line_that_chains_but_has_another_key_is_refused():
    other = SeasonKeys.derive(bytes(32), SEASON.id, SEASON.opened.nonce)
    forged = write_line(SEASON.id, 5, SEASON.texts[-1], PAPER.record("eve"), PAPER.stamp(), other)
    assert code_of(trusted, [*SEASON.texts, forged]) == "invalid_ledger"


def test_the_wrong_secret_the_wrong_season_and_a_newer_format_are_told_apart():
    assert code_of(SEASON.keys, bytes(32)) == "wrong_secret"
    assert code_of(fold, "season-0002", SEASON.ledger_file()) == "invalid_ledger"
    assert code_of(read_line, b'{"format":2,"anything":"else"}') == "format_too_new"


@pytest.mark.parametrize("known", [1, 2, 4])
def test_a_fold_that_is_carried_forward_equals_a_fresh_one(known):
    earlier = fold(SEASON.id, b"\n".join(SEASON.texts[:known]))
    assert vars(fold(SEASON.id, SEASON.ledger_file(), earlier)) == vars(SEASON)


def test_a_line_that_did_not_land_is_forgotten():
    ours = fold(SEASON.id, b"\n".join(SEASON.texts[:2]))
    Contest({ours.id: ours}).append(ours, PAPER.record("eve"), PAPER.stamp(), KEYS)
    assert vars(fold(SEASON.id, SEASON.ledger_file(), ours)) == vars(SEASON)


def test_seasons_take_the_next_number_and_one_is_open_for_a_track():
    paper = Paper().open()
    assert code_of(paper.open) == "not_allowed"
    paper.reveal()
    first = paper.keys
    assert paper.open().keys.salt != first.salt
    assert list(Contest.load(paper).seasons) == ["season-0002", "season-0001"]
