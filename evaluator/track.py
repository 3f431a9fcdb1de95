"""The Track protocol, which is all that a contest knows of a task, and the witnessed search."""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from traceback import walk_tb
from typing import Any, Generic, TypeVar

from evaluator.documents import canonical, quote, sha256
from evaluator.errors import EvaluatorError, Fault

Programs = TypeVar("Programs")
Case = TypeVar("Case")

ENTRY_POINT_GROUP = "season_evaluator.tracks"
DEFAULT_TRACK = "platonik"
SEARCH_ATTEMPTS = 512
LAST_INDEX = 9_999  # the ids of challenges and seasons have four digits
NAME_PATTERN = r"[a-z]([a-z0-9_-]{0,38}[a-z0-9])?"
NAME_RULE = "Use up to 40 lower-case letters, digits and inner hyphens, with a letter first."

GAMMA = 0x9E3779B97F4A7C15
_MASK = 2**64 - 1


@dataclass(frozen=True)
class Challenge:
    """One contest problem. `band` is its difficulty within its `family`, from 1."""

    index: int
    family: str
    band: int = 1
    summary: str = ""

    @property
    def id(self) -> str:
        return challenge_id(self.index)


def challenge_id(index: int) -> str:
    return f"challenge-{index:04d}"


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a run failed. Runs are grouped by `cause`; `detail` is one line about this run."""

    cause: str
    detail: str
    tick: int | None = None


@dataclass(frozen=True, slots=True)
class Receipt:
    """The evidence of a run: what was run and what happened, each as canonical JSON."""

    protocol: str
    experiment: bytes
    result: bytes

    @classmethod
    def of(cls, protocol: str, experiment: object, result: object) -> "Receipt":
        return cls(protocol, canonical(experiment), canonical(result))

    def seal(self, track_name: str) -> "SealedReceipt":
        hashes = sha256(self.experiment), sha256(self.result)
        head = {
            "schema": f"{track_name}-receipt-v1",
            "protocol": self.protocol,
            "experiment_hash": hashes[0],
            "result_hash": hashes[1],
        }
        parts = canonical(head)[:-1], self.experiment, self.result
        return SealedReceipt(*hashes, b'%b,"experiment":%b,"result":%b}' % parts)


@dataclass(frozen=True, slots=True)
class SealedReceipt:
    """A receipt as the canonical document that is published, and the hashes inside it."""

    experiment_hash: str
    result_hash: str
    document: bytes


@dataclass(frozen=True, slots=True)
class Run:
    """The outcome of programs on a case. Less `work` is better; a passing run does at least 1."""

    passed: bool
    work: int
    failure: Failure | None = None
    receipt: Receipt | None = None
    status: str = "complete"
    repeatable: bool = field(default=True, compare=False)
    """False if it came near a limit of time, so that another machine might score it otherwise."""


class Track(ABC, Generic[Programs, Case]):
    """A task that seasons can be run on. Every method must be deterministic.

    `Programs` is what an entrant writes: data, never code that the job runs directly.
    `Case` is any value that can be compared with `==`.
    """

    name: str
    """The prefix of its documents' `schema`, and the name of its entry point."""
    title: str
    programs_type: type[Programs]
    """The type of a submission's `programs`, usually a `Record`."""
    challenges: Sequence[Challenge]
    receipt_type: Any = dict[str, Any]
    """The type of a sealed receipt, for `platonik schema`."""
    entry_limit: int = 65_536
    """The largest entry file, in bytes."""
    finals_size: int = 256
    practice_size: int = 200
    work_unit: str = "work"
    viewer: Path | None = None
    """A script that plays a receipt in a browser. Without one, receipts get a plain view."""
    extra: str | None = None
    """The evaluator's optional extra that the track needs, such as `lattice` for its sandbox."""
    bare_suffix: str | None = None
    """The suffix of files that `wrap` turns into programs, such as `.wasm`."""

    @abstractmethod
    def draw(self, challenge: Challenge, seed: int) -> Case | None:
        """A candidate case from a 64-bit seed, or None to give up on this seed."""

    @abstractmethod
    def run(self, case: Case, programs: Programs, *, receipt: bool = False) -> Run:
        """Run programs that have no `faults`. Whatever they do is a Run, never an exception."""

    @abstractmethod
    def witness(self, challenge: Challenge) -> Programs:
        """The public programs that win every admitted case. Their work is par."""

    @abstractmethod
    def control(self, challenge: Challenge) -> Programs:
        """Legal programs that lose, which shows that passing means something."""

    @abstractmethod
    def rules(self, challenge: Challenge) -> str:
        """Markdown that is enough, alone, to write a winning entry."""

    def faults(self, challenge: Challenge, programs: Programs) -> list[Fault]:
        """What makes well-typed programs illegal here. Places start with `programs`."""
        return []

    def par(self, challenge: Challenge, case: Case) -> int | None:
        """The witness's work on a case, or None if it loses. Override this to give up early."""
        run = self.run(case, self.witness(challenge))
        return run.work if run.passed else None

    def examples(self, challenge: Challenge) -> Mapping[str, Programs]:
        """Public programs by name, which a rehearsal enters."""
        return {"witness": self.witness(challenge), "control": self.control(challenge)}

    def versions(self) -> dict[str, str]:
        """Whatever changes scores when it changes. A season records these in its terms.

        Raise an EvaluatorError here if something that the track needs is not installed.
        """
        return {}

    def wrap(self, data: bytes) -> Programs:
        """Programs from the bytes of a `bare_suffix` file."""
        raise EvaluatorError("invalid_input", f"The {self.name} track reads only JSON entries.")

    def narrate(self, receipt: Mapping[str, Any]) -> str:
        """A sealed receipt as text for a terminal."""
        lines = ["The receipt, as the track recorded it:"]
        for part in "experiment", "result":
            fields = receipt[part] if isinstance(receipt[part], dict) else {"": receipt[part]}
            for name, value in fields.items():
                text = f"{part}.{name}".rstrip(".") + f": {quote(value)}"
                first, *rest = re.findall(r"(.{1,94}(?= |$)|.{94}) ?", text, re.DOTALL)
                lines += [f"  {first}", *(f"      {line}" for line in rest)]
        return "\n".join(lines)

    def picture(self, case: Case) -> str | None:
        """A case as an SVG image."""
        return None

    def challenge(self, index: int) -> Challenge:
        for challenge in self.challenges:
            if challenge.index == index:
                return challenge
        first, last = self.challenges[0].id, self.challenges[-1].id
        raise EvaluatorError(
            "invalid_challenge",
            f"{challenge_id(index)} is not supported: the {self.name} track has {first} to {last}.",
        )


