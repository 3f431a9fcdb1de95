"""`host screen`: the job without secrets, which refuses an entry at once or gives it a ticket."""

from datetime import UTC, datetime
from functools import partial

from evaluator.contest.admission import utc
from evaluator.contest.audit.pulls import TOLD_WITHIN
from evaluator.contest.evidence import training_scores
from evaluator.hosting.api import TRIES
from evaluator.hosting.assessment import Assessment, assess, author, in_turn
from evaluator.hosting.desk import Desk
from evaluator.hosting.job import log
from evaluator.hosting.models import Pull, PullEvent
from evaluator.hosting.names import SCORED_LABEL
from evaluator.hosting.reporting import keep_screen_comment, report_refused, report_scored
from evaluator.hosting.ticket import Ticket, requests_to_score, write_tickets
from evaluator.hosting.waiting import wait
from evaluator.publish.comments import admitted_comment
from evaluator.publish.markdown import code, paragraphs, table
from evaluator.publish.verdict import SCREEN_MARKER
from evaluator.track import challenge_id

# What screening leaves of the hour's requests, so that a flood cannot starve approved entries.
QUOTA_RESERVE = 300


def screen(desk: Desk) -> None:
    """One pull request if the event names one, and otherwise a batch of all that are open."""
    screening = _Screening(desk)
    if "pull_request" in desk.job.event:
        event = PullEvent.model_validate(desk.job.event)
        desk.attend(event.pull_request.number, partial(screening.event, event))
    else:
        screening.batch()
    screening.publish()


class _Screening:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._tickets: list[Ticket] = []
        self._rows: list[list[object]] = []

    def event(self, event: PullEvent) -> None:
        then = event.pull_request
        for attempt in range(TRIES):
            wait(2**attempt - 1)
            pull = self._desk.github.pull(then.number)
            is_same = pull.still_has(then.head.sha) and pull.draft == then.draft
            if is_same or pull.updated_at > then.updated_at:  # or else the read may be lagging
                break
        if not is_same:
            log(f"#{pull.number}: it has changed since this run's event, so it is left alone.")
        elif self._has_quota([pull]):
            self._screen(pull, event)

    def batch(self) -> None:
        # Fetched after the list, so the tip is no older than anything a branch has merged.
        listed = self._desk.github.open_pulls()
        self._desk.archive.refresh()
        pulls = self._closed_untold() + [
            pull for pull in in_turn(listed) if not pull.draft or self._desk.entry_of(pull.number)
        ]
        for position, pull in enumerate(pulls):
            if not self._has_quota(pulls[position:]):
                break
            self._desk.attend(pull.number, partial(self._screen, pull))

    def publish(self) -> None:
        job = self._desk.job
        seasons = {ticket.season for ticket in self._tickets}
        extras = {self._desk.archive.contest.seasons[it].track().extra for it in seasons}
        job.output("tickets", write_tickets(self._tickets))
        job.output("requirements", next(filter(None, extras), "core"))
        listing = table(["pull request", "author", "challenge", "head", "submitted"], self._rows)
        approval = ["Approving this run scores exactly these entries.", listing]
        job.summarize(paragraphs(*(approval if self._rows else ["Nothing to score."])))

    def _screen(self, pull: Pull, event: PullEvent | None = None) -> None:
        desk = self._desk
        if entry := desk.entry_of(pull.number):
            report_scored(desk, entry, pull)
            return
        found = assess(desk, pull, event)
        if found is None:
            log(f"#{pull.number}: not an entry, so it is left alone.")
            return
        if found.refusal and found.sighting.admitted:
            # The terms may have been loosened since the fetch, or this very entry scored.
            desk.archive.refresh()
            if desk.entry_of(pull.number):
                return
            found.apply_terms(desk.archive.contest)
        if found.undecided:
            desk.job.note(
                f"#{pull.number} was opened on time but changed after the deadline, and no run saw "
                "when its head came. Re-run its own run, extend its deadline, or close it."
            )
        elif found.refusal is None:
            self._accept(found, in_batch=event is None)
        elif now := desk.unchanged(pull.number, pull.head.sha):
            report_refused(desk, now, found.comments, found.season, found.refusal, found.sighting)

    def _accept(self, found: Assessment, in_batch: bool) -> None:
        pull, season, sighting = found.pull, found.season, found.sighting
        user, admitted, links = author(pull), sighting.admitted, self._desk.job.links
        assert season is not None
        assert admitted is not None
        season.track()  # A maintainer is not asked to approve what cannot be scored.
        if found.candidate:
            body = admitted_comment(
                links,
                season,
                user.id,
                season.entrant_of(user.id, user.login),
                admitted.challenge,
                training_scores(found.candidate),
                None if pull.draft else sighting,
            )
            # A later head's run may have written meanwhile, and must not be overwritten.
            may_overwrite = in_batch or any(it.is_ours(SCREEN_MARKER) for it in found.comments)
            if may_overwrite and not self._desk.unchanged(pull.number, pull.head.sha):
                return
            keep_screen_comment(self._desk, pull.number, found.comments, body)
        if pull.draft or not (in_batch or sighting.run):
            when = "once it is ready" if pull.draft else "in the next batch"
            log(f"#{pull.number}: can be scored {when}.")
            return
        own_run = sighting.run if in_batch else None
        self._tickets.append(
            Ticket(
                pull.number, sighting.head, admitted.blob, sighting.submitted, season.id, own_run
            )
        )
        link = f"[#{pull.number}]({links.pull(pull.number)})"
        challenge = challenge_id(admitted.challenge)
        self._rows.append(
            [link, code(user.login), challenge, sighting.head, utc(sighting.submitted)]
        )
        log(f"#{pull.number}: can be scored, at {sighting.head}.")

    def _closed_untold(self) -> list[Pull]:
        """Recently scored pull requests that someone closed before their verdict was complete."""
        since = datetime.now(UTC) - TOLD_WITHIN
        seasons = self._desk.archive.contest.hosted_by(self._desk.job.repository_id)
        if not any(it.entries and it.entries[-1].line.time > since for it in seasons):
            return []
        untold = []
        for pull in self._desk.github.pulls(state="closed", sort="updated", direction="desc"):
            if pull.updated_at < since or not self._desk.github.api.has_quota(QUOTA_RESERVE):
                break
            if SCORED_LABEL not in pull.label_names and self._desk.entry_of(pull.number):
                untold.append(pull)
        return untold

    def _has_quota(self, remaining: list[Pull]) -> bool:
        needed = max(QUOTA_RESERVE, requests_to_score(self._tickets))
        return self._desk.has_quota(needed, [pull.number for pull in remaining])
