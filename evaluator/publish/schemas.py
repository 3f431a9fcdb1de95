"""The JSON Schema of each document that an entrant writes or reads."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from pydantic import Field, TypeAdapter

from evaluator.contest.finals import Finals
from evaluator.contest.ledger import Line
from evaluator.contest.manifest import MANIFEST_SCHEMA, Manifest
from evaluator.contest.records import Count, Hash, Stored
from evaluator.contest.scoring import (
    SEASON_RESULT_SCHEMA,
    ChallengeResult,
    SeasonResult,
    result_schema,
)
from evaluator.contest.submission import SCHEMA_SUFFIX, submission_type
from evaluator.documents import U64
from evaluator.publish.verdict import Verdict
from evaluator.track import AnyTrack

DRAFT = "https://json-schema.org/draft/2020-12/schema"


class BoardRow(Stored):
    rank: Count
    entrant: str
    passed: bool
    cases_passed: U64
    cases_total: Count
    total_work: U64
    program_bytes: U64
    submission_hash: Hash
    tokens: U64 | None = None


class ChallengeRows(Stored):
    challenge: str
    index: Count
    band: Count
    rows: list[BoardRow]


class GlobalRow(Stored):
    rank: Count
    entrant: str
    cleared: U64
    attempted: Count
    total_work: U64
    tokens: U64 | None = None


class SeasonBoard(Stored):
    """Each entrant's best entries, ranked by raw work."""

    schema_: Literal["platonik-season-board-v1"] = Field(alias="schema")
    season: str
    commitment: Hash
    challenges: list[ChallengeRows]
    global_: list[GlobalRow] = Field(alias="global")


Schema = dict[str, Any]


class Document(NamedTuple):
    summary: str
    schema: Callable[[AnyTrack], Schema]


def _schema(kind: Any, tag: str | None = None) -> Schema:
    """`tag` is the value of the document's `schema` field, where its type leaves that open."""
    schema = {"$schema": DRAFT, **TypeAdapter(kind).json_schema()}
    if tag:
        schema["properties"]["schema"] = {"type": "string", "const": tag}
    return schema


def _submission(track: AnyTrack) -> Schema:
    schema = _schema(submission_type(track), track.name + SCHEMA_SUFFIX)
    schema["properties"]["challenge"]["enum"] = [challenge.id for challenge in track.challenges]
    return schema


def _with_receipts(result: Any, track: AnyTrack) -> Any:
    return result[track.receipt_type]


DOCUMENTS = {
    "submission": Document("an entry; `platonik check` also applies the rules", _submission),
    "result": Document(
        "a scored entry, in season/results/",
        lambda track: _schema(_with_receipts(SeasonResult, track), SEASON_RESULT_SCHEMA),
    ),
    "challenge-result": Document(
        "the cases of one entry, with their receipts",
        lambda track: _schema(_with_receipts(ChallengeResult, track), result_schema(track)),
    ),
    "receipt": Document(
        "one run, as `practice --save-failures` writes it",
        lambda track: _schema(track.receipt_type),
    ),
    "manifest": Document("a season, in seasons/", lambda _: _schema(Manifest, MANIFEST_SCHEMA)),
    "board": Document("a season's board, in season/boards/", lambda _: _schema(SeasonBoard)),
    "ledger": Document(
        "one signed line of a ledger, which is also what `enter` saves", lambda _: _schema(Line)
    ),
    "finals": Document("the final standings, in season/finals/", lambda _: _schema(Finals)),
    "verdict": Document("the JSON in a closing comment", lambda _: _schema(Verdict)),
}
