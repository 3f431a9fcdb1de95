import json

import pytest

from evaluator.documents import canonical
from evaluator.errors import EvaluatorError
from evaluator.tracks.lattice.scenario import read_scenario
from tests.lattice.factories import belt, crafter, document, scenario_of, source, thing

GOOD = document([source(0, 0), belt(1, 0), crafter(4, 4, "circuit")], 5, 9)
TEXT = json.dumps(GOOD)


def refusal(text):
    with pytest.raises(EvaluatorError) as caught:
        read_scenario(text.encode())
    return caught.value.code, caught.value.faults[0].place


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ('"version": 1', '"version": 1.0', "version"),
        ('"version": 1', '"version": true', "version"),
        ('"version": 1', '"version": 1, "version": 1', ""),
        ('"version": 1', '"version": 1, "note": 1', "note"),
        ('"ticks": 9', '"ticks": 1e3', "ticks"),
        ('"ticks": 9', f'"ticks": {2**64}', "ticks"),
        ('"ticks": 9, ', "", "ticks"),
        ('"width": 16', '"width": 16, "depth": 1', "grid.depth"),
        ('"x": 1', f'"x": {2**31}', "entities[1].x"),
        ('"x": 1', '"x": 1, "x": 1', "entities[1]"),
        ('"type": "belt"', '"type": "Belt"', "entities[1].type"),
        ('"type": "belt"', '"type": "belt", "type": "belt"', "entities[1]"),
        ('"dir": "E"', '"dir": "e"', "entities[0].dir"),
        ('"lane": "both"', '"lane": "middle"', "entities[0].lane"),
        ('"period": 1', '"period": -1', "entities[0].period"),
        ('"period": 1', f'"period": {2**32}', "entities[0].period"),
    ],
)
def test_parse_errors(old, new, place):
    assert refusal(TEXT.replace(old, new, 1)) == ("invalid_json", place)


def test_validation_reports_the_first_fault_in_the_order_of_the_rules():
    breaks = [
        ('"version": 1', '"version": 2', "version"),
        ('"height": 16', '"height": 0', "grid.height"),
        ("[5, 9]", "[]", "snapshots"),
        ("[5, 9]", "[0, 9]", "snapshots[0]"),
        ("[5, 9]", "[5, 5]", "snapshots[1]"),
        ("[5, 9]", "[5, 10]", "snapshots[1]"),
        ('"x": 0', '"x": -1', "entities[0].x"),
        ('"y": 0', '"y": 16', "entities[0].y"),
        ('"coal"', '"gold"', "entities[0].item"),
        ('"period": 1', '"period": 0', "entities[0].period"),
        ('"fast"', '"turbo"', "entities[1].tier"),
        ('"circuit"', '"iron-plate"', "entities[2].recipe"),
    ]
    for first, (_, _, place) in enumerate(breaks):
        text = TEXT
        for old, new, _ in breaks[first:]:
            text = text.replace(old, new, 1)
        assert refusal(text) == ("invalid_scenario", place)


def test_the_input_has_a_fixed_order_and_no_ignored_keys():
    entities = [thing("inserter", 1, 2, tier="fast"), source(0, 0), crafter(3, 3, "circuit")]
    backwards = [dict(reversed(entity.items())) for entity in entities]
    assert canonical(scenario_of(dict(reversed(document(backwards, 7).items())))) == (
        b'{"version":1,"grid":{"width":16,"height":16},"ticks":7,"snapshots":[7],"entities":['
        b'{"type":"inserter","x":1,"y":2,"dir":"E"},'
        b'{"type":"source","x":0,"y":0,"dir":"E","item":"coal","lane":"both","period":1},'
        b'{"type":"assembler","x":3,"y":3,"recipe":"circuit"}]}'
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(encoding):
    saved = json.dumps(GOOD, indent=2).replace("\n", "\r\n").encode(encoding)
    assert read_scenario(saved) == scenario_of(GOOD)


@pytest.mark.parametrize(
    ("value", "place"),
    [
        (list(GOOD.values()), ""),
        (GOOD | {"grid": [16, 16]}, "grid"),
        (GOOD | {"entities": [["sink", 0, 0, "E"]]}, "entities[0]"),
    ],
)
def test_a_list_is_not_an_object(value, place):
    assert refusal(json.dumps(value)) == ("invalid_json", place)
