"""One tick of a factory, as its eight phases, compiled by numba.

All compiled code is in this file, as numba renews its cache only when this file changes.
The records that it works on are described in `world.py`.
"""

from collections.abc import Callable
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from evaluator.documents import sha256
from evaluator.tracks.lattice import prototypes
from evaluator.tracks.lattice.prototypes import (
    ENTRY,
    INPUT_CAP,
    ITEM_INDEX,
    ITEMS,
    LEFT,
    OUTPUT_CAP,
    RIGHT,
    SPACING,
    SPEEDS,
    SWING,
    TILE,
)

Function = TypeVar("Function", bound=Callable[..., Any])
Array = NDArray[Any]
Row = Any
"""One record of an array. Changing its fields changes the array."""

NOTHING = len(ITEMS)
COAL = ITEM_INDEX["coal"]
ABSENT = -1
OTHER, BELT, CRAFTER, SOURCE, SINK = range(5)

# Every speed and every position of entry is a multiple of 32, so an item is always on one of
# eight cells. A lane is `cells`, with a bit for each, and `cargo`, its items' bytes, head lowest.
CELL = 32
COUNT = np.array([cells.bit_count() for cells in range(256)], np.uint8)


def positions(cells: int) -> list[int]:
    return [pos for pos in range(0, TILE, CELL) if cells >> pos // CELL & 1]


def _movement_table() -> Array:
    """The rule of movement, worked out for every speed and every way to fill a lane.

    `limit` is the lowest position that the item in front leaves free; it is negative where that
    is on the tile ahead. The answer has the cells of the tile ahead, and above them this tile's.
    """
    table = np.zeros((4, 8, 256), np.uint16)
    fillings = [cells for cells in range(256) if not cells & cells >> 1]
    for speed, limit, cells in product(SPEEDS.values(), range(-3, 2), fillings):
        free, moved = limit * CELL, 0
        for pos in positions(cells):
            pos = max(pos - speed, free)
            free = pos + SPACING
            moved |= 1 << (TILE + pos) // CELL
        table[speed // CELL, limit + 3, cells] = moved
    return table


MOVED = _movement_table()
END_OF_RUN = np.uint8(3)
LIMIT_BEHIND = np.array([max(cells.bit_length() - 4, 0) for cells in range(256)], np.uint8)
"""The column of `MOVED` for the lane that follows one with these cells."""


class Factory(NamedTuple):
    lanes: Array
    belts: Array
    """The same records as `lanes`, in pairs."""
    sources: Array
    inserters: Array
    side_loads: Array
    splitters: Array
    lane_splits: Array
    crafters: Array
    drains: Array
    consumed: Array


# Nothing here allocates, so numba's counting of references (`_nrt`) would be pure waste.
# That option is private, which is why the oldest numba allowed is the one that is tested.
_jit: Any = numba.jit
_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}


def rule(function: Function) -> Function:
    """Compiled into its callers."""
    return cast(Function, _jit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS))


def entry_point(function: Function) -> Function:
    # The constants of `prototypes` are compiled in. Numba names its cache after the function.
    function.__qualname__ += "_" + sha256(Path(prototypes.__file__).read_bytes())[-16:]
    compiled = _jit(function, **_OPTIONS)
    with suppress(RuntimeError):  # neither the package's nor the user's cache is writable
        compiled.enable_caching()
    return cast(Function, compiled)


@rule
def head(lane: Row) -> Any:
    return lane.cargo & 0xFF if lane.cells else NOTHING


@rule
def at_edge(lane: Row) -> Any:
    return lane.cells & 1


@rule
def take_head(lane: Row) -> None:
    lane.cells &= lane.cells - 1
    lane.cargo >>= 8


@rule
def has_room(lane: Row, pos: int) -> bool:
    """No item is on the cell at `pos` or on one next to it."""
    return not lane.cells & 0b111 << pos // CELL - 1


@rule
def place(lane: Row, pos: int, item: int) -> bool:
    if not has_room(lane, pos):
        return False
    cell = 1 << pos // CELL
    shift = 8 * COUNT[lane.cells & cell - 1]
    in_front = lane.cargo & (1 << shift) - 1
    lane.cargo = in_front | item << shift | (lane.cargo - in_front) << 8
    lane.cells |= cell
    return True


@rule
def hand_over(giver: Row, taker: Row, pos: int) -> bool:
    """Move a head that is at the edge to another lane, if that has room."""
    if at_edge(giver) and place(taker, pos, head(giver)):
        take_head(giver)
        return True
    return False


@rule
def emit(sources: Array, lanes: Array) -> None:
    for source in sources:
        source.phase += 1
        if source.phase == source.period:
            source.phase = 0
            place(lanes[source.lane], ENTRY, source.item)


@rule
def wants(crafter: Row, item: int) -> Any:
    return crafter.needs[item] > 0 and crafter.inputs[item] < INPUT_CAP


@rule
def accepts(inserter: Row, item: int, lanes: Array, crafters: Array) -> Any:
    if inserter.target_kind == BELT:
        return has_room(lanes[inserter.target], ENTRY)
    if inserter.target_kind == CRAFTER:
        return wants(crafters[inserter.target], item)
    return inserter.target_kind == SINK


@rule
def prefers_near(crafter: Row, far: int, near: int) -> Any:
    """Which of a belt's two heads goes to a crafter."""
    if not (wants(crafter, far) and wants(crafter, near)):
        return wants(crafter, near)
    if (far == COAL) != (near == COAL):
        return near == COAL
    return crafter.inputs[near] < crafter.inputs[far]


