"""A contest's files at one commit, read through the API's trees and blobs."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from evaluator.errors import EvaluatorError
from evaluator.hosting.models import DIRECTORY, TreeItem
from evaluator.hosting.repository import Repository


class ApiSnapshot:
    """A Snapshot. It lists only the directories that lead to what is asked for, each once."""

    def __init__(self, github: Repository, commit: str) -> None:
        self.commit = commit
        self._github = github
        self._listings: dict[str, dict[str, TreeItem]] = {}

    def read(self, paths: Sequence[str]) -> dict[str, bytes]:
        return {path: self._github.blob(item.sha) for path in paths if (item := self.item(path))}

    def files(self, *directories: str) -> list[str]:
        return sorted(path for directory in directories for path in self._below(directory))

    def item(self, path: str) -> TreeItem | None:
        directory, _, name = path.rpartition("/")
        return self.listing(directory).get(name)

    def _below(self, directory: str) -> Iterator[str]:
        for name, item in self.listing(directory).items():
            path = f"{directory}/{name}"
            yield from self._below(path) if item.mode == DIRECTORY else [path]

    def listing(self, directory: str) -> dict[str, TreeItem]:
        if directory not in self._listings:
            tree_id = self.commit
            if directory:
                item = self.item(directory)
                if item is None or item.mode != DIRECTORY:
                    return {}
                tree_id = item.sha
            tree = self._github.api.get(f"{self._github.path}/git/trees/{tree_id}")
            if tree["truncated"]:
                raise EvaluatorError("github_failed", f"GitHub lists only part of {directory}/.")
            items = map(TreeItem.model_validate, tree["tree"])
            self._listings[directory] = {item.path: item for item in items}
        return self._listings[directory]


def at_branch(github: Repository, branch: str) -> ApiSnapshot:
    tip = github.api.get(f"{github.path}/git/ref/heads/{quote(branch)}")
    return ApiSnapshot(github, tip["object"]["sha"])
