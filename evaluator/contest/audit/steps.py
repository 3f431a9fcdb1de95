"""The audit's steps, numbered as in docs/auditors.md, and what a step can have to say."""

from enum import IntEnum
from typing import Literal

from evaluator.contest.records import Stored
from evaluator.errors import inert


class Step(IntEnum):
    LEDGER = 1
    HISTORY = 2
    MANIFEST = 3
    FILES = 4
    CASES = 5
    REPLAY = 6
    TERMS = 7
    REVEAL = 8
    BOARDS = 9
    FINALS = 10
    PULLS = 11
    RECEIPT = 12


TITLES = {
    Step.LEDGER: "Chain and signatures",
    Step.HISTORY: "Git history",
    Step.MANIFEST: "Manifest",
    Step.FILES: "Files and hashes",
    Step.CASES: "Cases and par",
    Step.REPLAY: "Replay",
    Step.TERMS: "Terms",
    Step.REVEAL: "Commitment and roots",
    Step.BOARDS: "Boards and standings",
    Step.FINALS: "Finals",
    Step.PULLS: "Pull requests",
    Step.RECEIPT: "Receipt",
}

SHORT_OF_TIME = "A run came near its limit of time here. Audit it on a faster machine."
TRACK_CHANGED = (
    "A replay also differs if the installed track has changed since the season. Install it as it "
    "was then, and audit again. A track records such a change in `versions()`."
)

Kind = Literal["finding", "obstacle", "gap", "fact"]


class Note(Stored):
    """`place` is a path, a pull request or a season, and may be empty."""

    step: Step
    kind: Kind
    place: str
    message: str


class Notes(list[Note]):
    def finding(self, step: Step, place: str, message: str) -> None:
        """The evidence is wrong."""
        self._add(step, "finding", place, message)

    def obstacle(self, step: Step, place: str, message: str) -> None:
        """A check was due and could not be made. That is no fraud, and no pass either."""
        self._add(step, "obstacle", place, message)

    def gap(self, step: Step, place: str, message: str) -> None:
        """What the audit was given cannot show this."""
        self._add(step, "gap", place, message)

    def fact(self, step: Step, place: str, message: str) -> None:
        """Within the rules, but a reader should know."""
        self._add(step, "fact", place, message)

    def _add(self, step: Step, kind: Kind, place: str, message: str) -> None:
        self.append(Note(step=step, kind=kind, place=inert(place, 300), message=inert(message)))