AnyTrack = Track[Any, Any]


def track_names() -> list[str]:
    return sorted(entry_points(group=ENTRY_POINT_GROUP).names)


def added_track_names() -> list[str]:
    """The installed tracks that do not ship with the evaluator."""
    installed = entry_points(group=ENTRY_POINT_GROUP)
    return sorted(it.name for it in installed if not it.module.startswith("evaluator."))


def default_track_name() -> str:
    """The contest's own track if exactly one is installed, and otherwise the habitat."""
    added = added_track_names()
    return added[0] if len(added) == 1 else DEFAULT_TRACK


@cache
def find_track(name: str) -> AnyTrack:
    for entry_point in entry_points(group=ENTRY_POINT_GROUP, name=name):
        try:
            track = entry_point.load()()
        except Exception as error:
            message = f'The track "{name}" cannot be loaded from {entry_point.value}.'
            raise EvaluatorError("broken_track", message, [Fault("", mishap(error))]) from None
        if not isinstance(track, Track):
            message = f'The entry point "{name}" must name a subclass of evaluator.track.Track.'
            raise EvaluatorError("broken_track", message)
        return track
    installed = ", ".join(track_names())
    raise EvaluatorError(
        "unknown_track",
        f'No track named "{name}" is installed. Installed tracks: {installed}. '
        "If a contest has a track of its own, run `pip install .` in its repository.",
    )


def mishap(error: BaseException) -> str:
    """An exception in a track's code as one line, with the place that raised it."""
    place = ""
    for frame, line in walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__", "")
        is_foreign = module.partition(".")[0] not in {
            "evaluator",
            "pydantic",
            *sys.stdlib_module_names,
        }
        if is_foreign or module.startswith("evaluator.tracks."):
            place = f" ({frame.f_code.co_filename}, line {line})"
    return f"{type(error).__name__}: {str(error)[:200]}{place}"


def mix(value: int) -> int:
    """One SplitMix64 step."""
    z = (value + GAMMA) & _MASK
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    z = (z ^ z >> 27) * 0x94D049BB133111EB & _MASK
    return z ^ z >> 31


class Dice:
    """SplitMix64: the same numbers on every machine and every version of Python."""

    __slots__ = ("state",)

    def __init__(self, seed: int) -> None:
        self.state = seed & _MASK

    def next(self) -> int:
        state = self.state
        self.state = (state + GAMMA) & _MASK
        return mix(state)

    def below(self, bound: int) -> int:
        return self.next() % bound

    def chance(self, times: int, out_of: int) -> bool:
        return self.next() % out_of < times


@dataclass(frozen=True, slots=True)
class Witnessed(Generic[Case]):
    """A case that the witness won with `par` work, found at the search's `attempts`th draw."""

    case: Case
    par: int
    attempts: int


def find_case(
    track: Track[Any, Case],
    challenge: Challenge,
    root: int,
    ordinal: int,
    excluded: Sequence[Case] = (),
) -> Witnessed[Case]:
    """The first case drawn from (`root`, `ordinal`) that the witness wins."""
    seeds = Dice(root + ordinal * 0x9E3779B9)
    for attempt in range(1, SEARCH_ATTEMPTS + 1):
        case = track.draw(challenge, seeds.next())
        if case is None or case in excluded:
            continue
        if (par := track.par(challenge, case)) is not None:
            return Witnessed(case, par, attempt)
    raise EvaluatorError(
        "no_witnessed_case", f"The witness won none of {SEARCH_ATTEMPTS} draws for {challenge.id}."
    )


def find_cases(
    track: Track[Any, Case],
    challenge: Challenge,
    root: int,
    count: int,
    excluded: Sequence[Case] = (),
) -> Iterator[Witnessed[Case]]:
    """`count` different witnessed cases, none of them in `excluded`."""
    seen = list(excluded)
    for ordinal in range(count):
        found = find_case(track, challenge, root, ordinal, seen)
        seen.append(found.case)
        yield found
