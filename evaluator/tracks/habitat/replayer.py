"""Runs the experiments that files hold. A habitat receipt has its programs inside its world."""

from evaluator.documents import convert
from evaluator.errors import EvaluatorError
from evaluator.track import Challenge, Run
from evaluator.tracks.habitat.experiment import Experiment, Status
from evaluator.tracks.habitat.families import FAMILIES
from evaluator.tracks.habitat.program import Programs
from evaluator.tracks.habitat.reference import IDLE
from evaluator.tracks.habitat.track import HabitatTrack, as_entry, run_world
from evaluator.tracks.habitat.validation import valid_world
from evaluator.tracks.habitat.world import World


class HabitatReplayer:
    track = HabitatTrack()

    def replay(self, experiment: object) -> tuple[World, Run]:
        world = valid_world(convert(Experiment, experiment))
        return world, run_world(world, receipt=True)

    def split(self, challenge: Challenge, played: World) -> tuple[World, Programs]:
        editable = FAMILIES[challenge.family].editable_cell
        for cell in played.cells:
            if cell.id == editable:
                return played.running({editable: IDLE}), as_entry(challenge, cell.program)
        raise EvaluatorError("unverified", f"A receipt's experiment has no cell {editable}.")

    def check_status(self, status: str) -> None:
        convert(Status, status)  # type: ignore[arg-type]
