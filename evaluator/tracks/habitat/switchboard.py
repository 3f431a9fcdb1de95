"""Switchboard worlds: a porter fills a depot, a relay repeats its bit, a keeper works the valve."""

from itertools import groupby
from typing import NamedTuple

from evaluator.track import Dice
from evaluator.tracks.habitat.crossing import PLACEMENT_TRIES
from evaluator.tracks.habitat.reference import COMPACT, IDLE, RELAY
from evaluator.tracks.habitat.world import (
    EAST,
    WEST,
    Beacon,
    Cell,
    Depot,
    Link,
    Point,
    Source,
    Switch,
    Valve,
    World,
    point,
)

KEEPER_CELL = 2
VALVE = 30
_PORTER_CELL, _RELAY_CELL = 1, 3
ROLES = {_PORTER_CELL: "porter", KEEPER_CELL: "keeper", _RELAY_CELL: "relay"}
_DEPOT = 11
_REPORT, _SPARE_REPORT, _FORWARD = 40, 41, 44
_BLANK = (0, 0, 0, 0)


class _Schedule(NamedTuple):
    """When things happen, in ticks, if nothing is disturbed."""

    first_drop: int
    period: int
    first_delivery: int
    last_delivery: int


def draw(dice: Dice, band: int) -> World | None:
    """The order of the draws is part of the format: each changes all that follow."""
    flip_x, flip_y = dice.chance(1, 2), dice.chance(1, 2)
    walk = 2 + dice.below(2 + min(band, 2))
    height = 5 + dice.below(2)
    width = walk + 4 + dice.below(2)
    row = 1 + dice.below(height - 3)

    def at(x: int, y: int) -> Point:
        return point(width - 1 - x if flip_x else x, height - 1 - y if flip_y else y)

    source, depot, relay = at(1, row), at(walk + 1, row), at(walk + 2, row)
    valve, keeper = at(walk + 1, row + 1), at(walk + 2, row + 1)
    outlets = [at(walk, row + 1), at(walk + 1, row + 2)]
    if not dice.chance(1, 2):
        outlets.reverse()

    report, forward = 1 + dice.below(band), 1 + dice.below(band)
    count = 3 + band + dice.below(3)
    period = max(2 * walk + 4, report + forward + 3)
    first_delivery = walk + report + forward + 4
    while first_delivery + (count - 1) * period > 80 and count > 4:
        count -= 1
    schedule = _Schedule(walk + 2, period, first_delivery, first_delivery + (count - 1) * period)
    bits = _bits(dice, count)
    events, stall, starts_enabled = _disturbances(dice, band, schedule)
    ticks = schedule.last_delivery + stall + 12 + dice.below(6)
    if ticks > 126:
        return None
    beacons = _beacons(dice, outlets, bits, schedule)

    taken = {*(at(x, row) for x in range(1, walk + 3)), valve, keeper, *outlets}
    walls: list[Point] = []
    for _ in range(dice.below(3 + band)):
        for _ in range(PLACEMENT_TRIES):
            wall = at(dice.below(width), dice.below(height))
            if wall not in taken and wall not in walls:
                walls.append(wall)
                break

    return World(
        version=1,
        seed=dice.next(),
        width=width,
        height=height,
        walls=tuple(walls),
        sources=(Source(10, source, tuple(enumerate(bits, 1))),),
        depots=(Depot(_DEPOT, depot, 1),),
        beacons=beacons,
        valves=(Valve(VALVE, valve, _DEPOT, beacons[0].id, beacons[1].id, starts_enabled),),
        cells=(
            Cell(_PORTER_CELL, source, WEST if flip_x else EAST, True, _BLANK, COMPACT),
            Cell(KEEPER_CELL, keeper, EAST, False, _BLANK, IDLE),
            Cell(_RELAY_CELL, relay, EAST, False, _BLANK, RELAY),
        ),
        links=(
            Link(_REPORT, _DEPOT, None, _RELAY_CELL, 0, report, True),
            Link(_SPARE_REPORT, _DEPOT, None, _RELAY_CELL, 0, report, True),
            Link(_FORWARD, _RELAY_CELL, 0, KEEPER_CELL, 0, forward, True),
        ),
        events=events,
        ticks=ticks,
        fuel=20_000 + dice.below(20_000),
        activation_fuel=128,
    )


def _bits(dice: Dice, count: int) -> list[bool]:
    """Both bits, with the rarer one spread evenly among the other."""
    zeros = 1 + dice.below(count - 1)
    minor, minors = zeros > count - zeros, min(zeros, count - zeros)
    phase = dice.below(count)
    return [minor == ((phase + n * minors) % count + minors >= count) for n in range(count)]


def _disturbances(
    dice: Dice, band: int, schedule: _Schedule
) -> tuple[tuple[Switch, ...], int, bool]:
    """The events, the ticks that they can cost, and whether the valve starts enabled."""
    first_drop, period, _, last = schedule
    events, stall, starts_enabled = [], 0, True
    pool = ["cut", "late", "flicker", "flap"]
    for _ in range(band - 1 if band < 3 else band - 2 + dice.below(2)):
        pick = dice.below(len(pool))
        disturbance, pool[pick] = pool[pick], pool[-1]
        pool.pop()
        if disturbance == "cut":
            tick = first_drop + 2 + dice.below(max(1, last - first_drop - 4))
            events.append(Switch(tick, "link_enabled", _REPORT, False))
        elif disturbance == "late":
            tick = 2 + dice.below(4 + band)
            events.append(Switch(tick, "valve_enabled", VALVE, True))
            stall += tick
            starts_enabled = False
        else:
            length = 1 + dice.below(2 + band)
            tick = first_drop + period
            tick += dice.below(max(1, last - tick - length - 2))
            what = ("link_enabled", _FORWARD) if disturbance == "flap" else ("valve_enabled", VALVE)
            events += Switch(tick, *what, False), Switch(tick + length, *what, True)
            stall += length
    return tuple(sorted(events, key=lambda event: event.tick)), stall, starts_enabled


def _beacons(
    dice: Dice, outlets: list[Point], bits: list[bool], schedule: _Schedule
) -> tuple[Beacon, ...]:
    every, spark_charge = 4 + dice.below(4), 3 + dice.below(4)
    finished_runs = [(bit, len(list(run))) for bit, run in groupby(bits)][:-1]
    beacons = []
    for accepts in False, True:
        # A beacon waits during runs of the other bit, but Platonik sizes it by runs of its own.
        gap = max([length for bit, length in finished_runs if bit == accepts], default=0)
        charge = schedule.first_delivery // every + gap * schedule.period // every + 4
        charge += dice.below(3)
        position, quota = outlets[accepts], bits.count(accepts)
        beacons.append(
            Beacon(20 + accepts, position, accepts, charge, every, 1, spark_charge, quota)
        )
    return tuple(beacons)
