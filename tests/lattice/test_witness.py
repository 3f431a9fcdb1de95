"""The witness, in the project's sandbox, against the published vectors and the reference."""

import json
import random

import pytest

from evaluator.documents import canonical
from evaluator.tracks import sandbox
from evaluator.tracks.lattice import judge, witness
from evaluator.tracks.lattice.generator import LAYOUTS, generate
from evaluator.tracks.lattice.prototypes import ITEMS, SPEEDS
from evaluator.tracks.lattice.witness.build import build
from tests.lattice.factories import belt, crafter, document, scenario_of, source, tangle, thing
from tests.support.outside import vectors

LIMITS = judge.local_limits(2 * 10**9)
WIDEST = 2**31 - 1
LONGEST = 2**64 - 1


def fuel_for(fields):
    """The fuel that the witness uses on a scenario, on which it must agree with the reference."""
    scenario = scenario_of(fields)
    outcome = judge.judge(witness.module(), scenario, judge.solve(scenario), LIMITS)
    assert (outcome.failure, outcome.culprit) == (None, None)
    return outcome.fuel


def answer_to(fields):
    answer = sandbox.run(witness.module(), canonical(scenario_of(fields)), LIMITS, "simulate")
    return json.loads(answer.output), answer.fuel


def side_by_side(factories, *snapshots):
    """Many small factories as one scenario, since a sandbox costs more to start than they do."""
    entities = [
        {**entity, "y": entity["y"] + 20 * row}
        for row, factory in enumerate(factories)
        for entity in factory["entities"]
    ]
    return document(entities, *snapshots, size=WIDEST)


def with_periods(fields, periods):
    entities = [
        {**it, "period": next(periods)} if it["type"] == "source" else it
        for it in fields["entities"]
    ]
    return {**fields, "entities": entities}


def line(y, period, item="coal"):
    return [source(0, y, item=item, period=period), belt(1, y), belt(2, y), thing("sink", 3, y)]


def test_the_shipped_module_is_built_from_the_source():
    assert build() == witness.module(), "run python -m evaluator.tracks.lattice.witness.build"


def test_the_module_does_not_say_where_or_how_it_was_built():
    module = witness.module()
    for trace in (b".debug", b"producers", b"witness.c", b"clang"):
        assert trace not in module


@pytest.mark.parametrize(
    "name",
    [
        "curve",
        "full-line",
        "furnace-single",
        "inserter-belt-belt",
        "large",
        "splitter",
        "splitter-saturated",
    ],
)
def test_it_gives_the_published_checksums(name):
    vector = vectors(f"lattice/{name}.json")
    state, fuel = answer_to(vector["scenario"])
    assert [{key: it[key] for key in ("tick", "checksum")} for it in state] == vector["checksums"]
    assert state == vector.get("state", state)
    assert fuel < 45_000_000


@pytest.mark.parametrize(
    "periods",
    [
        [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37],
        [37, 31, 29, 23, 19, 17, 13, 11, 7, 5, 3, 2],
        [101, 211, 307, 401, 503, 601, 701, 809, 907, 1009, 1103, 1201],
    ],
)
def test_a_factory_that_never_repeats_costs_little_fuel(periods):
    fields = with_periods(vectors("lattice/large.json")["scenario"], iter(periods))
    fuel = fuel_for({**fields, "snapshots": [2500, 30_000]})
    assert fuel / (30_000 * len(fields["entities"])) < 5


@pytest.mark.parametrize("first", [0, 100, 200])
def test_it_agrees_with_the_reference_on_tangles(first):
    fuel_for(side_by_side([tangle(first + n, 1) for n in range(100)], 3, 18, 77, 400, 401, 3001))


@pytest.mark.parametrize("choices", [(1, 2, 4), (3, 63, 64, 65), (2, 700, 1900), (1, 2**32 - 1)])
def test_skipping_cycles_changes_nothing(choices):
    dice = random.Random(sum(choices))
    fields = side_by_side([tangle(dice.getrandbits(32), 1) for _ in range(40)], 699, 7001, 23_456)
    fuel_for(with_periods(fields, iter(lambda: dice.choice(choices), None)))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", [1, 2])
