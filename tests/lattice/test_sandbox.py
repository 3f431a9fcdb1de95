import struct
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator.errors import EvaluatorError
from evaluator.track import Failure
from evaluator.tracks import sandbox
from evaluator.tracks.sandbox import Answer, Limits
from tests.lattice.modules import ENDLESS, saying, wasm

LIMITS = Limits(fuel=10**7, memory_bytes=2**23, module_bytes=2**16, output_bytes=2**10)
ECHO = wasm("(i64.extend_i32_u (local.get 1))")
GROW = "(loop (br_if 0 (i32.ne (memory.grow (i32.const 1)) (i32.const -1))))"
TABLE_BOMB = "(drop (table.grow (ref.null func) (i32.const -1)))"
MISBEHAVING = {
    "module_too_large": [saying(bytes(2**16))],
    "invalid_module": [
        b"",
        b"(module)",
        ECHO[:-3],
        wasm("i32.const 0"),
        wasm(memory='(memory (export "memory") 1 1 shared)'),
        wasm(memory='(memory (export "memory") i64 1)'),
        wasm(extra="(memory 1)"),
        wasm(extra="(type (struct))"),
        wasm(extra="(tag)"),
        wasm("(drop (i64.mul_wide_u (i64.const 1) (i64.const 1)))"),
        wasm(extra="(type $t (func)) (func (param (ref $t)))"),
    ],
    "has_imports": [
        wasm(extra='(import "SHOUT" "SHOUT" (func))'),
        wasm(extra='(import "" "" (global v128))'),
    ],
    "start_function": [wasm(extra="(func $first (loop br 0)) (start $first)")],
    "missing_export": [
        wasm(memory="(memory 1)"),
        wasm(alloc=""),
        wasm(alloc='(func (export "alloc") (param i64) (result i32) i32.const 0)'),
        wasm(alloc='(func (export "alloc") (param v128 funcref) (result i32) i32.const 0)'),
        wasm(alloc='(global (export "alloc") i32 (i32.const 0))'),
    ],
    "table_limit": [wasm(extra="(table 1000000000 funcref)"), wasm(extra="(table 1 funcref)" * 5)],
    "not_instantiated": [
        wasm(extra='(data (i32.const 65536) "x")'),
        wasm(extra="(table 1 funcref) (elem (i32.const 1) $entry)"),
    ],
    "out_of_fuel": [
        ENDLESS,
        wasm("(return_call $entry (i32.const 0) (i32.const 0))"),
        wasm(f"(loop {TABLE_BOMB} br 0) unreachable", "(table 1 funcref)"),
    ],
    "out_of_memory": [wasm(memory='(memory (export "memory") 65536)'), wasm(f"{GROW} unreachable")],
    "trap": [
        wasm("(call $SHOUT)", "(func $SHOUT (result i64) unreachable)"),
        wasm("(i64.load (i32.const -1))"),
        wasm("(call $entry (i32.const 0) (i32.const 0))"),
    ],
    "bad_input_pointer": [
        wasm(alloc=f'(func (export "alloc") (param i32) (result i32) i32.const {pointer})')
        for pointer in (-1, 65532)
    ],
    "bad_output_pointer": [wasm("i64.const -1"), wasm(f"i64.const {2**48 + 1}")],
    "output_too_large": [wasm("i64.const 1025")],
}


@pytest.mark.parametrize(
    ("verdict", "module"),
    [
        pytest.param(verdict, module, id=f"{verdict}-{number}")
        for verdict, modules in MISBEHAVING.items()
        for number, module in enumerate(modules)
    ],
)
def test_each_misdeed_has_its_verdict_in_our_own_words(verdict, module):
    failure = sandbox.run(module, b"input", LIMITS)
    assert failure.cause == verdict
    assert "SHOUT" not in failure.detail


@settings(max_examples=8)
@given(st.binary(max_size=1024))
def test_bytes_go_in_and_come_out(data):
    assert sandbox.run(ECHO, data, LIMITS) == Answer(data, 5)


@settings(max_examples=25)
@given(st.integers(8, len(ECHO) - 1), st.integers(0, 255))
def test_a_damaged_module_never_raises(at, byte):
    outcome = sandbox.run(ECHO[:at] + bytes([byte]) + ECHO[at + 1 :], b"input", LIMITS)
    assert isinstance(outcome, Answer) or outcome.cause in sandbox.VERDICTS


