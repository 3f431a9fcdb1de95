"""Reading the files that a command line names."""

import stat
import sys
from pathlib import Path

from evaluator.errors import EvaluatorError

RESULT_LIMIT = 33_554_432


def read_file(name: str | Path, limit: int) -> bytes:
    """The bytes of a regular file, or of standard input for `-`. Never reads past `limit`."""
    try:
        if name == "-":
            data = sys.stdin.buffer.read(limit + 1)
        elif stat.S_ISREG(Path(name).stat().st_mode):
            with Path(name).open("rb") as file:
                data = file.read(limit + 1)
        else:
            raise EvaluatorError("invalid_input", f"{name} is not a regular file.")
    except OSError as error:
        raise EvaluatorError("input_io", f"Cannot read {name}: {error.strerror}.") from None
    if len(data) > limit:
        raise EvaluatorError("input_limit", f"{name} is larger than {limit:,} bytes.")
    return data
