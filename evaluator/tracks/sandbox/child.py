"""The sandbox's process: `python -I -S child.py PACKAGES JOB`, with an empty environment.

It compiles a module or runs a compiled one, from standard input. It writes one line of JSON and
then the compiled code or the output. It imports nothing of the evaluator.
"""

import json
import platform
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

if __name__ == "__main__":
    sys.path.append(sys.argv[1])

import wasmtime

Job = dict[str, Any]

PAGE = 65_536
STACK_BYTES = 512 * 1024
COMPILER_BYTES = 2 * 2**30
# Wasmtime charges for setting up segments and globals. That is not the entrant's score.
INSTANTIATION_FUEL = 10**8
START_SECTION = 8


class VerdictError(Exception):
    def __init__(self, verdict: str, **details: str) -> None:
        self.report = {"verdict": verdict, **details}


def engine() -> wasmtime.Engine:
    """An engine on which nothing that a module can observe varies from run to run."""
    config = wasmtime.Config()
    config.consume_fuel = True
    config.cranelift_nan_canonicalization = True
    config.wasm_relaxed_simd_deterministic = True
    config.wasm_threads = False
    config.wasm_gc = False
    config.gc_support = False
    config.wasm_exceptions = False
    config.wasm_memory64 = False
    config.wasm_multi_memory = False
    # Wasmtime 45 without GC support, on which Lattice was designed, had these two off.
    config.wasm_wide_arithmetic = False
    config.wasm_function_references = False
    config.max_wasm_stack = STACK_BYTES
    config.parallel_compilation = False
    if (sys.platform, platform.machine()) == ("linux", "x86_64"):
        # The same machine code on every processor, so that the stack overflows at the same depth.
        config.target = "x86_64-unknown-linux-gnu"
        for feature in "sse3", "ssse3", "sse41", "sse42", "popcnt":
            config.cranelift_flag_enable(f"has_{feature}")
    return wasmtime.Engine(config)


def compile_module(module: bytes) -> bytes:
    try:
        compiled = wasmtime.Module(engine(), module)
    except wasmtime.WasmtimeError as error:
        raise VerdictError("invalid_module", diagnosis=str(error)[:1000]) from None
    if compiled.imports:
        raise VerdictError("has_imports")
    if START_SECTION in sections(module):
        raise VerdictError("start_function")
    return bytes(compiled.serialize())


def sections(module: bytes) -> Iterator[int]:
    """The ids of a valid module's sections. Each is followed by its size, in LEB128."""
    at = 8
    while at < len(module):
        yield module[at]
        size = 0
        for shift in range(0, 35, 7):
            at += 1
            size |= (module[at] & 0x7F) << shift
            if module[at] < 0x80:
                break
        at += 1 + size


def instantiate(code: bytes, job: Job) -> tuple[wasmtime.Store, wasmtime.Instance]:
    runtime = engine()
    module = wasmtime.Module.deserialize(runtime, code)
    store = wasmtime.Store(runtime)
    memory_bytes = min(job["memory_bytes"], 2**63 - 1)  # the bindings take a signed number
    store.set_limits(memory_bytes, job["table_elements"], tables=job["tables"])
    store.set_fuel(INSTANTIATION_FUEL)
    try:
        return store, wasmtime.Instance(store, module, [])
    except wasmtime.Trap:
        raise VerdictError("not_instantiated") from None
    except wasmtime.WasmtimeError as error:
        # Anything but a limit is this machine's failure, such as having no address space left.
        if "exceeds memory limits" in str(error):
            raise VerdictError("out_of_memory") from None
        if "table" in str(error):
            raise VerdictError("table_limit") from None
        raise


def function(
    store: wasmtime.Store, instance: wasmtime.Instance, name: str, takes: list[str], gives: str
) -> wasmtime.Func:
    export = instance.exports(store).get(name)
    # Asking for an unusual type aborts the bindings, so let the linker compare it instead.
    importer = f'(module (import "" "" (func (param {" ".join(takes)}) (result {gives}))))'
    if isinstance(export, wasmtime.Func):
        with suppress(wasmtime.WasmtimeError):
            wasmtime.Instance(store, wasmtime.Module(store.engine, importer), [export])
            return export
    raise VerdictError("missing_export", subject=f"{name}({', '.join(takes)}) -> {gives}")


def run_module(code: bytes, data: bytes, job: Job) -> tuple[int, bytes]:
    store, instance = instantiate(code, job)
    memory = instance.exports(store).get("memory")
    if not isinstance(memory, wasmtime.Memory):
        raise VerdictError("missing_export", subject="memory")
    alloc = function(store, instance, "alloc", ["i32"], "i32")
    entry = function(store, instance, job["entry"], ["i32", "i32"], "i64")
    store.set_fuel(job["fuel"])
    try:
        pointer: Any = alloc(store, len(data))
        if pointer % 2**32 + len(data) > memory.data_len(store):
            raise VerdictError("bad_input_pointer")
        if data:
            memory.write(store, data, pointer % 2**32)
        region: Any = entry(store, pointer, len(data))
    except wasmtime.Trap as trap:
        if trap.trap_code == wasmtime.TrapCode.OUT_OF_FUEL or not store.get_fuel():
            raise VerdictError("out_of_fuel") from None
        if memory.data_len(store) + PAGE > job["memory_bytes"]:
            raise VerdictError("out_of_memory") from None
        name = trap.trap_code.name if trap.trap_code else "unknown"
        raise VerdictError("trap", subject=name.lower().replace("_", " ")) from None
    start, length = divmod(region % 2**64, 2**32)
    if start + length > memory.data_len(store):
        raise VerdictError("bad_output_pointer")
    if length > job["output_bytes"]:
        raise VerdictError("output_too_large")
    return job["fuel"] - store.get_fuel(), bytes(memory.read(store, start, start + length))


def confine(job: Job) -> None:
    # Compiled code never returns to a Python handler, so Ctrl-C must end the process itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "win32":
        return
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if job["step"] == "compile" and resource.getrlimit(resource.RLIMIT_DATA) == (-1, -1):
        resource.setrlimit(resource.RLIMIT_DATA, (COMPILER_BYTES, COMPILER_BYTES))
    signal.setitimer(signal.ITIMER_PROF, job["seconds"])


def main() -> None:
    job = json.loads(sys.argv[2])
    payload = sys.stdin.buffer.read()
    confine(job)
    report: dict[str, Any] = {}
    try:
        if job["step"] == "compile":
            rest = compile_module(payload)
        else:
            code, data = payload[: job["code_bytes"]], payload[job["code_bytes"] :]
            report["fuel"], rest = run_module(code, data, job)
    except VerdictError as verdict:
        report, rest = verdict.report, b""
    sys.stdout.buffer.write(json.dumps(report).encode() + b"\n" + rest)


if __name__ == "__main__":
    main()
