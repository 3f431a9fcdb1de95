"""What a track says of itself: its attributes, its rules and its example programs."""

import re

from evaluator.contest.admission import read_entry
from evaluator.contest.manifest import FINALS_LIMIT
from evaluator.contest.records import LOGIN_PATTERN
from evaluator.contest.refusals import Refusal
from evaluator.contest.submission import new_submission
from evaluator.documents import canonical, pretty
from evaluator.errors import EvaluatorError, Fault
from evaluator.rehearsal.track_check.trial import FlawError, Trial, require
from evaluator.track import LAST_INDEX, NAME_PATTERN, NAME_RULE, AnyTrack, Challenge, mishap


def check_attributes(name: str, track: AnyTrack) -> None:
    """Raises all that is wrong with them, as no trial can start without."""
    challenges, viewer = getattr(track, "challenges", None), track.viewer
    versions = _versions(track)
    demands = [
        ("name", getattr(track, "name", None) == name, f'Make it "{name}", as its entry point.'),
        ("name", re.fullmatch(NAME_PATTERN, name), NAME_RULE),
        ("title", isinstance(getattr(track, "title", None), str), "Set it to a string."),
        ("programs_type", hasattr(track, "programs_type"), "Set it to the type of `programs`."),
        (
            "challenges",
            isinstance(challenges, list | tuple) and _are_numbered(challenges),
            "Set it to a tuple of Challenge, with rising indexes from 1 to 9999 and bands from 1.",
        ),
        ("entry_limit", _is_count(track.entry_limit), "Set it to a whole number of bytes."),
        ("practice_size", _is_count(track.practice_size), "Set it to a whole number from 1."),
        (
            "finals_size",
            _is_count(track.finals_size) and track.finals_size <= FINALS_LIMIT,
            f"Set it to a whole number from 1 to {FINALS_LIMIT}.",
        ),
        (
            "viewer",
            viewer is None or (hasattr(viewer, "is_file") and viewer.is_file()),
            "Set it to the Path of a script inside the track's package, or to None.",
        ),
        (
            "extra",
            track.extra in (None, "lattice"),
            'Set it to "lattice" for the sandbox, or to None: workflows install no other extra.',
        ),
        (
            "extra",
            track.extra or "wasmtime" not in versions,
            'Set it to "lattice", or the job that scores will have no sandbox.',
        ),
        (
            "versions",
            all(isinstance(it, str) for pair in versions.items() for it in pair),
            "Return a dict of strings.",
        ),
    ]
    if faults := [Fault(place, fix) for place, holds, fix in demands if not holds]:
        raise EvaluatorError("broken_track", f'The track "{name}" is declared wrongly.', faults)


def rules(trial: Trial) -> None:
    text = trial.track.rules(trial.challenge)
    require(
        isinstance(text, str) and text.strip(),
        "There are no rules.",
        "Return Markdown from `rules` that is enough to write an entry.",
    )


def programs(trial: Trial) -> None:
    track, challenge = trial.track, trial.challenge
    for name, example in trial.programs.items():
        require(
            re.fullmatch(LOGIN_PATTERN, f"example_{name}"),
            f"{name!r} cannot be part of a login in a rehearsal.",
            "Give each of `examples` a short name of letters, digits and hyphens.",
        )
        try:
            read = read_entry(pretty(new_submission(track, challenge, example)))
        except Refusal as refusal:
            raise FlawError(
                " ".join([f"The {name} is refused. {refusal.message}", *refusal.fault_lines()]),
                "Make it legal, or relax what refuses it: `entry_limit`, `faults` or "
                "`programs_type`, which reads JSON strictly and so needs lists, not tuples.",
            ) from None
        back = read.submission.programs
        require(
            back == example and canonical(back) == canonical(example),
            f"The {name} changes when it is written as JSON and read back.",
            "Return a `programs_type`, and keep all that it holds in fields that are written.",
        )


def _versions(track: AnyTrack) -> dict[str, str]:
    try:
        return dict(track.versions())
    except EvaluatorError:
        raise  # how a track says that something is not installed
    except Exception as error:
        message = "`versions` must return a dict of strings."
        raise EvaluatorError("broken_track", message, [Fault("", mishap(error))]) from None


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 1


def _are_numbered(challenges: list[object] | tuple[object, ...]) -> bool:
    indexes = [
        it.index
        for it in challenges
        if isinstance(it, Challenge) and _is_count(it.index) and _is_count(it.band)
    ]
    distinct = sorted({index for index in indexes if index <= LAST_INDEX})
    return 0 < len(challenges) == len(indexes) and indexes == distinct
