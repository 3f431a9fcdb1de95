"""The standings that people are shown. One order serves the live season and its finals."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, TypeVar

from evaluator.contest.season import Entry, Season
from evaluator.contest.tally import AT_PAR, Tally

T = TypeVar("T")


class Row(NamedTuple):
    """An entrant's best entry for a challenge. `first_by` sent the same programs earlier."""

    rank: int
    entrant: str
    entry: Entry
    tally: Tally
    first_by: str | None


class OverallRow(NamedTuple):
    """`ratio` is a sum over the window, in which an unentered challenge counts as par."""

    rank: int
    entrant: str
    cases_passed: int
    ratio: int
    entered: int


@dataclass(frozen=True)
class Standings:
    final: bool
    cases: int
    """How many cases each challenge has, all of which the witness passes at par."""
    challenges: dict[int, list[Row]]
    overall: list[OverallRow]

    def ahead_of_witness(self, index: int | None = None) -> int:
        """How many rows stand above the witness's, for a challenge or else overall."""
        if index is None:
            scores, window = (
                [(it.cases_passed, it.ratio) for it in self.overall],
                len(self.challenges),
            )
        else:
            tallies = [row.tally for row in self.challenges[index]]
            scores, window = [(it.cases_passed, it.ratio) for it in tallies], 1
        return sum(
            passed == self.cases * window and ratio < AT_PAR * window for passed, ratio in scores
        )


class _Contender(NamedTuple):
    """Sorts best first: by score, then by who reached it first."""

    score: tuple[int, int]
    submitted: datetime
    line: int


def rank(season: Season, tally_of: Callable[[Entry], Tally], cases: int, final: bool) -> Standings:
    entries = sorted(season.counted(), key=lambda entry: entry.scored.submitted)
    authors: dict[str, str] = {}
    best: dict[int, dict[str, tuple[_Contender, tuple[Entry, Tally]]]]
    best = {index: {} for index in season.window}
    for entry in entries:
        scored, tally = entry.scored, tally_of(entry)
        authors.setdefault(scored.submission_hash, scored.entrant)
        mark = _Contender((-tally.cases_passed, tally.ratio), scored.submitted, entry.line.number)
        held = best[scored.challenge].get(scored.entrant)
        if held is None or mark < held[0]:
            best[scored.challenge][scored.entrant] = mark, (entry, tally)

    def row(place: int, entry: Entry, tally: Tally) -> Row:
        entrant, author = entry.scored.entrant, authors[entry.scored.submission_hash]
        return Row(place, entrant, entry, tally, None if author == entrant else author)

    challenges = {
        index: [row(place, *item) for place, _, item in _placed(held.values())]
        for index, held in best.items()
    }
    marks: dict[str, list[_Contender]] = {}
    for held_by in best.values():
        for entrant, (mark, _) in held_by.items():
            marks.setdefault(entrant, []).append(mark)
    totals = [(_total(own, len(best)), entrant) for entrant, own in marks.items()]
    overall = [
        OverallRow(place, entrant, -total.score[0], total.score[1], len(marks[entrant]))
        for place, total, entrant in _placed(totals)
    ]
    return Standings(final, cases, challenges, overall)


def _total(marks: list[_Contender], window: int) -> _Contender:
    passed = sum(mark.score[0] for mark in marks)
    ratio = sum(mark.score[1] for mark in marks) + AT_PAR * (window - len(marks))
    return _Contender((passed, ratio), *max(mark[1:] for mark in marks))


def _placed(contenders: Iterable[tuple[_Contender, T]]) -> Iterator[tuple[int, _Contender, T]]:
    """In order, with their ranks. Equal scores share a rank: 1, 2, 2, 4."""
    place, last_score = 0, None
    for position, (mark, item) in enumerate(sorted(contenders, key=lambda pair: pair[0]), 1):
        if mark.score != last_score:
            place, last_score = position, mark.score
        yield place, mark, item
