"""The habitat, as a contest sees it."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from evaluator.documents import canonical, parse
from evaluator.errors import EvaluatorError, Fault
from evaluator.track import LAST_INDEX, Challenge, Dice, Run, Track, challenge_id
from evaluator.tracks.habitat.families import CHALLENGES, FAMILIES
from evaluator.tracks.habitat.frames import Recorder
from evaluator.tracks.habitat.legality import entry_faults
from evaluator.tracks.habitat.narration import narrate
from evaluator.tracks.habitat.picture import picture
from evaluator.tracks.habitat.program import Program, Programs
from evaluator.tracks.habitat.rules import rules_text
from evaluator.tracks.habitat.simulator import Simulation
from evaluator.tracks.habitat.world import World


class HabitatTrack(Track[Programs, World]):
    """A case is a world with the idle program in its editable cell."""

    name = "platonik"
    title = "Habitat"
    programs_type = Programs
    challenges = CHALLENGES
    viewer = Path(__file__).with_name("viewer.js")

    @cached_property
    def receipt_type(self) -> Any:
        from evaluator.tracks.habitat.receipt import Receipt  # many models, seldom needed

        return Receipt

    def challenge(self, index: int) -> Challenge:
        if len(CHALLENGES) < index <= LAST_INDEX:
            raise EvaluatorError(
                "invalid_challenge",
                f"{challenge_id(index)} is in the foundry family, which is not supported. "
                f"Choose from {CHALLENGES[0].id} to {CHALLENGES[-1].id}.",
            )
        return super().challenge(index)

    def draw(self, challenge: Challenge, seed: int) -> World | None:
        return FAMILIES[challenge.family].draw(Dice(seed), challenge.band)

    def run(self, case: World, programs: Programs, *, receipt: bool = False) -> Run:
        texts = {int(cell): canonical(it).decode() for cell, it in programs.root.items()}
        return run_world(case.running(texts), receipt=receipt)

    def par(self, challenge: Challenge, case: World) -> int | None:
        family = FAMILIES[challenge.family]
        simulation = Simulation(case.running({family.editable_cell: family.witness}))
        simulation.run(give_up=True)
        return None if simulation.failure else simulation.state.meter.work

    def witness(self, challenge: Challenge) -> Programs:
        return as_entry(challenge, FAMILIES[challenge.family].witness)

    def control(self, challenge: Challenge) -> Programs:
        return as_entry(challenge, FAMILIES[challenge.family].control)

    def examples(self, challenge: Challenge) -> Mapping[str, Programs]:
        policies = FAMILIES[challenge.family].policies
        return {name: as_entry(challenge, program) for name, program in policies.items()}

    def faults(self, challenge: Challenge, programs: Programs) -> list[Fault]:
        family = FAMILIES[challenge.family]
        return list(entry_faults(programs, family.editable_cell, family.valves))

    def rules(self, challenge: Challenge) -> str:
        return rules_text(challenge)

    def narrate(self, receipt: Mapping[str, Any]) -> str:
        return narrate(receipt)

    def picture(self, case: World) -> str:
        return picture(case)


def run_world(world: World, *, receipt: bool = False) -> Run:
    """Run a valid world with the programs that are in it."""
    if receipt:
        recorder = Recorder(world)
        simulation, evidence = recorder.simulation, recorder.record()
    else:
        simulation, evidence = Simulation(world), None
        simulation.run()
    failure = simulation.failure
    return Run(not failure, simulation.state.meter.work, failure, evidence, simulation.status)


def as_entry(challenge: Challenge, program: str) -> Programs:
    """A program's canonical JSON as the `programs` of an entry."""
    return Programs({str(FAMILIES[challenge.family].editable_cell): _parsed(program)})


@lru_cache(maxsize=16)
def _parsed(program: str) -> Program:
    return parse(Program, program.encode())
