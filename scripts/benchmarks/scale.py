"""Whole seasons of real results, each program a different one, at two sizes."""

import json
import shutil

from evaluator.documents import canonical
from scripts.benchmarks.measure import Row, at_least, at_most, baseline, process
from scripts.benchmarks.seasons import write_real_season
from tests.support.league import League

BOARD = "season", "board", "seasons/season-0001.json", "season/results/season-0001"
# The admin job's own call. It has no command line that works without GitHub.
FINALS = """
import sys, pathlib
from evaluator.contest.contest import Contest
from evaluator.contest.finals import finals_file
from evaluator.contest.playoff import play
from evaluator.hosting.directory import Directory
here = Directory(pathlib.Path())
season = Contest.load(here).season()
finals_file(season, play(season, here, workers=int(sys.argv[1])))
"""


def rows(scratch, options):
    sizes = options.results // 4, options.results
    small, large = (_measure(scratch / str(size), size) for size in sizes)
    for name in ("board", "site", "export", "finals", "audit"):
        growth = large[name].cpu / small[name].cpu
        what = f"{name}: CPU time for {sizes[1]:,} results over {sizes[0]:,}"
        yield at_most(what, growth, 4.4, "x", f" ({small[name]}; {large[name]})")
    each = large["audit on one core"].cpu / sizes[1] / large["B"]
    yield at_most("audit on one core, for each result", each, 30, " B")
    grown = (large["audit"].megabytes - small["audit"].megabytes) * 1024 / (sizes[1] - sizes[0])
    yield Row("audit: more memory for each result", f"{grown:.1f} KB")
    for name in ("finals", "audit"):
        gain = large[f"{name} on one core"].wall / large[name].wall
        yield at_least(f"{name}: two cores over one", gain, 1.8, "x")


def _measure(directory, results):
    """The audit is of a revealed season, so it does not run the finals again."""
    write_real_season(League(), directory, results)
    sample = sorted((directory / BOARD[3]).glob("example_1-*.json"))
    receipts = [it for path in sample for it in json.loads(path.read_bytes())["result"]["receipts"]]
    commands = {
        "board": ("platonik", *BOARD),
        "site": ("platonik", "site", "--out", "site"),
        "export": ("platonik", "export", "--csv", "standings.csv"),
        "finals": ("python", "-c", FINALS, 2),
        "finals on one core": ("python", "-c", FINALS, 1),
        "audit": ("platonik", "audit", "--workers", 2),
        "audit on one core": ("platonik", "audit", "--workers", 1),
    }
    used = {name: process(*command, cwd=directory) for name, command in commands.items()}
    shutil.rmtree(directory)
    return used | {"B": baseline([canonical(receipt) for receipt in receipts])}
