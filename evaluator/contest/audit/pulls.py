"""Step 11: the ledgers against the pull requests, which a force push does not rewrite."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Literal, NamedTuple, Protocol

from evaluator.contest.admission import read_entry, utc
from evaluator.contest.audit.ledgers import Ledger, place_of
from evaluator.contest.audit.receipts import contradiction
from evaluator.contest.audit.steps import Notes, Step
from evaluator.contest.ledger import read_line
from evaluator.contest.season import Entry, Season
from evaluator.errors import EvaluatorError

# For so long, a batch posts the verdict of a pull request that someone closed too soon.
TOLD_WITHIN = timedelta(days=7)


class PullRequest(NamedTuple):
    """There is no `author` once the account is deleted."""

    number: int
    author: int | None
    head: str
    opened: datetime
    is_open: bool
    labelled_scored: bool


class Remark(NamedTuple):
    """What one of the evaluator's comments says. A verdict holds a `receipt`."""

    pull: int
    kind: Literal["verdict", "admitted", "declined", "other"]
    receipt: bytes = b""
    edited: bool = False


class PullHistory(Protocol):
    """A repository on GitHub. Each method raises an EvaluatorError if it cannot find out."""

    name: str
    now: datetime

    def repository_id(self) -> int: ...

    def pulls(self) -> Iterator[PullRequest]: ...

    def remarks(self, pull: int | None = None) -> Iterator[Remark]:
        """Those on one pull request, or on all."""

    def proposals(self, commit: str, size_limit: int) -> list[bytes]:
        """The files directly in a commit's `season/entries/`."""

    def latest(self, season: str) -> Season | None:
        """A season as the default branch has it at this moment."""


def check_pulls(
    github: PullHistory, ledgers: Mapping[str, Ledger], chosen: Entry | None, notes: Notes
) -> None:
    """With a `chosen` entry, its programs are also fetched from its pull request."""
    if any(ledger.too_new for ledger in ledgers.values()):
        notes.gap(Step.PULLS, "", "A newer evaluator's comments may have another form.")
        return
    check = _Check(github, ledgers, notes)
    stages: dict[str, Callable[[], None]] = {
        "authors and heads": check.pulls,
        "verdicts": check.verdicts,
        "moved heads": lambda: check.contents(chosen),
    }
    for position, stage in enumerate(stages.values()):
        try:
            stage()
        except EvaluatorError as error:
            undone = "; ".join(list(stages)[position:])
            advice = " Set GH_TOKEN, or wait an hour." if error.code == "rate_limited" else ""
            message = f"Not all were checked: {undone}. {error.message}{advice}"
            notes.obstacle(Step.PULLS, github.name, message)
            return


