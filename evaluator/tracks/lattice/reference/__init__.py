"""The reference engine, which defines the rules.

`layout` works out what is joined to what, `phases` is one tick, `world` holds the state of a
part of the factory, and `clock` runs it and skips its cycles.
"""

from evaluator.tracks.lattice.reference.clock import Clock
from evaluator.tracks.lattice.reference.layout import Layout
from evaluator.tracks.lattice.reference.world import World
from evaluator.tracks.lattice.scenario import Scenario
from evaluator.tracks.lattice.state import EntityState, Snapshot, snapshot


def solve(scenario: Scenario) -> list[Snapshot]:
    layout = Layout(scenario.entities)
    states: dict[int, dict[int, EntityState]] = {tick: {} for tick in scenario.snapshots}
    for part in layout.parts():
        world = World(layout, part)
        clock = Clock(world)
        for tick, by_entity in states.items():
            clock.run_to(tick)
            by_entity.update(world.states(tick))
    order = range(len(scenario.entities))
    return [snapshot(tick, [found[index] for index in order]) for tick, found in states.items()]
