"""The base of every document that people write."""

from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from evaluator.documents.faults import UnknownField
from evaluator.documents.parsing import RepeatedKeys

U8 = Annotated[int, Field(ge=0, le=2**8 - 1)]
U16 = Annotated[int, Field(ge=0, le=2**16 - 1)]
U32 = Annotated[int, Field(ge=0, le=2**32 - 1)]
U64 = Annotated[int, Field(ge=0, le=2**64 - 1)]


def is_absent(value: object) -> bool:
    """For `Field(exclude_if=is_absent)`: a field that is left out when it has no value."""
    return value is None


def bare_name(value: object) -> object:
    """For a `BeforeValidator`: like upstream, read `{"left": null}` as `"left"`."""
    if type(value) is dict and list(value.values()) == [None]:
        return next(iter(value))
    return value


class Record(BaseModel):
    """A strict JSON object: no coercion, no unknown field, no field twice.

    Like upstream, it also reads a list of the fields' values in their order.
    """

    model_config = ConfigDict(
        strict=True, extra="forbid", frozen=True, serialize_by_alias=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _as_fields(cls, value: Any) -> Any:
        names = _field_names(cls)
        if isinstance(value, list):
            if not _shortest_list(cls) <= len(value) <= len(names):
                raise ValueError("should be an object")
            return dict(zip(names, value, strict=False))
        if isinstance(value, RepeatedKeys):
            for name, _ in value.shadowed:
                if name in names:
                    raise ValueError(f'has the field "{name}" twice')
        if isinstance(value, dict) and not value.keys() <= names.keys():
            return {
                key: item if key in names else UnknownField(item, tuple(names))
                for key, item in value.items()
            }
        return value


@cache
def _field_names(record: type[Record]) -> dict[str, None]:
    return dict.fromkeys(field.alias or name for name, field in record.model_fields.items())


@cache
def _shortest_list(record: type[Record]) -> int:
    """A list may stop before the last fields, if they are ones that output can leave out."""
    fields = enumerate(record.model_fields.values(), 1)
    return max((n for n, field in fields if not (field.exclude or field.exclude_if)), default=0)
