"""Lattice: the reference's speed, the witness's fuel, and a hosted entry's time."""

import json
import os
import time
from random import Random
from unittest.mock import patch

from evaluator.rehearsal.runner import launch
from evaluator.track import find_track
from evaluator.tracks.lattice import judge, witness
from evaluator.tracks.lattice.generator import generate
from scripts.benchmarks.measure import Row, at_least, at_most, cpu_seconds, process
from tests.lattice.factories import scenario_of
from tests.support.hosted import entry_file, hosted_contest
from tests.support.outside import VECTORS

PRIMES = [3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47]


def rows(scratch, options):
    factory = generate(options.seed, 72, 40, 100_000, "bus")
    judge.solve(generate(0, 24, 12, 100, "lines"))  # compiles the engine
    speed = _entity_ticks(factory) / cpu_seconds(lambda: judge.solve(factory)) / 1e6
    yield at_least("reference engine, million entity-ticks a second", speed, 116, "")
    each = _fuel(factory) / _entity_ticks(factory)
    yield Row("witness on a generated 72x40 bus, fuel an entity-tick", f"{each:.2f}")
    if (published := VECTORS / "lattice/large.json").exists():
        yield from _large(json.loads(published.read_bytes())["scenario"], options.seed)
    yield from _commands(scratch, options.seed)
    yield _hosted_entry(scratch)


def _large(fields, seed):
    yield at_most(
        "witness on upstream's large, billion fuel", _fuel(scenario_of(fields)) / 1e9, 1, ""
    )
    periods = iter(Random(seed).sample(PRIMES, len(PRIMES)))
    entities = [
        it | {"period": next(periods)} if "period" in it else it for it in fields["entities"]
    ]
    uneven = scenario_of(fields | {"entities": entities})
    each = _fuel(uneven) / _entity_ticks(uneven)
    yield at_most("the same with prime source periods, fuel an entity-tick", each, 55, "")


def _commands(scratch, seed):
    for command in (
        "--help",
        f"gen --seed {seed} --layout bus --out scenario.json",
        "solve --scenario scenario.json",
        "witness --out witness.wasm",
        "run --module witness.wasm --scenario scenario.json",
        "training --out kit",
        "grade --module witness.wasm",
    ):
        yield Row(
            f"lattice {command.split()[0]}", str(process("lattice", *command.split(), cwd=scratch))
        )


def _hosted_entry(scratch):
    largest = max(find_track("lattice").challenges, key=lambda it: (it.band, it.index)).index
    with hosted_contest(scratch / "hosted") as hosted:
        hosted.runner.launch = launch
        hosted.open(window=[largest], track="lattice")
        run = hosted.run_of(hosted.propose("example_a", entry_file(largest, "starter", "lattice")))
        tickets = hosted.runner.screen(run).tickets
        with patch.dict(os.environ, NUMBA_CACHE_DIR=str(scratch / "cold")):
            started = time.perf_counter()
            assert hosted.runner.score(run, tickets).status == 0
    seconds = time.perf_counter() - started
    return at_most("host score: the starter on the largest challenge, from cold", seconds, 60, " s")


def _fuel(scenario):
    outcome = judge.judge(
        witness.module(), scenario, judge.solve(scenario), judge.local_limits(40 * 10**9)
    )
    assert outcome.failure is None, outcome.failure
    return outcome.fuel


def _entity_ticks(scenario):
    return len(scenario.entities) * scenario.snapshots[-1]
