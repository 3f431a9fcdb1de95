"""A contest as the token's account stands in it: what is scored, what waits and what is left."""

from datetime import UTC, datetime
from itertools import islice
from typing import NamedTuple

from evaluator.contest.admission import Candidate, admit, read_entry
from evaluator.contest.contest import Contest
from evaluator.contest.refusals import Refusal
from evaluator.contest.season import Entry, Season
from evaluator.errors import EvaluatorError
from evaluator.hosting.api_snapshot import at_branch
from evaluator.hosting.assessment import entry_blob
from evaluator.hosting.models import Pull, User
from evaluator.hosting.repository import Repository
from evaluator.hosting.terminal import default_branch, server_url
from evaluator.publish.links import Links
from evaluator.publish.markdown import counted
from evaluator.publish.verdict import SCREEN_MARKER, VERDICT_MARKER, Verdict, read_verdict

RECENT_PULLS = 100
"""How many of the repository's closed pull requests are searched for refusals: one page."""


class Waiting(NamedTuple):
    """An open pull request that will take an attempt when it is approved."""

    pull: int
    candidate: Candidate


class Entrant:
    """Reads GitHub once, when it is made, and fetches no result."""

    def __init__(self, github: Repository) -> None:
        self.github = github
        self.branch = default_branch(github)
        about = github.api.get(github.path)
        self.repository_id: int = about["id"]
        self.user = User.model_validate(github.api.get("/user"))
        self.is_owner: bool = about["owner"]["id"] == self.user.id
        self.links = Links(github.name, server_url(), self.branch)
        # Listed before the ledger is read: an entry scored in between is then in both, not neither.
        own = [pull for pull in github.open_pulls() if self._is_own(pull) and not pull.draft]
        self.tip = at_branch(github, self.branch)
        self.contest = Contest.load(self.tip)
        self._require_original()
        self.waiting = [
            Waiting(pull.number, candidate)
            for pull in own
            if pull.base.ref == self.branch and not self._is_scored(pull)
            if (candidate := self.candidate_at(pull.head.sha))
        ]

    def admit(self, candidate: Candidate) -> Season:
        """The screen's admission, but counting the entries that wait as well."""
        season = self.contest.open_season(candidate.track.name)
        index = candidate.challenge.index
        admit(season, self.user.id, index, candidate.submission_hash, datetime.now(UTC))
        if pull := self.waiting_pull(candidate):
            raise Refusal("duplicate", f"These programs already wait, in pull request #{pull}.")
        if not self.attempts_left(season):
            waiting = counted(len(self.waiting_in(season)), "waiting entry", "waiting entries")
            refusal = Refusal("no_attempts_left", f"{waiting} will use the rest of your attempts.")
            refusal.fix = "Close a waiting pull request to withdraw it, for free."
            raise refusal
        return season

    def waiting_in(self, season: Season) -> list[Waiting]:
        if season.status != "open":
            return []
        return [
            it
            for it in self.waiting
            if it.candidate.track.name == season.opened.track
            if it.candidate.challenge.index in season.window
        ]

    def attempts_left(self, season: Season) -> int:
        """Once every waiting entry has been scored."""
        return max(0, season.attempts_left(self.user.id) - len(self.waiting_in(season)))

    def waiting_pull(self, candidate: Candidate) -> int | None:
        return next((it.pull for it in self.waiting if is_same(it.candidate, candidate)), None)

    def latest_season(self, track_name: str) -> Season | None:
        hosted = self.contest.hosted_by(self.repository_id)
        return next((it for it in hosted if it.opened.track == track_name), None)

    def scored_entry(self, season: Season, candidate: Candidate) -> Entry | None:
        wanted = candidate.challenge.index, candidate.submission_hash
        own = season.entries_of(self.user.id)
        return next(
            (e for e in own if (e.scored.challenge, e.scored.submission_hash) == wanted), None
        )

    def candidate_at(self, head: str) -> Candidate | None:
        """The entry that a commit proposes, unless the screen would refuse it on sight."""
        changes = self.github.changes(self.tip.commit, head)
        if not changes:
            return None
        try:
            blob = entry_blob(self.github, self.contest, self.user.login, head, changes)
            return read_entry(self.github.blob(blob))
        except Refusal:
            return None

    def verdict_on(self, pull: Pull) -> Verdict | None:
        """A score counts at once. A refusal counts once it has closed the pull request."""
        comments = self.github.comments(pull.number)
        markers = [VERDICT_MARKER] if pull.state == "open" else [VERDICT_MARKER, SCREEN_MARKER]
        ours = (it for marker in markers for it in comments if it.is_ours(marker))
        return next(filter(None, (read_verdict(it.body) for it in ours)), None)

    def recent_refusals(self) -> dict[int, Verdict]:
        """By pull request, oldest first."""
        closed = self.github.pulls(state="closed", sort="updated", direction="desc")
        own = filter(self._is_own, islice(closed, RECENT_PULLS))
        return {
            pull.number: verdict
            for pull in sorted(own, key=lambda it: it.number)
            if not self._is_scored(pull)
            if (verdict := self.verdict_on(pull)) and verdict.outcome == "refused"
        }

    def _is_own(self, pull: Pull) -> bool:
        return pull.user is not None and pull.user.id == self.user.id

    def _is_scored(self, pull: Pull) -> bool:
        return self.contest.entry_of_pull(self.repository_id, pull.number) is not None

    def _require_original(self) -> None:
        """A fork has the ledger too, but an entry that is opened there is never scored."""
        for season in self.contest.open_seasons():
            if season.opened.repository_id != self.repository_id:
                raise EvaluatorError(
                    "wrong_repository",
                    f"{self.github.name} has only a copy of {season.id}. "
                    f"Use --repo {season.opened.repository}.",
                )


def is_same(one: Candidate, other: Candidate) -> bool:
    """Whether a season would take one for a duplicate of the other."""
    keys = [(it.track.name, it.challenge.index, it.submission_hash) for it in (one, other)]
    return keys[0] == keys[1]
