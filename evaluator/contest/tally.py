"""The one measure of programs, live and final: cases passed, then cost against par."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

AT_PAR = 1_000_000


class CaseOutcome(Protocol):
    @property
    def passed(self) -> bool: ...
    @property
    def work(self) -> int: ...
    @property
    def par(self) -> int: ...


class Outcome(NamedTuple):
    passed: bool
    work: int
    par: int


class Tally(NamedTuple):
    cases_passed: int
    cases_total: int
    work: int
    cost: int
    par: int

    @classmethod
    def of(cls, cases: Iterable[CaseOutcome]) -> "Tally":
        """A passed case costs its work and a failed one par, so a cheap failure earns nothing."""
        passed = total = work = cost = par = 0
        for case in cases:
            passed += case.passed
            total += 1
            work += case.work
            cost += case.work if case.passed else case.par
            par += case.par
        return cls(passed, total, work, cost, par)

    @classmethod
    def total(cls, parts: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*parts, strict=True)))

    @property
    def ratio(self) -> int:
        """Cost over par, in parts per million."""
        return self.cost * AT_PAR // self.par
