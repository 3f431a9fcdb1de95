"""The things that GitHub remembers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from nacl.public import PrivateKey

Json = dict[str, Any]


def timestamp(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Clock:
    """Real time, until it is set or advanced; from then on it moves only when told."""

    def __init__(self) -> None:
        self._fixed: datetime | None = None

    def now(self) -> datetime:
        return self._fixed or datetime.now(UTC)

    def stamp(self) -> str:
        return timestamp(self.now())

    def set(self, time: datetime | str) -> None:
        self._fixed = datetime.fromisoformat(time) if isinstance(time, str) else time

    def advance(self, seconds: float) -> None:
        self._fixed = self.now() + timedelta(seconds=seconds)


@dataclass
class Behaviour:
    """Where GitHub's conduct is unconfirmed or varies, the way that the stand-in plays it."""

    organization_blocks_pull_request_target: bool = False
    sha_like_branches_trigger: bool = False
    rerun_keeps_approvals: bool = False
    approvals_reported: bool = True
    runs_need_actions_read: bool = True
    policies_listed_in_full: bool = True
    logins_ignore_case: bool = True
    closing_twice_fails: bool = False
    unrelated_history_status: int = 404
    ruleset_status: int = 422
    rate_limit_status: int = 403
    tree_entry_limit: int = 100_000


@dataclass(eq=False)
class Account:
    id: int
    login: str
    type: str = "User"
    role: str = "read"
    """On the base repository: read, write or admin."""
    is_member: bool = False
    """Of the organization that owns it."""


@dataclass
class Quota:
    limit: int
    remaining: int
    reset: int = 0

    def counts(self) -> dict[str, int]:
        return {**vars(self), "used": self.limit - self.remaining}


@dataclass(eq=False)
class Token:
    account: Account
    permissions: Mapping[str, str] | None = None
    """A job's, as its workflow spells them. A person's token has None."""

    @property
    def is_job(self) -> bool:
        return self.permissions is not None

    def grants(self, scope: str, level: str) -> bool:
        return (self.permissions or {}).get(scope) in (level, "write")


@dataclass(eq=False)
class Repository:
    id: int
    owner: Account
    name: str
    default_branch: str
    created_at: str
    parent: "Repository | None" = None
    deleted: bool = False

    @property
    def full_name(self) -> str:
        return f"{self.owner.login}/{self.name}"

    @property
    def namespace(self) -> str:
        return f"fork-{self.id}" if self.parent else ""

    def stored(self, ref: str) -> str:
        """Where this repository's `ref` lives in the git directory that all forks share."""
        return f"refs/namespaces/{self.namespace}/{ref}" if self.parent else ref

    def role_of(self, account: Account | None) -> str:
        if account is self.owner:
            return "admin"
        return account.role if account and not self.parent else "read"


@dataclass
class Label:
    id: int
    name: str
    color: str = "ededed"
    description: str | None = None


@dataclass(eq=False)
class Pull:
    id: int
    number: int
    author: Account
    title: str
    body: str | None
    draft: bool
    source: Repository
    branch: str
    head_sha: str
    base: str
    base_sha: str
    created_at: str
    updated_at: str
    closed_at: str | None = None
    closed_by: Account | None = None
    labels: list[Label] = field(default_factory=list)
    comments: "list[Comment]" = field(default_factory=list)

    @property
    def state(self) -> str:
        return "closed" if self.closed_at else "open"


@dataclass(eq=False)
class Comment:
    id: int
    pull: Pull = field(repr=False)
    author: Account
    body: str
    created_at: str
    updated_at: str


@dataclass
class Review:
    state: str
    account: Account
    environment: "Environment"
    comment: str = ""


@dataclass(eq=False)
class Run:
    id: int
    workflow: str
    event: str
    payload: Json = field(repr=False)
    sha: str
    """The default branch's tip when the event happened: the job's GITHUB_SHA."""
    actor: Account
    created_at: str
    title: str
    """The API's `display_title`. Whoever runs the workflow sets it from its `run-name`."""
    pull: Pull | None = field(default=None, repr=False)
    status: str = "queued"
    conclusion: str | None = None
    attempt: int = 1
    reviews: list[Review] = field(default_factory=list)

    def finish(self, conclusion: str = "success") -> None:
        self.status, self.conclusion = "completed", conclusion


@dataclass
class Environment:
    id: int
    name: str
    created_at: str
    reviewers: list[Account] = field(default_factory=list)
    prevent_self_review: bool = False
    can_admins_bypass: bool = True
    branch_policy: Json | None = None
    branch_rules: list[Json] = field(default_factory=list)
    secrets: dict[str, str] = field(default_factory=dict, repr=False)
    key: PrivateKey = field(default_factory=PrivateKey.generate, repr=False)
