"""Reads a pull request as bounded data, and finds whether it can be scored. Writes nothing."""

import re
from collections import Counter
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
from evaluator.errors import EvaluatorError, Fault
from evaluator.hosting.api_snapshot import ApiSnapshot
from evaluator.hosting.desk import Desk
from evaluator.hosting.models import REGULAR_FILE, Comment, Pull, PullEvent, User
from evaluator.hosting.repository import Repository
from evaluator.publish.verdict import SCREEN_MARKER, Admitted, Sighting, read_sighting
from evaluator.track import find_track

_TURN = 8


@dataclass
class Assessment:
    pull: Pull
    comments: list[Comment]
    sighting: Sighting
    is_timed: bool
    """Whether a run saw this head come. If not, its time is only the pull request's last update."""
    season: Season | None
    """The entry's season or, until its track is known, the newest open one."""
    candidate: Candidate | None = None
    """None if the screen had read this head before."""
    refusal: Refusal | None = None

    @property
    def undecided(self) -> bool:
        """It looks late, but it may have come on time. A maintainer must decide."""
        if self.is_timed or not (self.season and self.refusal and self.refusal.code == "late"):
            return False
        deadline = self.season.deadline_of(author(self.pull).id)
        return deadline is not None and self.pull.created_at <= deadline

    def apply_terms(self, contest: Contest) -> None:
        """Can be repeated on a later tip, at the cost of no request."""
        entry = self.sighting.admitted
        if entry is None or (self.refusal and self.refusal.code == "declined"):
            return
        self.season, self.refusal = contest.season(entry.season), None
        account, submitted = author(self.pull).id, self.sighting.submitted
        try:
            admit(self.season, account, entry.challenge, entry.submission_hash, submitted)
        except Refusal as refusal:
            self.refusal = refusal


def assess(desk: Desk, pull: Pull, event: PullEvent | None = None) -> Assessment | None:
    """None if it is not meant as an entry. There is no `event` in a batch."""
    if not (changes := _entry_changes(desk, pull)):
        return None
    contest, comments = desk.archive.contest, desk.github.comments(pull.number)
    saved = saved_sighting(comments, pull.head.sha)
    seen = (event.pull_request if event else pull).updated_at
    found = Assessment(
        pull,
        comments,
        Sighting(head=pull.head.sha, submitted=min(saved.submitted, seen) if saved else seen),
        is_timed=bool(saved or (event and event.action != "reopened")),
        season=next(iter(contest.open_seasons()), None),
    )
    try:
        run, admitted = (saved.run, saved.admitted) if saved and not event else (None, None)
        # Maintainers can edit our comments, so only the head itself says which file is scored.
        if admitted is None or [change.blob for change in changes] != [admitted.blob]:
            found.candidate, admitted = _read(desk, pull, changes)
        found.season = contest.season(admitted.season)
        if event and found.season.opened.terms.approval == "each":
            run = desk.job.run
        found.sighting = found.sighting.model_copy(update={"admitted": admitted, "run": run})
        if run and not event and desk.github.was_rejected(run):
            raise declined()
    except Refusal as refusal:
        found.refusal = refusal
    found.apply_terms(contest)
    return found


def in_turn(pulls: list[Pull]) -> list[Pull]:
    """In the order given, except that no one account can use up the quota before the rest."""
    opened: Counter[User | None] = Counter()
    rounds = {}
    for pull in pulls:
        rounds[pull.number] = opened[pull.user] // _TURN
        opened[pull.user] += 1
    return sorted(pulls, key=lambda pull: rounds[pull.number])


def saved_sighting(comments: list[Comment], head: str) -> Sighting | None:
    sightings = (read_sighting(it.body) for it in comments if it.is_ours(SCREEN_MARKER))
    return next((it for it in sightings if it and it.head == head), None)


def author(pull: Pull) -> User:
    user = pull.user
    is_person = user and user.type == "User" and not user.is_deleted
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
    is_upkeep = pull.is_a_maintainers and not all(inside)
    return changes if any(inside) and not is_upkeep else []


def _read(desk: Desk, pull: Pull, changes: list[Change]) -> tuple[Candidate, Admitted]:
    github, contest, branch = desk.github, desk.archive.contest, desk.job.default_branch
    if pull.base.ref != branch:
        fault = Fault("base", "is not the default branch", quote(pull.base.ref), quote(branch))
        raise Refusal("wrong_base", "The pull request is against another branch.", [fault])
    blob = entry_blob(github, contest, author(pull).login, pull.head.sha, changes)
    candidate = read_entry(github.blob(blob))
    return candidate, Admitted(
        blob=blob,
        season=contest.open_season(candidate.track.name).id,
        challenge=candidate.challenge.index,
        submission_hash=candidate.submission_hash,
    )


def entry_blob(
    github: Repository, contest: Contest, login: str, head: str, changes: list[Change]
) -> str:
    """The id of the entry's blob, once it is known to be a file that is safe to fetch."""
    path = entry_path(login, changes)
    seasons = contest.open_seasons()
    if not seasons:
        raise Refusal("season_not_open", "No season is open.")
    # By its trees, since the contents API would follow a symbolic link.
    if (item := ApiSnapshot(github, head).item(path)) is None:
        raise EvaluatorError("github_failed", f"GitHub does not list {path} in {head}.")
    if item.mode != REGULAR_FILE:
        fault = Fault(path, "has the wrong mode", item.mode, REGULAR_FILE)
        raise Refusal("not_regular_file", "The entry is not a plain file.", [fault])
    check_size(item.size, [find_track(season.opened.track) for season in seasons])
    return item.sha
