"""Tells an exception in a track's code from a fault of the machine, or of the evaluator."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import entry_points
from traceback import walk_tb

from evaluator.errors import EvaluatorError, Fault
from evaluator.track import ENTRY_POINT_GROUP, mishap

MACHINE_FAULTS = (EvaluatorError, MemoryError, OSError)
"""What another machine, or another try, might not raise."""


@contextmanager
def blaming_tracks() -> Iterator[None]:
    """Also a decorator. A traceback does not leave its process, so workers need their own."""
    try:
        yield
    except MACHINE_FAULTS:
        raise
    except Exception as error:
        if not _came_through_a_track(error):
            raise
        message = "The track's code failed. That is the track's fault, so tell the organizer."
        raise EvaluatorError("broken_track", message, [Fault("", mishap(error))]) from None


def _came_through_a_track(error: Exception) -> bool:
    packages = {it.module.partition(".")[0] for it in entry_points(group=ENTRY_POINT_GROUP)}
    homes = tuple("evaluator.tracks." if it == "evaluator" else f"{it}." for it in packages)
    modules = (frame.f_globals.get("__name__") for frame, _ in walk_tb(error.__traceback__))
    return any(f"{module}.".startswith(homes) for module in modules)
