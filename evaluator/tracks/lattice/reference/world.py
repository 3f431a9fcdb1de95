"""One part of a factory as arrays of records, and those arrays as state documents."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from evaluator.tracks.lattice.prototypes import (
    ENTRY,
    ITEM_INDEX,
    ITEMS,
    LEFT,
    OPPOSITE,
    RECIPES,
    RIGHT,
    SPEEDS,
    near_lane,
)
from evaluator.tracks.lattice.reference import phases
from evaluator.tracks.lattice.reference.layout import Layout
from evaluator.tracks.lattice.reference.phases import ABSENT, CELL, NOTHING, Array, Factory, Row
from evaluator.tracks.lattice.scenario import Belt, Crafter, Inserter, Sink, Source, Splitter
from evaluator.tracks.lattice.state import CrafterState, EntityState, InserterState, LaneItem

Fields = tuple[Any, ...]


def _record(**fields: str) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# A belt's left lane is at an even index of `lanes`, and its right lane follows.
LANE = _record(cargo="u4", cells="u1", speed="u1", ends_run="?")
SOURCE = _record(period="u4", phase="u4", lane="u4", item="u1")
# `origin` is a belt's far lane, a crafter or a source's item.
# `target` is a belt's near lane, a crafter or a sink.
INSERTER = _record(
    origin="u4", origin_kind="u1", target="u4", target_kind="u1", held="u1", swing_left="u1"
)
LINK = _record(giver="u4", taker="u4", pos="u1")
SPLITTER = _record(inputs="2i4", outputs="2i4", pref="2u1", in_first="u1")
CRAFTER = _record(
    needs=f"{NOTHING + 1}u1",
    inputs=f"{NOTHING + 1}u1",
    first="u1",
    second="u1",
    product="u1",
    amount="u1",
    time="u1",
    output="u1",
    craft_left="u1",
)
_SIDES = {"left": [LEFT], "right": [RIGHT], "both": [LEFT, RIGHT]}


class World:
    def __init__(self, layout: Layout, part: Sequence[int]) -> None:
        self._layout = layout
        self._members = {index: layout.entities[index] for index in part}
        self._slots: dict[int, int] = {}
        """Where each entity is in the array of its kind."""
        lanes = list(self._lanes())
        crafters, sinks = self._number("assembler", "furnace"), self._number("sink")
        self.state, changing = _side_by_side(
            inserters=(INSERTER, [self._inserter(each) for each in self._number("inserter")]),
            crafters=(CRAFTER, [_crafter(each.recipe) for each in crafters]),
            splitters=(SPLITTER, [self._splitter(each) for each in self._number("splitter")]),
            lanes=(LANE, lanes),
        )
        """All that the future depends on, but for the sources' phases."""
        self.factory = Factory(
            **changing,
            belts=changing["lanes"].reshape(-1, 2),
            sources=np.array(list(self._sources()), SOURCE),
            side_loads=np.array(list(self._side_loads()), LINK),
            lane_splits=np.array(list(self._lane_splits()), LINK),
            drains=np.array(list(self._drains(sinks)), LINK),
            consumed=np.zeros((len(sinks), len(ITEMS)), np.uint64),
        )

    def states(self, tick: int) -> Iterator[tuple[int, EntityState]]:
        factory = self.factory
        lanes = factory.lanes[["cells", "cargo"]].tolist()
        for index, entity in self._members.items():
            slot = self._slots.get(index, ABSENT)
            state: EntityState
            match entity:
                case Belt():
                    left, right = _items(*lanes[slot + LEFT]), _items(*lanes[slot + RIGHT])
                    state = {"belt": {"left": left, "right": right}}
                case Splitter(type="splitter"):
                    _, _, pref, in_first = factory.splitters[slot].tolist()
                    out_pref = int(pref[LEFT] + 2 * pref[RIGHT])
                    state = {"splitter": {"out_pref": out_pref, "in_first": in_first}}
                case Splitter():
                    state = {"lanesplitter": {}}
                case Inserter():
                    state = {"inserter": _inserter_state(factory.inserters[slot])}
                case Crafter(type="assembler"):
                    state = {"assembler": _crafter_state(factory.crafters[slot], entity.recipe)}
                case Crafter():
                    state = {"furnace": _crafter_state(factory.crafters[slot], entity.recipe)}
                case Source():
                    state = {"source": {"emit_phase": tick % entity.period}}
                case Sink():
                    state = {"sink": {"consumed": _counts(factory.consumed[slot])}}
            yield index, state

    def _number(self, *types: str) -> list[Any]:
        found = {index: each for index, each in self._members.items() if each.type in types}
        self._slots.update({index: slot for slot, index in enumerate(found)})
        return list(found.values())

    def _lanes(self) -> Iterator[Fields]:
        slot = 0
        for end in self._members:
            for belt in self._layout.runs.get(end, ()):
                self._slots[belt] = slot
                speed = SPEEDS[self._layout.belts[belt].tier] // CELL
                yield from [(0, 0, speed, belt == end)] * 2
                slot += 2

    def _sources(self) -> Iterator[Fields]:
        for source in self._members.values():
            if isinstance(source, Source):
                belt = self._layout.belt_at(source.ahead)
                if belt is not None:
                    for side in _SIDES[source.lane]:
                        yield source.period, 0, self._slots[belt] + side, ITEM_INDEX[source.item]

    def _inserter(self, inserter: Inserter) -> Fields:
        origin, origin_kind = self._reach(inserter, self._layout.owners.get(inserter.behind))
        target, target_kind = self._reach(inserter, self._layout.owners.get(inserter.ahead))
        if origin_kind == phases.BELT:
            origin ^= 1
        return origin, origin_kind, target, target_kind, NOTHING, 0

    def _reach(self, inserter: Inserter, index: int | None) -> tuple[int, int]:
        if index is not None:
            match self._members[index]:
                case Belt(dir=facing):
                    return self._slots[index] + near_lane(facing, inserter.dir), phases.BELT
                case Crafter():
                    return self._slots[index], phases.CRAFTER
                case Sink():
                    return self._slots[index], phases.SINK
                case Source(item=item):
                    return ITEM_INDEX[item], phases.SOURCE
        return 0, phases.OTHER

    def _side_loads(self) -> Iterator[Fields]:
        for index, giver in self._members.items():
            if not isinstance(giver, Belt):
                continue
            if (taker := self._layout.side_loaded_by(giver)) is None:
                continue
            facing = self._layout.belts[taker].dir
            near = near_lane(facing, giver.dir)
            for side in LEFT, RIGHT:
                pos = 128 if facing == OPPOSITE[giver.dir] else 64 if side == near else 192
                yield self._slots[index] + side, self._slots[taker] + near, pos

    def _ports(self, belts: Iterable[int | None]) -> list[int]:
        return [ABSENT if belt is None else self._slots[belt] for belt in belts]

    def _splitter(self, splitter: Splitter) -> Fields:
        inputs, outputs = self._layout.inputs(splitter), self._layout.outputs(splitter)
        return self._ports(inputs), self._ports(outputs), (0, 0), 0

    def _lane_splits(self) -> Iterator[Fields]:
        for splitter in self._number("lane-splitter"):
            giver, _ = self._ports(self._layout.inputs(splitter))
            takers = self._ports(self._layout.outputs(splitter))
            for side, taker in zip((LEFT, RIGHT), takers, strict=True):
                if ABSENT not in (giver, taker):
                    yield giver + side, taker + side, ENTRY

    def _drains(self, sinks: Iterable[Sink]) -> Iterator[Fields]:
        for slot, sink in enumerate(sinks):
            for belt in self._layout.belts_into(sink.anchor):
                for side in LEFT, RIGHT:
                    yield self._slots[belt] + side, slot, 0


