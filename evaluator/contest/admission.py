"""Whether an entry can be scored. The screen, scoring, `check` and the audit all ask here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from evaluator.contest import paths
from evaluator.contest.challenge import parse_index
from evaluator.contest.refusals import Refusal
from evaluator.contest.season import Entry, Season
from evaluator.contest.submission import (
    SCHEMA_SUFFIX,
    Submission,
    submission_type,
    track_names_by_schema,
)
from evaluator.documents import convert, digest, load, nearest_name, quote
from evaluator.errors import EvaluatorError, Fault
from evaluator.track import (
    AnyTrack,
    Challenge,
    challenge_id,
    default_track_name,
    find_track,
)


class Change(NamedTuple):
    """One file of a pull request. `status` is `added`, `modified`, `removed` and so on."""

    path: str
    status: str
    blob: str | None = None


@dataclass(frozen=True)
class Candidate:
    """An entry whose contents are beyond fault."""

    track: AnyTrack
    challenge: Challenge
    submission: Submission[Any]

    @property
    def submission_hash(self) -> str:
        return digest(self.submission.programs)


def is_in_entries(path: str) -> bool:
    return path.startswith(paths.ENTRIES + "/")


def entry_path(login: str, changes: Sequence[Change]) -> str:
    """The path of the one entry that a pull request adds."""
    own_name = re.compile(rf"{paths.ENTRIES}/{re.escape(login.lower())}-0*[1-9][0-9]*\.json")
    if len(changes) > 1:
        faults = [Fault(change.path, change.status) for change in changes]
        if all(it.status == "added" and own_name.fullmatch(it.path) for it in changes):
            message = f"The branch adds {len(changes)} entries; a pull request carries one."
            raise Refusal("earlier_entry_on_branch", message, faults)
        raise Refusal("other_changes", "The pull request changes more than one file.", faults)
    path, status, _ = changes[0]
    if status != "added":
        raise Refusal("not_added", "The file is not a new one.", [Fault(path, status)])
    if own_name.fullmatch(path):
        return path
    numbers = re.findall("[1-9][0-9]{0,8}", path.rpartition("-")[2])
    nearest = paths.proposed_entry(login, int(numbers[-1]) if numbers else 1)
    faults = [Fault("", "the path is not an entry's", quote(path), quote(nearest))]
    if path.rpartition("/")[0] != paths.ENTRIES:
        raise Refusal("wrong_folder", "The file is in the wrong folder.", faults)
    raise Refusal("wrong_name", "The file is not named for the pull request's author.", faults)


def check_size(size: int, tracks: Sequence[AnyTrack]) -> None:
    """Refuses a file that none of these tracks would take."""
    if all(size > track.entry_limit for track in tracks):
        limits = ", ".join(f"{it.entry_limit:,} bytes for the {it.name} track" for it in tracks)
        raise Refusal("too_large", f"The file is larger than the limit: {limits}.")


def read_entry(data: bytes) -> Candidate:
    """The candidate in an entry file, judged on its contents alone."""
    try:
        document = load(data)
    except EvaluatorError as error:
        raise Refusal("invalid_json", error.message, error.faults) from None
    track = _track_of(document)
    check_size(len(data), [track])
    return candidate_of(track, document)


def candidate_of(track: AnyTrack, document: object) -> Candidate:
    try:
        submission = convert(submission_type(track), document)
    except EvaluatorError as error:
        raise Refusal("invalid_submission", "This is not a submission.", error.faults) from None
    challenge = _challenge_of(track, submission.challenge)
    if faults := track.faults(challenge, submission.programs):
        raise Refusal("illegal_program", f"The programs are illegal in {challenge.id}.", faults)
    return Candidate(track, challenge, submission)


def admit(
    season: Season, account: int, challenge: int, submission_hash: str, submitted: datetime
) -> None:
    """Raises the first refusal that a season's terms give this entry."""
    if season.status != "open":
        raise Refusal("season_not_open", f"{season.id} is {season.status}.")
    check_window(season, challenge)
    if season.roster is not None and account not in season.roster:
        raise Refusal("not_enrolled", f"This account is not on the roster of {season.id}.")
    if (deadline := season.deadline_of(account)) and submitted > deadline:
        message = f"The entry came at {utc(submitted)}, after the deadline of {utc(deadline)}."
        raise Refusal("late", message)
    if season.attempts_left(account) <= 0:
        message = f"This account has used all {season.allowance} of its attempts in {season.id}."
        raise Refusal("no_attempts_left", message)
    for earlier in season.entries_of(account):
        scored = earlier.scored
        if (scored.challenge, scored.submission_hash) == (challenge, submission_hash):
            raise Duplicate(earlier)


def check_window(season: Season, challenge: int) -> None:
    if challenge not in season.window:
        nearest = challenge_id(min(season.window, key=lambda index: abs(index - challenge)))
        fault = Fault("challenge", "is not listed", quote(challenge_id(challenge)), quote(nearest))
        raise Refusal("challenge_not_in_season", f"{season.id} has other challenges.", [fault])


class Duplicate(Refusal):
    """Answered with the `earlier` result."""

    def __init__(self, earlier: Entry) -> None:
        self.earlier = earlier
        number = earlier.scored.entry
        super().__init__("duplicate", f"These programs were already scored, as entry {number}.")


def utc(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _track_of(document: object) -> AnyTrack:
    schema = document.get("schema") if isinstance(document, dict) else None
    schemas = track_names_by_schema()
    if not isinstance(document, dict):
        fault = Fault("", "should be an object", quote(document))
        raise Refusal("invalid_submission", "This is not a submission.", [fault])
    if isinstance(schema, str) and schema in schemas:
        return find_track(schemas[schema])
    nearest = nearest_name(schema or default_track_name() + SCHEMA_SUFFIX, schemas)
    problem = f"names no track, and should be one of {', '.join(schemas)}"
    fault = Fault("schema", problem, quote(schema), nearest)
    raise Refusal("unknown_schema", "The file does not say which track it is for.", [fault])


def _challenge_of(track: AnyTrack, name: str) -> Challenge:
    index = parse_index("challenge", name)
    message = "The challenge's id is malformed."
    if index and name == challenge_id(index):
        try:
            return track.challenge(index)
        except EvaluatorError as error:
            message = error.message
    numbers = re.findall("[0-9]{1,9}", name)
    meant = int(numbers[-1]) if numbers else 1
    nearest = min(track.challenges, key=lambda challenge: abs(challenge.index - meant))
    fault = Fault("challenge", "is not a challenge", quote(name), quote(nearest.id))
    raise Refusal("unknown_challenge", message, [fault])
