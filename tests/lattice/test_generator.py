from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.documents import canonical, digest
from evaluator.tracks.lattice.generator import generate
from evaluator.tracks.lattice.prototypes import OPPOSITE, RECIPES, SPEEDS, STEPS
from evaluator.tracks.lattice.reference import Layout, World, solve
from evaluator.tracks.lattice.scenario import read_scenario
from tests.lattice.oracle import oracle_states
from tests.lattice.survey import cycle, frames, histories

LAYOUTS = ["lines", "bus"]
KINDS = {"belt", "splitter", "lane-splitter", "inserter", "assembler", "furnace", "source", "sink"}


@given(
    st.integers(0, 2**64 - 1),
    st.integers(3, 70),
    st.integers(1, 56),
    st.integers(1, 2**64 - 1),
    st.sampled_from(LAYOUTS),
)
def test_any_arguments_give_a_valid_factory_that_fits_its_grid(seed, width, height, ticks, layout):
    scenario = generate(seed, width, height, ticks, layout)
    assert read_scenario(canonical(scenario)) == scenario
    assert scenario.ticks == scenario.snapshots[-1] == ticks
    tiles = [tile for entity in scenario.entities for tile in entity.tiles()]
    assert len(set(tiles)) == len(tiles)
    assert all(0 <= x < width and 0 <= y < height for x, y in tiles)


def test_the_output_never_changes():
    sizes = (3, 1), (12, 5), (24, 11), (48, 32), (64, 64)
    made = [generate(n, *size, 9000, how) for n in range(4) for size in sizes for how in LAYOUTS]
    assert digest(made) == "sha256:bb3f8de647dfaee173205175a163fdf459cefccfbeb8ae859dd4299251fb799e"


def test_snapshots_fall_in_the_warm_up_and_at_quarters():
    assert generate(1, 8, 8, 100_000, "lines").snapshots == [1250, 2500, 25_000, 50_000, 100_000]
    assert generate(1, 8, 8, 1, "lines").snapshots == [1]


def test_a_bus_is_one_factory_that_starts_from_ore_and_coal():
    for seed in range(20):
        entities = generate(seed, 48, 32, 9000, "bus").entities
        assert len(list(Layout(entities).parts())) == 1
        assert {it.item for it in entities if it.type == "source"} == {
            "iron-ore",
            "copper-ore",
            "coal",
        }


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_reference_agrees_with_the_literal_rules(layout):
    scenario = generate(5, 40, 17, 1300, layout)
    assert [it["entities"] for it in solve(scenario)] == oracle_states(scenario.model_dump())


def interactions(layout, index):
    entity = layout.entities[index]
    if entity.type == "inserter":
        ends = (layout.entities[layout.owners[tile]] for tile in (entity.behind, entity.ahead))
        yield " to ".join("crafter" if hasattr(end, "recipe") else end.type for end in ends)
    elif entity.type == "splitter":
        ports = layout.inputs(entity), layout.outputs(entity)
        yield "{} into {}".format(*(2 - belts.count(None) for belts in ports))
    elif entity.type == "belt":
        yield from (entity.tier, entity.dir)
        if index in layout.curves:
            yield "curve"
        if (taker := layout.side_loaded_by(entity)) is not None:
            yield "head on" if layout.belts[taker].dir == OPPOSITE[entity.dir] else "side-load"
        if sum(layout.belts[it].dir != entity.dir for it in layout.belts_into(entity.anchor)) == 2:
            yield "double side-load"
    else:
        yield entity.recipe


@pytest.mark.parametrize("layout", LAYOUTS)
def test_items_flow_through_every_entity_recipe_and_interaction(layout):
    active = Counter()
    for seed in range(4):
        scenario = generate(seed, 64, 64, 20_000, layout)
        assert {entity.type for entity in scenario.entities} == KINDS
        joins, final = Layout(scenario.entities), solve(scenario)[-1]["entities"]
        moving = {i for i, past in histories(scenario, 2000).items() if cycle(past) != 1}
        here = Counter(name for index in moving for name in interactions(joins, index))
        assert here.keys() >= RECIPES.keys()
        active += here
        for entity, state in zip(scenario.entities, final, strict=True):
            if entity.type == "lane-splitter":
                assert moving & set(joins.outputs(entity))
            if entity.type == "sink":
                assert state["sink"]["consumed"]
    inserters = {"belt to belt", "belt to crafter", "belt to sink", "source to crafter"}
    inserters |= {"crafter to belt", "crafter to crafter", "crafter to sink"}
    belts = {"curve", "side-load", "double side-load", "head on", *SPEEDS, *STEPS}
    assert active.keys() >= inserters | belts | {"1 into 2", "2 into 2", "2 into 1"}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_hardly_any_entity_repeats_itself(layout, seed):
    cycles = [
        cycle(past) for past in histories(generate(seed, 72, 40, 50_000, layout), 6000).values()
    ]
    assert cycles.count(None) > 0.9 * len(cycles)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_part_is_ever_in_a_cycle(layout):
    # The state here leaves out sources' phases and sinks' totals, which would differ trivially.
    scenario = generate(7, 24, 12, 50_000, layout)
    joins = Layout(scenario.entities)
    for part in joins.parts():
        run = frames(World(joins, part), 0, scenario.ticks)
        assert run.tobytes().find(run[-2000:].tobytes()) == run[:-2000].nbytes
