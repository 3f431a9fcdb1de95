"""A season's state: the fold of its ledger, which is the one source of truth."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from evaluator.contest import paths
from evaluator.contest.board import BoardEntry, season_board
from evaluator.contest.keys import SeasonKeys
from evaluator.contest.ledger import Line, broken_link, has_signature, read_line, split_lines
from evaluator.contest.manifest import Manifest, new_manifest
from evaluator.contest.records import Amended, Finalized, Opened, Revealed, Ruling, Scored, Sealed
from evaluator.contest.tally import Tally
from evaluator.documents import pretty
from evaluator.errors import EvaluatorError
from evaluator.track import AnyTrack, find_track


@dataclass(slots=True)
class Entry:
    """A scored entry: its record, its signed line and that line's text."""

    scored: Scored
    line: Line
    text: bytes
    tally: Tally

    @property
    def name(self) -> str:
        return entry_name(self.scored.entrant, self.scored.entry)

    @property
    def entry_path(self) -> str:
        return paths.entry(self.line.season, self.name)

    @property
    def result_path(self) -> str:
        return paths.result(self.line.season, self.name)


class Void(NamedTuple):
    entrant: str
    entry: int | None


def short_name(entrant: str) -> str:
    return entrant.removeprefix("github:")


def entry_name(entrant: str, number: int) -> str:
    return f"{short_name(entrant)}-{number}"


