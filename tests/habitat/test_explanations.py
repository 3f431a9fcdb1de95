"""What the habitat tells entrants is true: its bands, replays, breakdowns and pictures."""

import json
import re
from collections import Counter, defaultdict
from xml.etree import ElementTree

import pytest

from evaluator.contest.challenge import training_cases
from evaluator.tracks.habitat.bands import spans_of
from evaluator.tracks.habitat.breakdown import shares
from evaluator.tracks.habitat.meter import CATEGORIES
from evaluator.tracks.habitat.replayer import HabitatReplayer
from evaluator.tracks.habitat.simulator import Simulation
from evaluator.tracks.habitat.state import Log
from evaluator.tracks.habitat.world import coordinates
from tests.habitat.test_simulator import ACTIONS
from tests.habitat.test_track import TRACK, TRUE, WAIT, entry, first_case
from tests.habitat.worlds import random_experiment, rule

BANDS = [TRACK.challenge(index) for index in range(1, 65, 8)]


def receipt_of(case, programs):
    return json.loads(TRACK.run(case, programs, receipt=True).receipt.seal(TRACK.name).document)


def measures(world):
    beacon = world.beacons[0]
    yield from {"sparks": len(world.sources[0].sparks), "ticks": world.ticks}.items()
    yield from {"drain": beacon.drain_every, "gain": beacon.spark_charge}.items()
    if not world.valves:
        yield from {"width": world.width, "height": world.height}.items()
        yield "charge", beacon.initial_charge
        return
    source, depot = (coordinates(it[0].position)[0] for it in (world.sources, world.depots))
    yield "walk", abs(source - depot)
    yield from (("delay", link.delay) for link in world.links)
    faults = sum(not it.enabled for it in world.events) + (not world.valves[0].enabled)
    if faults:
        yield "faults", faults
    off_since = {}
    for event in world.events:
        if not event.enabled:
            off_since[event.id] = event.tick
        elif event.id in off_since:
            yield "outage", event.tick - off_since.pop(event.id)
        else:
            yield "late", event.tick


@pytest.mark.parametrize("challenge", BANDS, ids=lambda it: it.id)
def test_a_bands_figures_are_those_of_its_generator(challenge):
    worlds = list(filter(None, (TRACK.draw(challenge, seed) for seed in range(3000))))
    seen, spans = defaultdict(set), spans_of(challenge)
    for world in worlds:
        for name, value in measures(world):
            seen[name].add(value)
    found = {name: (min(values), max(values)) for name, values in seen.items()}
    # The longest runs need many draws to be at their highest at once.
    (least, most), (shortest, longest) = spans.pop("ticks"), found.pop("ticks")
    assert least <= shortest <= least + 2
    assert most - 6 <= longest <= most
    if challenge.family == "crossing":
        walls = sum(len(it.walls) / it.width / it.height for it in worlds) / len(worlds)
        assert 100 * walls == pytest.approx(sum(spans.pop("walls")) / 2, abs=0.4)
        closures = sum(len(it.events) for it in worlds) / len(worlds)
        assert 100 * closures == pytest.approx(spans.pop("closures", [0])[0], abs=3)
    assert found == spans


def test_each_band_has_its_own_world_and_only_its_own_disturbances():
    worlds = [TRACK.rules(it).split("## ")[1] for it in BANDS]
    assert len(set(worlds)) == len(BANDS)
    assert "7 to 11 by 5 to 7 squares" in worlds[0]
    for challenge, world in zip(BANDS, worlds, strict=True):
        assert bool(re.search("for good|disturbances", world)) == (challenge.band > 1)


def test_the_rules_name_every_category_and_are_right_about_bytes():
    rules = TRACK.rules(BANDS[0])
    assert all(f"`{category}`" in rules for category in CATEGORIES)
    assert '`"remember": null` saves nothing' in rules
    terse, case = entry({"when": [], "action": WAIT}), first_case(BANDS[0])
    assert TRACK.run(case, terse) == TRACK.run(case, TRACK.control(BANDS[0]))


