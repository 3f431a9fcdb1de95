"""The state of a factory: its JSON form, its canonical bytes and its checksum."""

from collections.abc import Mapping, Sequence
from struct import pack
from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from evaluator.documents import U8, U16, U32, U64
from evaluator.tracks.lattice.prototypes import ITEM_INDEX

PHASES = ("idle", "swing", "return")
# In the order of their tags in the canonical bytes.
KINDS = ("belt", "splitter", "inserter", "assembler", "source", "sink", "furnace", "lanesplitter")

# A module writes these documents, so a million faults must cost no more than one.
_FIRST_FAULT = Field(fail_fast=True)
_OPEN = with_config(ConfigDict(extra="ignore"))


@_OPEN
class LaneItem(TypedDict):
    pos: U32
    item: str


@_OPEN
class BeltState(TypedDict):
    left: Annotated[list[LaneItem], _FIRST_FAULT]
    right: Annotated[list[LaneItem], _FIRST_FAULT]


@_OPEN
class SplitterState(TypedDict):
    out_pref: U16
    in_first: U8


@_OPEN
class LaneSplitterState(TypedDict):
    pass


@_OPEN
class InserterState(TypedDict):
    phase: Literal["idle", "swing", "return"]
    held: NotRequired[str | None]
    swing_left: U16


@_OPEN
class CrafterState(TypedDict):
    inputs: dict[str, U16]
    output: dict[str, U16]
    craft_left: U16


@_OPEN
class SourceState(TypedDict):
    emit_phase: U32


@_OPEN
class SinkState(TypedDict):
    consumed: dict[str, U64]


@with_config(ConfigDict(extra="forbid"))
class EntityState(TypedDict, total=False):
    """Exactly one key, which is the entity's kind."""

    belt: BeltState
    splitter: SplitterState
    lanesplitter: LaneSplitterState
    inserter: InserterState
    assembler: CrafterState
    furnace: CrafterState
    source: SourceState
    sink: SinkState


class Snapshot(TypedDict):
    tick: U64
    checksum: str
    entities: Annotated[
        list[Annotated[EntityState, Field(min_length=1, max_length=1)]], _FIRST_FAULT
    ]


State = Annotated[list[Snapshot], _FIRST_FAULT]


def snapshot(tick: int, entities: list[EntityState]) -> Snapshot:
    return {"tick": tick, "checksum": checksum(tick, entities), "entities": entities}


def checksum(tick: int, entities: Sequence[EntityState]) -> str:
    """FNV-1a of the canonical bytes. Raises KeyError on an item that does not exist."""
    value = 0xCBF29CE484222325
    for byte in pack("<QI", tick, len(entities)) + b"".join(map(entity_bytes, entities)):
        value = (value ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return f"fnv1a64:{value:016x}"


def entity_bytes(entity: Mapping[str, Any]) -> bytes:
    [(kind, state)] = entity.items()
    match kind:
        case "belt":
            body = _lane(state["left"]) + _lane(state["right"])
        case "splitter":
            body = pack("<HB", state["out_pref"], state["in_first"])
        case "inserter":
            held = state.get("held")
            hand = b"\0" if held is None else pack("<BH", 1, ITEM_INDEX[held])
            body = pack("<B", PHASES.index(state["phase"])) + hand + pack("<H", state["swing_left"])
        case "assembler" | "furnace":
            buffers = _counts(state["inputs"], "<HH") + _counts(state["output"], "<HH")
            body = buffers + pack("<H", state["craft_left"])
        case "source":
            body = pack("<I", state["emit_phase"])
        case "sink":
            body = _counts(state["consumed"], "<HQ")
        case _:
            body = b""
    return pack("<B", KINDS.index(kind)) + body


def _lane(items: Sequence[LaneItem]) -> bytes:
    entries = [pack("<IH", each["pos"], ITEM_INDEX[each["item"]]) for each in items]
    return pack("<I", len(entries)) + b"".join(entries)


def _counts(counts: Mapping[str, int], layout: str) -> bytes:
    entries = sorted((ITEM_INDEX[name], count) for name, count in counts.items())
    return pack("<B", len(entries)) + b"".join(pack(layout, *entry) for entry in entries)
