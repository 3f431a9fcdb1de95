"""`platonik site`: the standings, challenges, histories and replays as static files."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from evaluator.cli.command import YES, execute, new_parser, progress_bar, show
from evaluator.contest.snapshot import Snapshot
from evaluator.errors import inert
from evaluator.hosting.directory import Directory
from evaluator.publish.links import PUBLIC_SERVER
from evaluator.publish.markdown import counted
from evaluator.publish.site.builder import Site
from evaluator.publish.site.output import write_site


def main(argv: list[str]) -> int:
    parser = new_parser("site", "Build a contest's static site.", _build)
    parser.add_argument(
        "directory", metavar="DIR", nargs="?", default=".", type=Path, help="a contest's clone"
    )
    parser.add_argument(
        "--out", metavar="DIR", required=True, type=Path, help="where to write the site"
    )
    parser.add_argument(
        "--branch",
        default="main",
        help="the branch that links lead to (default: main)",
    )
    return execute(parser, argv[1:])


def _build(options: Namespace) -> int:
    server = os.environ.get("GITHUB_SERVER_URL") or PUBLIC_SERVER
    build(options, Directory(options.directory), server, options.branch)
    return YES


def build(options: Namespace, snapshot: Snapshot, server: str, branch: str) -> None:
    site = Site(snapshot, server, branch)
    with progress_bar("Packing replays") as progress:
        sizes = write_site(site.files(progress), options.out)
    for warning in site.warnings:
        print(f"warning: {inert(warning)}", file=sys.stderr)
    index, size = options.out / "index.html", sum(sizes.values())
    results = sum(len(view.season.entries) for view in site.views)
    replays = sum(map(len, site.packed.values()))
    report = {
        "index": str(index),
        "seasons": list(site.packed),
        "results": results,
        "replays": replays,
        "files": len(sizes),
        "bytes": size,
        "warnings": site.warnings,
    }
    text = (
        f"Built {counted(len(site.views), 'season')} with replays for {replays:,} of "
        f"{counted(results, 'result')}: {len(sizes):,} files, {size / 1e6:.1f} MB.\n"
        f"Open {inert(str(index))}"
    )
    show(options, report, text)