def test_a_route_without_a_valve_lists_the_other_actions():
    [fault] = TRACK.faults(BANDS[0], entry(rule({"kind": "route", "valve": 30, "bit": TRUE})))
    assert set(re.findall(r"(\w+),", fault.problem)) == ACTIONS - {"route"}


@pytest.mark.parametrize("seed", range(60))
def test_the_breakdown_is_what_the_simulator_charged(seed):
    experiment = random_experiment(seed)
    world, run = HabitatReplayer().replay(experiment)
    log, choosing = Log(), Counter()
    Simulation(world, log).run()
    for cell, decision, error, *_ in log.activations:
        if error not in ("activation_limit", "fuel_exhausted"):
            choosing[cell.id] += decision.selection_work - 1
    receipt = json.loads(run.receipt.seal(TRACK.name).document)
    for cell, share in shares(receipt["experiment"], receipt["result"]).items():
        assert share.rules + share.conditions == choosing[cell]
    table, overhead = re.search(
        r"Where the work went.*?\n(.*)Overhead is the other ([\d,]+)", TRACK.narrate(receipt), re.S
    ).groups()
    figures = re.findall(r"[\d,]+", f"{table} {overhead}")
    assert sum(int(it.replace(",", "")) for it in figures) == run.work


def test_a_replay_folds_repeats_and_tells_the_moment_of_failure():
    case, idle = first_case(BANDS[0]), TRACK.control(BANDS[0])
    text, tick = TRACK.narrate(receipt_of(case, idle)), TRACK.run(case, idle).failure.tick
    assert "first rule is rule 0)\n      1  cell 1 rule 0: wait\n" in text
    assert f"2-{tick - 1}  the same as tick 1" in text
    assert f"At tick {tick}, beacon 20 ran out." in text
    assert re.search(rf"program bytes +{len(case.cells[0].program)}\n", text)
    assert f"rule 0: {case.ticks}, none: 0" in text


def test_a_spark_that_came_too_late_is_called_so():
    case = first_case(BANDS[0])
    weak = case.beacons[0]._replace(initial_charge=1, drain_every=1)
    text = TRACK.narrate(receipt_of(case._replace(beacons=(weak,)), TRACK.witness(BANDS[0])))
    quota = weak.required_deliveries
    assert f"got {quota} of {quota} sparks, but {quota} came too late" in text
    assert "has spark 1, too late" in text


@pytest.mark.parametrize("bit", [None, {"kind": "message", "port": 0}])
def test_a_switchboard_replay_shows_bits_messages_and_links(bit):
    challenge = BANDS[-1]
    cases = (found.case for found in training_cases(TRACK, challenge))
    case = next(it for it in cases if any(event.id == 44 for event in it.events))
    programs = TRACK.witness(challenge)
    if bit:
        programs = entry(rule({"kind": "route", "valve": 30, "bit": bit}), cell="2")
    text = TRACK.narrate(receipt_of(case, programs))
    grid = "".join(line[3:] for line in text.splitlines()[1 : case.height + 1])
    assert sorted(re.findall(r"[^ .#]", grid)) == sorted("SDV01kr")
    assert "link 44 (relay to keeper) goes off" in text
    assert "0 reaches keeper" in text
    routed = re.findall(r"route (\d);.*beacon (\d+) has spark", text)
    assert set(routed) == {("0", "20"), ("1", "21")}


@pytest.mark.parametrize(("index", "labels", "count"), [(1, "20 1", 2), (60, "20 21 1 2 3", 5)])
def test_a_picture_has_the_viewers_shapes(index, labels, count):
    image = ElementTree.fromstring(TRACK.picture(first_case(TRACK.challenge(index))))
    assert " ".join(it.text for it in image.iterfind(".//{*}text")) == labels
    outlines = {it.get("d") for it in image.iterfind("{*}g/{*}path")} - {"M0-10l6 6-6 6-6-6z"}
    assert len(outlines) == count
    assert all(f'"{outline}"' in TRACK.viewer.read_text() for outline in outlines)
