"""The contest's only view of a repository: a directory, a git tree or a URL."""

from collections.abc import Sequence
from typing import Protocol


class Snapshot(Protocol):
    def read(self, paths: Sequence[str]) -> dict[str, bytes]:
        """The files that exist among `paths`. Ask for several at once, as each call has a cost."""

    def files(self, *directories: str) -> list[str]:
        """The path of every file anywhere below these directories, sorted."""
