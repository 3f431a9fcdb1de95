"""Strict JSON parsing. Every failure is `invalid_json`, with its cause and its place."""

import json
from functools import cache
from typing import Any, NoReturn, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError

from evaluator.documents.canonical import canonical
from evaluator.documents.faults import quote
from evaluator.documents.unions import best_faults
from evaluator.errors import EvaluatorError, Fault

T = TypeVar("T")

NESTING_LIMIT = 127  # upstream's
# A result holds an entry's programs some levels down. pydantic writes no more than 255.
RESULT_NESTING_LIMIT = 250

# What people leave in JSON, by the first character that the parser could not use.
_SLIPS = {
    "`": "remove the Markdown code fence",
    "/#": "JSON has no comments",
    "'\u2018\u2019\u201c\u201d": 'use straight double quotes (")',
    "\u00a0\u200b\ufeff": "replace the invisible character with a plain space",
    "]},": "look for a comma too many",
}


class RepeatedKeys(dict[str, Any]):
    """An object that has a key twice. The last value wins; `shadowed` has the earlier ones."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        last = {key: position for position, (key, _) in enumerate(pairs)}
        self.shadowed = [pair for position, pair in enumerate(pairs) if last[pair[0]] != position]


def parse(kind: type[T], data: bytes) -> T:
    return convert(kind, load(data))


def load(data: bytes, nesting: int = NESTING_LIMIT) -> Any:
    """Plain values from UTF-8 or UTF-16 bytes, with or without a byte order mark."""
    try:
        value = json.loads(
            data, object_pairs_hook=_object, parse_int=_integer, parse_constant=_constant
        )
        shadowed = _check_nesting(value, nesting)
        # Writing fails on half of a surrogate pair, which json.loads lets through.
        canonical([value, *shadowed])
    except json.JSONDecodeError as error:
        _refuse(_syntax_fault(error))
    except UnicodeDecodeError as error:
        _refuse(Fault(f"byte {error.start}", "is not Unicode text; save the file as UTF-8"))
    except PydanticSerializationError:
        _refuse(Fault("", "has a string with half of a surrogate pair"))
    except RecursionError:
        _refuse_depth(nesting)
    return value


def load_result(data: bytes) -> Any:
    """A result, a receipt or a part of one, which may be nested deeper than any entry."""
    return load(data, RESULT_NESTING_LIMIT)


def convert(kind: type[T], value: object) -> T:
    """A loaded value as `kind`."""
    adapter: TypeAdapter[T] = _adapter(kind)  # type: ignore[arg-type]
    try:
        return adapter.validate_python(value)
    except ValidationError as error:
        faults = best_faults(error.errors(include_url=False), value)
        raise EvaluatorError("invalid_json", "The JSON has the wrong shape.", faults) from None


@cache
def _adapter(kind: type[T]) -> TypeAdapter[T]:
    return TypeAdapter(kind)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    return fields if len(fields) == len(pairs) else RepeatedKeys(pairs)


def _integer(text: str) -> int | float:
    # As upstream: -0 and numbers beyond 64 bits are floats, which no integer field accepts.
    return float(text) if text == "-0" or len(text) > 20 else int(text)


def _constant(name: str) -> NoReturn:
    _refuse(Fault("", "has a number that JSON does not allow", name))


def _check_nesting(value: object, limit: int) -> list[Any]:
    """Returns the values that repeated keys hide, which are held to the limit like any other."""
    level: list[Any] = [[value]]
    shadowed = []
    for _ in range(limit + 1):
        hidden = [it for node in level if type(node) is RepeatedKeys for _, it in node.shadowed]
        shadowed += hidden
        level = [
            child
            for node in [*level, hidden]
            for child in (node.values() if isinstance(node, dict) else node)
            if isinstance(child, (dict, list))
        ]
        if not level:
            break
    else:
        _refuse_depth(limit)
    return shadowed


def _refuse_depth(limit: int) -> NoReturn:
    _refuse(Fault("", f"is nested more than {limit} levels deep"))


def _syntax_fault(error: json.JSONDecodeError) -> Fault:
    if not error.doc.strip():
        return Fault("", "is empty")
    place = f"line {error.lineno}, column {error.colno}"
    rest = error.doc[error.pos : error.pos + 20]
    if not rest:
        return Fault(place, "the text ends before the JSON does")
    advice = [advice for marks, advice in _SLIPS.items() if rest[0] in marks]
    return Fault(place, ": ".join([error.msg, *advice]), quote(rest))


def _refuse(fault: Fault) -> NoReturn:
    raise EvaluatorError("invalid_json", "The file is not valid JSON.", [fault]) from None
