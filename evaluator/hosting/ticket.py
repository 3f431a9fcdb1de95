"""What the screen hands to scoring: exactly what a maintainer approves."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from evaluator.errors import EvaluatorError

# Numbers and hex alone, since tickets pass through the workflow's outputs.
_FORM = re.compile(r"([0-9]+):([0-9a-f]{40}):([0-9a-f]{40}):([0-9]+):([0-9]{4}):([0-9]+)")


@dataclass(frozen=True)
class Ticket:
    """`own_run` is another run that asked to score this head, which may yet be rejected."""

    pull: int
    head: str
    blob: str
    submitted: datetime
    season: str
    own_run: int | None

    def __str__(self) -> str:
        seconds, season = int(self.submitted.timestamp()), self.season.removeprefix("season-")
        return f"{self.pull}:{self.head}:{self.blob}:{seconds}:{season}:{self.own_run or 0}"


def requests_to_score(tickets: Iterable[Ticket]) -> int:
    """With some to spare for retries, since an entry that is charged must also be told."""
    return 10 + sum(7 if ticket.own_run else 6 for ticket in tickets)


def write_tickets(tickets: Iterable[Ticket]) -> str:
    return " ".join(map(str, tickets))


def read_tickets(text: str) -> list[Ticket]:
    found = [it for word in text.split() if (it := _FORM.fullmatch(word))]
    if not found or len(found) != len(text.split()):
        raise EvaluatorError("invalid_input", "TICKETS is not what `platonik host screen` wrote.")
    return [
        Ticket(
            int(pull),
            head,
            blob,
            datetime.fromtimestamp(int(at), UTC),
            f"season-{n}",
            int(run) or None,
        )
        for pull, head, blob, at, n, run in (it.groups() for it in found)
    ]
