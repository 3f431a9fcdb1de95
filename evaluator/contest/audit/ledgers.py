"""Steps 1, 7 and 8, which need nothing but the ledgers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from evaluator.contest import paths
from evaluator.contest.audit.steps import Notes, Step
from evaluator.contest.ledger import Line, broken_link, has_signature, read_line, split_lines
from evaluator.contest.manifest import (
    ALLOWANCE_LIMIT,
    FINALS_LIMIT,
    WINDOW_LIMIT,
    commitment,
    entry_root,
)
from evaluator.contest.records import Opened, Scored
from evaluator.contest.rules import check_next
from evaluator.contest.season import Entry, Season, entry_name, short_name
from evaluator.errors import EvaluatorError
from evaluator.track import AnyTrack

LEDGER_PATH = re.compile(rf"{paths.LEDGERS}/(season-[0-9]{{4}})\.jsonl")


@dataclass
class Ledger:
    """As much of a ledger as could be read."""

    id: str
    texts: list[bytes]
    season: Season | None = None
    track: AnyTrack | None = None
    whole: bool = True
    """Every line is in `season`, so what follows from the ledger can be worked out."""
    too_new: bool = False

    def place(self, number: int) -> str:
        return f"{paths.ledger(self.id)}:{number}"

    def text(self, number: int) -> bytes | None:
        return self.texts[number - 1] if number <= len(self.texts) else None


def read_ledger(season_id: str, data: bytes, notes: Notes) -> Ledger:
    """Unlike the fold that scoring uses, this goes on after a fault."""
    if b"\r\n" in data:
        message = "Its line ends are CR LF. If git did that, clone with core.autocrlf=false."
        notes.finding(Step.LEDGER, paths.ledger(season_id), message)
    if not data.endswith(b"\n"):
        notes.finding(Step.LEDGER, paths.ledger(season_id), "It does not end with a newline.")
    ledger = Ledger(season_id, split_lines(data.replace(b"\r\n", b"\n")))
    for number, line, text in _lines(ledger, notes):
        if ledger.season and not isinstance(line.record, Opened):
            _apply(ledger, ledger.season, number, line, notes)
        elif number == 1 and isinstance(line.record, Opened):
            ledger.season = Season(line, text)
            _check_limits(ledger, ledger.season, notes)
        else:
            ledger.whole = False
        if ledger.season and not has_signature(text, ledger.season.opened.public_key):
            notes.finding(Step.LEDGER, ledger.place(number), "The season's key did not sign it.")
    if not ledger.whole:
        for step in (Step.MANIFEST, Step.TERMS, Step.BOARDS, Step.FINALS):
            notes.gap(step, season_id, "Its ledger cannot be followed to the end.")
    if ledger.season:
        _find_track(ledger, ledger.season, notes)
        _check_reveal(ledger, ledger.season, notes)
        _list_exclusions(ledger.season, notes)
    else:
        for step in (Step.FILES, Step.CASES, Step.REPLAY, Step.REVEAL):
            notes.gap(step, season_id, "Its ledger has no opening line that can be read.")
    return ledger


def check_between(seasons: Sequence[Season], notes: Notes) -> None:
    """The rules that no single ledger can keep."""
    open_of: dict[str, Season] = {}
    charged: dict[tuple[int, int], Season] = {}
    for season in seasons:
        if season.status == "open":
            other = open_of.setdefault(season.opened.track, season)
            if other is not season:
                notes.finding(Step.TERMS, season.id, f"{other.id} is open on the same track.")
        for pull in () if season.opened.example else season.by_pull:
            other = charged.setdefault((season.opened.repository_id, pull), season)
            if other is not season:
                notes.finding(Step.TERMS, season.id, f"{other.id} charged pull request {pull} too.")


def place_of(entry: Entry) -> str:
    return f"{paths.ledger(entry.line.season)}:{entry.line.number}"


@contextmanager
def following(notes: Notes, step: Step, place: str) -> Iterator[None]:
    """For work on a ledger's values. Whoever has the key can sign a year 1 or a vast number."""
    try:
        yield
    except EvaluatorError as error:
        notes.finding(step, place, error.message)
    except (ValueError, OverflowError):
        notes.finding(step, place, "It rests on a number or a date that is out of range.")


