"""SplitMix64 on many numbers at once, about ten times as fast as one by one.

The numbers lie in the 128-bit lanes of one integer. That is room for a 64-bit product, so one
multiplication of the integer multiplies each of them.
"""

import struct
from functools import cache

from evaluator.track import GAMMA, Dice


def roll(dice: Dice, count: int) -> tuple[int, ...]:
    """The next `count` outputs of `dice`."""
    ones, ramp, _, _ = _lanes(count)
    outputs = _mix(dice.state * ones + GAMMA * ramp, count)
    dice.state = (dice.state + GAMMA * count) % 2**64
    return outputs


def turn_keys(seed: int, cell_id: int, ticks: int) -> tuple[int, ...]:
    """For each tick from 1, the number that decides when in that tick a cell acts."""
    ones, ramp, _, _ = _lanes(ticks)
    return _mix((seed ^ cell_id) * ones ^ (ramp + ones) << 32, ticks)


def _mix(values: int, count: int) -> tuple[int, ...]:
    ones, _, mask, layout = _lanes(count)
    z = (values + GAMMA * ones) & mask
    z = ((z ^ z >> 30) & mask) * 0xBF58476D1CE4E5B9 & mask
    z = ((z ^ z >> 27) & mask) * 0x94D049BB133111EB & mask
    return layout.unpack((z ^ z >> 31).to_bytes(layout.size, "little"))


@cache
def _lanes(count: int) -> tuple[int, int, int, struct.Struct]:
    """Lanes that hold 1, 1, 1…; lanes that hold 0, 1, 2…; a mask of 64 bits each; their layout."""
    layout = struct.Struct("<" + "Q8x" * count)
    ones = int.from_bytes(layout.pack(*[1] * count), "little")
    ramp = int.from_bytes(layout.pack(*range(count)), "little")
    return ones, ramp, ones * (2**64 - 1), layout
