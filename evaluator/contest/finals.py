"""The finals file: every distinct program's tally on common worlds, and the standings."""

from typing import Literal

from pydantic import Field, ValidationError

from evaluator.contest import paths
from evaluator.contest.manifest import root_of
from evaluator.contest.records import Count, Entrant, Hash, Stored
from evaluator.contest.season import Entry, Season
from evaluator.contest.standings import Row, Standings, rank
from evaluator.contest.tally import Tally
from evaluator.documents import U64, digest, pretty, sha256
from evaluator.errors import EvaluatorError
from evaluator.track import challenge_id

Tallies = dict[int, dict[str, Tally]]
"""By challenge, then by submission hash."""


class ProgramTally(Stored):
    submission_hash: Hash
    cases_passed: U64
    cases_total: Count
    work: U64
    cost: U64
    par: Count


class FinalRow(Stored):
    rank: Count
    entrant: Entrant
    entry: Count
    submission_hash: Hash
    cases_passed: U64
    ratio: U64
    first_by: Entrant | None


class FinalChallenge(Stored):
    challenge: str
    index: Count
    root: str
    rows: list[FinalRow]
    programs: list[ProgramTally]


class FinalOverallRow(Stored):
    rank: Count
    entrant: Entrant
    cases_passed: U64
    ratio: U64
    entered: Count


class Finals(Stored):
    schema_: Literal["season-finals-v1"] = Field(alias="schema")
    season: str
    worlds: Count
    overall: list[FinalOverallRow]
    challenges: list[FinalChallenge]


def finalists(season: Season) -> dict[int, dict[str, Entry]]:
    """For each challenge that was entered, the first entry of each distinct program."""
    found: dict[int, dict[str, Entry]] = {index: {} for index in season.window}
    for entry in season.entries:
        found[entry.scored.challenge].setdefault(entry.scored.submission_hash, entry)
    return {index: programs for index, programs in found.items() if programs}


def finals_roots(season: Season) -> dict[int, int]:
    """By challenge. Every entry changes them, so none can be tuned to them. A ruling does not."""
    assert season.salt is not None
    entered = digest([entry.scored.submission_hash for entry in season.entries])
    salt = season.salt.hex()
    return {index: root_of(["season-finals-v1", salt, index, entered]) for index in season.window}


def final_standings(season: Season, tallies: Tallies) -> Standings:
    def tally_of(entry: Entry) -> Tally:
        return tallies[entry.scored.challenge][entry.scored.submission_hash]

    return rank(season, tally_of, season.opened.terms.finals_size, final=True)


def finals_file(season: Season, tallies: Tallies) -> bytes:
    standings, roots = final_standings(season, tallies), finals_roots(season)
    challenges = [
        FinalChallenge(
            challenge=challenge_id(index),
            index=index,
            root=f"{roots[index]:016x}",
            rows=[_final_row(row) for row in standings.challenges[index]],
            programs=[
                ProgramTally(submission_hash=it, **tallies[index][it]._asdict()) for it in programs
            ],
        )
        for index, programs in finalists(season).items()
    ]
    overall = [FinalOverallRow(**row._asdict()) for row in standings.overall]
    return pretty(
        Finals(
            schema="season-finals-v1",
            season=season.id,
            worlds=standings.cases,
            overall=overall,
            challenges=challenges,
        )
    )


def read_finals(season: Season, data: bytes | None) -> Tallies:
    """The tallies in the finals file that the ledger names."""
    path = paths.finals(season.id)
    if data is None or sha256(data) != season.finals_hash:
        raise EvaluatorError("invalid_finals", f"{path} is not the file that the ledger names.")
    try:
        finals = Finals.model_validate_json(data)
    except ValidationError:
        raise EvaluatorError("invalid_finals", f"{path} is not a finals file.") from None
    tallies = {
        challenge.index: {
            it.submission_hash: Tally(it.cases_passed, it.cases_total, it.work, it.cost, it.par)
            for it in challenge.programs
        }
        for challenge in finals.challenges
    }
    for entry in season.entries:
        if entry.scored.submission_hash not in tallies.get(entry.scored.challenge, {}):
            raise EvaluatorError("invalid_finals", f"{path} leaves out {entry.name}.")
    return tallies


def _final_row(row: Row) -> FinalRow:
    return FinalRow(
        rank=row.rank,
        entrant=row.entrant,
        entry=row.entry.scored.entry,
        submission_hash=row.entry.scored.submission_hash,
        cases_passed=row.tally.cases_passed,
        ratio=row.tally.ratio,
        first_by=row.first_by,
    )