class Season:
    """`apply` takes any line as it stands. `rules` says which lines may be written."""

    def __init__(self, first: Line, text: bytes) -> None:
        assert isinstance(first.record, Opened)
        self.id = first.season
        self.opened = first.record
        self.opened_at = first.time
        self.last = first
        self.texts = [text]
        self.status: Literal["open", "closed", "revealed"] = "open"
        terms = self.opened.terms
        self.window = {listed.index: listed for listed in terms.window}
        self.allowance = terms.allowance
        self.deadline = terms.deadline
        self.extensions: dict[int, datetime] = {}
        self.roster = None if terms.roster is None else {it.id: it.login for it in terms.roster}
        self.entries: list[Entry] = []
        self.by_pull: dict[int, Entry] = {}
        self.by_account: dict[int, list[Entry]] = {}
        self.accounts: dict[str, int] = {}
        self.voids: dict[Void, str] = {}
        self.abandoned: list[int] = []
        self.salt: bytes | None = None
        self.finals_hash: str | None = None

    def apply(self, line: Line, text: bytes) -> None:
        self.last = line
        self.texts.append(text)
        match record := line.record:
            case Scored():
                entry = Entry(record, line, text, Tally.of(record.cases))
                self.entries.append(entry)
                self.by_pull[record.pull] = entry
                self.by_account.setdefault(record.account, []).append(entry)
                self.accounts[record.entrant] = record.account
            case Amended():
                self._amend(record)
            case Ruling(kind="voided"):
                self.voids[Void(record.entrant, record.entry)] = record.reason
            case Ruling():
                self.voids.pop(Void(record.entrant, record.entry), None)
            case Sealed():
                self.status, self.abandoned = "closed", record.abandoned
            case Revealed():
                self.status, self.salt = "revealed", bytes.fromhex(record.salt)
            case Finalized():
                self.finals_hash = record.finals_hash

    def _amend(self, record: Amended) -> None:
        if record.deadline and record.account:
            self.extensions[record.account.id] = record.deadline
        elif record.deadline:
            self.deadline = record.deadline
        self.allowance = record.allowance or self.allowance
        if self.roster is not None:
            self.roster |= {account.id: account.login for account in record.enrolled}

    def entries_of(self, account: int) -> list[Entry]:
        return self.by_account.get(account, [])

    def next_entry(self, account: int) -> int:
        return len(self.entries_of(account)) + 1

    def attempts_left(self, account: int) -> int:
        return self.allowance - len(self.entries_of(account))

    def deadline_of(self, account: int) -> datetime | None:
        return self.deadline and max(self.deadline, self.extensions.get(account, self.deadline))

    def entrant_of(self, account: int, login: str) -> str:
        """An account keeps its first name for the season, and never gets another account's."""
        if earlier := self.entries_of(account):
            return earlier[0].scored.entrant
        entrant = f"github:{login.lower()}"
        return f"{entrant}.{account}" if entrant in self.accounts else entrant

    def void_reason(self, entry: Entry) -> str | None:
        entrant = entry.scored.entrant
        own = self.voids.get(Void(entrant, entry.scored.entry))
        return self.voids.get(Void(entrant, None), own)

    def counted(self) -> list[Entry]:
        """The entries that are on the boards."""
        if not self.voids:
            return self.entries
        return [entry for entry in self.entries if self.void_reason(entry) is None]

    def was_opened_by(self, secret: bytes) -> bool:
        return self._derive(secret).public_key == self.opened.public_key

    def _derive(self, secret: bytes) -> SeasonKeys:
        return SeasonKeys.derive(secret, self.id, self.opened.nonce)

    def keys(self, secret: bytes) -> SeasonKeys:
        """The season's keys, once it is shown that they signed this ledger."""
        if not self.was_opened_by(secret):
            raise EvaluatorError(
                "wrong_secret",
                f"SEASON_SECRET is not the secret that opened {self.id}. Restore it from its "
                "backup with `platonik host setup --restore-secret FILE`.",
            )
        # The chain carries this one signature back over every earlier line.
        if not has_signature(self.texts[-1], self.opened.public_key):
            raise _damaged(self.id, len(self.texts), "Its signature is wrong.")
        return self._derive(secret)

    def track(self) -> AnyTrack:
        """The season's track, if it is installed as the terms require."""
        track = find_track(self.opened.track)
        agreed, installed = self.opened.terms.versions, track.versions()
        if installed != agreed:
            raise EvaluatorError(
                "version_mismatch",
                f"{self.id} was opened with {_listed(agreed)}, but {_listed(installed)} is "
                "installed, which scores differently.",
            )
        return track

    def manifest(self) -> Manifest:
        salt = self.salt.hex() if self.salt else None
        return new_manifest(
            self.id, self.opened.commitment, list(self.window), self.allowance, self.status, salt
        )

    def ledger_file(self) -> bytes:
        return b"\n".join([*self.texts, b""])

    def board_file(self) -> bytes:
        entries = sorted(self.counted(), key=lambda entry: entry.name + ".json")
        return pretty(season_board(self.manifest(), map(self._board_entry, entries)))

    def derived_files(self) -> dict[str, bytes]:
        return {
            paths.manifest(self.id): pretty(self.manifest()),
            paths.board(self.id): self.board_file(),
        }

    def _board_entry(self, entry: Entry) -> BoardEntry:
        scored, tally = entry.scored, entry.tally
        return BoardEntry(
            scored.entrant,
            scored.challenge,
            self.window[scored.challenge].band,
            tally.cases_passed,
            tally.cases_total,
            tally.work,
            scored.program_bytes,
            scored.submission_hash,
            scored.tokens,
        )


def fold(season_id: str, ledger: bytes, earlier: Season | None = None) -> Season:
    """The state that a ledger ends in. If it only adds to `earlier`, that is carried forward."""
    texts = split_lines(ledger)
    season = earlier if earlier and texts[: len(earlier.texts)] == earlier.texts else None
    for position in range(len(season.texts) if season else 0, len(texts)):
        text, number = texts[position], position + 1
        try:
            line = read_line(text)
        except EvaluatorError as error:
            if error.code == "format_too_new":
                raise
            raise _damaged(season_id, number, error.message) from None
        if problem := broken_link(line, season_id, number, season.texts[-1] if season else None):
            raise _damaged(season_id, number, problem)
        if season is None:
            season = Season(line, text)
        elif isinstance(line.record, Scored) and line.record.challenge not in season.window:
            raise _damaged(season_id, number, "Its challenge is not in the window.")
        else:
            season.apply(line, text)
    assert season is not None
    return season


def _damaged(season_id: str, number: int, problem: str) -> EvaluatorError:
    return EvaluatorError(
        "invalid_ledger",
        f"{paths.ledger(season_id)} is damaged at line {number}. {problem} "
        "Run `platonik audit`, and restore the file from git history.",
    )


def _listed(versions: dict[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items()) or "no version"
