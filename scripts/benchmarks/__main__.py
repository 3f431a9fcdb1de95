"""Speed, scale and fairness. Every goal is a ratio or a difference within one run."""

import argparse
import platform
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.table import Table

from evaluator.parallel import cores

PARTS = ("simulator", "hosted", "commands", "scale", "fairness", "lattice", "install")


def main():
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--seed", type=int, default=1, help="draws other worlds and factories")
    parser.add_argument(
        "--results", type=int, default=1000, help="in the larger season, at about 0.7 MB each"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    title = f"Python {platform.python_version()}, {platform.machine()}, {cores()} cores"
    table = Table("what", "measured", "goal", "met", title=f"{title}, seed {options.seed}")
    for part in options.parts or PARTS:
        print(f"Measuring: {part}", file=sys.stderr)
        with TemporaryDirectory(prefix="bench-") as scratch:
            for row in import_module(f"{__package__}.{part}").rows(Path(scratch), options):
                table.add_row(*row[:3], {None: "", True: "yes", False: "NO"}[row.met])
        table.add_section()
    Console(width=None if sys.stdout.isatty() else 160, markup=False).print(table)


if __name__ == "__main__":
    main()
