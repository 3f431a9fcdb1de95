"""A new season's terms, from what an organizer types."""

from collections.abc import Sequence
from datetime import UTC, datetime

from evaluator.contest.records import Account, Approval, Listed, Terms
from evaluator.errors import EvaluatorError
from evaluator.track import AnyTrack

DEFAULT_ALLOWANCE = 8


def new_terms(
    track: AnyTrack,
    window: Sequence[int] | None = None,
    allowance: int = DEFAULT_ALLOWANCE,
    deadline: datetime | None = None,
    approval: Approval = "each",
    roster: list[Account] | None = None,
    finals_size: int | None = None,
) -> Terms:
    challenges = map(track.challenge, window or default_window(track))
    return Terms(
        window=[Listed(index=it.index, family=it.family, band=it.band) for it in challenges],
        allowance=allowance,
        deadline=deadline,
        approval=approval,
        roster=roster,
        finals_size=finals_size or track.finals_size,
        versions=track.versions(),
    )


def default_window(track: AnyTrack) -> list[int]:
    """One challenge for each band of each family. A wide window rewards picking easy ones."""
    first: dict[tuple[str, int], int] = {}
    for challenge in track.challenges:
        first.setdefault((challenge.family, challenge.band), challenge.index)
    return sorted(first.values())


def parse_deadline(text: str) -> datetime:
    try:
        deadline = datetime.fromisoformat(text.strip())
        if deadline.tzinfo:
            return deadline.astimezone(UTC)
        problem = "has no UTC offset, so it could mean any of 26 hours"
    except (ValueError, OverflowError):
        problem = "is not a date and time"
    raise EvaluatorError(
        "invalid_deadline",
        f'The deadline "{text}" {problem}. '
        "Write it like 2027-03-31T23:59:59+02:00, or with Z for UTC.",
    )
