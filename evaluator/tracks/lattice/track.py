"""Lattice, as a contest sees it. Importing this needs nothing of the `lattice` extra."""

import time
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from evaluator.documents import convert, digest, sha256
from evaluator.errors import EvaluatorError, Fault
from evaluator.track import Challenge, Failure, Receipt, Run, Track
from evaluator.tracks import sandbox
from evaluator.tracks.lattice import judge, kit, replay, witness
from evaluator.tracks.lattice.generator import LAYOUTS, Order
from evaluator.tracks.lattice.picture import picture
from evaluator.tracks.lattice.scenario import Keyed, Scenario
from evaluator.tracks.lattice.state import Snapshot


class Size(NamedTuple):
    name: str
    width: int
    height: int
    ticks: int
    fuel: int
    """About twice what the starter engine needs."""


SIZES = (
    Size("tiny", 16, 8, 2_000, 100_000_000),
    Size("small", 24, 12, 5_000, 400_000_000),
    Size("medium", 36, 23, 8_000, 1_500_000_000),
    Size("large", 48, 32, 10_000, 3_500_000_000),
)
# One compilation and four runs, each as slow as this allows, still end within a minute.
LIMITS = sandbox.Limits(fuel=0, module_bytes=512 * 1024, seconds=8)
_OVER_BUDGET = Failure("out_of_fuel", "The module used up its fuel or its time.")
# The smallest of modules: it answers every scenario with "[]".
_SILENT = bytes.fromhex(
    "0061736d01000000010c0260017f017f60027f7f017e03030200010503010010071d03066d656d6f72790200"
    "05616c6c6f6300000873696d756c61746500010a0b02040041020b040042020b0b08010041000b025b5d"
)


class Programs(Keyed):
    module: str
    """A WebAssembly module in base64."""


@dataclass(frozen=True)
class Case:
    order: Order
    fuel_limit: int


class LatticeTrack(Track[Programs, Case]):
    name = "lattice"
    title = "Lattice"
    programs_type = Programs
    receipt_type = replay.SealedReceipt
    challenges = tuple(
        Challenge(
            index,
            layout,
            band,
            f"A {size.name} {layout} factory, {size.width}x{size.height} for {size.ticks:,} ticks",
        )
        for index, ((band, size), layout) in enumerate(product(enumerate(SIZES, 1), LAYOUTS), 1)
    )
    entry_limit = 704 * 1024
    finals_size = 16
    practice_size = 16
    work_unit = "fuel"
    viewer = Path(__file__).with_name("viewer.js")
    extra = "lattice"
    bare_suffix = ".wasm"

    def __init__(self) -> None:
        self._slow_runs: dict[tuple[Case, str], judge.Outcome] = {}

    def draw(self, challenge: Challenge, seed: int) -> Case:
        size = SIZES[challenge.band - 1]
        shape = {"width": size.width, "height": size.height, "ticks": size.ticks}
        order = convert(Order, {"seed": f"{seed:#x}", **shape, "layout": challenge.family})
        return Case(order, size.fuel)

    def run(self, case: Case, programs: Programs, *, receipt: bool = False) -> Run:
        module = b64decode(programs.module)
        key = case, sha256(module)
        # A slow run is not repeated: that would double the wait, and the clock might disagree.
        outcome = self._slow_runs.get(key)
        if outcome is None:
            started = time.monotonic()
            outcome = _judged(case, module, LIMITS.seconds)
            if outcome.failure and outcome.failure.cause in ("out_of_fuel", "too_slow"):
                # Which of the two ran out first depends on the machine.
                outcome = judge.Outcome(None, _OVER_BUDGET)
            if time.monotonic() - started > LIMITS.seconds / 4:
                self._slow_runs[key] = outcome
        return Run(
            passed=outcome.failure is None,
            work=case.fuel_limit if outcome.failure else outcome.fuel or 1,
            failure=outcome.failure,
            receipt=_receipt(case, module, outcome) if receipt else None,
            repeatable=key not in self._slow_runs,
        )

    def par(self, challenge: Challenge, case: Case) -> int | None:
        return _par(case)

    def witness(self, challenge: Challenge) -> Programs:
        return self.wrap(witness.module())

    def control(self, challenge: Challenge) -> Programs:
        return self.wrap(_SILENT)

    def examples(self, challenge: Challenge) -> Mapping[str, Programs]:
        starter = self.wrap(kit.STARTER_MODULE.read_bytes())
        return {**super().examples(challenge), "starter": starter}

    def wrap(self, data: bytes) -> Programs:
        return Programs(module=b64encode(data).decode())

    def faults(self, challenge: Challenge, programs: Programs) -> list[Fault]:
        try:
            module = b64decode(programs.module, validate=True)
        except ValueError:
            return [Fault("programs.module", "should be padded base64, on one line")]
        refusal = sandbox.screen(module, LIMITS)
        return [Fault("programs.module", refusal.detail)] if refusal else []

    def versions(self) -> dict[str, str]:
        sandbox.require("numba")
        # Par is the witness's fuel, so another witness means other scores.
        return {**sandbox.versions(), "witness": sha256(witness.module())[:23]}

    def rules(self, challenge: Challenge) -> str:
        facts = asdict(LIMITS) | SIZES[challenge.band - 1]._asdict()
        preface = Path(__file__).with_name("season.md").read_text("utf-8")
        names = {"id": challenge.id, "summary": challenge.summary, "layout": challenge.family}
        return preface.format(**facts, **names) + kit.RULES.read_text("utf-8")

    def narrate(self, receipt: Mapping[str, Any]) -> str:
        return replay.narrate(convert(replay.SealedReceipt, receipt))

    def picture(self, case: Case) -> str:
        return picture(case.order.generate())


@lru_cache(maxsize=LatticeTrack.finals_size)
def _solved(order: Order) -> tuple[Scenario, list[Snapshot]]:
    scenario = order.generate()
    return scenario, judge.solve(scenario)


def _judged(case: Case, module: bytes, seconds: float) -> judge.Outcome:
    limits = replace(LIMITS, fuel=case.fuel_limit, seconds=seconds)
    return judge.judge(module, *_solved(case.order), limits)


@lru_cache(maxsize=256)
def _par(case: Case) -> int | None:
    outcome = _judged(case, witness.module(), 10 * LIMITS.seconds)
    if outcome.failure and outcome.failure.cause in ("too_slow", "crashed"):
        # Drawing again would give this machine other cases than the audit's.
        raise EvaluatorError("sandbox_failed", "This machine could not run the witness.")
    return None if outcome.failure else outcome.fuel


def _receipt(case: Case, module: bytes, outcome: judge.Outcome) -> Receipt:
    scenario, _ = _solved(case.order)
    failure = outcome.failure
    experiment = replay.Experiment(
        order=case.order,
        fuel_limit=case.fuel_limit,
        scenario_hash=digest(scenario),
        module_hash=sha256(module),
    )
    result = replay.Result(
        passed=failure is None,
        fuel=outcome.fuel,
        failure=replay.Problem(**asdict(failure), entity=outcome.culprit) if failure else None,
        film=replay.film(scenario),
    )
    return Receipt.of(replay.PROTOCOL, experiment, result)
