"""The witness: our own Lattice engine, written in C and shipped as a WebAssembly module."""

from pathlib import Path

MODULE_PATH = Path(__file__).with_name("witness.wasm")


def module() -> bytes:
    """The shipped module, which `build.py` reproduces from the C sources beside it."""
    return MODULE_PATH.read_bytes()
