"""Steps 3 and 9, the files that follow from the ledgers, and step 4's search for extra files."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from evaluator.contest import paths
from evaluator.contest.audit.ledgers import Ledger, following
from evaluator.contest.audit.steps import Notes, Step
from evaluator.contest.contest import Contest, season_ids
from evaluator.contest.season import Season
from evaluator.contest.snapshot import Snapshot
from evaluator.documents import pretty
from evaluator.errors import EvaluatorError

MISSING = "It is missing."

# Left by git's users and by file browsers. No command reads them.
_CLUTTER = {".gitkeep", ".DS_Store", "Thumbs.db", "desktop.ini"}


class Page(NamedTuple):
    """How this evaluator writes `season/README.md`."""

    layout: int
    render: Callable[[Contest], bytes]


def check_manifest(season: Season, snapshot: Snapshot, notes: Notes) -> None:
    path = paths.manifest(season.id)
    found = snapshot.read([path]).get(path)
    with following(notes, Step.MANIFEST, path):
        compare(notes, Step.MANIFEST, path, found, pretty(season.manifest()))


def check_board(season: Season, snapshot: Snapshot, notes: Notes) -> None:
    path = paths.board(season.id)
    found = snapshot.read([path]).get(path)
    with following(notes, Step.BOARDS, path):
        compare(notes, Step.BOARDS, path, found, season.board_file())


def check_page(seasons: Sequence[Season], snapshot: Snapshot, page: Page, notes: Notes) -> None:
    path = paths.STANDINGS_PAGE
    files = snapshot.read([path, *(paths.finals(season.id) for season in seasons)])
    _, layout = max((season.last.time, season.last.layout) for season in seasons)
    if path in files and layout != page.layout:
        message = f"It has layout {layout}, and this evaluator writes only layout {page.layout}."
        notes.gap(Step.BOARDS, path, message)
        return
    finals = {it.id: files.get(paths.finals(it.id), b"") for it in seasons}
    contest = Contest({season.id: season for season in reversed(seasons)}, finals)
    with following(notes, Step.BOARDS, path):
        try:
            compare(notes, Step.BOARDS, path, files.get(path), page.render(contest))
        except EvaluatorError as error:  # step 10 has the finding
            notes.gap(Step.BOARDS, path, f"It cannot be worked out, as {error.message}")


def check_extras(listed: Sequence[str], ledgers: Sequence[Ledger], notes: Notes) -> None:
    if any(ledger.too_new for ledger in ledgers):
        notes.gap(
            Step.FILES, "", "A newer format may have files that this evaluator does not know."
        )
        return
    unread = {ledger.id for ledger in ledgers if ledger.season is None}
    named = {paths.STANDINGS_PAGE}
    for season in (ledger.season for ledger in ledgers if ledger.season):
        named |= {paths.manifest(season.id), paths.ledger(season.id), paths.board(season.id)}
        named |= {paths.finals(season.id)} if season.finals_hash else set()
        named |= {path for it in season.entries for path in (it.entry_path, it.result_path)}
    for path in listed:
        directory, _, name = path.rpartition("/")
        if path in named or name in _CLUTTER or season_ids([path]) & unread:
            continue
        advice = " An entry's pull request is never merged." if directory == paths.ENTRIES else ""
        notes.finding(Step.FILES, path, "No ledger names this file." + advice)


def compare(notes: Notes, step: Step, path: str, found: bytes | None, expected: bytes) -> None:
    if found is None:
        notes.finding(step, path, MISSING)
    elif found != expected:
        pairs = enumerate(zip_longest(found.split(b"\n"), expected.split(b"\n")), 1)
        number, line = next((number, ours) for number, (its, ours) in pairs if its != ours)
        should = f"read: {line.decode().strip()[:200]}" if line else "be empty, or not be there."
        notes.finding(
            step, path, f"It does not follow from the ledger. Line {number} should {should}"
        )
