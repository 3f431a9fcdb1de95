"""What Platonik's commands read and answer."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from evaluator.cli.files import RESULT_LIMIT, read_file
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


def read_submission(name: str) -> Submission[Any]:
    return parse(submission_type(TRACK), read_file(name, DOCUMENT_LIMIT))


def result_files(directory: str) -> list[Path]:
    """The regular `.json` files in a directory, in the byte order of their names."""
    try:
        with os.scandir(directory) as entries:
            paths = [Path(it) for it in entries if Path(it).suffix.lower() == ".json"]
        return sorted(filter(Path.is_file, paths), key=os.fsencode)
    except OSError as error:
        raise EvaluatorError("input_io", f"Cannot read {directory}: {error.strerror}.") from None


def each_result(paths: list[Path], examine: Callable[[bytes], T | None]) -> list[T]:
    """What `examine` makes of each file. Files that do not parse are named and left out."""
    workers = None if len(paths) >= _WORTH_SPREADING else 1
    answers = list(spread(partial(_examine, examine), paths, workers))
    for path, answer in zip(paths, answers, strict=True):
        if isinstance(answer, EvaluatorError):
            print(inert(f"skipped {path}: {answer.fault_lines()[0]}"), file=sys.stderr)
    return [it for it in answers if it is not None and not isinstance(it, EvaluatorError)]


def _examine(examine: Callable[[bytes], T | None], path: Path) -> T | EvaluatorError | None:
    data = read_file(path, RESULT_LIMIT)
    try:
        return examine(data)
    except EvaluatorError as error:
        if error.code == "invalid_json":
            return error
        raise EvaluatorError(error.code, f"{path}: {error.message}", error.faults) from None
