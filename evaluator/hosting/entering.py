"""From an entry to its pull request and its verdict. Safe to repeat, with nothing kept locally.

A branch is named for the entry that it carries, so a later run finds whatever an interrupted one
left. No branch is ever moved: when a name is spent, the next is taken.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from evaluator.contest import paths
from evaluator.contest.admission import Candidate
from evaluator.contest.refusals import Refusal
from evaluator.contest.season import Season
from evaluator.hosting.api import TRIES, ApiError
from evaluator.hosting.entrant import Entrant, Waiting, is_same
from evaluator.hosting.fork import add_branch, branch_head, own_fork
from evaluator.hosting.models import Pull
from evaluator.hosting.repository import Repository
from evaluator.hosting.waiting import wait
from evaluator.publish.comments import entry_result
from evaluator.publish.verdict import Verdict

# GitHub starts no `pull_request_target` run for a branch whose name looks like a SHA.
_NOT_HEX = str.maketrans("0123456789abcdef", "ghjkmnpqrstuvwxz")
_LONGEST_PAUSE = 20


@dataclass
class Sent:
    """What became of one entry. It has no `pull` if refused here. `new`: this run opened it."""

    pull: int | None
    verdict: Verdict | None = None
    new: bool = False
    closed: bool = False

    @property
    def outcome(self) -> str:
        return self.verdict.outcome if self.verdict else "closed" if self.closed else "waiting"


class Sender:
    """With `again`, an entry whose pull request was refused gets another."""

    def __init__(self, entrant: Entrant, again: bool = False) -> None:
        self._entrant = entrant
        self._github = entrant.github
        self._again = again

    def send(self, candidate: Candidate, data: bytes) -> Sent:
        entrant = self._entrant
        season = entrant.latest_season(candidate.track.name)
        if season and (earlier := entrant.scored_entry(season, candidate)):
            verdict = Verdict(
                outcome="scored",
                season=season.id,
                attempts_left=season.attempts_left(entrant.user.id),
                result=entry_result(entrant.links, season, earlier),
            )
            return Sent(earlier.scored.pull, verdict)
        if pull := entrant.waiting_pull(candidate):
            return Sent(pull)
        try:
            season = entrant.admit(candidate)
        except Refusal as refusal:
            if season is None:
                return Sent(None, Verdict.refusing(refusal))
            return Sent(None, Verdict.refusing(refusal, season.id, entrant.attempts_left(season)))
        sent = self._propose(season, candidate, data)
        if sent.pull and not sent.verdict:
            entrant.waiting.append(Waiting(sent.pull, candidate))
        return sent

    def await_verdicts(self, entries: Sequence[Sent], seconds: float) -> None:
        """Fills in each verdict that comes in time. The wait is for a person, so it is real."""
        give_up, pause = time.monotonic() + seconds, 0.5
        while (left := give_up - time.monotonic()) > 0:
            waiting = [(it, it.pull) for it in entries if it.pull and it.outcome == "waiting"]
            if not waiting:
                return
            # Pausing longer for more entries keeps the requests within a person's hourly quota.
            time.sleep(min(pause, _LONGEST_PAUSE + 2 * len(waiting), left))
            pause = min(pause * 1.5, seconds)
            for sent, number in waiting:
                pull = self._github.pull(number)
                sent.verdict, sent.closed = self._entrant.verdict_on(pull), pull.state != "open"

    @cached_property
    def _fork(self) -> Repository:
        # An owner cannot fork their own repository, so their branches go beside the default one.
        return self._github if self._entrant.is_owner else own_fork(self._github)

    def _propose(self, season: Season, candidate: Candidate, data: bytes) -> Sent:
        title = f"Enter {candidate.challenge.id} in {season.id}"
        answered = None
        for number in count(1):
            branch = branch_name(season, candidate, number)
            pull = self._pull_from(branch)
            if pull is None:
                if answered:
                    return answered
                if self._prepare(branch, season, candidate, data, title):
                    break
            elif not self._carries(pull.head.sha, candidate):
                answered = None
            elif pull.state == "open":
                return Sent(pull.number)
            else:
                verdict = self._entrant.verdict_on(pull)
                stands = verdict and not (self._again and verdict.outcome == "refused")
                answered = Sent(pull.number, verdict) if stands else None
        return Sent(self._open(branch, title), new=True)

    def _prepare(
        self, branch: str, season: Season, candidate: Candidate, data: bytes, title: str
    ) -> bool:
        """Makes the branch, unless it exists. False if it holds something else."""
        entrant = self._entrant
        if head := branch_head(self._fork, branch):
            return self._carries(head, candidate)
        attempt = season.allowance - entrant.attempts_left(season) + 1
        names = (paths.proposed_entry(entrant.user.login, number) for number in count(attempt))
        path = next(name for name in names if entrant.tip.item(name) is None)
        add_branch(self._fork, branch, entrant.tip.commit, path, data, title)
        return True

    def _open(self, branch: str, title: str) -> int:
        body = {"title": title, "head": self._head(branch), "base": self._entrant.branch}
        attempts = 0
        while True:
            try:
                return int(self._github.api.create(f"{self._github.path}/pulls", body)["number"])
            except ApiError as error:
                # 422: the branch has a pull request already, or cannot be seen just yet.
                if not (error.may_have_applied or error.status == 422):
                    raise
                wait(2**attempts)
                if pull := self._pull_from(branch):
                    return pull.number
                if (attempts := attempts + 1) == TRIES:
                    raise

    def _pull_from(self, branch: str) -> Pull | None:
        return next(self._github.pulls(head=self._head(branch), state="all"), None)

    def _head(self, branch: str) -> str:
        return f"{self._entrant.user.login}:{branch}"

    def _carries(self, commit: str, candidate: Candidate) -> bool:
        held = self._entrant.candidate_at(commit)
        return held is not None and is_same(held, candidate)


def branch_name(season: Season, candidate: Candidate, number: int) -> str:
    programs = candidate.submission_hash.removeprefix("sha256:")[:12].translate(_NOT_HEX)
    return f"{season.id}-{candidate.challenge.id}-{programs}-{number}"
