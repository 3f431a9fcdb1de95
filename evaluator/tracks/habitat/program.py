"""The rule language, as entrants write it. `validation` has the limits beyond its types."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, ConfigDict, Field, RootModel, model_validator

from evaluator.documents import U8, U16, Record, RepeatedKeys, bare_name

Heading = Annotated[Literal["north", "east", "south", "west"], BeforeValidator(bare_name)]
Relative = Annotated[Literal["forward", "left", "right", "back"], BeforeValidator(bare_name)]


def listed(union: Any) -> BeforeValidator:
    """Lets a member of a union be written as a list that starts with its `kind`."""

    def as_fields(value: Any) -> Any:
        if isinstance(value, list) and value:
            for record in get_args(union):
                fields = record.model_fields
                if value[0] in get_args(fields["kind"].annotation) and len(value) == len(fields):
                    return dict(zip(fields, value, strict=True))
        return value

    return BeforeValidator(as_fields)


BY_KIND = Field(discriminator="kind")


class Flag(Record):
    kind: Literal["carrying", "at_source", "at_depot", "at_beacon", "at_receiver"]
    value: bool


class Blocked(Record):
    kind: Literal["blocked"]
    direction: Relative
    value: bool


class Message(Record):
    kind: Literal["has_message", "message_bit"]
    port: U8
    value: bool


class Memory(Record):
    kind: Literal["memory"]
    slot: U8
    value: U8


class Facing(Record):
    kind: Literal["heading"]
    direction: Heading


_Conditions = Flag | Blocked | Message | Memory | Facing
Condition = Annotated[_Conditions, BY_KIND, listed(_Conditions)]


class ConstantBit(Record):
    kind: Literal["constant"]
    value: bool


class MemoryBit(Record):
    kind: Literal["memory"]
    slot: U8


class MessageBit(Record):
    kind: Literal["message"]
    port: U8


_BitSources = ConstantBit | MemoryBit | MessageBit
BitSource = Annotated[_BitSources, BY_KIND, listed(_BitSources)]


class BareAction(Record):
    """An action without fields. As in Platonik, any that it is given are discarded."""

    model_config = ConfigDict(extra="ignore")

    kind: Literal["wait", "pickup", "drop"]


class Motion(Record):
    kind: Literal["move", "turn"]
    direction: Relative


class WriteMemory(Record):
    kind: Literal["write_memory"]
    slot: U8
    value: U8


class TakeMessage(Record):
    kind: Literal["take_message"]
    port: U8
    slot: U8


class Send(Record):
    kind: Literal["send"]
    port: U8
    bit: BitSource


class Route(Record):
    kind: Literal["route"]
    valve: U16
    bit: BitSource


_Actions = BareAction | Motion | WriteMemory | TakeMessage | Send | Route
Action = Annotated[_Actions, BY_KIND, listed(_Actions)]


class Write(Record):
    slot: U8
    value: U8


class Rule(Record):
    when: list[Condition]
    action: Action
    remember: Write | None = None


class Program(Record):
    rules: list[Rule]


class Programs(RootModel[dict[str, Program]]):
    """A program for each editable cell, by the cell's id."""

    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)

    @model_validator(mode="wrap")
    @classmethod
    def _sorted(cls, value: Any, validate: Any) -> Any:
        if isinstance(value, RepeatedKeys):
            # The last value of a key wins, but the earlier ones must be programs too.
            for key, program in value.shadowed:
                Programs.model_validate({key: program})
        return validate(dict(sorted(value.items())) if isinstance(value, dict) else value)
