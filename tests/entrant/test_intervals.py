import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.contest.intervals import RatioSums, proportion
from evaluator.contest.practice import Pairing, Scorecard, Trial
from evaluator.track import Failure

FAILED = Failure("failed", "failed")
SAMPLES = 400
# 95%, less two and a half standard errors of a count among so many samples.
LEAST_COVERAGE = 0.92


def test_wilson_gives_the_textbook_values():
    assert (it := proportion(81, 263)).low == pytest.approx(0.2553, abs=1e-4)
    assert it.high == pytest.approx(0.3662, abs=1e-4)
    assert proportion(0, 20).high == pytest.approx(0.1611, abs=1e-4)
    assert proportion(20, 20, 4).low == pytest.approx(0.8389**4, abs=1e-4)


@given(st.integers(1, 10**7), st.floats(0, 1), st.integers(1, 4))
def test_a_proportion_lies_within_its_interval(trials, share, power):
    it = proportion(round(trials * share), trials, power)
    assert 0 <= it.low <= it.value <= it.high <= 1


@given(st.lists(st.tuples(st.integers(0, 2**64), st.integers(1, 2**64)), min_size=1, max_size=30))
def test_a_ratio_does_not_depend_on_the_order_of_its_worlds(worlds):
    forwards, backwards = RatioSums(), RatioSums()
    for one, other in zip(worlds, reversed(worlds), strict=True):
        forwards.add(*one)
        backwards.add(*other)
    assert forwards.estimate() == backwards.estimate()


def test_worlds_that_show_no_spread_give_no_interval():
    sums = RatioSums()
    for par in range(100, 200):
        sums.add(par, par)
    assert sums.estimate([1]).low is None


def trial(dice, par, ratio, fails, spread):
    if dice.random() < fails:
        return Trial(par, par, FAILED)
    return Trial(round(par * ratio * dice.lognormvariate(0, spread)), par, None)


def measure(pairs):
    ours, theirs, pairing = Scorecard(), Scorecard(), Pairing()
    for one, other in pairs:
        ours.add(one)
        theirs.add(other)
        pairing.add(one, other)
    entry, difference = ours.performance(""), pairing.difference(ours, theirs)
    return entry.pass_rate, entry.all_pass, entry.ratio, difference.ratio, difference.pass_rate


@pytest.mark.parametrize(
    ("worlds", "entry", "rival"),
    [
        (200, (0.8, 0.1, 0.2), (0.9, 0.3, 0.2)),
        (200, (0.7, 0.01, 0.0), (0.7, 0.0, 0.0)),
        (200, (0.5, 0.98, 0.3), (1.0, 0.0, 0.0)),
        (100, (1.0, 0.5, 0.8), (0.9, 0.5, 0.1)),
        (16, (3.0, 0.3, 0.3), (1.0, 0.0, 0.0)),
    ],
    ids=["ordinary", "rare failures", "rare passes", "heavy tail", "few worlds"],
)
def test_the_intervals_cover_the_truth(worlds, entry, rival):
    dice = random.Random(1)
    pars = [round(3000 * dice.lognormvariate(0, 0.5)) for _ in range(10_000)]
    population = [(trial(dice, par, *entry), trial(dice, par, *rival)) for par in pars]
    truths = [it.value for it in measure(population)]
    samples = [measure(dice.choices(population, k=worlds)) for _ in range(SAMPLES)]
    for truth, estimates in zip(truths, zip(*samples, strict=True), strict=True):
        missed = sum(it.low is not None and not it.low <= truth <= it.high for it in estimates)
        silent = sum(it.low is None for it in estimates)
        assert 1 - (missed + silent) / SAMPLES >= LEAST_COVERAGE


def test_the_interval_of_ordinary_worlds_is_not_needlessly_wide():
    dice, sums = random.Random(1), RatioSums()
    for _ in range(2000):
        sums.add(round(dice.gauss(900, 100)), 1000)
    estimate = sums.estimate([1])
    assert estimate.high - estimate.value == pytest.approx(1.96 * 0.1 / 2000**0.5, rel=0.06)
