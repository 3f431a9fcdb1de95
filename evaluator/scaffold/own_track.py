"""A contest's own track: which ones a repository has, and the starter that `init` writes."""

import re
import tomllib
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from evaluator.errors import EvaluatorError
from evaluator.scaffold.pin import DISTRIBUTION
from evaluator.track import ENTRY_POINT_GROUP, NAME_PATTERN, NAME_RULE, track_names

# What stands for the track's names in the starter's files.
_NAME, _TITLE, _MODULE = "starter-name", "Starter Title", "starter_track"


def declared_tracks(directory: Path) -> list[str]:
    """The tracks that the repository's pyproject.toml has entry points for."""
    path = directory / "pyproject.toml"
    if not path.exists():
        return []
    try:
        project = tomllib.loads(path.read_text("utf-8-sig")).get("project", {})
        names = list(project.get("entry-points", {}).get(ENTRY_POINT_GROUP, {}))
    except (ValueError, AttributeError, TypeError) as error:
        message = f"{path} is not a project's TOML in UTF-8: {error}"
        raise EvaluatorError("invalid_input", message) from None
    if project.get("name") == DISTRIBUTION:
        message = f"{directory} is the evaluator itself. Name a new directory for the contest."
        raise EvaluatorError("usage", message)
    return names


def starter_files(directory: Path, name: str) -> dict[str, bytes]:
    """A complete track called `name`, none of whose files exist yet in `directory`."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise EvaluatorError("invalid_track_name", f'"{name}" cannot name a track. {NAME_RULE}')
    # The suffix keeps it clear of keywords and of the standard library.
    module = name.replace("-", "_") + "_track"
    if name in track_names() or find_spec(module):
        raise EvaluatorError(
            "invalid_track_name",
            f'A track "{name}" or a module {module} is already installed. Choose another name.',
        )
    names = {_NAME: name, _TITLE: re.sub("[-_]", " ", name).title(), _MODULE: module}

    def renamed(source: str) -> bytes:
        text = (files("evaluator.scaffold") / "starter" / f"{source}.in").read_text("utf-8")
        return re.sub("|".join(names), lambda found: names[found[0]], text).encode()

    starter = {
        f"{module}/__init__.py": renamed("track.py"),
        f"{module}/rules.md": renamed("rules.md"),
        "tests/test_track.py": renamed("test_track.py"),
        "pyproject.toml": renamed("pyproject.toml"),
    }
    if taken := [path for path in starter if (directory / path).exists()]:
        raise EvaluatorError(
            "not_empty",
            f"{directory} already has {', '.join(taken)}, which the starter would replace. "
            "Run this without --track, or name a new directory.",
        )
    return starter
