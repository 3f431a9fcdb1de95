"""A season as its pages see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from evaluator.contest.season import Entry, Season
from evaluator.contest.standings import OverallRow, Row, Standings
from evaluator.publish.links import Links
from evaluator.track import AnyTrack


class Entrant(NamedTuple):
    """`overall` is None if all of their entries are void. `best` is by challenge."""

    id: str
    entries: list[Entry]
    overall: OverallRow | None
    best: dict[int, Row]


@dataclass(frozen=True)
class SeasonView:
    season: Season
    standings: Standings
    track: AnyTrack
    links: Links

    @property
    def id(self) -> str:
        return self.season.id

    @property
    def title(self) -> str:
        return f"Season {int(self.id.removeprefix('season-'))}"

    @property
    def example(self) -> bool:
        """Whether it was rehearsed. Then nothing that `links` names exists."""
        return self.season.opened.example

    @cached_property
    def entrants(self) -> list[Entrant]:
        overall = {row.entrant: row for row in self.standings.overall}
        best: dict[str, dict[int, Row]] = {entrant: {} for entrant in self.season.accounts}
        for index, rows in self.standings.challenges.items():
            for row in rows:
                best[row.entrant][index] = row
        return [
            Entrant(entrant, self.season.entries_of(account), overall.get(entrant), best[entrant])
            for entrant, account in self.season.accounts.items()
        ]
