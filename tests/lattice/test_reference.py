import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import evaluator
from evaluator.documents import pretty
from evaluator.tracks.lattice.reference import solve
from tests.lattice.factories import belt, crafter, document, scenario_of, source, tangle, thing
from tests.lattice.oracle import oracle_states
from tests.support.outside import vectors

VECTORS = [
    "furnace-single",
    "curve",
    "inserter-belt-belt",
    "splitter",
    "splitter-saturated",
    "full-line",
    "large",
]


def states(fields):
    return [snapshot["entities"] for snapshot in solve(scenario_of(fields))]


def after(tick, *entities, size=16):
    """Each entity's state at a tick, without the key that names its kind."""
    [found] = states(document(list(entities), tick, size=size))
    return [state for entity in found for state in entity.values()]


def spots(state):
    return [[item["pos"] for item in state[side]] for side in ("left", "right")]


@pytest.mark.parametrize("name", VECTORS)
def test_published_checksums(name):
    vector = vectors(f"lattice/{name}.json")
    state = solve(scenario_of(vector["scenario"]))
    assert [{"tick": it["tick"], "checksum": it["checksum"]} for it in state] == vector["checksums"]


def test_published_state_byte_for_byte():
    vector = vectors("lattice/furnace-single.json")
    written = pretty(solve(scenario_of(vector["scenario"]))).decode()
    assert written == json.dumps(vector["state"], indent=2) + "\n"


@pytest.mark.parametrize("batch", range(5))
def test_agrees_with_the_literal_rules_on_tangles(batch):
    for seed in range(60 * batch, 60 * batch + 60):
        fields = tangle(seed, 1, 9, 40, 133, 260)
        assert states(fields) == oracle_states(fields), seed


@pytest.mark.parametrize("seed", range(8))
def test_skipping_cycles_changes_nothing(seed):
    fields = tangle(seed, 5003, 9001)
    assert states(fields) == oracle_states(fields)


def test_a_repeating_factory_runs_to_the_last_tick_there_is():
    last = 2**64 - 1
    line = source(0, 0, lane="left", period=5), belt(1, 0), thing("sink", 2, 0)
    tap, lane, sink = after(last, *line)
    assert tap == {"emit_phase": last % 5}
    assert spots(lane) == [[128], []]
    assert sink == {"consumed": {"coal": last // 5 - 1}}


@pytest.mark.parametrize("period", [2**16 - 1, 2**16, 2**32 - 1])
@pytest.mark.parametrize("last", [10**11, 10**18])
def test_a_rare_source_beside_a_busy_one(period, last):
    rare = [source(0, 0, item="circuit", lane="left", period=period), belt(1, 0)]
    busy = [source(4, 0, "W", lane="left", period=7), belt(3, 0, "W")]
    *_, sink = after(last, *rare, *busy, thing("sink", 2, 0))
    assert sink["consumed"] == {"circuit": (last - 2) // period, "coal": (last - 2) // 7}


def test_the_far_corner_of_the_largest_grid():
    edge = 2**31 - 2
    feed = source(edge - 2, edge, item="copper-plate"), thing("inserter", edge - 1, edge)
    *_, machine = after(9, *feed, crafter(edge, edge, "copper-cable"), size=edge + 1)
    assert machine == {"inputs": {}, "output": {}, "craft_left": 32}


def test_a_covered_belt_is_not_found_but_a_covered_source_still_acts():
    _, _, covered, owner = after(1, source(0, 0), thing("sink", 0, 0), belt(1, 0), belt(1, 0))
    assert (spots(covered), spots(owner)) == ([[], []], [[128], [128]])


def test_a_covered_start_takes_the_run_from_the_belt_that_covers_it():
    *_, owner, onward = after(50, source(0, 0), belt(1, 0), belt(1, 0), belt(2, 0))
    assert (spots(owner)[0], spots(onward)[0]) == ([0, 64, 128, 192], [])


@pytest.mark.parametrize("kind", ["inserter", "splitter", "lane-splitter"])
def test_a_second_feeder_turns_a_curve_into_a_side_load(kind):
    corner = source(0, 1, period=50), belt(1, 1), belt(2, 1, "S")
    assert spots(after(70, *corner)[2]) == [[0], [0]]
    assert spots(after(70, *corner, thing(kind, 2, 0, "S"))[2]) == [[], [0, 64]]


def test_a_lone_head_on_feeder_makes_a_curve_which_side_loads_back_at_128():
    pair = source(0, 0, lane="left", period=50), belt(1, 0), belt(2, 0, "W")
    assert [spots(it) for it in after(54, *pair)[1:]] == [[[], []], [[128], []]]
    assert [spots(it) for it in after(56, *pair)[1:]] == [[[], [128]], [[], []]]


def test_a_closed_loop_does_not_circulate():
    # The covered source fills the loop without being a feeder of it.
    ring = belt(1, 1), belt(2, 1, "S"), belt(2, 2, "W"), belt(1, 2, "N")
    found = after(99, source(0, 1), thing("sink", 0, 1, "W"), *ring)
    assert [spots(it)[0] for it in found[2:]] == [[0, 64, 128, 192], [], [], []]


def test_a_belt_facing_another_way_is_no_port():
    feed = source(0, 1), belt(1, 1), thing("splitter", 2, 1)
    *_, askew, straight = after(99, *feed, belt(3, 1, "N"), belt(3, 2))
    assert (len(askew["left"]), len(straight["left"])) == (0, 4)


@pytest.mark.parametrize("way", "EW")
def test_an_inserter_in_line_delivers_to_the_right_lane(way):
    assert spots(after(9, source(0, 0), thing("inserter", 1, 0), belt(2, 0, way))[2]) == [[], [128]]


@pytest.mark.parametrize(
    ("way", "dx", "dy"), [("E", 1, 0), ("W", -1, 0), ("S", 0, 1), ("N", 0, -1)]
)
def test_a_lane_splitter_sends_left_to_output_0_and_right_to_output_1(way, dx, dy):
    x, y = 5 + abs(dy), 5 + abs(dx)
    first, second, ignored = after(
        99,
        belt(5 + dx, 5 + dy, way),
        belt(x + dx, y + dy, way),
        belt(x - dx, y - dy, way),
        source(x - 2 * dx, y - 2 * dy, way, item="circuit"),
        source(5 - 2 * dx, 5 - 2 * dy, way),
        belt(5 - dx, 5 - dy, way),
        thing("lane-splitter", 5, 5, way),
    )[:3]
    full = [{"pos": pos, "item": "coal"} for pos in (0, 64, 128, 192)]
    assert (first, second) == ({"left": full, "right": []}, {"left": [], "right": full})
    assert len(ignored["left"]) == 4


def test_it_runs_where_no_cache_can_be_written(tmp_path):
    package = tmp_path / "evaluator"
    shutil.copytree(Path(evaluator.__file__).parent, package, ignore=lambda *_: ["__pycache__"])
    # A file in the place of each directory stops even root.
    (package / "tracks/lattice/reference/__pycache__").touch()
    (tmp_path / "home").touch()
    (tmp_path / "line.json").write_text(json.dumps(document([source(0, 0), belt(1, 0)], 1)))
    program = "from evaluator.cli.lattice import main; main()"
    solved = subprocess.run(
        [sys.executable, "-c", program, "solve", "--scenario", "line.json"],
        cwd=tmp_path,
        env={"HOME": str(tmp_path / "home")},
        capture_output=True,
    )
    assert spots(json.loads(solved.stdout)[0]["entities"][1]["belt"]) == [[128], [128]]
    assert not list(tmp_path.rglob("*.nbi"))
