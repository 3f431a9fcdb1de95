"""Runs the finals: every distinct program on the same worlds, on any number of cores or machines.

The work is cut by world, so each world is searched for once. Tallies are sums of integers, so
they come out the same however it is cut.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from pydantic import Field, ValidationError

from evaluator.contest.blame import MACHINE_FAULTS, blaming_tracks
from evaluator.contest.evidence import stored_candidate
from evaluator.contest.finals import Tallies, finalists, finals_roots
from evaluator.contest.records import Count, Hash, Stored
from evaluator.contest.rules import require_status
from evaluator.contest.season import Entry, Season
from evaluator.contest.snapshot import Snapshot
from evaluator.contest.tally import Outcome, Tally
from evaluator.documents import canonical, digest, sha256
from evaluator.errors import EvaluatorError, Fault
from evaluator.parallel import Progress, Shard, cores, spread, unwatched
from evaluator.track import AnyTrack, Run, Witnessed, find_case, find_track, mishap

_WHOLE = Shard()
# Enough to keep cores evenly busy, and few enough that each program is seldom parsed again.
_HEATS_PER_CORE = 8


class _Heat(NamedTuple):
    """All the programs of one challenge, on some of its worlds."""

    track: str
    challenge: int
    root: int
    worlds: Sequence[int]
    entry_files: dict[str, bytes]
    """By the entry's name."""


class _Played(NamedTuple):
    """One program in one heat. `mishaps` has what the track raised, for each world where it did."""

    tally: Tally
    repeatable: bool
    mishaps: list[str]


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
    log: Callable[[str], object] = lambda _: None,
) -> Tallies:
    """A run in which the track raises is a failed case, and `log` is told whose it was.

    `doubtful` gains the hash of each program that another machine might score otherwise.
    """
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
    parts, mishaps = [], defaultdict[str, list[str]](list)
    for heat, answer in zip(heats, answers, strict=True):
        for (program, entry), played in zip(field[heat.challenge].items(), answer, strict=True):
            parts.append({heat.challenge: {program: played.tally}})
            mishaps[entry.name] += played.mishaps
            if doubtful is not None and not played.repeatable:
                doubtful.add(program)
    for name, raised in mishaps.items():
        if raised:
            where = f"{len(raised)} of {len(worlds)} worlds, which count as failed"
            log(f"The track raised an error for the entry {name} on {where}. {raised[0]}")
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


def _entry_files(snapshot: Snapshot, entries: list[Entry]) -> dict[str, bytes]:
    files = snapshot.read([entry.entry_path for entry in entries])
    for entry in entries:
        if sha256(files.get(entry.entry_path, b"")) != entry.scored.entry_hash:
            message = f"{entry.entry_path} is not the file that the ledger names."
            raise EvaluatorError("invalid_entry", message)
    return {entry.name: files[entry.entry_path] for entry in entries}


@blaming_tracks()
def _play_heat(heat: _Heat) -> list[_Played]:
    track = find_track(heat.track)
    challenge = track.challenge(heat.challenge)
    worlds = [find_case(track, challenge, heat.root, ordinal) for ordinal in heat.worlds]
    answer = []
    for name, entry_file in heat.entry_files.items():
        try:
            with blaming_tracks():
                candidate = stored_candidate(track, entry_file)
            if candidate.challenge != challenge:
                raise EvaluatorError("invalid_entry", f"It is not for {challenge.id}.")
            answer.append(_play_program(track, candidate.submission.programs, worlds))
        except EvaluatorError as error:
            message = f"The finals stopped at the entry {name}. {error.message}"
            raise EvaluatorError(error.code, message, error.faults) from None
        except MACHINE_FAULTS as error:
            message = f"The finals stopped at the entry {name}, for a fault of this machine."
            raise EvaluatorError("finals_failed", message, [Fault("", mishap(error))]) from None
    return answer


def _play_program(track: AnyTrack, programs: Any, worlds: list[Witnessed[Any]]) -> _Played:
    outcomes, repeatable, mishaps = [], True, []
    for world in worlds:
        try:
            run = _run(track, world.case, programs)
        except MACHINE_FAULTS:
            raise
        except Exception as error:
            run = Run(passed=False, work=0)
            mishaps.append(mishap(error))
        outcomes.append(Outcome(run.passed, run.work, world.par))
        repeatable &= run.repeatable
    return _Played(Tally.of(outcomes), repeatable, mishaps)


def _run(track: AnyTrack, case: object, programs: object) -> Run:
    try:
        return track.run(case, programs)
    except RecursionError:
        # A job, a worker and an audit call from different depths. A new thread starts from none.
        from concurrent.futures import ThreadPoolExecutor  # slow to import

        with ThreadPoolExecutor(1) as thread:
            return thread.submit(track.run, case, programs).result()


def added(parts: Iterable[Tallies]) -> Tallies:
    totals: Tallies = defaultdict(dict)
    for part in parts:
        for index, programs in part.items():
            for program, tally in programs.items():
                before = totals[index].get(program)
                totals[index][program] = Tally.total([before, tally]) if before else tally
    return dict(totals)
