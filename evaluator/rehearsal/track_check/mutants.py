"""Programs that nobody meant. Each must be refused or scored, as an entrant may send it."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from typing import Any

from evaluator.contest.admission import read_entry
from evaluator.contest.refusals import Refusal
from evaluator.contest.submission import new_submission
from evaluator.documents import canonical, load, quote
from evaluator.rehearsal.track_check.runs import check_form
from evaluator.rehearsal.track_check.trial import FlawError, Trial
from evaluator.rehearsal.track_check.vocabulary import Vocabulary
from evaluator.track import Dice, mishap

MUTANTS_PER_CASE = 8
RUN_SECONDS = 15.0


def survive(trial: Trial) -> None:
    track = trial.track
    envelope = load(canonical(new_submission(track, trial.challenge, None)))
    for number, (mutant, change) in enumerate(_mutants(trial)):
        try:
            with _stopped_after(RUN_SECONDS):
                entry = read_entry(canonical(envelope | {"programs": mutant}))
                case = trial.found[number % trial.size].case
                run = track.run(case, entry.submission.programs, receipt=True)
        except Refusal:
            continue
        except Exception as error:
            raise FlawError(
                f"With {change}: {mishap(error)}",
                "Refuse such programs in `programs_type` or `faults`, or make them a failed Run. "
                "Bound every loop by a count of steps.",
            ) from None
        check_form(run, f"programs with {change}")


def _mutants(trial: Trial) -> Iterator[tuple[Any, str]]:
    """Every name that the type allows in the witness and the control, then changes by chance."""
    originals = {name: load(canonical(it)) for name, it in trial.programs.items()}
    vocabulary, dice = Vocabulary(trial.track.programs_type), Dice(trial.challenge.index)
    for name in "witness", "control":
        for mutant, place, value in vocabulary.changes(originals[name], "programs"):
            yield mutant, f"{place} = {quote(value)[:200]} in the {name}"
    for name in islice(cycle(originals), MUTANTS_PER_CASE * trial.size):
        mutant, change = _mutate(originals[name], "programs", dice)
        yield mutant, f"{change} in the {name}"


def _mutate(value: Any, place: str, dice: Dice) -> tuple[Any, str]:
    """A copy of a JSON value with one part replaced, and what was done."""
    if isinstance(value, dict | list) and value and dice.chance(3, 4):
        keys: list[Any] = list(value if isinstance(value, dict) else range(len(value)))
        key, copy = keys[dice.below(len(keys))], value.copy()
        step = f".{key}" if isinstance(value, dict) else f"[{key}]"
        copy[key], change = _mutate(value[key], place + step, dice)
        return copy, change
    others = _alternatives(value)
    other = others[dice.below(len(others))]
    return other, f"{place} = {quote(other)[:80]}"


def _alternatives(value: Any) -> list[Any]:
    match value:
        case bool():
            return [not value]
        case int() | float():
            return [0, 1, -1, value - 1, value + 1, 255, 2**16 - 1, 2**32 - 1, 2**63 - 1]
        case str():
            return ["", value[:-4], value[::-1], value * 2, "\0", "é²"]
        case list():
            return [[], value[:1], value[1:], value[::-1], value * 2, value[:1] * len(value)]
        case dict():
            fewer = [{key: it for key, it in value.items() if key != gone} for gone in value]
            return [{}, value | {"?": next(iter(value.values()), 0)}, *fewer]
    return [0, ""]


@contextmanager
def _stopped_after(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise TimeoutError(f"it was still running after {seconds:g} seconds")

    if not hasattr(signal, "setitimer"):  # Windows
        yield
        return
    earlier = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, earlier)
