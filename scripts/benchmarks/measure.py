"""Clocks, and the rows that the benchmarks yield."""

import hashlib
import json
import os
import subprocess
import sys
import time
from typing import NamedTuple

from tests.support.commands import BIN


class Row(NamedTuple):
    what: str
    measured: str
    goal: str = ""
    met: bool | None = None


def at_most(what, value, limit, unit, detail=""):
    return Row(what, f"{value:.2f}{unit}{detail}", f"at most {limit:g}{unit}", value <= limit)


def at_least(what, value, limit, unit, detail=""):
    return Row(what, f"{value:.2f}{unit}{detail}", f"at least {limit:g}{unit}", value >= limit)


class Usage(NamedTuple):
    """Of a whole process and its children. `megabytes` is the largest one's peak."""

    wall: float
    cpu: float
    megabytes: float

    def __str__(self):
        return f"{self.wall:.2f} s, {self.megabytes:.0f} MB"


# A child's peak memory starts at its parent's, so a small process starts the one to measure.
_METER = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def process(program, *arguments, repeat=1, env=None, **options):
    """The quickest of `repeat` runs of an installed command."""
    command = [sys.executable, "-Sc", _METER, BIN / program, *map(str, arguments)]
    options["env"] = os.environ | (env or {})
    runs = [
        subprocess.run(command, capture_output=True, text=True, **options) for _ in range(repeat)
    ]
    for run in runs:
        assert run.returncode == 0, f"{program} {arguments} failed: {run.stderr}"
    return min(Usage(*map(float, run.stdout.split())) for run in runs)


def cpu_seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def baseline(documents):
    """B: the mean CPU time of `json.dumps` and SHA-256 on a receipt."""
    total = 0
    for document in documents:
        value = json.loads(document)
        total += min(cpu_seconds(lambda value=value: _dump_and_hash(value)) for _ in range(3))
    return total / len(documents)


def _dump_and_hash(value):
    hashlib.sha256(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()).digest()
