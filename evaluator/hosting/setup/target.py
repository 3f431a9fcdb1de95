"""The repository that is being set up or examined, and what can be wrong with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from evaluator.contest.contest import Contest
from evaluator.contest.records import Account
from evaluator.contest.season import Season
from evaluator.errors import EvaluatorError
from evaluator.hosting.accounts import look_up
from evaluator.hosting.api import ApiError
from evaluator.hosting.api_snapshot import ApiSnapshot, at_branch
from evaluator.hosting.repository import Repository
from evaluator.hosting.setup import backup
from evaluator.hosting.terminal import describe

Json = dict[str, Any]


class Problem(NamedTuple):
    """With a `repair`, set-up applies the `fix` itself; without one, a person must."""

    found: str
    fix: str
    repair: Callable[[], object] | None = None


@dataclass
class Target:
    github: Repository
    id: int
    branch: str
    private: bool
    files: ApiSnapshot
    backup: Path
    reviewers: list[Account]
    restored: bytes | None
    """A secret that is still to replace the one on GitHub."""

    @classmethod
    def find(
        cls,
        github: Repository,
        backup_file: Path | None = None,
        reviewers: Sequence[str] = (),
        restored: bytes | None = None,
    ) -> "Target":
        about = describe(github)
        if not about.get("permissions", {}).get("admin"):
            message = f"The token's account is not an administrator of {github.name}."
            raise EvaluatorError("not_admin", message)
        branch = about["default_branch"]
        return cls(
            github,
            about["id"],
            branch,
            about["private"],
            _tip(github, branch),
            backup_file or backup.default_path(about["full_name"], about["id"]),
            look_up(github.api, reviewers),
            restored,
        )

    @cached_property
    def unfinished(self) -> list[Season]:
        """The seasons that still need the secret that opened them."""
        return [it for it in Contest.load(self.files).hosted_by(self.id) if not it.finals_hash]


def _tip(github: Repository, branch: str) -> ApiSnapshot:
    try:
        return at_branch(github, branch)
    except ApiError as error:
        if error.status not in (404, 409):
            raise
    message = f"{github.name} has no commit on {branch}. Push what `platonik init` wrote first."
    raise EvaluatorError("empty_repository", message)
