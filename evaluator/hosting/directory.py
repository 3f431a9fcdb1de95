"""A contest's files as they lie in a directory."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evaluator.errors import EvaluatorError


@dataclass(frozen=True)
class Directory:
    """A Snapshot."""

    root: Path

    def __post_init__(self) -> None:
        if not self.root.is_dir():
            raise EvaluatorError("input_io", f"{self.root} is not a directory.")

    def read(self, paths: Sequence[str]) -> dict[str, bytes]:
        return {it: file.read_bytes() for it in paths if (file := self.root / it).is_file()}

    def files(self, *directories: str) -> list[str]:
        found = (path for directory in directories for path in (self.root / directory).rglob("*"))
        # As in git, a link to a directory is a file. Otherwise it could hide what lies behind it.
        files = (it for it in found if it.is_symlink() or not it.is_dir())
        return sorted(it.relative_to(self.root).as_posix() for it in files)
