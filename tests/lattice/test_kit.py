import json
import re
import shutil
import subprocess
import sys

import pytest

from evaluator.documents import canonical
from evaluator.tracks.lattice import grading, judge, kit, witness
from evaluator.tracks.lattice.kit.lessons import LESSONS
from evaluator.tracks.lattice.prototypes import ITEMS, RECIPES
from evaluator.tracks.lattice.scenario import read_scenario
from evaluator.tracks.lattice.state import entity_bytes
from tests.lattice.factories import scenario_of, tangle
from tests.lattice.modules import saying

STARTER = kit.STARTER_MODULE.read_bytes()
RULES = kit.RULES.read_text()
SMOKE, STRESS = grading.held_out()[:8], grading.held_out()[8:]


def passes(module, scenario):
    limits = judge.local_limits(5 * 10**9)
    return judge.judge(module, scenario, judge.solve(scenario), limits).failure is None


def test_the_shipped_starter_is_what_its_own_command_builds(tmp_path):
    shutil.copy(kit.STARTER_SOURCE, tmp_path)
    [arguments] = re.findall(r"^// +python (.+)$", kit.STARTER_SOURCE.read_text(), re.MULTILINE)
    subprocess.run([sys.executable, *arguments.split()], cwd=tmp_path, check=True)
    assert (tmp_path / "engine.wasm").read_bytes() == STARTER


def test_the_starter_passes_the_whole_kit_on_the_default_fuel():
    assert [name for name, _, scenario in kit.scenarios() if not passes(STARTER, scenario)] == []


def test_the_starter_gets_odd_layouts_right():
    assert [n for n in range(25) if not passes(STARTER, scenario_of(tangle(n, 7, 400)))] == []


@pytest.mark.parametrize("name", LESSONS)
def test_items_reach_the_end_of_every_lesson(name):
    for scenario in LESSONS[name].scenario(), LESSONS[name].variant():
        assert read_scenario(canonical(scenario)) == scenario
        last = judge.solve(scenario)[-1]["entities"]
        sinks = [it["sink"]["consumed"] for it in last if "sink" in it]
        if name == "inserter-order":
            assert [bool(counts) for counts in sinks] == [True, False]
        elif sinks:
            assert all(sinks)
        else:
            assert re.search(rb'"pos"|"copper-cable":8', canonical(last))


def test_the_example_in_the_rules_is_true():
    given, answer = re.findall(r"```json\n(.+)\n```", RULES)
    scenario = read_scenario(given.encode())
    assert canonical(scenario).decode() == given
    [snapshot] = judge.solve(scenario)
    assert [snapshot] == json.loads(answer)
    [shown] = re.findall(r"^    (03[0-9a-f ]+)$", RULES, re.MULTILINE)
    assert bytes.fromhex(shown)[12:] == b"".join(map(entity_bytes, snapshot["entities"]))


def test_the_rules_have_the_engines_numbers():
    assert re.findall(r"(\d+) `([a-z-]+)`", RULES.split("by index:")[1])[:17] == [
        (str(index), item) for index, item in enumerate(ITEMS)
    ]
    for name, (machine, ingredients, amount, time) in RECIPES.items():
        listed = ", ".join(f"{quantity} `{item}`" for item, quantity in ingredients.items())
        assert f"| `{name}` | {machine} | {listed} | {amount} | {time} |" in RULES


def test_the_held_out_set_is_larger_and_longer_than_the_kit_and_no_part_of_it():
    training = [scenario for *_, scenario in kit.scenarios()]
    assert [trial.stage for trial in SMOKE + STRESS] == ["smoke"] * 8 + ["stress"] * 3
    for trial in SMOKE + STRESS:
        assert all(trial.scenario().entities != known.entities for known in training)
    for scenario in (trial.scenario() for trial in STRESS):
        assert len(scenario.entities) > max(len(known.entities) for known in training)
        assert scenario.ticks > max(known.ticks for known in training)


def test_the_witness_passes_the_held_out_set():
    marks = list(grading.grade(witness.module(), grading.held_out()))
    assert [mark.verdict for mark in marks] == ["pass"] * 11
    assert grading.score(marks) == sum(mark.fuel for mark in marks[8:])


def test_a_failed_smoke_scenario_ends_the_grading():
    marks = list(grading.grade(saying(b"[]"), grading.held_out()))
    assert [mark.verdict for mark in marks] == ["incorrect"] + ["skipped"] * 10
    assert grading.score(marks) is None


def test_the_runway_tells_a_near_miss_from_a_far_one():
    far, near = (STRESS[0].model_copy(update={"runway": times}) for times in (1, 20))
    marks = list(grading.grade(witness.module(), [far, near], pass_line=3 * 10**8))
    assert [mark.verdict for mark in marks] == ["incorrect", "over the ceiling"]
    assert (marks[0].fuel, marks[0].failure.cause) == (None, "out_of_fuel")
    assert marks[1].fuel > 3 * 10**8
    assert grading.score(marks[1:]) is None
