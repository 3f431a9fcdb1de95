"""Watches a factory tick by tick, to measure what moves in it and what repeats."""

import numpy as np

from evaluator.tracks.lattice.reference import Clock, Layout, World
from evaluator.tracks.lattice.reference.phases import advance


def frames(world, start, count):
    """A world's changing state after each of `count` ticks that follow `start`."""
    Clock(world).run_to(start)
    factory, state = world.factory, world.state
    factory.sources["phase"] = start % factory.sources["period"]
    recorded = np.empty((count, len(state)), np.uint64)
    for frame in recorded:
        advance(factory, 1, 2, 2, state, state)
        frame[:] = state
    return recorded.view(np.uint8)


def histories(scenario, window):
    """For each belt, inserter, splitter and crafter: its states in the run's last ticks."""
    layout, found = Layout(scenario.entities), {}
    for part in layout.parts():
        world = World(layout, part)
        recorded = frames(world, scenario.ticks - window, window)
        factory = world.factory
        arrays = {
            "belt": factory.lanes,
            "inserter": factory.inserters,
            "splitter": factory.splitters,
            "assembler": factory.crafters,
            "furnace": factory.crafters,
        }
        for index in part:
            kind = scenario.entities[index].type
            if kind in arrays:
                array, size = arrays[kind], arrays[kind].itemsize
                start = array.ctypes.data - world.state.ctypes.data + world._slots[index] * size
                found[index] = recorded[:, start : start + size * (2 if kind == "belt" else 1)]
    return found


def cycle(history):
    """The length of the cycle that a history's second half is in, or None."""
    whole, half = history.tobytes(), history[len(history) // 2 :].tobytes()
    earlier = whole.rfind(half, 0, len(whole) - 1)
    return None if earlier < 0 else (len(whole) - len(half) - earlier) // history.shape[1]
