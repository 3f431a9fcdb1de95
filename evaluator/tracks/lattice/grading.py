"""Grades a module on the held-out set: smoke scenarios, and then stress."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from evaluator.documents import Record, digest, parse
from evaluator.errors import EvaluatorError
from evaluator.track import Failure
from evaluator.tracks.lattice import judge
from evaluator.tracks.lattice.generator import Order
from evaluator.tracks.lattice.kit.lessons import LESSONS
from evaluator.tracks.lattice.scenario import Scenario

PASS_LINE = 40_000_000_000

Stage = Literal["smoke", "stress"]


class Trial(Record):
    """A held-out scenario, kept as the way to make it and the hash of what that must give."""

    name: str
    order: Order | None = None
    """How to generate a stress scenario. A smoke scenario is a variant of the lesson `name`."""
    runway: int = 1
    """How many times the pass line a module may use, so that a near miss still has a figure."""
    scenario_hash: str

    @property
    def stage(self) -> Stage:
        return "stress" if self.order else "smoke"

    def scenario(self) -> Scenario:
        made = self.order.generate() if self.order else LESSONS[self.name].variant()
        if digest(made) != self.scenario_hash:
            raise EvaluatorError("held_out_changed", f"The held-out {self.name} has changed.")
        return made


@dataclass(frozen=True)
class Mark:
    name: str
    stage: Stage
    verdict: Literal["pass", "over the ceiling", "incorrect", "skipped"]
    fuel: int | None = None
    failure: Failure | None = None


def held_out() -> list[Trial]:
    return parse(list[Trial], Path(__file__).with_name("held_out.json").read_bytes())


def grade(module: bytes, trials: Sequence[Trial], pass_line: int = PASS_LINE) -> Iterator[Mark]:
    smoke_failed = False
    for trial in trials:
        if smoke_failed:
            yield Mark(trial.name, trial.stage, "skipped")
            continue
        scenario, limits = trial.scenario(), judge.local_limits(pass_line * trial.runway)
        outcome = judge.judge(module, scenario, judge.solve(scenario), limits)
        if outcome.failure or outcome.fuel is None:
            smoke_failed = trial.stage == "smoke"
            yield Mark(trial.name, trial.stage, "incorrect", outcome.fuel, outcome.failure)
        elif outcome.fuel > pass_line:
            yield Mark(trial.name, trial.stage, "over the ceiling", outcome.fuel)
        else:
            yield Mark(trial.name, trial.stage, "pass", outcome.fuel)


def score(marks: Sequence[Mark]) -> int | None:
    """The fuel used on the stress scenarios, if every scenario passed."""
    if any(mark.verdict != "pass" for mark in marks):
        return None
    return sum(mark.fuel or 0 for mark in marks if mark.stage == "stress")
