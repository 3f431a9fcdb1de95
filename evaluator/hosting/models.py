"""The few fields that we read of GitHub's answers and events."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict

from evaluator.contest.records import GitId
from evaluator.hosting.names import BOT_ID

# Modes of a tree's items.
REGULAR_FILE, DIRECTORY, SUBMODULE = "100644", "040000", "160000"


class Answer(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class User(Answer):
    id: int
    login: str
    type: str

    @property
    def is_deleted(self) -> bool:
        """GitHub shows every deleted account as one user."""
        return self.login == "ghost"


class Home(Answer):
    id: int


class Branch(Answer):
    ref: str
    sha: GitId
    repo: Home | None
    """None once a fork is deleted."""


class Label(Answer):
    name: str


class Pull(Answer):
    number: int
    state: str
    draft: bool = False
    user: User | None
    author_association: str
    head: Branch
    base: Branch
    labels: list[Label]
    created_at: datetime
    updated_at: datetime

    @property
    def label_names(self) -> list[str]:
        return [label.name for label in self.labels]

    @property
    def is_a_maintainers(self) -> bool:
        """Being a `MEMBER` proves nothing: an organization can be a whole class."""
        can_push = self.head.repo is not None and self.head.repo == self.base.repo
        return can_push or self.author_association in ("OWNER", "COLLABORATOR")

    def still_has(self, head: str) -> bool:
        return self.state == "open" and self.head.sha == head


class PullEvent(Answer):
    action: str
    pull_request: Pull


class Comment(Answer):
    id: int
    user: User | None
    body: str = ""

    def is_ours(self, marker: str) -> bool:
        return self.user is not None and self.user.id == BOT_ID and self.body.startswith(marker)


class TreeItem(Answer):
    path: str
    mode: str
    sha: GitId
    size: int = 0


class Review(Answer):
    """A maintainer's answer to a run that waits for an environment."""

    state: str
    user: User
