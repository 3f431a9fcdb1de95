"""The boundary inside which withheld cases exist. Only fixed lines come out of it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from evaluator.errors import EvaluatorError
from evaluator.hosting.store import GitError


class Boundary:
    """Set `stage` to fixed words before anything withheld is made, and back to None when safe."""

    stage: str | None = None


@contextmanager
def blind() -> Iterator[Boundary]:
    boundary = Boundary()
    try:
        with _silenced():
            yield boundary
    except (GitError, KeyboardInterrupt):
        raise
    except BaseException as error:
        if boundary.stage is None and isinstance(error, EvaluatorError):
            raise
        raise EvaluatorError(
            "scoring_failed",
            f"The evaluator failed while {boundary.stage or 'admitting the entry'}. The cause is "
            "not shown, as it could reveal withheld cases; `platonik rehearse --entry LOGIN=FILE` "
            "runs the same code on the same file.",
        ) from None


@contextmanager
def _silenced() -> Iterator[None]:
    """By file descriptor, so that it holds for libraries in C and for child processes too."""
    _flush()
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in saved:
        os.dup2(nowhere, descriptor)
    try:
        yield
    finally:
        _flush()
        for descriptor, original in saved.items():
            os.dup2(original, descriptor)
            os.close(original)
        os.close(nowhere)


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
