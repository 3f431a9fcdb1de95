"""Step 10. The finals file must rank its own tallies rightly, and those must be the true ones.

The tallies are sums over all worlds, so they are compared only when every shard is in.
"""

from evaluator.contest import paths
from evaluator.contest.audit.files import compare
from evaluator.contest.audit.ledgers import Ledger, following
from evaluator.contest.audit.steps import SHORT_OF_TIME, TRACK_CHANGED, Notes, Step
from evaluator.contest.finals import Tallies, finals_file, read_finals
from evaluator.contest.playoff import added, play
from evaluator.contest.records import Hash, Stored
from evaluator.contest.season import Season
from evaluator.contest.snapshot import Snapshot
from evaluator.errors import EvaluatorError
from evaluator.parallel import Progress, Shard
from evaluator.track import challenge_id


class Replay(Stored):
    """One shard's tallies. A `doubtful` program came near a limit of time."""

    tallies: Tallies
    doubtful: list[Hash]


def published_tallies(season: Season, snapshot: Snapshot, notes: Notes) -> Tallies | None:
    if season.finals_hash is None or season.salt is None:
        notes.gap(Step.FINALS, season.id, "It has had no finals, so its standings are provisional.")
        return None
    path, tallies = paths.finals(season.id), None
    found = snapshot.read([path]).get(path)
    with following(notes, Step.FINALS, path):
        tallies = read_finals(season, found)
        compare(notes, Step.FINALS, path, found, finals_file(season, tallies))
    return tallies


def replay(
    ledger: Ledger,
    snapshot: Snapshot,
    shard: Shard,
    workers: int | None,
    progress: Progress,
    notes: Notes,
) -> Replay | None:
    if not (ledger.whole and ledger.season and ledger.season.finals_hash):
        return None
    if ledger.track is None:
        notes.gap(Step.FINALS, ledger.id, "Its track is needed to run the finals again.")
        return None
    doubtful: set[str] = set()
    try:
        tallies = play(ledger.season, snapshot, shard, workers, progress, doubtful)
    except EvaluatorError as error:
        notes.obstacle(Step.FINALS, ledger.id, f"The finals cannot be run again. {error.message}")
        return None
    return Replay(tallies=tallies, doubtful=sorted(doubtful))


def check_tallies(season_id: str, published: Tallies, shards: list[Replay], notes: Notes) -> None:
    path = paths.finals(season_id)
    for index, programs in added(shard.tallies for shard in shards).items():
        for program, tally in programs.items():
            if published.get(index, {}).get(program) == tally:
                continue
            message = (
                f"On {challenge_id(index)}, program {program} passes {tally.cases_passed} of "
                f"{tally.cases_total} worlds, with work {tally.work}, cost {tally.cost} and "
                f"par {tally.par}. The file says otherwise."
            )
            if any(program in shard.doubtful for shard in shards):
                notes.obstacle(Step.FINALS, path, f"{message} {SHORT_OF_TIME}")
            else:
                notes.finding(Step.FINALS, path, message)
                notes.gap(Step.FINALS, season_id, TRACK_CHANGED)