def _side_by_side(
    **tables: tuple[np.dtype[np.void], list[Fields]],
) -> tuple[Array, dict[str, Array]]:
    """Arrays that share one block of words, which can be copied and compared at once."""
    sizes = [-(-record.itemsize * len(rows) // 8) for record, rows in tables.values()]
    block, arrays, start = np.zeros(sum(sizes), np.uint64), {}, 0
    for size, (name, (record, rows)) in zip(sizes, tables.items(), strict=True):
        arrays[name] = np.frombuffer(block, record, len(rows), 8 * start)
        arrays[name][:] = rows
        start += size
    return block, arrays


@cache
def _crafter(product: str) -> Fields:
    recipe = RECIPES[product]
    needs = [recipe.ingredients.get(item, 0) for item in ITEMS] + [0]
    first, second, *_ = [*(ITEM_INDEX[item] for item in recipe.ingredients), NOTHING]
    return needs, 0, first, second, ITEM_INDEX[product], recipe.amount, recipe.time, 0, 0


def _items(cells: int, cargo: int) -> list[LaneItem]:
    places = zip(phases.positions(cells), cargo.to_bytes(4, "little"), strict=False)
    return [{"pos": pos, "item": ITEMS[item]} for pos, item in places]


def _counts(by_index: Array) -> dict[str, int]:
    return dict(sorted((ITEMS[item], n) for item, n in enumerate(by_index.tolist()) if n))


def _inserter_state(inserter: Row) -> InserterState:
    held, swing_left = int(inserter["held"]), int(inserter["swing_left"])
    if held != NOTHING:
        return {"phase": "swing", "held": ITEMS[held], "swing_left": swing_left}
    return {"phase": "return" if swing_left else "idle", "swing_left": swing_left}


def _crafter_state(crafter: Row, product: str) -> CrafterState:
    return {
        "inputs": _counts(crafter["inputs"]),
        "output": {product: int(crafter["output"])} if crafter["output"] else {},
        "craft_left": int(crafter["craft_left"]),
    }
