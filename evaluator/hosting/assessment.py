"""Reads a pull request as bounded data, and finds whether it can be scored. Writes nothing."""

import re
from dataclasses import dataclass

from evaluator.contest.admission import (
    Candidate,
    Change,
    admit,
    check_size,
    entry_path,
    is_in_entries,
    read_entry,
)
from evaluator.contest.contest import Contest
from evaluator.contest.records import LOGIN_PATTERN
from evaluator.contest.refusals import Refusal
from evaluator.contest.season import Season
from evaluator.documents import quote
from evaluator.errors import Fault
from evaluator.hosting.desk import Desk
from evaluator.hosting.models import Comment, Pull, User
from evaluator.hosting.repository import Repository
from evaluator.publish.verdict import SCREEN_MARKER, Admitted, Sighting, read_sighting
from evaluator.track import find_track

_MAINTAINERS = ("OWNER", "MEMBER", "COLLABORATOR")
_REGULAR_FILE = "100644"


@dataclass
class Assessment:
    sighting: Sighting
    season: Season | None
    """The entry's season or, until its track is known, the newest open one."""
    candidate: Candidate | None = None
    """None if the screen had read this head before."""
    refusal: Refusal | None = None
    undecided: bool = False
    """It looks late, but no event told us when its head came. A maintainer must decide."""


def assess(
    desk: Desk, pull: Pull, comments: list[Comment], event: Pull | None = None
) -> Assessment | None:
    """`event` is the pull request as the event that presented it had it. None: it is no entry."""
    saved = saved_sighting(comments, pull.head.sha)
    submitted = saved.submitted if saved else pull.updated_at
    if event:
        submitted = min(submitted, event.updated_at) if saved else event.updated_at
    contest = desk.archive.contest
    found = Assessment(
        Sighting(head=pull.head.sha, submitted=submitted), next(iter(contest.open_seasons()), None)
    )
    try:
        if saved and saved.admitted and not event:
            found.sighting, admitted = saved, saved.admitted
            season = found.season = contest.season(admitted.season)
            if saved.run and desk.github.was_rejected(saved.run):
                raise declined()
        elif changes := _entry_changes(desk, pull):
            _check_base(desk, pull)
            blob = entry_blob(desk.github, contest, author(pull).login, pull.head.sha, changes)
            candidate = found.candidate = read_entry(desk.github.blob(blob))
            season = found.season = contest.open_season(candidate.track.name)
            admitted = Admitted(
                blob=blob,
                season=season.id,
                challenge=candidate.challenge.index,
                submission_hash=candidate.submission_hash,
            )
            own_run = desk.job.run if event and season.opened.terms.approval == "each" else None
            found.sighting = found.sighting.model_copy(
                update={"admitted": admitted, "run": own_run}
            )
        else:
            return None
        admit(season, author(pull).id, admitted.challenge, admitted.submission_hash, submitted)
    except Refusal as refusal:
        found.refusal = refusal
        if refusal.code == "late" and found.season and not (saved or event):
            deadline = found.season.deadline_of(author(pull).id)
            found.undecided = deadline is not None and pull.created_at <= deadline
    return found


def saved_sighting(comments: list[Comment], head: str) -> Sighting | None:
    sightings = (read_sighting(it.body) for it in comments if it.is_ours(SCREEN_MARKER))
    return next((it for it in sightings if it and it.head == head), None)


def author(pull: Pull) -> User:
    user = pull.user
    # GitHub shows every deleted account as the one user "ghost".
    is_person = user and user.type == "User" and user.login != "ghost"
    if not (user and is_person and re.fullmatch(LOGIN_PATTERN, user.login)):
        raise Refusal("not_a_person", "The pull request's author is not a person's account.")
    return user


def declined() -> Refusal:
    return Refusal("declined", "A maintainer rejected the run that would have scored this entry.")


def _entry_changes(desk: Desk, pull: Pull) -> list[Change]:
    """All the changes of a pull request that is meant as an entry; none for any other."""
    on_default = pull.base.ref == desk.job.default_branch
    # The pull request's own base commit can be older than commits that its branch has merged.
    base = desk.archive.tip.commit if on_default else pull.base.sha
    changes = desk.github.changes(base, pull.head.sha)
    inside = [is_in_entries(change.path) for change in changes]
    is_upkeep = pull.author_association in _MAINTAINERS and not all(inside)
    return changes if any(inside) and not is_upkeep else []


def _check_base(desk: Desk, pull: Pull) -> None:
    if pull.base.ref != (branch := desk.job.default_branch):
        fault = Fault("base", "is not the default branch", quote(pull.base.ref), quote(branch))
        raise Refusal("wrong_base", "The pull request is against another branch.", [fault])


def entry_blob(
    github: Repository, contest: Contest, login: str, head: str, changes: list[Change]
) -> str:
    """The id of the entry's blob, once it is known to be a file that is safe to fetch."""
    path = entry_path(login, changes)
    seasons = contest.open_seasons()
    if not seasons:
        raise Refusal("season_not_open", "No season is open.")
    item = github.item_at(head, path)
    if item.mode != _REGULAR_FILE:
        fault = Fault(path, "has the wrong mode", item.mode, _REGULAR_FILE)
        raise Refusal("not_regular_file", "The entry is not a plain file.", [fault])
    check_size(item.size, [find_track(season.opened.track) for season in seasons])
    return item.sha
