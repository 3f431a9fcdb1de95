"""Rebuild the shipped witness: `python -m evaluator.tracks.lattice.witness.build`."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluator.tracks.lattice.witness import MODULE_PATH

FLAGS = (
    "--target=wasm32-freestanding",
    "-mcpu=mvp+bulk_memory+sign_ext+simd128",
    "-std=c23",
    "-O2",
    # Vectorised and unrolled loops save time on real processors, but short ones cost more fuel.
    "-fno-vectorize",
    "-fno-slp-vectorize",
    "-fno-unroll-loops",
    "-fno-strict-aliasing",
    "-ffreestanding",
    "-nostdlib",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-g0",
    "-Wl,--no-entry,--strip-all",
)


def build() -> bytes:
    """The module that the C sources compile to: the same bytes on every machine."""
    with TemporaryDirectory() as scratch:
        output = Path(scratch, MODULE_PATH.name)
        subprocess.run(
            [sys.executable, "-m", "ziglang", "cc", *FLAGS, "witness.c", "-o", output],
            cwd=MODULE_PATH.parent,
            check=True,
        )
        return output.read_bytes()


if __name__ == "__main__":
    MODULE_PATH.write_bytes(build())
