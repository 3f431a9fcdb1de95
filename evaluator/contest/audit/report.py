"""Each machine's part of an audit, and the report that the parts make together.

One machine is shard 1 of 1 and goes through the same merge, so the two cannot differ.
"""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import Field, ValidationError

from evaluator.contest.audit.finals import Replay, check_tallies
from evaluator.contest.audit.steps import TITLES, Note, Notes, Step
from evaluator.contest.finals import Tallies
from evaluator.contest.playoff import require_every_shard
from evaluator.contest.records import Count, Hash, Stored
from evaluator.errors import EvaluatorError
from evaluator.parallel import Shard

Outcome = Literal["passed", "failed", "incomplete"]
Status = Literal["ok", "failed", "not established"]


class SeasonSummary(Stored):
    """`status` is None if the ledger could not be opened."""

    id: str
    ledger_hash: Hash
    lines: int
    entries: int
    status: str | None
    public_key: str | None


class Subject(Stored):
    """What was audited, and with what."""

    evaluator: str
    commit: str | None
    entry: str | None
    seasons: list[SeasonSummary]


class Part(Stored):
    """The finals' tallies are by season: as `published`, and as `replayed` on this shard."""

    schema_: Literal["season-audit-shard-v1"] = Field(alias="schema")
    subject: Subject
    number: Count
    count: Count
    notes: list[Note]
    published: dict[str, Tallies]
    replayed: dict[str, Replay]


class StepSummary(Stored):
    step: Step
    title: str
    status: Status


class Report(Stored):
    schema_: Literal["season-audit-v1"] = Field(alias="schema")
    outcome: Outcome
    subject: Subject
    steps: list[StepSummary]
    findings: list[Note]
    not_established: list[Note]
    listed: list[Note]


def read_part(name: str, data: bytes) -> Part:
    try:
        return Part.model_validate_json(data)
    except ValidationError:
        raise EvaluatorError("invalid_shards", f"{name} is not a shard of an audit.") from None


def merge(parts: Sequence[Part]) -> Report:
    require_every_shard(Shard(part.number, part.count) for part in parts)
    if any(part.subject != parts[0].subject for part in parts):
        message = "The shards are not all of the same commit, ledgers and evaluator."
        raise EvaluatorError("invalid_shards", message)
    notes = Notes(note for part in parts for note in part.notes)
    for season, published in (it for part in parts for it in part.published.items()):
        # A shard that could not run the finals has said so.
        if all(season in part.replayed for part in parts):
            check_tallies(season, published, [it.replayed[season] for it in parts], notes)
    ordered = sorted(set(notes), key=_order)
    kinds = {note.kind for note in ordered}
    return Report(
        schema="season-audit-v1",
        outcome="failed"
        if "finding" in kinds
        else "incomplete"
        if "obstacle" in kinds
        else "passed",
        subject=parts[0].subject,
        steps=[StepSummary(step=it, title=TITLES[it], status=_status(it, ordered)) for it in Step],
        findings=[note for note in ordered if note.kind == "finding"],
        not_established=[note for note in ordered if note.kind in ("obstacle", "gap")],
        listed=[note for note in ordered if note.kind == "fact"],
    )


def _status(step: Step, notes: list[Note]) -> Status:
    kinds = {note.kind for note in notes if note.step == step}
    return "failed" if "finding" in kinds else "not established" if kinds - {"fact"} else "ok"


def _order(note: Note) -> tuple[int, str, str, str, str]:
    """Line 9 comes before line 10."""
    padded = re.sub("[0-9]+", lambda digits: digits[0].zfill(12), note.place)
    return note.step, padded, note.place, note.message, note.kind
