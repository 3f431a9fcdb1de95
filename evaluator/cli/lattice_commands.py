"""What each `lattice` command does. A handler that returns nothing has succeeded."""

import re
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from evaluator.cli.files import read_file
from evaluator.documents import canonical, pretty
from evaluator.errors import EvaluatorError, Fault
from evaluator.tracks import sandbox
from evaluator.tracks.lattice import grading, judge, kit
from evaluator.tracks.lattice import witness as our_engine
from evaluator.tracks.lattice.generator import generate
from evaluator.tracks.lattice.scenario import Scenario, read_scenario
from evaluator.tracks.lattice.state import State

SCENARIO_LIMIT = 32 * 2**20


def solve(options: Namespace) -> None:
    state = judge.solve(read_scenario(read_file(options.scenario, SCENARIO_LIMIT)))
    _deliver(pretty(state), options.out, f"solved {len(state)} snapshot(s)")


def run(options: Namespace) -> int:
    limits = replace(judge.local_limits(options.fuel_limit), memory_bytes=options.max_memory_bytes)
    module = read_file(options.module, limits.module_bytes)
    scenario = read_scenario(read_file(options.scenario, SCENARIO_LIMIT))
    expected = judge.solve(scenario)
    outcome = judge.judge(module, scenario, expected, limits, options.entry)
    failure = outcome.failure
    if failure is None:
        print("correct")
    elif outcome.fuel is None:
        faults = [Fault("", " ".join(outcome.diagnosis.split()))] if outcome.diagnosis else []
        raise EvaluatorError(failure.cause, f"{failure.cause}: {failure.detail}", faults)
    else:
        where = "" if failure.tick is None else f" at snapshot tick {failure.tick}"
        print(f"INCORRECT{where} ({failure.detail})")
    print(f"fuel: {outcome.fuel:,}", flush=True)
    if failure and (index := outcome.culprit) is not None:
        [wanted] = (each["entities"][index] for each in expected if each["tick"] == failure.tick)
        where = "entities[{}], at {}, {}".format(index, *scenario.entities[index].anchor)
        print(f"first wrong: {where}, should be {canonical(wanted).decode()}", file=sys.stderr)
    return 1 if failure else 0


def gen(options: Namespace) -> None:
    grid = re.fullmatch(r"\s*([0-9]{1,10})[xX]([0-9]{1,10})\s*", options.grid)
    if not grid:
        raise EvaluatorError("invalid_input", f'A grid is like 64x48, not "{options.grid}".')
    width, height = map(int, grid.groups())
    scenario = generate(_seed(options.seed), width, height, options.ticks, options.layout)
    size = f"{width}x{height}, {scenario.ticks}-tick"
    news = f"generated a {size} scenario with {len(scenario.entities)} entities"
    _deliver(pretty(scenario), options.out, news)


def schema(options: Namespace) -> None:
    kind: Any = Scenario if options.document == "scenario" else State
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    _deliver(pretty(draft | TypeAdapter(kind).json_schema()), options.out)


def rules(options: Namespace) -> None:
    _deliver(kit.RULES.read_bytes(), None)


def training(options: Namespace) -> None:
    for name, content in kit.files().items():
        path = Path(options.out, name)
        # The entrant's engine and notes may well live in these very files.
        if not path.exists():
            _deliver(content, str(path))
        elif path.read_bytes() != content:
            print(f"kept your {path}, which differs from the kit's", file=sys.stderr)
    print(f"wrote the training kit; start with {Path(options.out, 'README.md')}", file=sys.stderr)


def witness(options: Namespace) -> None:
    _deliver(our_engine.module(), options.out, "wrote the witness")


def grade(options: Namespace) -> int:
    module = read_file(options.module, judge.local_limits(grading.PASS_LINE).module_bytes)
    marks = []
    for mark in grading.grade(module, grading.held_out()):
        marks.append(mark)
        if not options.json:
            fuel = "" if mark.fuel is None else f"{mark.fuel:,} fuel"
            line = f"{mark.stage:<7}{mark.name:<21}{mark.verdict:<17}{fuel:>20}"
            print(line.rstrip(), flush=True)
            if mark.failure:
                print(f"{'':7}{mark.failure.cause}: {mark.failure.detail}")
    score = grading.score(marks)
    if options.json:
        report = {"correct": score is not None, "score": score, "scenarios": marks}
        _deliver(pretty(report | {"versions": sandbox.versions()}), None)
    else:
        print("no score: every scenario must pass" if score is None else f"score: {score:,} fuel")
    return 1 if score is None else 0


def _seed(text: str) -> int:
    digits = re.fullmatch(r"\s*(?:0[xX]0*([0-9a-fA-F]{1,16})|0*([0-9]{1,20}))\s*", text)
    if digits and (seed := int(digits[1], 16) if digits[1] else int(digits[2])) < 2**64:
        return seed
    raise EvaluatorError("invalid_input", f'A seed is 64 bits, decimal or after 0x, not "{text}".')


def _deliver(document: bytes, out: str | None, news: str | None = None) -> None:
    if out is None:
        sys.stdout.buffer.write(document)
        return
    Path(out).parent.mkdir(parents=True, exist_ok=True)
    with open(out, "wb") as file:  # noqa: PTH123 (Path would turn "a/" into "a")
        file.write(document)
    if news:
        print(f"{news} -> {out}", file=sys.stderr)