def test_it_agrees_with_the_reference_on_generated_factories(layout, seed):
    fuel_for(json.loads(canonical(generate(seed, 60, 30, 6000, layout))))


def test_it_agrees_on_every_tick():
    fuel_for(side_by_side([tangle(seed, 1) for seed in range(500, 504)], *range(1, 400)))


@pytest.mark.parametrize("tier", SPEEDS)
def test_long_belts_back_up_and_are_tapped(tier):
    entities = [belt(x, 2, tier=tier) for x in range(1, 700)]
    entities += [source(0, 2, item="iron-ore", period=3), source(5, 1, "S", period=7)]
    for x in range(10, 700, 85):
        entities += [thing("inserter", x, 3, "S"), crafter(x, 4, "iron-plate")]
        entities += [thing("inserter", x + 1, 3, "N")]
    fuel_for(document(entities, 900, 5000, 20_000, size=800))


RING = [belt(1, 1, "E"), belt(2, 1, "S"), belt(2, 2, "W"), belt(1, 2, "N")]
ODD_LAYOUTS = {
    "a closed loop": [*RING, source(1, 4), thing("inserter", 1, 3, "N")],
    "a loop of curves, fed by a covered source": [source(1, 0, "S"), thing("sink", 1, 0), *RING],
    "belts head on": [source(0, 0), belt(1, 0), belt(2, 0), belt(3, 0, "W"), source(4, 0, "W")],
    "a curve head on": [source(0, 0, period=5), belt(1, 0), belt(2, 0, "W")],
    "a covered belt that takes a run": [belt(2, 0), *line(0, 3)[:3], belt(3, 0), belt(4, 0)],
    "a sink under a run": [thing("sink", 2, 0), *line(0, 3)[:3], belt(3, 0, tier="slow")],
    "two sinks on a tile": [*line(0, 2), thing("sink", 3, 0)],
    "a splitter under a run": [thing("splitter", 2, 0), *line(0, 1)[:3], belt(3, 0), belt(3, 1)],
    "seventy inserters on a tile": [
        *line(0, 1),
        *[thing("inserter", 2, 1, "S")] * 70,
        belt(2, 2, tier="slow"),
        thing("sink", 3, 2),
    ],
    "a new tier on every tile": [
        source(0, 0),
        *[belt(x, 0, tier=[*SPEEDS][x * x % 7 % 3]) for x in range(1, 14)],
        thing("inserter", 14, 0),
        thing("sink", 15, 0),
    ],
}


@pytest.mark.parametrize("name", ODD_LAYOUTS)
def test_it_agrees_on_odd_layouts(name):
    fuel_for(document(ODD_LAYOUTS[name], *range(1, 130), 5000))


def test_every_item_is_read_and_written():
    entities = [it for y, item in enumerate(ITEMS) for it in line(y, 3, item)]
    fuel_for(document(entities, 100, size=20))


def test_a_scenario_may_be_empty():
    fuel_for(document([], 1, LONGEST))


def test_tens_of_thousands_of_entities():
    entities = [it for y in range(8000) for it in line(y, 1 + y % 7)]
    assert fuel_for(document(entities, 50, size=8000)) < 15_000 * len(entities)


def test_footprints_may_leave_the_largest_grid():
    far = WIDEST - 1
    entities = [
        source(far - 2, far, item="iron-plate"),
        thing("inserter", far - 1, far),
        crafter(far, far, "iron-gear"),
        thing("inserter", 0, 0, "N"),
        thing("splitter", far, 0, "N"),
        source(0, 1, "W"),
    ]
    fuel_for(document(entities, 500, size=WIDEST))


@pytest.mark.parametrize("period", [1, 1000, 2**32 - 1])
def test_the_longest_run_ends_at_once(period):
    state, fuel = answer_to(document(line(0, period), 10**12, LONGEST))
    for snapshot in state:
        tick = snapshot["tick"]
        assert snapshot["entities"][0] == {"source": {"emit_phase": tick % period}}
        # Two lanes, and an item reaches the sink six ticks after it appears. A count is 64 bits.
        consumed = 2 * ((tick - 6) // period) % 2**64
        assert snapshot["entities"][3] == {"sink": {"consumed": {"coal": consumed}}}
    assert fuel < 1_000_000
