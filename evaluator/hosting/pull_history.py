"""A repository's pull requests and the evaluator's comments on them, as the audit reads them."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from evaluator.contest import paths
from evaluator.contest.audit.pulls import PullRequest, Remark
from evaluator.contest.season import Season, fold
from evaluator.errors import EvaluatorError
from evaluator.hosting.api import ApiError
from evaluator.hosting.api_snapshot import ApiSnapshot, at_branch
from evaluator.hosting.models import REGULAR_FILE, Comment
from evaluator.hosting.names import SCORED_LABEL
from evaluator.hosting.repository import Repository
from evaluator.publish.verdict import SCREEN_MARKER, VERDICT_MARKER, read_sighting, read_verdict

# A pull request that was scored added just one.
_PROPOSALS_LIMIT = 8


class _Posted(Comment):
    issue_url: str
    created_at: datetime
    updated_at: datetime


class GitHubHistory:
    """A PullHistory. Its lists take a request for each 100 pull requests or comments."""

    def __init__(self, github: Repository) -> None:
        self._github = github
        self.name = github.name
        self.now = datetime.now(UTC)

    def repository_id(self) -> int:
        return int(self._about["id"])

    def pulls(self) -> Iterator[PullRequest]:
        # Oldest first and in any state, so that nothing new shifts a page.
        for pull in self._github.pulls(state="all", sort="created", direction="asc"):
            author = pull.user.id if pull.user and not pull.user.is_deleted else None
            is_open, labelled = pull.state == "open", SCORED_LABEL in pull.label_names
            yield PullRequest(
                pull.number, author, pull.head.sha, pull.created_at, is_open, labelled
            )

    def remarks(self, pull: int | None = None) -> Iterator[Remark]:
        issues = "issues" if pull is None else f"issues/{pull}"
        for answer in self._github.api.pages(f"{self._github.path}/{issues}/comments"):
            if remark := _remark(_Posted.model_validate(answer)):
                yield remark

    def proposals(self, commit: str, size_limit: int) -> list[bytes]:
        try:
            items = ApiSnapshot(self._github, commit).listing(paths.ENTRIES).values()
        except ApiError as error:
            if error.status == 404:
                return []
            raise
        files = [it for it in items if it.mode == REGULAR_FILE and it.size <= size_limit]
        return [self._github.blob(item.sha) for item in files[:_PROPOSALS_LIMIT]]

    def latest(self, season: str) -> Season | None:
        path = paths.ledger(season)
        ledger = at_branch(self._github, self._about["default_branch"]).read([path]).get(path)
        try:
            return None if ledger is None else fold(season, ledger)
        except EvaluatorError as error:
            if error.code == "format_too_new":
                raise
            return None

    @cached_property
    def _about(self) -> Any:
        about = self._github.api.find(self._github.path)
        if about is None:
            raise EvaluatorError("no_repository", "The repository does not exist, or is private.")
        return about


def _remark(comment: _Posted) -> Remark | None:
    pull = int(comment.issue_url.rpartition("/")[2])
    if comment.is_ours(VERDICT_MARKER):
        verdict = read_verdict(comment.body)
        receipt = verdict.result.receipt.encode() if verdict and verdict.result else b""
        return Remark(pull, "verdict", receipt, edited=comment.updated_at != comment.created_at)
    if not comment.is_ours(SCREEN_MARKER):
        return None
    if verdict := read_verdict(comment.body):
        return Remark(pull, "declined" if verdict.code == "declined" else "other")
    sighting = read_sighting(comment.body)
    return Remark(pull, "admitted" if sighting and sighting.admitted else "other")
