"""`host score`: the approved job, which scores each ticket at most once and tells its entrant."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from evaluator.contest.admission import Candidate, admit, read_entry
from evaluator.contest.contest import Contest
from evaluator.contest.evidence import Evidence, make_evidence, stored_candidate
from evaluator.contest.keys import SeasonKeys
from evaluator.contest.manifest import entry_root
from evaluator.contest.refusals import Refusal
from evaluator.contest.season import Season
from evaluator.errors import EvaluatorError
from evaluator.hosting.archive import Proposal
from evaluator.hosting.assessment import author, declined, saved_sighting
from evaluator.hosting.blind import Boundary, blind
from evaluator.hosting.desk import Desk
from evaluator.hosting.job import log
from evaluator.hosting.models import Pull
from evaluator.hosting.reporting import check_board, report_refused, report_scored
from evaluator.hosting.ticket import Ticket, requests_to_score
from evaluator.publish.verdict import Sighting


def score(desk: Desk, tickets: Sequence[Ticket], secret: bytes) -> None:
    approver = cache(partial(desk.github.approver, desk.job.run))
    for position, ticket in enumerate(tickets):
        if not desk.has_quota(requests_to_score([ticket]), [it.pull for it in tickets[position:]]):
            break
        desk.attend(ticket.pull, _Scoring(desk, ticket, secret, approver).finish)
    if any(desk.entry_of(ticket.pull) for ticket in tickets):
        desk.rebuild_site()


class _Scoring:
    """One ticket. The numbered steps are those of "Scoring" in docs/guarantees.md."""

    def __init__(
        self, desk: Desk, ticket: Ticket, secret: bytes, approver: Callable[[], str | None]
    ) -> None:
        self._desk = desk
        self._ticket = ticket
        self._secret = secret
        self._approver = approver
        self._pull: Pull | None = None
        self._candidate: Candidate | None = None
        self._evidence: Evidence | None = None

    def finish(self) -> None:
        desk, ticket = self._desk, self._ticket
        try:
            with blind() as boundary:
                just_landed = desk.archive.commit(partial(self._propose, boundary))
        except Refusal as refusal:
            self._refuse(refusal)
            return
        if (entry := desk.entry_of(ticket.pull)) is None:
            log(f"#{ticket.pull}: it was closed or changed since its ticket, so it is not scored.")
            return
        # 6. The entrant is told even if the board is wrong: the ledger is what counts.
        report_scored(desk, entry, self._pull, just_landed)
        check_board(desk, entry.line.season)

    def _propose(self, boundary: Boundary, contest: Contest) -> Proposal | None:
        boundary.stage = None
        ticket, job = self._ticket, self._desk.job
        # 1. A pull request that the ledger has is only ever reported.
        if self._desk.entry_of(ticket.pull):
            return None
        season = contest.season(ticket.season)
        keys = season.keys(self._secret)
        season.track()
        # 2. Once this has passed, the entry cannot be withdrawn.
        if self._pull is None and not self._still_stands():
            return None
        assert self._pull is not None
        assert self._candidate is not None
        # 3. Admit against this tip, and bind the entrant.
        candidate, user, approver = self._candidate, author(self._pull), self._approver()
        index = candidate.challenge.index
        admit(season, user.id, index, candidate.submission_hash, ticket.submitted)
        entrant = season.entrant_of(user.id, user.login)
        number = season.next_entry(user.id)
        evidence = self._evidence
        if evidence is None or (evidence.entrant, evidence.number) != (entrant, number):
            boundary.stage = "running the cases"
            evidence = _run(season, keys, candidate, entrant, number)
            # 4. Derive and run it all again, from the bytes that will be committed.
            boundary.stage = "verifying its own result"
            stored = stored_candidate(season.track(), evidence.entry_file)
            if _run(season, keys, stored, entrant, number) != evidence:
                raise EvaluatorError("not_reproducible", "A second run gave another result.")
            self._evidence = evidence
        # 5. Commit the entry, its result, its line and the boards together.
        boundary.stage = "committing the result"
        scored = evidence.record(
            user.id, ticket.pull, ticket.head, ticket.submitted, job.run, approver
        )
        contest.append(season, scored, job.stamp(), keys)
        message = f"Score {evidence.name} in {season.id}\n\nPull request {ticket.pull}.\n"
        return Proposal(message, season, evidence.files())

    def _still_stands(self) -> bool:
        github, ticket = self._desk.github, self._ticket
        pull = github.pull(ticket.pull)
        if pull.draft or not pull.still_has(ticket.head):
            return False
        self._pull = pull
        if ticket.own_run and github.was_rejected(ticket.own_run):
            raise declined()
        self._candidate = read_entry(github.blob(ticket.blob))
        return True

    def _refuse(self, refusal: Refusal) -> None:
        desk, ticket = self._desk, self._ticket
        if (pull := desk.unchanged(ticket.pull, ticket.head)) is None:
            return
        season = desk.archive.contest.season(ticket.season)
        comments = desk.github.comments(pull.number)
        sighting = saved_sighting(comments, ticket.head) or Sighting(
            head=ticket.head, submitted=ticket.submitted
        )
        report_refused(desk, pull, comments, season, refusal, sighting)


def _run(
    season: Season, keys: SeasonKeys, candidate: Candidate, entrant: str, number: int
) -> Evidence:
    root = entry_root(keys.salt, entrant, candidate.challenge.index, number)
    return make_evidence(season.manifest(), candidate, entrant, number, root)
