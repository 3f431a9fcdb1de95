"""Writes a site into a directory, where it replaces or removes only what it wrote before."""

import os
from collections.abc import Iterable
from pathlib import Path

from evaluator.errors import EvaluatorError

INVENTORY = ".site-files"


def write_site(files: Iterable[tuple[str, bytes]], out: Path) -> dict[str, int]:
    """Returns the size of each file."""
    out.mkdir(parents=True, exist_ok=True)
    inventory, sizes = out / INVENTORY, {}
    # Each name is noted before its file exists, so an interrupted build can be repeated.
    with inventory.open("a+", encoding="utf-8", errors="replace", buffering=1) as notes:
        notes.seek(0)
        ours = set(notes.read().splitlines())
        for name, data in files:
            path = out / name
            if name not in ours:
                if os.path.lexists(path):
                    raise EvaluatorError(
                        "output_exists",
                        f"{path} is not from an earlier build. Move it, or choose another --out.",
                    )
                print(name, file=notes)
            path.parent.mkdir(parents=True, exist_ok=True)
            sizes[name] = path.write_bytes(data)
    for stale in (out / name for name in ours - sizes.keys()):
        if stale.is_file() and stale.resolve().is_relative_to(out.resolve()):
            stale.unlink()
    inventory.write_text("".join(f"{name}\n" for name in sizes), "utf-8")
    return sizes
