"""Runs the finals: every distinct program on the same worlds, on any number of cores or machines.

The work is cut by world, so each world is searched for once. Tallies are sums of integers, so
they come out the same however it is cut.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from pydantic import Field, ValidationError

from evaluator.contest.evidence import stored_candidate
from evaluator.contest.finals import Tallies, finalists, finals_roots
from evaluator.contest.records import Count, Hash, Stored
from evaluator.contest.rules import require_status
from evaluator.contest.season import Entry, Season
from evaluator.contest.snapshot import Snapshot
from evaluator.contest.tally import Outcome, Tally
from evaluator.documents import canonical, digest, sha256
from evaluator.errors import EvaluatorError
from evaluator.parallel import Progress, Shard, cores, spread, unwatched
from evaluator.track import find_case, find_track

_WHOLE = Shard()
# Enough to keep cores evenly busy, and few enough that each program is seldom parsed again.
_HEATS_PER_CORE = 8


class _Heat(NamedTuple):
    """All the programs of one challenge, on some of its worlds."""

    track: str
    challenge: int
    root: int
    worlds: Sequence[int]
    entry_files: list[bytes]


class FinalsShard(Stored):
    """One machine's part of the finals. `draw` tells apart the parts of different finals."""

    schema_: Literal["season-finals-shard-v1"] = Field(alias="schema")
    draw: Hash
    number: Count
    count: Count
    tallies: Tallies


def play(
    season: Season,
    snapshot: Snapshot,
    shard: Shard = _WHOLE,
    workers: int | None = None,
    progress: Progress = unwatched,
    doubtful: set[str] | None = None,
) -> Tallies:
    """`doubtful` gains the hash of each program that another machine might score otherwise."""
    require_status(season, "revealed", "given finals")
    track, field, roots = season.track(), finalists(season), finals_roots(season)
    worlds = shard.take(range(season.opened.terms.finals_size))
    programs = sum(map(len, field.values()))
    heats = []
    for index, entries in field.items():
        files = _entry_files(snapshot, list(entries.values()))
        share = (workers or cores()) * _HEATS_PER_CORE * len(entries) // programs
        cuts = min(len(worlds), max(1, share))
        heats += [
            _Heat(track.name, index, roots[index], worlds[n::cuts], files) for n in range(cuts)
        ]
    answers = spread(_play_heat, heats, workers, progress)
    parts = []
    for heat, (tallies, doubts) in zip(heats, answers, strict=True):
        parts.append({heat.challenge: dict(zip(field[heat.challenge], tallies, strict=True))})
        if doubtful is not None:
            doubtful |= doubts
    return added(parts)


def shard_file(season: Season, shard: Shard, tallies: Tallies) -> bytes:
    return canonical(
        FinalsShard(
            schema="season-finals-shard-v1",
            draw=_draw(season),
            number=shard.number,
            count=shard.count,
            tallies=tallies,
        )
    )


def merge(season: Season, shard_files: Iterable[bytes]) -> Tallies:
    """The tallies of the whole finals, from every one of their shards."""
    require_status(season, "revealed", "given finals")
    try:
        shards = [FinalsShard.model_validate_json(data) for data in shard_files]
    except ValidationError:
        raise EvaluatorError("invalid_shards", "A file is not a shard of finals.") from None
    draw = _draw(season)
    if any(shard.draw != draw for shard in shards):
        raise EvaluatorError("invalid_shards", f"A shard is not from the finals of {season.id}.")
    require_every_shard(Shard(shard.number, shard.count) for shard in shards)
    return added(shard.tallies for shard in shards)


def require_every_shard(shards: Iterable[Shard]) -> None:
    found = sorted((shard.number, shard.count) for shard in shards)
    if not found or found != [(number, len(found)) for number in range(1, len(found) + 1)]:
        listed = ", ".join(str(Shard(*it)) for it in found) or "none"
        raise EvaluatorError("invalid_shards", f"Each shard is needed once. Found: {listed}.")


def _draw(season: Season) -> str:
    return digest([season.id, finals_roots(season)])


def _entry_files(snapshot: Snapshot, entries: list[Entry]) -> list[bytes]:
    files = snapshot.read([entry.entry_path for entry in entries])
    for entry in entries:
        if sha256(files.get(entry.entry_path, b"")) != entry.scored.entry_hash:
            message = f"{entry.entry_path} is not the file that the ledger names."
            raise EvaluatorError("invalid_entry", message)
    return [files[entry.entry_path] for entry in entries]


def _play_heat(heat: _Heat) -> tuple[list[Tally], set[str]]:
    track = find_track(heat.track)
    challenge = track.challenge(heat.challenge)
    worlds = [find_case(track, challenge, heat.root, ordinal) for ordinal in heat.worlds]
    tallies, doubts = [], set()
    for entry_file in heat.entry_files:
        candidate = stored_candidate(track, entry_file)
        if candidate.challenge != challenge:
            raise EvaluatorError("invalid_entry", f"An entry of {challenge.id} names another.")
        programs = candidate.submission.programs
        runs = [(track.run(world.case, programs), world.par) for world in worlds]
        tallies.append(Tally.of(Outcome(run.passed, run.work, par) for run, par in runs))
        if not all(run.repeatable for run, _ in runs):
            doubts.add(candidate.submission_hash)
    return tallies, doubts


def added(parts: Iterable[Tallies]) -> Tallies:
    totals: Tallies = defaultdict(dict)
    for part in parts:
        for index, programs in part.items():
            for program, tally in programs.items():
                before = totals[index].get(program)
                totals[index][program] = Tally.total([before, tally]) if before else tally
    return dict(totals)
