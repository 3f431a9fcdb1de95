"""Reading the files that a command line names."""

import stat
import sys
from pathlib import Path

from evaluator.errors import EvaluatorError

RESULT_LIMIT = 33_554_432


def read_file(name: str | Path, limit: int) -> bytes:
    """The bytes of a regular file, or of standard input for `-`. Never reads past `limit`."""
    if len(data := read_start(name, limit + 1)) > limit:
        raise EvaluatorError("input_limit", f"{name} is larger than {limit:,} bytes.")
    return data


def read_start(name: str | Path, size: int) -> bytes:
    try:
        if name == "-":
            return sys.stdin.buffer.read(size)
        if not stat.S_ISREG(Path(name).stat().st_mode):
            raise EvaluatorError("invalid_input", f"{name} is not a regular file.")
        with Path(name).open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise EvaluatorError("input_io", f"Cannot read {name}: {error.strerror}.") from None
