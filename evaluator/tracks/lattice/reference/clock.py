"""Runs a world forward, and skips whole cycles where it repeats."""

from math import lcm

import numpy as np

from evaluator.tracks.lattice.reference.phases import advance
from evaluator.tracks.lattice.reference.world import World

_FIRST_PATIENCE = 1024
_RARE_PERIOD = 2**16
# Compiled code does not hear Ctrl-C, so it hands back after about this many words of work.
_WORK_PER_CALL = 2**26


class Clock:
    def __init__(self, world: World) -> None:
        self.tick = 0
        self._world = world
        self._periods: set[int] = set(world.factory.sources["period"].tolist())

    def run_to(self, tick: int) -> None:
        """Mark the state and watch for it to come again, twice as long each time it does not."""
        consumed, patience = self._world.factory.consumed, _FIRST_PATIENCE
        while self.tick < tick:
            start, consumed_before = self.tick, consumed.copy()
            stop = min(start + patience, tick)
            # A cycle must keep time with the sources that act in it, and end before others do.
            due = {period: start - start % period + period for period in self._periods}
            acting = [period for period, at in due.items() if at <= stop]
            horizon = min([tick, *(at - 1 for at in due.values() if at > stop)])
            if self._repeats_by(stop, acting):
                cycle = self.tick - start
                cycles = (horizon - self.tick) // cycle
                consumed += (consumed - consumed_before) * np.uint64(cycles)
                self.tick += cycles * cycle
            else:
                patience *= 2

    def _repeats_by(self, stop: int, periods: list[int]) -> bool:
        """Run to `stop`, or until the state and the phases of `periods` are as they are now."""
        factory, state = self._world.factory, self._world.state
        start, span, mark = self.tick, stop - self.tick, state.copy()
        beat = min(lcm(*periods), span + 1)
        while self.tick < stop:
            wait = beat - (self.tick - start) % beat
            if span > _FIRST_PATIENCE and max(periods, default=0) >= _RARE_PERIOD:
                # The long quiet between a rare source's turns has shorter cycles of its own.
                self.run_to(min(stop, self.tick + min(wait, span // 2)))
            else:
                factory.sources["phase"] = np.uint64(self.tick) % factory.sources["period"]
                ticks = min(stop - self.tick, _WORK_PER_CALL // (len(state) + 1) + 1)
                self.tick += ticks - advance(factory, ticks, beat, wait, state, mark)
            if (self.tick - start) % beat == 0 and np.array_equal(state, mark):
                return True
        return False