def test_other_exports_are_ignored():
    others = '(func (export "f") (param v128)) (global (export "g") v128 (v128.const i64x2 0 0))'
    module = wasm(extra=f'{others} (table (export "") 1 funcref) (func (export "\\00"))')
    assert sandbox.run(module, b"", LIMITS).output == b""


def test_an_empty_output_at_the_very_end_of_memory():
    assert sandbox.run(wasm(f"i64.const {2**48}"), b"", LIMITS).output == b""


def test_a_memory_of_no_pages():
    assert sandbox.run(wasm(memory='(memory (export "memory") 0)'), b"", LIMITS).output == b""


def test_setting_up_costs_no_fuel():
    segments = '(data (i32.const 9) "a") (data (i32.const 60000) "b") (elem func $entry)'
    computed = "(global i32 (i32.add (i32.const 1) (i32.const 2)))"
    module = wasm("(i64.extend_i32_u (local.get 1))", segments + computed)
    assert sandbox.run(module, b"x", LIMITS) == Answer(b"x", 5)


def test_growing_past_a_limit_returns_minus_one():
    table = "(i32.store (i32.const 0) (table.grow (ref.null func) (i32.const 100001)))"
    memory = "(i32.store (i32.const 4) (memory.grow (i32.const 128)))"
    module = wasm(f"{table} {memory} i64.const 8", "(table 0 funcref)")
    assert sandbox.run(module, b"", LIMITS).output == struct.pack("<ii", -1, -1)


def test_nan_and_relaxed_simd_have_one_result():
    zero = "(f32.load (i32.const 64))"
    nan = f"(f32.store (i32.const 0) (f32.div {zero} {zero}))"
    relaxed = f"(i32x4.relaxed_trunc_f32x4_s (f32x4.splat (f32.div (f32.const 1) {zero})))"
    module = wasm(f"{nan} (v128.store (i32.const 4) {relaxed}) i64.const 8")
    assert sandbox.run(module, b"", LIMITS).output == struct.pack("<II", 0x7FC00000, 2**31 - 1)


def test_time_runs_out_where_fuel_does_not():
    failure = sandbox.run(ENDLESS, b"", replace(LIMITS, fuel=2**64 - 1, seconds=0.2))
    assert failure == Failure(
        "too_slow", "The module took more than 0.2 seconds to compile or to run."
    )


def test_a_module_that_is_slow_to_compile_is_cut_off():
    module = wasm("(loop (br_if 0 (i32.load (local.get 0))))" * 50_000 + "i64.const 0")
    assert sandbox.run(module, b"", Limits(fuel=10**7, seconds=0.1)).cause == "too_slow"


def test_only_the_author_is_shown_the_compilers_words():
    module = wasm(extra='(func (export "SHOUT")) (func (export "SHOUT"))')
    assert "SHOUT" in sandbox.diagnose(module, LIMITS)
    assert "SHOUT" not in sandbox.run(module, b"", LIMITS).detail


@pytest.fixture
def child(tmp_path, monkeypatch):
    """Puts another program in the child's place."""

    def replace_with(program):
        (tmp_path / "child.py").write_text(program)
        monkeypatch.setattr(sandbox, "_CHILD", tmp_path / "child.py")

    sandbox._compile.cache_clear()
    yield replace_with
    sandbox._compile.cache_clear()


def test_the_child_inherits_no_environment(child, monkeypatch):
    monkeypatch.setenv("SEASON_SECRET", "00")
    child("import os; print('{\"fuel\": 1}'); print(*os.environ)")
    # Python itself sets this one, to choose UTF-8.
    assert set(sandbox.run(ECHO, b"", LIMITS).output.split()) <= {b"LC_CTYPE"}


def test_the_wall_clock_ends_a_child_that_uses_no_processor(child, monkeypatch):
    monkeypatch.setattr(sandbox, "_PATIENCE", 0.2)
    child("import time; time.sleep(600)")
    assert sandbox.run(ECHO, b"", replace(LIMITS, seconds=0.1)).cause == "too_slow"


def test_a_crash_is_a_verdict(child):
    child("import os, resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); os.abort()")
    assert sandbox.run(ECHO, b"", LIMITS).cause == "crashed"


@pytest.mark.parametrize("program", ["import missing", "import os; os.kill(os.getpid(), 9)"])
def test_a_fault_of_the_machine_is_not_blamed_on_the_module(child, program):
    child(program)
    with pytest.raises(EvaluatorError, match="sandbox's process ended"):
        sandbox.run(ECHO, b"", LIMITS)
