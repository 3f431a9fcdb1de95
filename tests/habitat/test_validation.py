"""Each rule that an experiment must keep, broken alone."""

import json
from functools import reduce
from operator import getitem

import pytest

from evaluator.documents import canonical, convert
from evaluator.errors import EvaluatorError
from evaluator.tracks.habitat.experiment import Experiment
from evaluator.tracks.habitat.validation import valid_world
from tests.habitat.worlds import Maker, at, rule

WAIT = rule({"kind": "wait"})
EDGE = {"kind": "edge_blocked", "edge": {"a": at(0, 0), "b": at(0, 1)}, "blocked": True}
LINK = {"id": 5, "from": {"kind": "cell", "id": 1, "port": 0}, "to_cell": 2, "to_port": 0}
VALID = {
    "version": 2,
    "seed": 2**64 - 1,
    "width": 4,
    "height": 4,
    "walls": [at(3, 3)],
    "sources": [{"id": 0, "position": at(0, 0), "sparks": [{"id": 1, "bit": True}]}],
    "depots": [{"id": 0, "position": at(1, 0), "capacity": 1}],
    "beacons": [Maker(0).beacon(0, at(0, 1)), Maker(0).beacon(1, at(2, 1))],
    "valves": [[0, at(1, 1), 0, 0, 1, True]],
    "cells": [Maker(0).cell(1, at(0, 0), [WAIT]), Maker(0).cell(2, at(0, 1), [WAIT])],
    "links": [{**LINK, "delay": 1, "enabled": True}],
    "events": [{"tick": 9, "event": EDGE}],
    "ticks": 9,
    "fuel": 0,
    "activation_fuel": 1024,
}


def changed(path, value):
    experiment = json.loads(canonical(convert(Experiment, VALID)))
    *parents, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    reduce(getitem, parents, experiment)[last] = value
    return experiment


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        ("version", 3, "version"),
        ("version", 1, "events[0].event.kind"),
        ("width", 33, "width"),
        ("height", 2, "height"),
        ("ticks", 129, "ticks"),
        ("fuel", 2_000_001, "fuel"),
        ("activation_fuel", 0, "activation_fuel"),
        ("cells", [], "cells"),
        ("beacons", [], "beacons"),
        ("events", VALID["events"] * 65, "events"),
        ("walls", [at(3, 3), at(3, 3)], "walls[1]"),
        ("walls.0", at(0, 67), "walls[0]"),
        ("cells.0.program.rules", [WAIT] * 1400, ""),
        ("cells.0.program.rules", [], "cells[0].program.rules"),
        ("cells.1.id", 1, "cells[1].id"),
        ("cells.1.position", at(0, 0), "cells[1].position"),
        ("cells.1.position", at(3, 3), "cells[1].position"),
        ("sources.0.position", at(1, 1), "valves[0].position"),
        ("sources.0.sparks", [[1, True], [1, False]], "sources[0].sparks[1].id"),
        ("sources.0.sparks", [[number, True] for number in range(129)], "sources"),
        ("depots.0.capacity", 0, "depots[0].capacity"),
        ("beacons.0.spark_charge", 65, "beacons[0].spark_charge"),
        ("beacons.1.accepts", False, "valves[0].beacon_one"),
        ("depots.0.position", at(2, 0), "valves[0].depot"),
        ("valves.0.beacon_zero", 7, "valves[0].beacon_zero"),
        ("links.0.delay", 17, "links[0].delay"),
        ("links.0.to_port", 4, "links[0].to_port"),
        ("links.0.from.port", 4, "links[0].from.port"),
        ("links.0.from", ["depot", 9], "links[0].from.id"),
        ("links.0.to_cell", 1, "links[0].to_cell"),
        ("events.0.tick", 10, "events[0].tick"),
        ("events.0.event.edge", [at(0, 1), at(0, 0)], "events[0].event.edge"),
        ("events.0.event.edge", [at(3, 2), at(3, 3)], "events[0].event.edge.b"),
        ("events.0.event", ["clear_memory", 0], "events[0].event.cell"),
        ("events.0.event", ["link_enabled", 0, True], "events[0].event.id"),
        ("events.0.event", ["valve_enabled", 5, True], "events[0].event.id"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_invalid_experiment_is_refused_at_its_fault(path, value, place):
    with pytest.raises(EvaluatorError) as refusal:
        valid_world(convert(Experiment, changed(path, value)))
    assert (refusal.value.code, refusal.value.faults[0].place) == ("invalid_experiment", place)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("construction", None),
        ("facilities", []),
        ("walls.0", [3, 3]),
        ("cells.0.heading", {VALID["cells"][0]["heading"]: None}),
        ("cells.0.program.rules.0", {"action": {"why": [1], "kind": "wait"}, "when": []}),
        ("cells.0.program.rules.0.action", ["wait"]),
    ],
)
def test_other_spellings_are_the_same_world(path, value):
    world = valid_world(convert(Experiment, changed(path, value)))
    assert world == valid_world(convert(Experiment, VALID))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("construction", {}),
        ("facilities", [None]),
        ("facilities", None),
        ("cells.0.memory", [0, 0, 0]),
        ("cells.0.heading", "North"),
        *(
            ("cells.0.program.rules.0.action", action)
            for action in ("wait", [], ["wait", 1], [[]], {"kind": []}, {"kind": "build"}, None)
        ),
    ],
)
def test_a_wrong_shape_is_a_parse_error(path, value):
    with pytest.raises(EvaluatorError) as refusal:
        convert(Experiment, changed(path, value))
    assert refusal.value.code == "invalid_json"
