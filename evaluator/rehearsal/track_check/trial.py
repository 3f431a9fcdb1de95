"""One challenge's sample of cases and runs, made once and shared by every check."""

import os
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from evaluator.contest.challenge import CASES
from evaluator.contest.scoring import score_of
from evaluator.contest.submission import new_submission
from evaluator.track import AnyTrack, Challenge, Run, Witnessed, find_case, mix

T = TypeVar("T")


class FlawError(Exception):
    def __init__(self, problem: str, fix: str) -> None:
        self.problem = problem
        self.fix = fix


def require(condition: object, problem: str, fix: str) -> None:
    if not condition:
        raise FlawError(problem, fix)


def default_size(track: AnyTrack) -> int:
    """A track whose cases are dear says so by practising on few."""
    return min(max(track.practice_size // 8, 2), 32)


class Trial:
    """`size` cases, each from a root of its own."""

    def __init__(self, track: AnyTrack, challenge: Challenge, size: int) -> None:
        self.track = track
        self.challenge = challenge
        self.size = size
        self.closely = range(max(1, size // 4))
        """The cases that get the dearer checks too."""
        self.search_seconds: list[float] = []
        self.run_seconds: list[float] = []

    def find(self, number: int) -> Witnessed[Any]:
        return find_case(self.track, self.challenge, mix(self.challenge.index << 32 | number), 0)

    @cached_property
    def found(self) -> list[Witnessed[Any]]:
        return [_timed(self.search_seconds, self.find, number) for number in range(self.size)]

    @cached_property
    def programs(self) -> dict[str, Any]:
        track, challenge = self.track, self.challenge
        ours = {"witness": track.witness(challenge), "control": track.control(challenge)}
        return {**track.examples(challenge), **ours}

    @cached_property
    def runs(self) -> dict[str, list[Run]]:
        """The witness and the control on every case, with receipts."""
        return {
            "witness": [_timed(self.run_seconds, self.run, "witness", it) for it in self.found],
            "control": [self.run("control", it) for it in self.found],
        }

    def run(self, name: str, found: Witnessed[Any]) -> Run:
        return self.track.run(found.case, self.programs[name], receipt=True)

    def result(self, name: str, runs: list[Run]) -> bytes:
        """The result file of an entry with the first of these runs."""
        submission = new_submission(self.track, self.challenge, self.programs[name])
        scored = score_of(self.track, self.challenge, submission, (runs * CASES)[:CASES])
        return scored.challenge_result()


def _timed(log: list[float], work: Callable[..., T], *arguments: object) -> T:
    started = _processor_time()
    answer = work(*arguments)
    log.append(_processor_time() - started)
    return answer


def _processor_time() -> float:
    """With a sandbox's processes. Unlike the clock, it does not grow on a busy machine."""
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system
