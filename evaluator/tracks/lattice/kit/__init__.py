"""What an entrant starts from: the rules, scenarios with their answers, and a starter engine."""

from collections.abc import Iterator
from pathlib import Path

from evaluator.documents import pretty
from evaluator.tracks.lattice import judge
from evaluator.tracks.lattice.generator import generate
from evaluator.tracks.lattice.kit.lessons import LESSONS
from evaluator.tracks.lattice.scenario import Scenario

RULES = Path(__file__).with_name("rules.md")
STARTER_SOURCE = Path(__file__).with_name("engine.c")
STARTER_MODULE = Path(__file__).with_name("engine.wasm")

_FACTORIES = (
    ("lines", 16, 10, 5_000),
    ("bus", 22, 11, 10_000),
    ("lines", 40, 25, 20_000),
    ("bus", 60, 29, 24_000),
)
_INDEX = """\
# Lattice training kit

`RULES.md` has the rules, and `engine.c` is a starter engine with its build command at the top.
Each folder has a `scenario.json` and its answer, `expected.json`. To try a module on one:

    lattice run --module engine.wasm --scenario belt-transport/scenario.json

| scenario | entities | ticks | shows |
|---|---:|---:|---|
"""


def scenarios() -> Iterator[tuple[str, str, Scenario]]:
    """Each training scenario's name, its one idea and itself, simplest first."""
    for name, lesson in LESSONS.items():
        yield name, lesson.idea, lesson.scenario()
    for seed, (layout, width, height, ticks) in enumerate(_FACTORIES, 1):
        idea = f"A whole factory in the `{layout}` layout."
        yield f"{layout}-{width}x{height}", idea, generate(seed, width, height, ticks, layout)


def files() -> dict[str, bytes]:
    """The kit, by path."""
    index, written = _INDEX, {}
    for name, idea, scenario in scenarios():
        index += f"| `{name}` | {len(scenario.entities):,} | {scenario.ticks:,} | {idea} |\n"
        written[f"{name}/scenario.json"] = pretty(scenario)
        written[f"{name}/expected.json"] = pretty(judge.solve(scenario))
    return written | {
        "README.md": index.encode(),
        "RULES.md": RULES.read_bytes(),
        STARTER_SOURCE.name: STARTER_SOURCE.read_bytes(),
    }
