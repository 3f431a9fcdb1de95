"""The organizer's steps. Each runs in the admin workflow, and is one commit of signed lines."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from evaluator.contest.admission import utc
from evaluator.contest.contest import Contest, Venue
from evaluator.contest.finals import Tallies, finals_file
from evaluator.contest.keys import SeasonKeys
from evaluator.contest.playoff import merge, play
from evaluator.contest.records import Amended, LedgerRecord, Revealed, Ruling, Sealed, Terms
from evaluator.contest.rules import require_status
from evaluator.contest.season import Season
from evaluator.errors import EvaluatorError
from evaluator.hosting.api import ApiError
from evaluator.hosting.archive import Proposal
from evaluator.hosting.assessment import assess, in_turn
from evaluator.hosting.desk import Desk
from evaluator.hosting.job import Job, log
from evaluator.hosting.models import Pull
from evaluator.hosting.names import AUDIT_WORKFLOW
from evaluator.hosting.store import GitStore

_SPARE_REQUESTS = 20


@dataclass(frozen=True)
class Organizer:
    desk: Desk
    secret: bytes

    def open(self, track: str, terms: Terms, example: bool) -> None:
        job = self.desk.job
        venue = Venue(job.repository, job.repository_id, example)

        def propose(contest: Contest) -> Proposal:
            season = contest.open(venue, track, terms, job.stamp(), self.secret)
            return Proposal(f"Open {season.id}", season)

        self.desk.archive.commit(propose)
        job.note(f"{self.desk.archive.contest.open_season(track).id} is open.")

    def amend(self, season_id: str, amended: Amended) -> None:
        def news(season: Season, _: SeasonKeys) -> Amended:
            """A whole roster may be sent again; only its newcomers are recorded."""
            roster, account = season.roster or {}, amended.account
            enrolled = [it for it in amended.enrolled if it.id not in roster]
            if account and roster and not (account.id in roster or account in enrolled):
                message = f"{account.login} is not on the roster of {season.id}."
                raise EvaluatorError("not_allowed", message)
            return amended.model_copy(update={"enrolled": enrolled})

        self._record(season_id, "Amend", news)

    def rule(self, season_id: str, ruling: Ruling) -> None:
        verb = "Void entries of" if ruling.kind == "voided" else "Restore entries of"
        self._record(season_id, verb, lambda *_: ruling)

    def close(self, season_id: str, abandon: bool, early: bool) -> None:
        def seal(season: Season, _: SeasonKeys) -> Sealed:
            require_status(season, "open", "closed")
            last = max([season.deadline, *season.extensions.values()]) if season.deadline else None
            if last and last > self.desk.job.stamp().time and not early:
                message = f"Entrants have until {utc(last)}. Close later, or with --early."
                raise EvaluatorError("not_allowed", message)
            waiting = self._waiting(season)
            if waiting and not abandon:
                numbers = ", ".join(f"#{pull}" for pull in waiting)
                raise EvaluatorError(
                    "entries_waiting",
                    f"These came on time and are not scored: {numbers}. "
                    "Approve them, or run a batch, or close with --abandon.",
                )
            return Sealed(abandoned=waiting)

        self._record(season_id, "Close", seal)

    def reveal(self, season_id: str) -> None:
        # The rules accept this only after a seal that was fetched, so one that is committed.
        self._record(season_id, "Reveal", lambda _, keys: Revealed(salt=keys.salt.hex()))

    def finals(self, season_id: str, shard_files: Iterable[bytes] | None = None) -> None:
        archive = self.desk.archive

        @cache
        def tallies() -> Tallies:
            season = archive.contest.season(season_id)
            if shard_files is not None:
                return merge(season, shard_files)
            return play(season, archive.tip, progress=log_progress, log=log)

        def propose(contest: Contest) -> Proposal | None:
            season = contest.season(season_id)
            keys = season.keys(self.secret)
            if season.finals_hash:
                return None
            contest.finalize(season, finals_file(season, tallies()), self.desk.job.stamp(), keys)
            return Proposal(f"Record the finals of {season.id}", season)

        archive.commit(propose)
        self.desk.job.note(f"{season_id} is final.")

    def finish(self, season_id: str, abandon: bool, early: bool) -> None:
        """Whichever of the last three steps are still to do, and then an audit."""
        archive = self.desk.archive
        if archive.contest.season(season_id).status == "open":
            self.close(season_id, abandon, early)
        if archive.contest.season(season_id).status == "closed":
            self.reveal(season_id)
        self.finals(season_id)
        self.desk.github.dispatch(AUDIT_WORKFLOW, self.desk.job.default_branch)
        self.desk.job.note("The audit workflow has been started.")

    def _record(
        self, season_id: str, verb: str, record: Callable[[Season, SeasonKeys], LedgerRecord]
    ) -> None:
        def propose(contest: Contest) -> Proposal:
            season = contest.season(season_id)
            keys = season.keys(self.secret)
            contest.append(season, record(season, keys), self.desk.job.stamp(), keys)
            return Proposal(f"{verb} {season.id}", season)

        self.desk.archive.commit(propose)
        self.desk.job.note(f"Committed: {verb} {season_id}.")

    def _waiting(self, season: Season) -> list[int]:
        """The open pull requests that a batch would score, or leave to a maintainer."""
        desk = self.desk

        def waits(pull: Pull) -> bool:
            # What cannot be read may be an entry, but must not be able to block even --abandon.
            if not desk.github.api.has_quota(_SPARE_REQUESTS):
                return True
            try:
                found = assess(desk, pull)
            except ApiError as error:
                log(f"#{pull.number} could not be read, so it counts as waiting. {error.message}")
                return True
            return bool(found and found.season is season and (found.undecided or not found.refusal))

        pulls = [
            it for it in desk.github.open_pulls() if not (it.draft or desk.entry_of(it.number))
        ]
        return sorted(pull.number for pull in in_turn(pulls) if waits(pull))


def choose_season(store: GitStore, job: Job, named: str | None) -> str:
    """The season that was named; or else the only unfinished one; or else the newest.

    That is judged at the commit that the run was started on. So a run that is approved late, or
    run again, never acts on a season that was opened since.
    """
    contest = Contest.load(store.fetch(None if named else job.commit))
    unfinished = [it.id for it in contest.seasons.values() if it.finals_hash is None]
    if named or not unfinished:
        return contest.season(named).id
    if len(unfinished) > 1:
        choices = " or ".join(unfinished)
        raise EvaluatorError("usage", f"Say which season is meant: --season {choices}.")
    return unfinished[0]


def log_progress(done: int, total: int) -> None:
    if done * 10 // total > (done - 1) * 10 // total:
        log(f"Finals: {done * 100 // total}%")
