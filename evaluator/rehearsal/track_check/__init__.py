"""Tries a track as a season will use it, and says what to change where it falls short."""

import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Literal, NamedTuple

from evaluator.errors import EvaluatorError, inert
from evaluator.parallel import Progress, unwatched
from evaluator.rehearsal.track_check import cases, declaration, limits, mutants, runs
from evaluator.rehearsal.track_check.elsewhere import OtherProcesses
from evaluator.rehearsal.track_check.trial import FlawError, Trial
from evaluator.track import AnyTrack, mishap


class Check(NamedTuple):
    name: str
    promise: str
    test: Callable[[Trial], str | None]
    """Raises a FlawError, or may return a figure that it measured."""
    essential: bool = False
    """Whether the later checks rely on it."""


def _checks(others: OtherProcesses) -> list[Check]:
    return [
        Check("programs", "the examples are legal entries", declaration.programs, essential=True),
        Check("rules", "there are rules to read", declaration.rules),
        Check("draws", "a seed always gives the same case", cases.draws, essential=True),
        Check("search", "winnable cases are found soon", cases.search, essential=True),
        Check("runs", "runs are well formed and repeat", runs.repeat, essential=True),
        Check("witness", "the witness wins every admitted case, at par", runs.witness),
        Check("control", "the control loses", runs.control),
        Check("variety", "different roots give different cases", cases.variety),
        Check("receipts", "receipts are canonical and replay", runs.receipts),
        Check("processes", "other processes and hash seeds agree", others.agree),
        Check("mutants", "altered programs are refused or scored", mutants.survive),
        Check("size", "a result is small enough", limits.size),
        Check("time", "an entry and the finals are quick enough", limits.time),
    ]


@dataclass(frozen=True)
class Finding:
    check: str
    promise: str
    outcome: Literal["passed", "failed", "skipped"]
    figures: dict[str, str]
    """What was measured, by challenge."""
    problem: str | None = None
    fix: str | None = None


def check_track(
    track: AnyTrack, window: Sequence[int], size: int, progress: Progress = unwatched
) -> list[Finding]:
    """Every check, on `size` cases of each challenge in `window`."""
    trials = [Trial(track, track.challenge(index), size) for index in window]
    checks = _checks(OtherProcesses(track.name, window, size))
    findings, hopeless = [], False
    for done, check in enumerate(checks, 1):
        if hopeless:
            findings.append(Finding(check.name, check.promise, "skipped", {}))
            continue
        findings.append(_apply(check, trials))
        hopeless = check.essential and findings[-1].outcome == "failed"
        progress(done, len(checks))
    return findings


def _apply(check: Check, trials: Sequence[Trial]) -> Finding:
    figures = {}
    for trial in trials:
        try:
            if figure := _watched(check, trial):
                figures[trial.challenge.id] = figure
        except FlawError as flaw:
            problem = inert(f"{trial.challenge.id}: {flaw.problem}")
            return Finding(check.name, check.promise, "failed", figures, problem, flaw.fix)
    return Finding(check.name, check.promise, "passed", figures)


def _watched(check: Check, trial: Trial) -> str | None:
    printed = io.StringIO()
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            figure = check.test(trial)
    except FlawError:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, EvaluatorError) and error.code == "sandbox_failed":
            raise  # the machine's fault, not the track's
        raise FlawError(mishap(error), "Mend the track so that it does not raise this.") from None
    if text := printed.getvalue():
        raise FlawError(
            f"The track printed {text[:80]!r}.",
            "Remove the printing. It would spoil --json, and could give a withheld case away.",
        )
    return figure
