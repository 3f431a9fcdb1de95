"""`platonik export`: the standings as a spreadsheet."""

import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path

from evaluator.cli.command import YES, execute, new_parser, show
from evaluator.contest.contest import Contest
from evaluator.hosting.directory import Directory
from evaluator.publish.export import standings_csv, standings_rows


def main(argv: list[str]) -> int:
    about = "Write a season's standings, with a row for each entrant and each enrolled account."
    parser = new_parser("export", about, _export)
    parser.add_argument(
        "directory", nargs="?", type=Path, default=Path(), metavar="DIR", help="a contest's clone"
    )
    parser.add_argument("--csv", required=True, metavar="FILE", help="or - for standard output")
    parser.add_argument("--season", help="default: the newest")
    return execute(parser, argv[1:])


def _export(options: Namespace) -> int:
    contest = Contest.load(Directory(options.directory))
    season = contest.season(options.season)
    sheet = standings_csv(contest, season)
    if options.csv == "-":
        sys.stdout.buffer.write(sheet)
        return YES
    Path(options.csv).write_bytes(sheet)
    rows = standings_rows(contest, season)
    counts = Counter(row["status"] for row in rows)
    kind = "final" if season.finals_hash else "provisional"
    people = ", ".join(f"{counts[it]:,} {it}" for it in ("ranked", "voided", "absent"))
    text = f"Wrote the {kind} standings of {season.id} to {options.csv}: {people}."
    show(options, {"season": season.id, "standings": kind, "rows": rows}, text)
    return YES
