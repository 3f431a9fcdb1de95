"""An entrant's files as the commands read them, and the words for what becomes of one."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from evaluator.cli.files import RESULT_LIMIT, read_start
from evaluator.contest.admission import Candidate, check_size, read_entry
from evaluator.contest.blame import blaming_tracks
from evaluator.contest.records import CaseScore
from evaluator.contest.refusals import Refusal
from evaluator.contest.submission import new_submission
from evaluator.documents import canonical, load
from evaluator.errors import EvaluatorError, inert
from evaluator.track import AnyTrack, Track, challenge_id, find_track, track_names


class EntryFile(NamedTuple):
    """`data` is what a pull request would add."""

    data: bytes
    candidate: Candidate


def challenge_index(text: str) -> int:
    """An argument's type."""
    found = re.fullmatch(r"(?:challenge-)?0*([1-9][0-9]{0,3})", text)
    if not found:
        raise ArgumentTypeError(f"{text!r} is not a challenge, such as challenge-0001 or 1")
    return int(found[1])


def add_challenge_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--challenge",
        type=challenge_index,
        help="in place of the one that the file names; a bare file, such as a .wasm, needs it",
    )


def add_track_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--track", metavar="NAME", help="the file names its track; if you do too, they must agree"
    )


def require_track(wanted: str | None, name: str, found: AnyTrack) -> None:
    """Checks `--track` against the track that the file `name` is for."""
    if wanted is not None and find_track(wanted) is not found:
        raise EvaluatorError("usage", f"{name} is for the {found.name} track, not {wanted}.")


def load_entry(name: str, challenge: int | None = None) -> EntryFile:
    """A submission, or a track's bare file. Any fault in the contents is a Refusal."""
    return _entry_in(name, _read(name), challenge)


def runnable_entry(name: str, challenge: int | None, data: bytes | None = None) -> Candidate:
    """For commands to which a refusal is an error. `data` is the file, if it has been read."""
    try:
        return _entry_in(name, _read(name) if data is None else data, challenge).candidate
    except Refusal as refusal:
        raise EvaluatorError(refusal.code, f"{name}: {refusal.message}", refusal.faults) from None


def bare_track(name: str) -> AnyTrack | None:
    """The track whose bare files are named like this one."""
    suffix = Path(name).suffix.lower()
    if suffix in ("", ".json"):
        return None
    return next((track for track in _tracks() if track.bare_suffix == suffix), None)


@blaming_tracks()
def _entry_in(name: str, data: bytes, challenge: int | None) -> EntryFile:
    if track := bare_track(name):
        if challenge is None:
            raise EvaluatorError("usage", f"{name} names no challenge. Give one with --challenge.")
        data = canonical(new_submission(track, track.challenge(challenge), track.wrap(data)))
    try:
        candidate = read_entry(data)
        if challenge in (None, candidate.challenge.index):
            return EntryFile(data, candidate)
    except Refusal as refusal:
        # These two depend on the challenge that is about to be replaced.
        if challenge is None or refusal.code not in ("unknown_challenge", "illegal_program"):
            raise
    assert challenge is not None
    data = canonical({**load(data), "challenge": challenge_id(challenge)})
    return EntryFile(data, read_entry(data))


def refusal_lines(code: str, message: str, faults: Sequence[str], fix: str) -> list[str]:
    return [
        f"refused ({inert(code)}). {inert(message)}",
        *(f"  {inert(fault)}" for fault in faults),
        f"What to change: {inert(fix)}",
    ]


def case_lines(cases: Sequence[CaseScore], label: str) -> list[str]:
    def outcome(case: CaseScore) -> str:
        return "passed" if case.passed else "FAILED" + (f": {inert(case.why)}" if case.why else "")

    width = max(len(f"{number:,}") for case in cases for number in (case.work, case.par))
    return [
        f"  {label}-{number}  work {case.work:>{width},}  par {case.par:>{width},}  {outcome(case)}"
        for number, case in enumerate(cases, 1)
    ]


def _read(name: str) -> bytes:
    """Refuses, before it is parsed, a file that no track would take."""
    data = read_start(name, RESULT_LIMIT)
    # The usual limit comes first, as it spares loading the other tracks.
    if len(data) > Track.entry_limit:
        check_size(len(data), _tracks())
    return data


def _tracks() -> list[AnyTrack]:
    return [find_track(name) for name in track_names()]
