"""Turns pydantic's errors into faults: the place, the value found and the nearest valid one."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from pydantic_core import ErrorDetails

from evaluator.errors import Fault

_JSON_WORDS = {
    "bool_type": "should be true or false",
    "dict_type": "should be an object",
    "int_type": "should be a whole number, without quotes or a decimal point",
    "list_type": "should be a list",
    "model_attributes_type": "should be an object",
    "model_type": "should be an object",
    "string_type": "should be a string",
}


@dataclass(frozen=True)
class UnknownField:
    """Stands in for an unknown field's value, so that its error can name the known fields."""

    value: object
    known: tuple[str, ...]


def quote(value: object) -> str:
    """A value as JSON text, for `Fault.found` and `Fault.nearest`."""
    return json.dumps(value, ensure_ascii=False, default=lambda _: "…")


def nearest_name(found: object, names: Iterable[str]) -> str | None:
    """The name that `found` looks like a slip for, as JSON text. A far one would mislead."""
    matches = get_close_matches(str(found)[:80].lower(), list(names), n=1, cutoff=0.6)
    return quote(matches[0]) if matches else None


def locate(error: ErrorDetails, place: str) -> Fault:
    kind, found, context = error["type"], error["input"], error.get("ctx", {})
    if kind == "missing":
        return Fault(place, "is missing")
    if kind == "union_tag_not_found":
        return Fault(place, f"has no {context['discriminator']} field".replace("'", '"'))
    if isinstance(found, UnknownField):
        name = error["loc"][-1]
        problem = f"is not one of the fields {', '.join(found.known)}"
        return Fault(place, problem, quote(name), nearest_name(name, found.known))
    if kind == "union_tag_invalid":
        field = context["discriminator"].strip("'")
        return not_one_of(f"{place}.{field}", context["tag"], _quoted(context["expected_tags"]))
    if names := expected_names(error):
        return not_one_of(place, found, names)
    problem = _JSON_WORDS.get(kind) or re.sub(r"^(Input |Value error, )", "", error["msg"])
    bound = context.get("le", context.get("ge"))
    nearest = _same_meaning(kind, found) if bound is None else quote(bound)
    return Fault(place, problem, quote(found), nearest)


def expected_names(error: ErrorDetails) -> list[str]:
    """The strings that a Literal or an enum allows; none for any other error."""
    return _quoted(error["ctx"]["expected"]) if error["type"] in ("literal_error", "enum") else []


def not_one_of(place: str, found: object, names: list[str]) -> Fault:
    problem = f"should be one of {', '.join(names)}"
    return Fault(place, problem, quote(found), nearest_name(found, names))


def _quoted(text: str) -> list[str]:
    return re.findall(r"'([^']*)'", text)


def _same_meaning(kind: str, found: object) -> str | None:
    """What was probably meant by a value of the wrong type, such as "true" or 1.0."""
    text = str(found).strip().lower()
    if kind == "bool_type":
        return {"true": "true", "1": "true", "false": "false", "0": "false"}.get(text)
    if kind == "int_type" and (number := re.fullmatch(r"-?0*(\d+)(\.0*)?", text)):
        return number[1]
    return None
