"""Takes one shard of an audit through the steps.

Every shard reads the ledgers, and takes its share of the entries and of the finals' worlds.
The rest is quick, and falls to the first shard.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from evaluator import __version__
from evaluator.contest import paths
from evaluator.contest.audit import files
from evaluator.contest.audit.entries import check_entries
from evaluator.contest.audit.finals import published_tallies, replay
from evaluator.contest.audit.history import History, check_history
from evaluator.contest.audit.ledgers import LEDGER_PATH, Ledger, check_between, read_ledger
from evaluator.contest.audit.pulls import PullHistory, check_pulls
from evaluator.contest.audit.receipts import check_receipts
from evaluator.contest.audit.report import Part, SeasonSummary, Subject
from evaluator.contest.audit.steps import Notes, Step
from evaluator.contest.finals import Tallies
from evaluator.contest.season import Entry
from evaluator.contest.snapshot import Snapshot
from evaluator.documents import sha256
from evaluator.parallel import Progress, Shard, unwatched

Watch = Callable[[str], AbstractContextManager[Progress]]
"""Given the title of a long task."""

_WHOLE = Shard()


@dataclass(frozen=True)
class Audit:
    """What an audit is given. `entry`, as SEASON/NAME, narrows it to that entry's evidence."""

    snapshot: Snapshot
    page: files.Page
    history: Callable[[], History]
    commit: str | None = None
    github: PullHistory | None = None
    receipts: Sequence[bytes] = ()
    entry: str | None = None

    def run(
        self,
        shard: Shard = _WHOLE,
        workers: int | None = None,
        watch: Watch = lambda _: nullcontext(unwatched),
    ) -> Part:
        notes, snapshot = Notes(), self.snapshot
        names = filter(None, map(LEDGER_PATH.fullmatch, snapshot.files(paths.LEDGERS)))
        ids = {found[0]: found[1] for found in names}
        stored = snapshot.read(list(ids))
        # Steps 1, 7 and 8.
        of_ledgers = notes if shard.number == 1 else Notes()
        ledgers = {
            ids[path]: read_ledger(ids[path], stored[path], of_ledgers) for path in sorted(stored)
        }
        entries = [
            (ledger, entry)
            for ledger in ledgers.values()
            for entry in (ledger.season.entries if ledger.season else ())
            if self.entry in (None, f"{ledger.id}/{entry.name}")
        ]
        published: dict[str, Tallies] = {}
        if shard.number == 1:
            chosen = entries[0][1] if self.entry and entries else None
            self._check_ledgers(ledgers, stored, workers, notes)
            self._check_witnesses(ledgers, chosen, notes)
            if self.entry is None:
                published = self._check_published(list(ledgers.values()), notes)
            else:
                self._note_narrowing(self.entry, chosen, notes)
        # Steps 4, 5 and 6.
        with watch("Entries") as progress:
            check_entries(shard.take(entries), snapshot, workers, progress, notes)
        # Step 10's runs.
        replayed = {}
        for ledger in () if self.entry else ledgers.values():
            with watch(f"Finals of {ledger.id}") as progress:
                if share := replay(ledger, snapshot, shard, workers, progress, notes):
                    replayed[ledger.id] = share
        seasons = [_summary(it, stored[paths.ledger(it.id)]) for it in ledgers.values()]
        return Part(
            schema="season-audit-shard-v1",
            subject=Subject(
                evaluator=__version__, commit=self.commit, entry=self.entry, seasons=seasons
            ),
            number=shard.number,
            count=shard.count,
            notes=list(notes),
            published=published,
            replayed=replayed,
        )

    def _check_ledgers(
        self,
        ledgers: Mapping[str, Ledger],
        stored: Mapping[str, bytes],
        workers: int | None,
        notes: Notes,
    ) -> None:
        """Steps 2 and 3, and step 7 between seasons."""
        if not ledgers:
            notes.obstacle(Step.LEDGER, paths.LEDGERS, "There is no season here to audit.")
        check_history(self.history(), stored, workers, notes)
        whole = [it.season for it in ledgers.values() if it.season and it.whole]
        for season in whole:
            files.check_manifest(season, self.snapshot, notes)
        check_between(whole, notes)

    def _check_witnesses(
        self, ledgers: Mapping[str, Ledger], chosen: Entry | None, notes: Notes
    ) -> None:
        """Steps 11 and 12: what others hold."""
        if self.github:
            check_pulls(self.github, ledgers, chosen, notes)
        else:
            notes.gap(Step.PULLS, "", "They were not read. --repo OWNER/NAME reads them.")
        check_receipts(self.receipts, ledgers, notes)

    def _check_published(self, ledgers: Sequence[Ledger], notes: Notes) -> dict[str, Tallies]:
        """Step 4's extra files, step 9, and the tallies that step 10 must arrive at."""
        files.check_extras(self.snapshot.files(paths.MANIFESTS, paths.EVIDENCE), ledgers, notes)
        whole = [it.season for it in ledgers if it.season and it.whole]
        if whole and len(whole) == len(ledgers):
            files.check_page(whole, self.snapshot, self.page, notes)
        published = {}
        for season in whole:
            files.check_board(season, self.snapshot, notes)
            if (tallies := published_tallies(season, self.snapshot, notes)) is not None:
                published[season.id] = tallies
        return published

    @staticmethod
    def _note_narrowing(name: str, chosen: Entry | None, notes: Notes) -> None:
        if chosen is None:
            message = "No ledger has this entry. Name one like season-0001/someone-1."
            notes.obstacle(Step.FILES, name, message)
        for step in (Step.BOARDS, Step.FINALS):
            notes.gap(step, "", "Only the ledgers and one entry's evidence were checked.")


def _summary(ledger: Ledger, data: bytes) -> SeasonSummary:
    season = ledger.season
    return SeasonSummary(
        id=ledger.id,
        ledger_hash=sha256(data),
        lines=len(ledger.texts),
        entries=len(season.entries) if season else 0,
        status=season.status if season else None,
        public_key=season.opened.public_key if season else None,
    )
