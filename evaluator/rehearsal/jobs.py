"""The workflows' jobs, as far as a rehearsal needs them. A test holds these to the workflows."""

from collections.abc import Mapping
from dataclasses import dataclass

from evaluator.hosting.names import (
    ADMIN_WORKFLOW,
    ENTRY_WORKFLOW,
    ENVIRONMENT,
    SECRET,
    SITE_WORKFLOW,
)


@dataclass(frozen=True)
class JobStep:
    """A job's `platonik` step. `variables` are what the workflow adds to its environment."""

    workflow: str
    job: str
    command: str
    permissions: Mapping[str, str]
    variables: tuple[str, ...] = ("GITHUB_TOKEN",)
    environment: str | None = None


SCREEN = JobStep(
    ENTRY_WORKFLOW,
    "screen",
    "platonik host screen",
    {"actions": "read", "contents": "read", "pull-requests": "write"},
)
SCORE = JobStep(
    ENTRY_WORKFLOW,
    "score",
    "platonik host score",
    {"actions": "write", "contents": "write", "pull-requests": "write"},
    ("GITHUB_TOKEN", SECRET, "TICKETS"),
    ENVIRONMENT,
)
SHARD = JobStep(
    ADMIN_WORKFLOW,
    "shard",
    'platonik host shard "$SHARD" --shards shards',
    {"contents": "read"},
    ("GITHUB_TOKEN", "SHARD"),
)
ADMIN = JobStep(
    ADMIN_WORKFLOW,
    "admin",
    "platonik host admin --shards shards",
    {"actions": "write", "contents": "write", "pull-requests": "read"},
    ("GITHUB_TOKEN", SECRET),
    ENVIRONMENT,
)
SITE = JobStep(SITE_WORKFLOW, "build", "platonik host site --out site", {"contents": "read"})
