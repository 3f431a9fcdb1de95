"""Reading the files that a command line names, and writing its output."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evaluator.errors import EvaluatorError

RESULT_LIMIT = 33_554_432


def read_file(name: str | Path, limit: int) -> bytes:
    """The bytes of a file or a pipe, or of standard input for `-`. Never reads past `limit`."""
    data = read_start(name, limit + 1)
    check_size(name, len(data), limit)
    return data


def read_start(name: str | Path, size: int) -> bytes:
    with reading(name):
        if name != "-":
            with open(name, "rb") as file:  # noqa: PTH123 (Path would turn "a/" into "a")
                return file.read(size)
        if not sys.stdin:
            raise EvaluatorError("input_io", "Standard input is closed.")
        return sys.stdin.buffer.read(size)


def check_size(name: str | Path, size: int, limit: int) -> None:
    if size > limit:
        raise EvaluatorError("input_limit", f"{name} is larger than {limit:,} bytes.")


@contextmanager
def reading(name: str | Path) -> Iterator[None]:
    """Turns the system's errors into `input_io`."""
    try:
        yield
    except OSError as error:
        raise EvaluatorError("input_io", f"Cannot read {name}: {error.strerror}.") from None


def write_output(output: bytes) -> None:
    try:
        # Descriptor 1 itself: `sys.stdout` would try a failed write again at exit.
        with os.fdopen(1, "wb", closefd=False) as stream:
            stream.write(output)
    except OSError as error:
        raise EvaluatorError("output_io", f"Cannot write the output: {error.strerror}.") from None
