"""Errors that explain themselves, and the quoting that keeps users' text inert in a log."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

# The Actions runner obeys "##[" anywhere in a line and "::" at its start.
_RUNNER_COMMAND = re.compile(r"(?<=##)\[|(?<=:):")


def inert(text: str, limit: int = 2000) -> str:
    """`text` as one bounded line that neither a terminal nor the Actions runner will obey."""
    escaped = (
        c if c.isprintable() else c.encode("unicode_escape").decode() for c in text[: limit + 1]
    )
    line = _RUNNER_COMMAND.sub(lambda found: f"\\x{ord(found[0]):02x}", "".join(escaped))
    return line if len(line) <= limit else line[: limit - 1] + "…"


@dataclass(frozen=True)
class Fault:
    """One thing wrong in a document. `found` and `nearest` are JSON text."""

    place: str
    problem: str
    found: str | None = None
    nearest: str | None = None

    def __str__(self) -> str:
        text = f"{inert(self.place, 200)}: " if self.place else ""
        text += inert(self.problem, 400)
        if self.found is not None:
            text += f"; found {inert(self.found, 80)}"
        if self.nearest is not None:
            text += f"; nearest valid: {inert(self.nearest, 80)}"
        return text


class EvaluatorError(Exception):
    """A failure with a stable `code`, told to a person without a traceback."""

    SHOWN_FAULTS = 20
    # Escaped for a comment, a character can take ten, and GitHub takes 65,536.
    SHOWN_CHARACTERS = 5000

    def __init__(self, code: str, message: str, faults: Iterable[Fault] = ()) -> None:
        self.code = code
        self.message = message
        self.faults = tuple(faults)
        super().__init__(code, message, self.faults)

    def fault_lines(self) -> list[str]:
        """The first faults, a line each, and how many more there are."""
        lines = [str(fault) for fault in self.faults[: self.SHOWN_FAULTS]]
        while sum(map(len, lines)) > self.SHOWN_CHARACTERS:
            lines.pop()
        if len(self.faults) > len(lines):
            lines.append(f"and {len(self.faults) - len(lines):,} more")
        return lines

    def __str__(self) -> str:
        return "\n  ".join([inert(self.message), *self.fault_lines()])
