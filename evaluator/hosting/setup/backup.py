"""The organizer's copy of the secret, which GitHub never gives back."""

import os
from pathlib import Path

from evaluator.contest.manifest import parse_key
from evaluator.errors import EvaluatorError

_LONGEST = 1024


def default_path(repository: str, repository_id: int) -> Path:
    """With the id in its name, a repository that is deleted and made again gets a new secret."""
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return config / "platonik" / f"{repository.lower().replace('/', '.')}.{repository_id}.secret"


def work_tree_of(path: Path) -> Path | None:
    """The git work tree that holds `path`, from which one `git add` would publish it."""
    return next((it for it in path.resolve().parents if (it / ".git").exists()), None)


def is_private(path: Path) -> bool:
    # Windows has no mode bits; there, the profile's own permissions apply.
    return os.name == "nt" or not path.stat().st_mode & 0o077


def read(path: Path) -> bytes:
    """No message quotes the file: a secret with a slip in it is still nearly the secret."""
    if not path.is_file():
        raise EvaluatorError("input_io", f"There is no file {path}.")
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        secret = parse_key(file.read(_LONGEST))
    if secret is None:
        message = f"{path} is not a secret, which is 64 hex digits alone in a UTF-8 file."
        raise EvaluatorError("malformed_secret", message)
    return secret


def save(path: Path, secret: bytes) -> None:
    """Never replaces a file, and returns only once the secret is on the disk."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(secret.hex() + "\n")
            file.flush()
            os.fsync(descriptor)
    except BaseException:
        path.unlink()
        raise
