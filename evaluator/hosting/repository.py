"""One repository's pull requests, comments and runs, as the API has them."""

import base64
from collections.abc import Iterator, Mapping

from evaluator.contest.admission import Change
from evaluator.errors import EvaluatorError
from evaluator.hosting.api import Api, ApiError
from evaluator.hosting.models import Comment, Pull, Review
from evaluator.hosting.store import blob_id_of


class Repository:
    def __init__(self, api: Api, name: str) -> None:
        self.api = api
        self.name = name
        self.path = f"/repos/{name}"

    def pull(self, number: int) -> Pull:
        return Pull.model_validate(self.api.get(f"{self.path}/pulls/{number}"))

    def pulls(self, **query: str) -> Iterator[Pull]:
        return map(Pull.model_validate, self.api.pages(f"{self.path}/pulls", query))

    def open_pulls(self) -> list[Pull]:
        """Oldest first. Listed in full at once, since closing some would shift the later pages."""
        listed = self.pulls(state="open", sort="created", direction="asc")
        return list({pull.number: pull for pull in listed}.values())

    def changes(self, base: str, head: str) -> list[Change]:
        """What commit `head` changes since it left `base`. No later push alters the answer."""
        comparison = self.api.get(f"{self.path}/compare/{base}...{head}")
        return [
            Change(it["filename"], it["status"], it["sha"]) for it in comparison.get("files", [])
        ]

    def blob(self, blob_id: str) -> bytes:
        data = base64.b64decode(self.api.get(f"{self.path}/git/blobs/{blob_id}")["content"])
        if blob_id_of(data) != blob_id:
            raise EvaluatorError("github_failed", f"GitHub sent other bytes for blob {blob_id}.")
        return data

    def comments(self, pull: int) -> list[Comment]:
        listed = self.api.pages(f"{self.path}/issues/{pull}/comments")
        return [Comment.model_validate(comment) for comment in listed]

    def post_comment(self, pull: int, body: str) -> None:
        self.api.create(f"{self.path}/issues/{pull}/comments", {"body": body})

    def edit_comment(self, comment: Comment, body: str) -> None:
        self.api.write("PATCH", f"{self.path}/issues/comments/{comment.id}", {"body": body})

    def delete_comment(self, comment: Comment) -> None:
        self._delete(f"{self.path}/issues/comments/{comment.id}")

    def add_label(self, pull: int, label: str) -> None:
        self.api.write("POST", f"{self.path}/issues/{pull}/labels", {"labels": [label]})

    def remove_label(self, pull: int, label: str) -> None:
        self._delete(f"{self.path}/issues/{pull}/labels/{label}")

    def close(self, pull: int) -> None:
        try:
            self.api.write("PATCH", f"{self.path}/pulls/{pull}", {"state": "closed"})
        except ApiError as error:
            # It is unconfirmed that GitHub lets a pull request be closed twice.
            if error.status != 422 or self.pull(pull).state == "open":
                raise

    def approver(self, run: int) -> str | None:
        """It is unconfirmed that GitHub always tells, and not knowing must not stop scoring."""
        reviews = self._reviews(run, unknown=(403, 404))
        return next((it.user.login for it in reviews if it.state == "approved"), None)

    def was_rejected(self, run: int) -> bool:
        """Not if the run has been deleted."""
        return any(review.state == "rejected" for review in self._reviews(run, unknown=(404,)))

    def dispatch(self, workflow: str, branch: str, inputs: Mapping[str, str] | None = None) -> None:
        body = {"ref": branch, "inputs": inputs or {}}
        self.api.create(f"{self.path}/actions/workflows/{workflow}/dispatches", body)

    def _reviews(self, run: int, unknown: tuple[int, ...]) -> list[Review]:
        try:
            listed = self.api.get(f"{self.path}/actions/runs/{run}/approvals")
        except ApiError as error:
            if error.status in unknown and error.code != "rate_limited":
                return []
            raise
        return [Review.model_validate(review) for review in listed]

    def _delete(self, path: str) -> None:
        try:
            self.api.write("DELETE", path)
        except ApiError as error:
            if error.status != 404:
                raise