def _lines(ledger: Ledger, notes: Notes) -> Iterator[tuple[int, Line, bytes]]:
    """The season's readable lines, each with its place in the file."""
    # Lines are held to the one before, so a line that was removed is one finding and not many.
    expected, previous = 1, None
    for number, text in enumerate(ledger.texts, 1):
        try:
            line = read_line(text)
        except EvaluatorError as error:
            ledger.whole, ledger.too_new = False, error.code == "format_too_new"
            if ledger.too_new:
                notes.obstacle(Step.LEDGER, ledger.place(number), error.message)
                return
            notes.finding(Step.LEDGER, ledger.place(number), error.message)
        else:
            if problem := broken_link(line, ledger.id, expected, previous):
                notes.finding(Step.LEDGER, ledger.place(number), problem)
            expected = line.number
            if line.season == ledger.id:
                yield number, line, text
            else:
                ledger.whole = False
        expected, previous = expected + 1, text


def _apply(ledger: Ledger, season: Season, number: int, line: Line, notes: Notes) -> None:
    # After a lost line the state is unknown, and an honest record could look like a breach.
    if ledger.whole:
        with following(notes, Step.TERMS, ledger.place(number)):
            check_next(season, line.record)
    if isinstance(line.record, Scored) and line.record.challenge not in season.window:
        ledger.whole = False
    else:
        season.apply(line, ledger.texts[number - 1])


def _check_limits(ledger: Ledger, season: Season, notes: Notes) -> None:
    terms = season.opened.terms
    for what, size, limit in (
        ("window", len(terms.window), WINDOW_LIMIT),
        ("allowance", terms.allowance, ALLOWANCE_LIMIT),
        ("size of the finals", terms.finals_size, FINALS_LIMIT),
    ):
        if size > limit:
            notes.finding(Step.TERMS, ledger.place(1), f"The {what} is above {limit:,}.")
            ledger.whole = False


def _find_track(ledger: Ledger, season: Season, notes: Notes) -> None:
    try:
        track = season.track()
        challenges = [track.challenge(index) for index in season.window]
    except EvaluatorError as error:
        fix = (
            f"Install the track as the season had it, with evaluator "
            f"{season.last.evaluator.version}, and audit again."
        )
        notes.obstacle(Step.REPLAY, season.id, f"{error.message} {fix}")
        notes.gap(Step.CASES, season.id, "Its track is needed to draw the cases.")
        return
    ledger.track = track
    for challenge, listed in zip(challenges, season.window.values(), strict=True):
        if (listed.family, listed.band) != (challenge.family, challenge.band):
            message = f"{challenge.id} is {challenge.family}, band {challenge.band}, not as listed."
            notes.finding(Step.TERMS, ledger.place(1), message)


def _check_reveal(ledger: Ledger, season: Season, notes: Notes) -> None:
    if season.salt is None:
        message = "Until its salt is revealed, nothing shows that each root came from that salt."
        notes.gap(Step.REVEAL, season.id, message)
    elif commitment(season.id, season.salt) != season.opened.commitment:
        message = "The revealed salt is not the one that this line commits to."
        notes.finding(Step.REVEAL, ledger.place(1), message)
    else:
        for entry in season.entries:
            scored = entry.scored
            root = f"{entry_root(season.salt, scored.entrant, scored.challenge, scored.entry):016x}"
            if root != scored.root:
                message = f"The salt gives {entry.name} the root {root}, not {scored.root}."
                notes.finding(Step.REVEAL, place_of(entry), message)


def _list_exclusions(season: Season, notes: Notes) -> None:
    for (entrant, number), reason in season.voids.items():
        name = entry_name(entrant, number) if number else short_name(entrant)
        notes.fact(Step.TERMS, season.id, f"{name} is void: {reason}")
    for pull in season.abandoned:
        notes.fact(Step.TERMS, season.id, f"Pull request {pull} was left unscored at the close.")
