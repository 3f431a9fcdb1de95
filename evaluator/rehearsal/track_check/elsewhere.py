"""The same cases and runs from new processes, as the audit will need them."""

import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

from evaluator.documents import canonical, digest, load
from evaluator.rehearsal.track_check.runs import DETERMINISM
from evaluator.rehearsal.track_check.trial import Trial, require
from evaluator.track import Run, Witnessed, find_track

HASH_SEEDS = (1, 2)

_PROGRAM = f"import sys, {__name__} as it; it.report(*sys.argv[1:])"
_FIX = f"Look at every method of the track. {DETERMINISM}"


class OtherProcesses:
    """One for each hash seed, which covers the whole window, as a track may be slow to start."""

    def __init__(self, name: str, window: Sequence[int], size: int) -> None:
        self._arguments = name, str(size), *map(str, window)

    def agree(self, trial: Trial) -> None:
        for number in trial.closely:
            runs = [it[number] for it in trial.runs.values()]
            for part, here in _fingerprint(trial, trial.found[number], runs).items():
                for hash_seed, there in zip(HASH_SEEDS, self._reports, strict=True):
                    require(
                        here == there[f"{trial.challenge.id}/{number}"][part],
                        f"A new process with PYTHONHASHSEED={hash_seed} gets other {part}.",
                        _FIX,
                    )

    @cached_property
    def _reports(self) -> list[Any]:
        with ThreadPoolExecutor() as pool:
            return list(pool.map(self._ask, HASH_SEEDS))

    def _ask(self, hash_seed: int) -> Any:
        child = subprocess.run(
            [sys.executable, "-P", "-c", _PROGRAM, *self._arguments],
            env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
            capture_output=True,
        )
        last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        require(child.returncode == 0, f"A new process failed: {last_words}", _FIX)
        return load(child.stdout.rpartition(b"\n")[2])


def report(name: str, size: str, *window: str) -> None:
    """What the other process does. It goes backwards, so that any state it keeps will show."""
    track, fingerprints = find_track(name), {}
    for index in reversed(window):
        trial = Trial(track, track.challenge(int(index)), int(size))
        for number in reversed(trial.closely):
            found = trial.find(number)
            runs = [trial.run("witness", found), trial.run("control", found)]
            fingerprints[f"{trial.challenge.id}/{number}"] = _fingerprint(trial, found, runs)
    print("\n" + canonical(fingerprints).decode(), end="")


def _fingerprint(trial: Trial, found: Witnessed[Any], runs: list[Run]) -> dict[str, str]:
    """In the order in which a difference spreads."""
    return {
        "versions": digest(trial.track.versions()),
        "programs": digest([trial.programs["witness"], trial.programs["control"]]),
        "cases": digest([found.attempts, [run.receipt and run.receipt.experiment for run in runs]]),
        "runs": digest([found.par, runs]),
    }
