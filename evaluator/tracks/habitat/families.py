"""The two families of challenges."""

from collections.abc import Callable
from typing import NamedTuple

from evaluator.track import Challenge, Dice
from evaluator.tracks.habitat import crossing, switchboard
from evaluator.tracks.habitat.reference import COMPACT, IDLE, KEEPER, RESILIENT
from evaluator.tracks.habitat.world import World


class Family(NamedTuple):
    """`policies` are the reference programs by name. The first of them is the witness."""

    summary: str
    draw: Callable[[Dice, int], World | None]
    editable_cell: int
    valves: tuple[int, ...]
    witness_name: str
    policies: dict[str, str]
    control: str

    @property
    def witness(self) -> str:
        return next(iter(self.policies.values()))


FAMILIES = {
    "crossing": Family(
        summary="Carry sparks past unknown walls to a beacon before its charge runs out.",
        draw=crossing.draw,
        editable_cell=crossing.COURIER,
        valves=(),
        witness_name="resilient_courier",
        policies={"resilient": RESILIENT, "compact": COMPACT, "idle": IDLE},
        control=IDLE,
    ),
    "switchboard": Family(
        summary="Read delayed signals and route each spark to the beacon that accepts its bit.",
        draw=switchboard.draw,
        editable_cell=switchboard.KEEPER_CELL,
        valves=(switchboard.VALVE,),
        witness_name="switchboard_keeper",
        policies={"keeper": KEEPER, "resilient": RESILIENT, "idle": IDLE},
        control=RESILIENT,
    ),
}

CHALLENGES = tuple(
    Challenge(first + offset, name, 1 + offset // 8, FAMILIES[name].summary)
    for first, name in ((1, "crossing"), (33, "switchboard"))
    for offset in range(32)
)