class _Check:
    def __init__(self, github: PullHistory, ledgers: Mapping[str, Ledger], notes: Notes) -> None:
        self._github = github
        self._ledgers = ledgers
        self._notes = notes
        self._latest = cache(github.latest)
        self._entries: list[Entry] = []
        self._pulls: dict[int, PullRequest] = {}
        self._beyond: list[tuple[str, Remark, str]] = []

    def pulls(self) -> None:
        self._entries = list(self._hosted_entries())
        self._pulls = {pull.number: pull for pull in self._github.pulls()}
        for entry in self._entries:
            scored, pull = entry.scored, self._pulls.get(entry.scored.pull)
            if pull is None:
                self._finding(
                    entry, "does not exist, or GitHub hides it with its author's account."
                )
                continue
            if pull.author is None:
                self._notes.gap(Step.PULLS, f"#{pull.number}", "Its author's account is deleted.")
            elif pull.author != scored.account:
                self._finding(entry, f"is by account {pull.author}, not {scored.account}.")
            if pull.opened > scored.submitted:
                self._finding(entry, f"was opened later than this says, at {utc(pull.opened)}.")

    def verdicts(self) -> None:
        # Listed after the pull requests, so one that was seen labelled has its verdict by now.
        told: set[int] = set()
        screened: dict[int, str] = {}
        for remark in self._github.remarks():
            if remark.kind == "verdict":
                told.add(remark.pull)
                self._check_verdict(remark)
            else:
                screened.setdefault(remark.pull, remark.kind)
        for entry in self._entries:
            if entry.scored.pull in self._pulls and entry.scored.pull not in told:
                self._check_untold(entry, self._pulls[entry.scored.pull])
        # Asked last, so that the answer is no older than any verdict.
        for season_id, remark, complaint in self._beyond:
            if self._is_newer(season_id, remark):
                self._notes.gap(
                    Step.PULLS, f"#{remark.pull}", "It was scored after this copy was made."
                )
            else:
                self._notes.finding(Step.PULLS, f"#{remark.pull}", complaint)
        accounted = told | {entry.scored.pull for entry in self._entries}
        for pull in self._pulls.values():
            if pull.number not in accounted:
                self._list_unscored(pull, screened.get(pull.number))

    def contents(self, chosen: Entry | None) -> None:
        """This takes requests for each entry, so it is kept for those that need it."""
        for entry in self._entries:
            pull, track = self._pulls.get(entry.scored.pull), self._ledgers[entry.line.season].track
            if pull and track and (entry is chosen or pull.head != entry.scored.head):
                files = self._github.proposals(entry.scored.head, track.entry_limit)
                if not any(_is_entry(data, entry) for data in files):
                    self._finding(entry, f"did not send these programs in {entry.scored.head}.")
                elif pull.head != entry.scored.head:
                    message = "Its head has moved. The scored commit exists and holds the entry."
                    self._notes.fact(Step.PULLS, f"#{pull.number}", message)
        if self._entries and chosen is None:
            message = "With --entry, the scored programs are also compared with those at the head."
            self._notes.fact(Step.PULLS, "", message)

    def _hosted_entries(self) -> Iterator[Entry]:
        own_id = self._github.repository_id()
        for season in (ledger.season for ledger in self._ledgers.values() if ledger.season):
            if season.opened.example:
                self._notes.gap(Step.PULLS, season.id, "It is an example, with no pull requests.")
            elif season.opened.repository_id != own_id:
                message = (
                    f"It was held in another repository, then named {season.opened.repository}."
                )
                self._notes.gap(Step.PULLS, season.id, message)
            else:
                yield from season.entries

    def _check_verdict(self, remark: Remark) -> None:
        """Every verdict counts, so calling a season an example hides nothing that was told."""
        place, notes = f"#{remark.pull}", self._notes
        try:
            line = read_line(remark.receipt)
        except EvaluatorError as error:
            note = notes.obstacle if error.code == "format_too_new" else notes.finding
            note(Step.PULLS, place, f"Its verdict's receipt cannot be read. {error.message}")
            return
        ledger = self._ledgers.get(line.season)
        if line.record.kind != "scored" or line.record.pull != remark.pull:
            notes.finding(Step.PULLS, place, "Its verdict holds a line that is not about it.")
        elif not (problem := contradiction(line, remark.receipt, ledger)):
            if remark.edited:
                notes.gap(Step.PULLS, place, "Its verdict was edited. Read the edits on GitHub.")
        elif ledger is None or ledger.text(line.number) is None:
            self._beyond.append((line.season, remark, f"Its verdict's receipt {problem}"))
        else:
            notes.finding(Step.PULLS, place, f"Its verdict's receipt {problem}")

    def _is_newer(self, season_id: str, remark: Remark) -> bool:
        """Whether the repository has since added this line to the very ledger that we hold."""
        held = self._ledgers[season_id].texts if season_id in self._ledgers else []
        latest = self._latest(season_id)
        entry = latest.by_pull.get(remark.pull) if latest else None
        return bool(
            latest and entry and entry.text == remark.receipt and latest.texts[: len(held)] == held
        )

    def _check_untold(self, entry: Entry, pull: PullRequest) -> None:
        # A comment that is deleted while the list is read shifts another off its page.
        verdicts = [it for it in self._github.remarks(pull.number) if it.kind == "verdict"]
        is_recent = abs(self._github.now - entry.line.time) < TOLD_WITHIN
        if verdicts:
            self._check_verdict(verdicts[0])
        elif not pull.labelled_scored and (pull.is_open or is_recent):
            self._notes.gap(Step.PULLS, f"#{pull.number}", "Its verdict is not posted yet.")
        else:
            self._finding(entry, "has no verdict.")

    def _list_unscored(self, pull: PullRequest, screened: str | None) -> None:
        place, notes = f"#{pull.number}", self._notes
        if pull.labelled_scored:
            notes.finding(Step.PULLS, place, "It is labelled as scored, with no line or verdict.")
        elif screened == "declined":
            notes.fact(Step.PULLS, place, "A maintainer declined this entry.")
        elif screened == "admitted" and pull.is_open:
            notes.fact(Step.PULLS, place, "This entry waits to be scored.")
        elif screened == "admitted":
            notes.fact(Step.PULLS, place, "This entry could be scored, but was closed unscored.")
        elif screened is None and pull.is_open:
            notes.fact(Step.PULLS, place, "It is open. If it is an entry, it was not screened.")

    def _finding(self, entry: Entry, problem: str) -> None:
        message = f"Pull request {entry.scored.pull} {problem}"
        self._notes.finding(Step.PULLS, place_of(entry), message)


def _is_entry(data: bytes, entry: Entry) -> bool:
    try:
        sent = read_entry(data)
    except EvaluatorError:
        return False
    scored = entry.scored
    return (sent.challenge.index, sent.submission_hash) == (
        scored.challenge,
        scored.submission_hash,
    )
