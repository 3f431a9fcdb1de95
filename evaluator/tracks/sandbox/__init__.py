"""Runs an untrusted WebAssembly module on some bytes, for any track.

The module gets no imports. It exports `memory`, `alloc(len: i32) -> i32` and an entry
`(ptr: i32, len: i32) -> i64`, which returns its output's address above its output's length.

    match run(module, b"input", Limits(fuel=10**8)):
        case Answer(output, fuel): ...
        case Failure(cause, detail): ...

A failure's cause is a key of `VERDICTS`, and its detail never holds the module's own text.
Every outcome but `too_slow` is the same on every machine of one architecture.
"""

import json
import signal
import subprocess
import sys
from dataclasses import asdict, dataclass
from functools import lru_cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from evaluator.errors import EvaluatorError
from evaluator.track import Failure

__all__ = ["VERDICTS", "Answer", "Limits", "diagnose", "require", "run", "screen", "versions"]

VERDICTS = {
    "module_too_large": "The module is larger than {module_bytes:,} bytes.",
    "invalid_module": "The module is not valid binary WebAssembly, or needs a feature that is off.",
    "has_imports": "The module has imports. It gets none, so no WASI either.",
    "start_function": "The module has a start function. Do that work in the entry.",
    "missing_export": "The module does not export {subject}.",
    "table_limit": "The module has over {tables} tables, or one of over {table_elements:,} slots.",
    "not_instantiated": "The module's data or element segments could not be set up.",
    "out_of_fuel": "The module used up its {fuel:,} fuel.",
    "out_of_memory": "The module needs more than {memory_bytes:,} bytes of memory.",
    "trap": "The module trapped: {subject}.",
    "bad_input_pointer": "alloc returned a region outside the module's memory.",
    "bad_output_pointer": "The entry returned a region outside the module's memory.",
    "output_too_large": "The output is larger than {output_bytes:,} bytes.",
    "too_slow": "The module took more than {seconds:g} seconds to compile or to run.",
    "crashed": "The module exhausted or crashed the runtime.",
}

_CHILD = Path(__file__).with_name("child.py")
# The child limits its own processor time, which does not grow when the machine is busy.
# The wall clock is only a backstop, so it waits this many times as long.
_PATIENCE = 10


@dataclass(frozen=True)
class Limits:
    fuel: int
    memory_bytes: int = 256 * 2**20
    module_bytes: int = 16 * 2**20
    output_bytes: int = 16 * 2**20
    tables: int = 4
    table_elements: int = 100_000
    seconds: float = 60
    """Processor time to compile, and again to run. Allow far more than the fuel should take."""


@dataclass(frozen=True)
class Answer:
    output: bytes
    fuel: int


def run(module: bytes, data: bytes, limits: Limits, entry: str = "simulate") -> Answer | Failure:
    """Call a fresh instance in a fresh process. Only a fault of this machine is an exception."""
    if refusal := screen(module, limits):
        return refusal
    report, compiled = _compile(module, limits.seconds)
    if "verdict" not in report:
        job = {"step": "run", "entry": entry, "code_bytes": len(compiled), **asdict(limits)}
        report, output = _ask(job, compiled + data)
        if "verdict" not in report:
            return Answer(output, report["fuel"])
    return _failure(report["verdict"], limits, report.get("subject"))


def screen(module: bytes, limits: Limits) -> Failure | None:
    """What can be told without wasmtime: the size, and whether this is WebAssembly at all."""
    if len(module) > limits.module_bytes:
        return _failure("module_too_large", limits)
    if not module.startswith(b"\0asm\1\0\0\0"):
        return _failure("invalid_module", limits)
    return None


def diagnose(module: bytes, limits: Limits) -> str | None:
    """Why a module does not compile, for its author. This may quote the module's own text."""
    return None if screen(module, limits) else _compile(module, limits.seconds)[0].get("diagnosis")


def versions() -> dict[str, str]:
    """For `Track.versions`: fuel is comparable only within one version of wasmtime."""
    require("wasmtime")
    return {"wasmtime": version("wasmtime")}


def require(package: str) -> Path:
    """The directory that a package of the `lattice` extra is installed in."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise EvaluatorError(
            "missing_extra",
            f"This needs {package}, which is part of the lattice extra. "
            'In a clone of the evaluator, run: pip install ".[lattice]"',
        )
    return Path(spec.origin).parents[1]


def _failure(verdict: str, limits: Limits, subject: str | None = None) -> Failure:
    return Failure(verdict, VERDICTS[verdict].format(subject=subject, **asdict(limits)))


@lru_cache(maxsize=8)
def _compile(module: bytes, seconds: float) -> tuple[dict[str, Any], bytes]:
    return _ask({"step": "compile", "seconds": seconds}, module)


def _ask(job: dict[str, Any], payload: bytes) -> tuple[dict[str, Any], bytes]:
    """The child's report, and the bytes that follow it."""
    command = [sys.executable, "-I", "-S", str(_CHILD), str(require("wasmtime")), json.dumps(job)]
    try:
        child = subprocess.run(
            command,
            input=payload,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={},
            timeout=_PATIENCE * (job["seconds"] + 1),
        )
    except subprocess.TimeoutExpired:
        return {"verdict": "too_slow"}, b""
    if child.returncode == 0:
        report, _, rest = child.stdout.partition(b"\n")
        return json.loads(report), rest
    if -child.returncode in (signal.SIGABRT, signal.SIGSEGV, signal.SIGILL):
        return {"verdict": "crashed"}, b""
    if sys.platform != "win32" and -child.returncode == signal.SIGPROF:
        return {"verdict": "too_slow"}, b""
    # Not the module's doing, so it must not become the module's score.
    raise EvaluatorError(
        "sandbox_failed", f"The sandbox's process ended with status {child.returncode}."
    )
