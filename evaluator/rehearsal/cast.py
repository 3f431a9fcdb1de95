"""Who enters a rehearsal: the files that were given, or the track's examples and some mistakes."""

from contextlib import suppress
from typing import NamedTuple

from evaluator.contest.challenge import parse_index
from evaluator.contest.submission import new_submission, track_names_by_schema
from evaluator.documents import load, pretty
from evaluator.errors import EvaluatorError
from evaluator.track import DEFAULT_TRACK, AnyTrack, Challenge


class Part(NamedTuple):
    """One pull request. Without a `path`, the file is named as it should be."""

    login: str
    data: bytes
    path: str | None = None


def default_cast(track: AnyTrack) -> list[Part]:
    first_of_family: dict[str, Challenge] = {}
    for challenge in track.challenges:
        first_of_family.setdefault(challenge.family, challenge)
    cast = [
        Part(f"example_{name}", pretty(new_submission(track, challenge, programs)))
        for challenge in first_of_family.values()
        for name, programs in track.examples(challenge).items()
    ]
    login, sound, _ = cast[0]
    return [
        *cast,
        Part(login, sound.replace(b"\n", b"\r\n")),  # the same programs, so a duplicate
        Part("example_comma", sound.rstrip().removesuffix(b"}").rstrip() + b",\n}\n"),
        Part("example_misnamed", sound, "season/entries/entry.json"),
    ]


def named_track(cast: list[Part]) -> str:
    """The first track that an entry names."""
    schemas = track_names_by_schema()
    return next((schemas[it] for it in _fields(cast, "schema") if it in schemas), DEFAULT_TRACK)


def named_window(track: AnyTrack, cast: list[Part]) -> list[int]:
    """The track's challenges that the entries name, whatever else is wrong with them."""
    named = {parse_index("challenge", it) for it in _fields(cast, "challenge")}
    return [challenge.index for challenge in track.challenges if challenge.index in named]


def _fields(cast: list[Part], name: str) -> list[str]:
    values = []
    for part in cast:
        with suppress(EvaluatorError):
            document = load(part.data)
            if isinstance(document, dict) and isinstance(document.get(name), str):
                values.append(document[name])
    return values
