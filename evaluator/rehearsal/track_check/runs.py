"""What `run` returns for the witness, the control and the other examples."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

from evaluator.documents import canonical, load_result
from evaluator.errors import EvaluatorError
from evaluator.publish.site.recording import read_recording
from evaluator.rehearsal.track_check.trial import FlawError, Trial, require
from evaluator.track import Failure, Receipt, Run

DETERMINISM = (
    "Let it depend on its arguments alone: no clock, `random`, `hash()`, order of a set, "
    "environment or state kept between calls."
)


def check_form(run: Run, who: str) -> None:
    """Of a run whose receipt was asked for."""
    require(
        isinstance(run, Run) and type(run.passed) is bool and isinstance(run.status, str),
        f"The run of {who} is not a Run whose `passed` is True or False.",
        "Return Run(passed, work, failure, receipt) from `run`.",
    )
    require(
        type(run.work) is int and run.passed <= run.work < 2**53,
        f"The work of {who} is {run.work!r}.",
        "Count work as an int below 2**53: at least 1 on a pass, and at least 0 on a failure.",
    )
    require(
        run.failure is None if run.passed else isinstance(run.failure, Failure),
        f"`passed` and `failure` disagree for {who}.",
        "Give every failed run a Failure(cause, detail), and a passed run none.",
    )
    require(
        isinstance(run.receipt, Receipt),
        f"The run of {who} has no receipt.",
        "When `receipt` is true, return Receipt.of(protocol, experiment, result), pass or fail.",
    )


def repeat(trial: Trial) -> None:
    for name, runs in trial.runs.items():
        for run in runs:
            check_form(run, f"the {name}")
        for number in trial.closely:
            found, run = trial.found[number], runs[number]
            before = deepcopy((found.case, trial.programs[name]))
            require(
                trial.run(name, found) == run and (found.case, trial.programs[name]) == before,
                f"The {name} ran differently the second time, or changed its case or programs.",
                f"Look at `run`. {DETERMINISM}",
            )
            bare = trial.track.run(found.case, trial.programs[name])
            require(
                replace(bare, receipt=run.receipt) == run,
                f"The {name} is scored differently with a receipt and without.",
                "Let `receipt` decide only whether the run is recorded.",
            )
    for name in sorted(trial.programs.keys() - trial.runs.keys()):
        check_form(trial.run(name, trial.found[0]), f"the example {name}")


def witness(trial: Trial) -> None:
    for found, run in zip(trial.found, trial.runs["witness"], strict=True):
        require(
            run.passed and type(found.par) is int and run.work == found.par,
            f"`par` is {found.par!r}, but the witness {'passes' if run.passed else 'fails'} "
            f"with work {run.work}.",
            "Make `par` give the witness's work from `run`, or None if it loses. Or remove it.",
        )


def control(trial: Trial) -> None:
    passes = sum(run.passed for run in trial.runs["control"])
    require(
        not passes,
        f"The control passed {passes} of {trial.size} cases.",
        "Make passing harder, or return None from `draw` for a case that anything would win.",
    )


def receipts(trial: Trial) -> None:
    for name, runs in trial.runs.items():
        for number in trial.closely:
            receipt = runs[number].receipt
            assert receipt is not None
            for part in receipt.experiment, receipt.result:
                _check_part(part)
        try:
            read_recording(trial.result(name, runs)).narrate(1)
        except EvaluatorError as error:
            raise FlawError(
                " ".join([f"The {name}'s result does not replay.", *error.fault_lines()]),
                "Make `receipt_type` and `narrate` accept the sealed receipts of `run`.",
            ) from None
    experiments = {run.receipt.experiment for run in trial.runs["witness"] if run.receipt}
    require(
        len(experiments) > 1 or all(it.case == trial.found[0].case for it in trial.found),
        "Different cases have receipts with the same experiment.",
        "Put the case in the receipt's experiment, so that it shows what was run.",
    )


def _check_part(part: bytes) -> None:
    fix = "Make it with Receipt.of, from strings, booleans and integers of up to 64 bits."
    try:
        value = load_result(part)
    except EvaluatorError as error:
        raise FlawError(f"A receipt is not valid JSON: {error.faults[0]}", fix) from None
    require(not _has_float(value), "A receipt holds a float, which machines can differ on.", fix)
    require(canonical(value) == part, "A receipt is not canonical JSON.", fix)


def _has_float(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_float, value.values() if isinstance(value, dict) else value))
    return isinstance(value, float)
