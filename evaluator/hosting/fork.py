"""The repository that an entrant's branches go to, and the writing of one there."""

import base64
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from evaluator.errors import EvaluatorError
from evaluator.hosting.api import TRIES, ApiError
from evaluator.hosting.models import REGULAR_FILE
from evaluator.hosting.repository import Repository
from evaluator.hosting.waiting import wait

# GitHub makes a fork in the background, and allows itself five minutes.
_FORKING_PAUSES = (1, 2, 4, 8, 15, *[30] * 9)
_NOT_THERE_YET = (404, 409, 422)


def own_fork(upstream: Repository) -> Repository:
    """The token's fork, once it can be used. GitHub answers with one that exists, by any name."""
    about = upstream.api.write("POST", f"{upstream.path}/forks", {"default_branch_only": True})
    fork = Repository(upstream.api, about["full_name"])
    for pause in _FORKING_PAUSES:
        if branch_head(fork, about["default_branch"]):
            return fork
        wait(pause)
    message = f"GitHub is still making the fork {fork.name}. Run the same command again later."
    raise EvaluatorError("github_failed", message)


def branch_head(repository: Repository, branch: str) -> str | None:
    try:
        found = repository.api.find(f"{repository.path}/git/ref/heads/{quote(branch)}")
    except ApiError as error:
        if error.status == 409:  # The repository is still empty.
            return None
        raise
    return str(found["object"]["sha"]) if found else None


def add_branch(
    fork: Repository, branch: str, parent: str, path: str, data: bytes, message: str
) -> None:
    """A new branch whose one commit adds a file. Nothing shows until the last request lands."""

    def make(kind: str, **body: object) -> Any:
        return _patiently(lambda: fork.api.write("POST", f"{fork.path}/git/{kind}", body))["sha"]

    def name(commit: str) -> None:
        try:
            body = {"ref": f"refs/heads/{branch}", "sha": commit}
            fork.api.write("POST", f"{fork.path}/git/refs", body)
        except ApiError as error:
            # A request that went unanswered may have made it, and so may a twin of this process.
            if not (error.status == 422 and branch_head(fork, branch)):
                raise

    base = fork.api.get(f"{fork.path}/git/commits/{parent}")["tree"]["sha"]
    blob = make("blobs", content=base64.b64encode(data).decode(), encoding="base64")
    item = {"path": path, "mode": REGULAR_FILE, "type": "blob", "sha": blob}
    tree = make("trees", base_tree=base, tree=[item])
    commit = make("commits", message=message, tree=tree, parents=[parent])
    try:
        _patiently(lambda: name(commit))
    except ApiError as error:
        if error.status not in (403, 404) or error.code == "rate_limited":
            raise
        advice = (
            "If the contest's workflows changed after you forked it, press Sync fork on "
            f"{fork.name}, or give the token the `workflow` scope."
        )
        raise EvaluatorError(error.code, f"{error.message}. {advice}") from None


def _patiently(write: Callable[[], Any]) -> Any:
    """For a moment, GitHub can deny that an object which it has just made exists."""
    for attempt in range(TRIES - 1):
        try:
            return write()
        except ApiError as error:
            if error.status not in _NOT_THERE_YET:
                raise
        wait(2**attempt)
    return write()
