"""Programs altered to use each name that their type allows, such as every operation."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter

Schema = dict[str, Any]
Change = tuple[Any, str, Any]
"""The altered value, the place that was altered, and what was put there."""

# A name may fail only beside certain values, so each kind of object is altered in two places.
_VISITS = 2


class Vocabulary:
    """Follows a type's JSON Schema through one value, and invents the parts that it lacks."""

    def __init__(self, kind: Any) -> None:
        self._root: Schema = TypeAdapter(kind).json_schema()
        self._visits: Counter[tuple[int, bool]] = Counter()

    def changes(self, value: Any, place: str) -> list[Change]:
        self._visits.clear()
        return list(self._changes(self._root, value, place))

    def _changes(self, schema: Schema, value: Any, place: str) -> Iterator[Change]:
        for member in self._members(schema):
            if names := _names(member):
                yield from ((name, place, name) for name in names if name != value)
                continue
            fits = _fits(member, value)
            self._visits[id(member), fits] += 1
            if self._visits[id(member), fits] > (_VISITS if fits else 1):
                continue
            whole = value if fits else self._invent(member)
            if not fits and isinstance(whole, dict):
                yield whole, place, whole
            for key, part in _parts(member, whole):
                yield from self._within(whole, key, part, place, fits)

    def _within(
        self, whole: Any, key: Any, part: Schema, place: str, fits: bool
    ) -> Iterator[Change]:
        is_list = isinstance(whole, list)
        old, step = (whole[key], f"[{key}]") if is_list else (whole.get(key), f".{key}")
        for new, where, what in self._changes(part, old, place + step):
            copy = whole.copy()
            copy[key] = new
            yield (copy, where, what) if fits else (copy, place, copy)

    def _members(self, schema: Any) -> list[Schema]:
        if not isinstance(schema, dict):
            return []
        if "$ref" in schema:
            return self._members(self._root["$defs"][schema["$ref"].rpartition("/")[2]])
        members = schema.get("anyOf") or schema.get("oneOf")
        return [it for member in members for it in self._members(member)] if members else [schema]

    def _invent(self, schema: Schema, above: tuple[Schema, ...] = ()) -> Any:
        """A small value that is probably valid. One that is not is only refused."""
        members = [it for it in self._members(schema) if it not in above]
        member = min(members, key=lambda it: it.get("type") in ("object", "array"), default={})
        above += (member,)
        if names := _names(member):
            return names[0]
        match member.get("type"):
            case "object":
                fields = member.get("properties", {})
                needed = [it for it in fields if it in member.get("required", ())]
                tags = [it for it in fields if "const" in fields[it]]
                return {it: self._invent(fields[it], above) for it in tags + needed}
            case "array":
                items = [member.get("items", {})] * max(1, member.get("minItems", 1))
                return [self._invent(it, above) for it in member.get("prefixItems", items)]
            case "integer" | "number":
                return member.get("minimum", member.get("exclusiveMinimum", -1) + 1)
            case "string":
                return "a" * member.get("minLength", 0)
        return None


def _names(schema: Schema) -> list[Any]:
    if schema.get("type") == "boolean":
        return [False, True]
    return [schema["const"]] if "const" in schema else list(schema.get("enum", ()))


def _fits(schema: Schema, value: Any) -> bool:
    if schema.get("type") == "array":
        return isinstance(value, list) and bool(value)
    if schema.get("type") != "object" or not isinstance(value, dict):
        return False
    tags = {name: _names(it) for name, it in schema.get("properties", {}).items()}
    is_tagged = all(value[name] in tags[name] for name in value if tags.get(name))
    return is_tagged and value.keys() >= set(schema.get("required", ()))


def _parts(schema: Schema, value: Any) -> list[tuple[Any, Schema]]:
    """The keys that `value` has or may have, each with its schema."""
    if isinstance(value, list):
        items = schema.get("prefixItems") or [schema.get("items", {})] * min(len(value), _VISITS)
        return list(enumerate(items))
    if not isinstance(value, dict):
        return []
    patterns = schema.get("patternProperties", {}).values()
    each = next(iter(patterns), schema.get("additionalProperties", {}))
    return list((schema.get("properties") or dict.fromkeys(list(value)[:_VISITS], each)).items())
