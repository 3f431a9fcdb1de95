"""Step 12: a signed line that someone kept must still be in its ledger."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evaluator.contest.audit.ledgers import Ledger
from evaluator.contest.audit.steps import Notes, Step
from evaluator.contest.ledger import Line, has_signature, read_line
from evaluator.documents import canonical
from evaluator.errors import EvaluatorError

_OBJECT_START = re.compile(r'\{\s*"')
# Each false start can cost a pass over the text.
_FALSE_STARTS = 100


def find_receipts(saved: bytes) -> list[bytes]:
    """The ledger lines in a file: bare, in a comment, or in JSON that holds either."""
    text = saved.decode(json.detect_encoding(saved), errors="replace")
    try:
        receipts = list(dict.fromkeys(_lines_in(text)))
    except (RecursionError, ValueError):
        receipts = []
    if not receipts:
        raise EvaluatorError(
            "invalid_receipt",
            "The receipt holds no whole ledger line. Save the verdict comment, or the line in it "
            'that starts with {"format", without breaking that line.',
        )
    for receipt in receipts:
        try:
            read_line(receipt)
        except EvaluatorError as error:
            code = error.code if error.code == "format_too_new" else "invalid_receipt"
            raise EvaluatorError(code, f"The receipt cannot be read. {error.message}") from None
    return receipts


def check_receipts(receipts: Sequence[bytes], ledgers: Mapping[str, Ledger], notes: Notes) -> None:
    if not receipts:
        notes.gap(Step.RECEIPT, "", "None was given. --receipt FILE checks a line that you kept.")
    for receipt in receipts:
        line = read_line(receipt)
        ledger = ledgers.get(line.season)
        place = f"{line.season}, line {line.number}"
        if problem := contradiction(line, receipt, ledger):
            notes.finding(Step.RECEIPT, place, f"The receipt {problem}")
        else:
            notes.fact(Step.RECEIPT, place, "The ledger holds the receipt's line.")


def contradiction(line: Line, text: bytes, ledger: Ledger | None) -> str | None:
    """What a kept line has against the ledger, as the rest of a sentence about it."""
    if ledger is None:
        return "is of a season that has no ledger here."
    held = ledger.text(line.number)
    if held == text or (held and _says(held, line)):
        return None
    if ledger.season and not has_signature(text, ledger.season.opened.public_key):
        return "is not signed by this ledger's key: it was altered, or the ledger was replaced."
    if held is None:
        return (
            f"is line {line.number}, but the ledger ends at line {len(ledger.texts)}: "
            "the ledger was shortened, or this copy of it is out of date."
        )
    return f"is signed as line {line.number}, but the ledger has another: it was rewritten."


def _says(text: bytes, line: Line) -> bool:
    """A tool that saved the receipt may have sorted its fields."""
    try:
        return read_line(text) == line
    except EvaluatorError:
        return False


def _lines_in(value: Any) -> Iterator[bytes]:
    if isinstance(value, dict) and value.keys() >= {"format", "signature"}:
        yield canonical(value)
    elif isinstance(value, dict):
        yield from _lines_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _lines_in(item)
    elif isinstance(value, str):
        yield from _lines_in(list(_objects_in(value)))


def _objects_in(text: str) -> Iterator[Any]:
    decoder, position, false_starts = json.JSONDecoder(), 0, 0
    while false_starts < _FALSE_STARTS and (start := _OBJECT_START.search(text, position)):
        try:
            value, position = decoder.raw_decode(text, start.start())
            yield value
        except json.JSONDecodeError:
            position, false_starts = start.end(), false_starts + 1
