"""What Platonik's commands read and answer."""

import os
import stat
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from evaluator.cli.files import RESULT_LIMIT, check_size, read_file, read_start, reading
from evaluator.contest.submission import Submission, submission_type
from evaluator.documents import parse
from evaluator.errors import EvaluatorError, inert
from evaluator.parallel import spread
from evaluator.tracks.habitat.replayer import HabitatReplayer

T = TypeVar("T")

DOCUMENT_LIMIT = 65_536
HABITAT = HabitatReplayer()
TRACK = HABITAT.track
_WORTH_SPREADING = 16  # fewer results are done before other processes have started


class Answer(NamedTuple):
    document: object
    positive: bool = True
    notes: Sequence[str] = ()
    """Lines for standard error. An error must be alone there, so they wait for the answer."""


def read(name: str, limit: int = DOCUMENT_LIMIT) -> bytes:
    """Platonik reads regular files and standard input, and no other pipe or device."""
    with reading(name):
        if name != "-" and not stat.S_ISREG(os.stat(name).st_mode):  # noqa: PTH116 (as typed)
            raise EvaluatorError("invalid_input", f"{name} is not a regular file.")
    return read_file(name, limit)


def read_submission(name: str) -> Submission[Any]:
    return parse(submission_type(TRACK), read(name))


def list_results(directory: str) -> list[Path]:
    """The regular `.json` files in a directory, in the byte order of their names.

    One that is unreadable or too large is an error now, before any is examined.
    """
    with reading(directory), os.scandir(directory) as entries:
        named = [Path(it) for it in entries if Path(it).suffix.lower() == ".json"]
        sizes = {path: path.stat().st_size for path in named if path.is_file()}
    paths = sorted(sizes, key=os.fsencode)
    for path in paths:
        read_start(path, 0)
        check_size(path, sizes[path], RESULT_LIMIT)
    return paths


def each_result(
    paths: list[Path], examine: Callable[[bytes], T | None]
) -> tuple[list[T], list[str]]:
    """What `examine` makes of each file, and a note for each that does not parse."""
    workers = None if len(paths) >= _WORTH_SPREADING else 1
    found: list[T] = []
    notes = []
    for path, answer in zip(paths, spread(partial(_examine, examine), paths, workers), strict=True):
        if isinstance(answer, EvaluatorError):
            notes.append(inert(f"skipped {path}: {answer.fault_lines()[0]}"))
        elif answer is not None:
            found.append(answer)
    return found, notes


def _examine(examine: Callable[[bytes], T | None], path: Path) -> T | EvaluatorError | None:
    data = read_file(path, RESULT_LIMIT)
    try:
        return examine(data)
    except EvaluatorError as error:
        if error.code == "invalid_json":
            return error
        raise EvaluatorError(error.code, f"{path}: {error.message}", error.faults) from None
