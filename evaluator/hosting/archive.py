"""The contest on its default branch, and the one loop through which anything is committed."""

import random
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluator.contest import paths
from evaluator.contest.contest import Contest
from evaluator.contest.season import Season
from evaluator.hosting.job import Job
from evaluator.hosting.store import GitError, GitStore, Tip
from evaluator.hosting.waiting import wait
from evaluator.publish.standings_page import standings_page

_STALLS = 5
_PATIENCE = 15 * 60


@dataclass(frozen=True)
class Proposal:
    """A commit of a season that has gained ledger lines, and of any evidence that they name."""

    message: str
    season: Season
    evidence: Mapping[str, bytes] = field(default_factory=dict)


class Archive:
    """`tip` and `contest` are the branch as it was last fetched."""

    tip: Tip

    def __init__(self, store: GitStore) -> None:
        self.store = store
        self.contest = Contest({})
        self._matches_tip = False

    def refresh(self) -> None:
        self.tip = self.store.fetch()
        self.contest = Contest.load(self.tip, self.contest)
        self._matches_tip = True

    def commit(self, propose: Callable[[Contest], Proposal | None]) -> bool:
        """Commit what `propose` makes of the tip, asking again whenever another writer gets ahead.

        The fast-forward push is the lock. Git's answer does not say whether a push landed, so
        only the ledger is believed. Returns False if `propose` found nothing to do.
        """
        offered: list[tuple[str, int, bytes]] = []
        stalls, give_up = 0, time.monotonic() + _PATIENCE
        if not self._matches_tip:
            self.refresh()
        while not any(self._has_line(*line) for line in offered):
            if stalls == _STALLS or time.monotonic() > give_up:
                raise GitError(
                    "The default branch did not take the commit. If GitHub is up, check that no "
                    "rule blocks pushes by Actions (`platonik host doctor`), and run the job again."
                )
            self._matches_tip = False  # proposing appends to the contest
            if (proposal := propose(self.contest)) is None:
                return False
            season, parent, started = proposal.season, self.tip, time.monotonic()
            offered.append((season.id, len(season.texts), season.texts[-1]))
            files = {
                **proposal.evidence,
                **self.contest.files_of(season),
                paths.STANDINGS_PAGE: standings_page(self.contest),
            }
            if not self.store.push(parent, proposal.message, files):
                # Rivals spread out, over a span that grows with the cost and number of tries.
                span = (time.monotonic() - started) * 2 ** min(len(offered), 4)
                time.sleep(random.uniform(0, min(span, 20)))
                wait(2**stalls - 1)
            self.refresh()
            stalls = stalls + 1 if self.tip.commit == parent.commit else 0
        return True

    def _has_line(self, season_id: str, number: int, text: bytes) -> bool:
        season = self.contest.seasons.get(season_id)
        return season is not None and season.texts[number - 1 : number] == [text]


@contextmanager
def open_store(job: Job) -> Iterator[GitStore]:
    with TemporaryDirectory(prefix="season-") as directory:
        url = f"{job.server_url}/{job.repository}.git"
        yield GitStore(Path(directory), url, job.default_branch, job.token)
