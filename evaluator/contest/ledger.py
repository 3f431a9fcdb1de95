"""The lines of a ledger: each holds one record, the hash of the line before, and a signature."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import AwareDatetime, Field, ValidationError

from evaluator.contest.keys import SeasonKeys, is_signed
from evaluator.contest.records import Count, GitId, Hash, LedgerRecord, Stored
from evaluator.documents import canonical, sha256
from evaluator.errors import EvaluatorError

FORMAT = 1

_SIGNATURE_FIELD = b',"signature":"'


class Build(Stored):
    version: str
    commit: GitId | None


class Line(Stored):
    format: Annotated[int, Field(ge=1, le=FORMAT)]
    season: Annotated[str, Field(pattern="^season-[0-9]{4}$")]
    number: Count
    previous: Hash | None
    time: AwareDatetime
    actor: str
    evaluator: Build
    layout: Count
    record: Annotated[LedgerRecord, Field(discriminator="kind")]
    signature: Annotated[str, Field(pattern="^[0-9a-f]{128}$")]


@dataclass(frozen=True)
class Stamp:
    """Who writes a line, when, with which evaluator and which layout of the standings page."""

    time: datetime
    actor: str
    evaluator: Build
    layout: int


def split_lines(ledger: bytes) -> list[bytes]:
    return ledger.removesuffix(b"\n").split(b"\n")


def write_line(
    season: str,
    number: int,
    previous: bytes | None,
    record: LedgerRecord,
    stamp: Stamp,
    keys: SeasonKeys,
) -> bytes:
    """The signed text of line `number`, which follows the text `previous`."""
    head = {"format": FORMAT, "season": season, "number": number}
    link = {"previous": sha256(previous) if previous else None}
    return sign(canonical({**head, **link, **vars(stamp), "record": record}), keys)


def sign(unsigned: bytes, keys: SeasonKeys) -> bytes:
    """Adds a last field to a JSON object: the signature of the object as it was without it."""
    return b'%b%b%b"}' % (unsigned[:-1], _SIGNATURE_FIELD, keys.sign(unsigned).encode())


def has_signature(text: bytes, public_key: str) -> bool:
    before, _, rest = text.rpartition(_SIGNATURE_FIELD)
    found = re.fullmatch(rb'([0-9a-f]{128})"}', rest)
    return bool(found and is_signed(public_key, before + b"}", found[1].decode()))


def read_line(text: bytes) -> Line:
    """Raises `format_too_new` for a later evaluator's line, and `invalid_ledger` for any other."""
    try:
        return Line.model_validate_json(text)
    except ValidationError as error:
        details = error.errors(include_url=False)
    if any((it["loc"], it["type"]) == (("format",), "less_than_equal") for it in details):
        message = f"The ledger's format is newer than {FORMAT}. Upgrade the evaluator to read it."
        raise EvaluatorError("format_too_new", message)
    problem = " ".join([".".join(map(str, details[0]["loc"])), details[0]["msg"]]).strip()
    raise EvaluatorError("invalid_ledger", f"It is not a ledger line: {problem}.")


def broken_link(line: Line, season: str, number: int, previous: bytes | None) -> str | None:
    """Why `line` cannot be line `number` of a season, after the text `previous`."""
    if line.season != season:
        return f"It belongs to {line.season}."
    if line.number != number:
        return f"It is numbered {line.number}."
    if line.previous != (sha256(previous) if previous else None):
        return "It does not hold the hash of the line before."
    if (line.record.kind == "opened") != (number == 1):
        return "The first line, and no other, opens the season."
    return None
