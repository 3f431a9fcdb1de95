"""What each `lattice` command does. A handler that returns nothing has succeeded."""

import re
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from evaluator.cli.files import read_file
from evaluator.documents import pretty
from evaluator.errors import EvaluatorError, Fault
from evaluator.tracks import sandbox
from evaluator.tracks.lattice import judge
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
    expected = judge.checksums(judge.solve(scenario))
    outcome = judge.judge(module, scenario, expected, limits, options.entry)
    failure = outcome.failure
    if failure is None:
        print("correct")
    elif outcome.fuel is None:
        diagnosis = sandbox.diagnose(module, limits)
        faults = [Fault("wasmtime", " ".join(diagnosis.split()))] if diagnosis else []
        raise EvaluatorError(failure.cause, f"{failure.cause}: {failure.detail}", faults)
    else:
        where = "" if failure.tick is None else f" at snapshot tick {failure.tick}"
        print(f"INCORRECT{where} ({failure.detail})")
    print(f"fuel: {outcome.fuel:,}")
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


def _seed(text: str) -> int:
    digits = re.fullmatch(r"\s*(?:0[xX]0*([0-9a-fA-F]{1,16})|0*([0-9]{1,20}))\s*", text)
    if digits and (seed := int(digits[1], 16) if digits[1] else int(digits[2])) < 2**64:
        return seed
    raise EvaluatorError("invalid_input", f'A seed is 64 bits, decimal or after 0x, not "{text}".')


def _deliver(document: bytes, out: Path | None, news: str | None = None) -> None:
    if out is None:
        sys.stdout.buffer.write(document)
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(document)
    if news:
        print(f"{news} -> {out}", file=sys.stderr)
