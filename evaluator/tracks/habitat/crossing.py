"""Crossing worlds: one courier, one source and one beacon among random walls."""

from evaluator.track import Dice
from evaluator.tracks.habitat.lanes import roll
from evaluator.tracks.habitat.reference import IDLE
from evaluator.tracks.habitat.world import (
    EAST,
    SOUTH,
    STEPS,
    Beacon,
    BlockEdge,
    Cell,
    Point,
    Source,
    World,
    coordinates,
    grid,
)

PLACEMENT_TRIES = 64
COURIER = 1


def draw(dice: Dice, band: int) -> World | None:
    """The order of the draws is part of the format: each changes all that follow."""
    width = 7 + dice.below(4 + min(band, 2))
    height = 5 + dice.below(3)
    density = 8 + 4 * band + dice.below(6)
    walls: list[Point] = []
    free: list[Point] = []
    for at, number in zip(grid(width, height), roll(dice, width * height), strict=True):
        (walls if number % 100 < density else free).append(at)
    ends = _far_apart(dice, free, max(4, (width + height) // 3)) if len(free) >= 4 else None
    if not ends:
        return None
    start, goal = ends
    sparks = 2 + dice.below(2 + min(band, 2))
    ticks = 56 + dice.below(33) + 8 * band
    events = _closure(dice, free, ticks) if band > 1 and dice.chance(40 + 10 * band, 100) else ()
    seed = dice.next()
    beacon = Beacon(
        id=20,
        position=goal,
        accepts=False,
        initial_charge=4 + dice.below(6),
        drain_every=4 + dice.below(5),
        drain_amount=1,
        spark_charge=3 + dice.below(4),
        required_deliveries=sparks,
    )
    return World(
        version=2 if events else 1,
        seed=seed,
        width=width,
        height=height,
        walls=tuple(walls),
        sources=(Source(10, start, tuple([(number + 1, False) for number in range(sparks)])),),
        depots=(),
        beacons=(beacon,),
        valves=(),
        cells=(Cell(COURIER, start, EAST, True, (0, 0, 0, 0), IDLE),),
        links=(),
        events=events,
        ticks=ticks,
        fuel=24_000 + dice.below(24_000),
        activation_fuel=128,
    )


def _far_apart(dice: Dice, free: list[Point], distance: int) -> tuple[Point, Point] | None:
    for _ in range(PLACEMENT_TRIES):
        start, goal = free[dice.below(len(free))], free[dice.below(len(free))]
        (x, y), (goal_x, goal_y) = coordinates(start), coordinates(goal)
        if abs(x - goal_x) + abs(y - goal_y) >= distance:
            return start, goal
    return None


def _closure(dice: Dice, free: list[Point], ticks: int) -> tuple[BlockEdge, ...]:
    for _ in range(PLACEMENT_TRIES):
        at = free[dice.below(len(free))]
        for neighbour in at + STEPS[EAST], at + STEPS[SOUTH]:
            if neighbour in free:
                return (BlockEdge(12 + dice.below(ticks - 24), (at, neighbour), True),)
    return ()
