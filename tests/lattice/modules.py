"""Small modules, written as WebAssembly text."""

from wasmtime import wat2wasm

MEMORY = '(memory (export "memory") 1)'
ALLOC = '(func (export "alloc") (param i32) (result i32) i32.const 0)'


def wasm(body="i64.const 0", extra="", memory=MEMORY, alloc=ALLOC):
    entry = f'(func $entry (export "simulate") (param i32 i32) (result i64) {body})'
    return bytes(wat2wasm(f"(module {extra} {memory} {alloc} {entry})"))


def saying(output):
    """A module that returns these bytes, whatever it is asked."""
    text = "".join(f"\\{byte:02x}" for byte in output)
    memory = f'(memory (export "memory") 64) (data (i32.const {2**20}) "{text}")'
    return wasm(f"i64.const {2**52 + len(output)}", memory=memory)


ENDLESS = wasm("(loop br 0) unreachable")
