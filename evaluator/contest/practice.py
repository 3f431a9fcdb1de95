"""Tries programs on fresh witnessed worlds. The report depends on the seed, never on the cores."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, zip_longest
from math import inf
from typing import Any, NamedTuple

from evaluator.contest.admission import Candidate
from evaluator.contest.blame import blaming_tracks
from evaluator.contest.challenge import CASES
from evaluator.contest.intervals import Estimate, RatioSums, proportion
from evaluator.contest.manifest import root_of
from evaluator.contest.tally import Outcome, Tally
from evaluator.parallel import Progress, cores, spread, unwatched
from evaluator.track import Failure, find_case, find_track

WORLDS_LIMIT = 10_000_000
RECEIPTS_LIMIT = 12
_EXAMPLES_PER_CAUSE = 3
_CHUNKS_PER_CORE = 16
_LONGEST_CHUNK = 64
_UNEXPLAINED = Failure("failed", "the track gives no reason")


@dataclass(frozen=True)
class Example:
    world: int
    tick: int | None
    detail: str


@dataclass
class Cause:
    """The failures that share a cause, and the earliest and latest ticks at which they came."""

    cause: str
    count: int = 0
    first_tick: int | None = None
    last_tick: int | None = None
    examples: list[Example] = field(default_factory=list)

    def add(self, world: int, failure: Failure) -> None:
        self.count += 1
        if (tick := failure.tick) is not None:
            self.first_tick = tick if self.first_tick is None else min(self.first_tick, tick)
            self.last_tick = max(self.last_tick or 0, tick)
        if len(self.examples) < _EXAMPLES_PER_CAUSE:
            self.examples.append(Example(world, tick, failure.detail))


@dataclass(frozen=True)
class Performance:
    """`all_pass` is the chance of passing every case of one attempt."""

    submission_hash: str
    passed: int
    pass_rate: Estimate
    all_pass: Estimate
    ratio: Estimate
    failures: list[Cause]


@dataclass(frozen=True)
class Difference:
    """The entry less its rival, world by world."""

    pass_rate: Estimate
    ratio: Estimate
    only_entry_passed: int
    only_against_passed: int


@dataclass(frozen=True)
class Report:
    track: str
    challenge: str
    seed: int
    worlds: int
    entry: Performance
    against: Performance | None
    difference: Difference | None


class Trial(NamedTuple):
    """One program on one world."""

    cost: int
    par: int
    failure: Failure | None


class Scorecard:
    def __init__(self) -> None:
        self.costs = RatioSums()
        self._causes: dict[str, Cause] = {}

    def add(self, trial: Trial) -> None:
        self.costs.add(trial.cost, trial.par)
        if failure := trial.failure:
            cause = self._causes.setdefault(failure.cause, Cause(failure.cause))
            cause.add(self.costs.worlds, failure)

    def performance(self, submission_hash: str) -> Performance:
        causes = sorted(self._causes.values(), key=lambda it: (-it.count, it.cause))
        worlds = self.costs.worlds
        passed = worlds - sum(cause.count for cause in causes)
        rates = proportion(passed, worlds), proportion(passed, worlds, CASES)
        ratio = self.costs.estimate([1]).within(0.0, inf)  # a failure costs par
        return Performance(submission_hash, passed, *rates, ratio, causes)


class Pairing:
    def __init__(self) -> None:
        self._costs, self._passes = RatioSums(), RatioSums()
        self._only_entry = self._only_rival = 0

    def add(self, entry: Trial, rival: Trial) -> None:
        lead = (entry.failure is None) - (rival.failure is None)
        self._costs.add(entry.cost - rival.cost, entry.par)
        self._passes.add(lead, 1)
        self._only_entry += lead > 0
        self._only_rival += lead < 0

    def difference(self, entry: Scorecard, rival: Scorecard) -> Difference:
        # Either program could fail a world that the other passes.
        costs = self._costs.estimate([1 - rival.costs.ratio, entry.costs.ratio - 1])
        passes = self._passes.estimate([-1, 1]).within(-1.0, 1.0)
        return Difference(passes, costs, self._only_entry, self._only_rival)


class _Plan(NamedTuple):
    track: str
    challenge: int
    root: int
    programs: list[Any]
    worlds: int
    chunk: int


def practise(
    entry: Candidate,
    seed: int,
    worlds: int,
    rival: Candidate | None = None,
    workers: int | None = None,
    progress: Progress = unwatched,
) -> Report:
    """A `rival` is a candidate for the same challenge."""
    programs = [it.submission.programs for it in (entry, rival) if it]
    chunk = min(_LONGEST_CHUNK, worlds // ((workers or cores()) * _CHUNKS_PER_CORE) + 1)
    track, challenge = entry.track, entry.challenge
    plan = _Plan(track.name, challenge.index, _root(entry, seed), programs, worlds, chunk)
    chunks = spread(partial(_play, plan), range(0, worlds, chunk), workers, progress)
    ours, theirs, pairing = Scorecard(), Scorecard(), Pairing()
    for trials in chain.from_iterable(chunks):
        ours.add(trials[0])
        if rival:
            theirs.add(trials[1])
            pairing.add(*trials)
    return Report(
        track.name,
        challenge.id,
        seed,
        worlds,
        ours.performance(entry.submission_hash),
        theirs.performance(rival.submission_hash) if rival else None,
        pairing.difference(ours, theirs) if rival else None,
    )


def failure_receipts(entry: Candidate, report: Report) -> Iterator[tuple[int, bytes]]:
    """Worlds and their sealed receipts: one example of each cause before a second of any."""
    track, root = entry.track, _root(entry, report.seed)
    in_turn = chain.from_iterable(zip_longest(*(it.examples for it in report.entry.failures)))
    for example in islice(filter(None, in_turn), RECEIPTS_LIMIT):
        found = find_case(track, entry.challenge, root, example.world - 1)
        run = track.run(found.case, entry.submission.programs, receipt=True)
        assert run.receipt is not None
        yield example.world, run.receipt.seal(track.name).document


def _root(entry: Candidate, seed: int) -> int:
    """Hashed, so that no two seeds share a run of worlds."""
    return root_of(["season-practice-v1", entry.challenge.index, seed])


@blaming_tracks()
def _play(plan: _Plan, start: int) -> list[list[Trial]]:
    track = find_track(plan.track)
    challenge = track.challenge(plan.challenge)
    played = []
    for ordinal in range(start, min(start + plan.chunk, plan.worlds)):
        found = find_case(track, challenge, plan.root, ordinal)
        trials = []
        for programs in plan.programs:
            run = track.run(found.case, programs)
            cost = Tally.of([Outcome(run.passed, run.work, found.par)]).cost
            failure = None if run.passed else run.failure or _UNEXPLAINED
            trials.append(Trial(cost, found.par, failure))
        played.append(trials)
    return played