@rule
def pick_up(inserter: Row, lanes: Array, crafters: Array) -> Any:
    if inserter.origin_kind == BELT:
        lane, near = lanes[inserter.origin], lanes[inserter.origin ^ 1]
        if inserter.target_kind == CRAFTER:
            if prefers_near(crafters[inserter.target], head(lane), head(near)):
                lane = near
        elif not lane.cells:
            lane = near
        item = head(lane)
        if item != NOTHING and accepts(inserter, item, lanes, crafters):
            take_head(lane)
            return item
    elif inserter.origin_kind == CRAFTER:
        crafter = crafters[inserter.origin]
        if crafter.output and accepts(inserter, crafter.product, lanes, crafters):
            crafter.output -= 1
            return crafter.product
    elif inserter.origin_kind == SOURCE and accepts(inserter, inserter.origin, lanes, crafters):
        return inserter.origin
    return NOTHING


@rule
def swing(inserters: Array, lanes: Array, crafters: Array, consumed: Array) -> None:
    for inserter in inserters:
        item = inserter.held
        if inserter.swing_left > (0 if item == NOTHING else 1):
            inserter.swing_left -= 1
        elif item == NOTHING:
            inserter.held = pick_up(inserter, lanes, crafters)
            if inserter.held != NOTHING:
                inserter.swing_left = SWING
        elif accepts(inserter, item, lanes, crafters):
            if inserter.target_kind == BELT:
                place(lanes[inserter.target], ENTRY, item)
            elif inserter.target_kind == CRAFTER:
                crafters[inserter.target].inputs[item] += 1
            else:
                consumed[inserter.target, item] += 1
            inserter.held = NOTHING
            inserter.swing_left = SWING


@rule
def slide(lane: Row, ahead: Row, limit: Any) -> Any:
    """Move one lane's items, and return the limit for the lane behind it.

    Even an empty lane goes through it all, as a branch would be mispredicted too often.
    """
    moved = MOVED[lane.speed, END_OF_RUN if lane.ends_run else limit, lane.cells]
    crossed, stayed = np.uint8(moved), np.uint8(moved >> 8)
    cargo, shift = lane.cargo, 8 * COUNT[crossed]
    ahead.cargo |= (cargo & (1 << shift) - 1) << 8 * COUNT[ahead.cells]
    ahead.cells |= crossed
    lane.cargo, lane.cells = cargo >> shift, stayed
    return LIMIT_BEHIND[stayed]


@rule
def move(belts: Array) -> None:
    """Each run is stored from its downstream end, so a belt follows the one ahead of it."""
    left = right = END_OF_RUN
    for at in range(len(belts)):
        ahead = max(at - 1, 0)
        left = slide(belts[at, LEFT], belts[ahead, LEFT], left)
        right = slide(belts[at, RIGHT], belts[ahead, RIGHT], right)


@rule
def transfer(links: Array, lanes: Array) -> None:
    for link in links:
        hand_over(lanes[link.giver], lanes[link.taker], link.pos)


@rule
def split(splitters: Array, lanes: Array) -> None:
    for splitter in splitters:
        for side in range(LEFT, RIGHT + 1):
            for turn in range(2):
                giver = splitter.inputs[splitter.in_first ^ turn]
                if giver == ABSENT or not at_edge(lanes[giver + side]):
                    continue
                for attempt in range(2):
                    port = splitter.pref[side] ^ attempt
                    taker = splitter.outputs[port]
                    if taker != ABSENT and hand_over(
                        lanes[giver + side], lanes[taker + side], ENTRY
                    ):
                        splitter.pref[side] = 1 - port
                        break
        splitter.in_first ^= 1


@rule
def craft(crafters: Array) -> None:
    for crafter in crafters:
        if crafter.craft_left > 1:
            crafter.craft_left -= 1
            continue
        if crafter.craft_left == 1:
            crafter.output += crafter.amount
            crafter.craft_left = 0
        needs, inputs, first, second = crafter.needs, crafter.inputs, crafter.first, crafter.second
        if (
            inputs[first] >= needs[first]
            and inputs[second] >= needs[second]
            and crafter.output + crafter.amount <= OUTPUT_CAP
        ):
            inputs[first] -= needs[first]
            inputs[second] -= needs[second]
            crafter.craft_left = crafter.time


@rule
def drain(drains: Array, lanes: Array, consumed: Array) -> None:
    for link in drains:
        lane = lanes[link.giver]
        if at_edge(lane):
            consumed[link.taker, head(lane)] += 1
            take_head(lane)


@entry_point
def advance(factory: Factory, ticks: int, beat: int, wait: int, state: Array, mark: Array) -> int:
    """Run `ticks`, or stop early where `state` equals `mark`. Returns the ticks that are left.

    The two are compared after `wait` ticks, and then every `beat`.
    """
    lanes = factory.lanes
    while ticks:
        emit(factory.sources, lanes)
        swing(factory.inserters, lanes, factory.crafters, factory.consumed)
        move(factory.belts)
        transfer(factory.side_loads, lanes)
        split(factory.splitters, lanes)
        transfer(factory.lane_splits, lanes)
        craft(factory.crafters)
        drain(factory.drains, lanes, factory.consumed)
        ticks -= 1
        wait -= 1
        if not wait:
            wait = beat
            for word in range(len(state)):
                if state[word] != mark[word]:
                    break
            else:
                break
    return ticks
