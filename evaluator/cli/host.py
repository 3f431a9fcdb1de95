"""`platonik host`: the organizer's commands, and the jobs of the workflows."""

from argparse import ArgumentParser
from pathlib import Path

from evaluator.cli import setup, steps
from evaluator.cli.command import deferred, execute, handled_by
from evaluator.parallel import Shard


def main(argv: list[str]) -> int:
    return execute(host_parser(), argv[1:])


def host_parser() -> ArgumentParser:
    parser = ArgumentParser("platonik host", description="Set up a repository and run its seasons.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    setup.add_commands(commands)
    steps.add_commands(commands)

    def job(name: str, summary: str) -> ArgumentParser:
        added = commands.add_parser(name, help=f"workflow job: {summary}")
        return handled_by(added, deferred(f"evaluator.cli.jobs:{name}_job"))

    job("screen", "screen entries")
    job("score", "score approved tickets")
    job("site", "build the site").add_argument("--out", type=Path, required=True, metavar="DIR")
    admin, shard = job("admin", "take a step"), job("shard", "run part of the finals")
    shard.add_argument("shard", type=Shard.parse, metavar="I/N")
    for with_shards in (admin, shard):
        with_shards.add_argument("--shards", type=Path, required=True, metavar="DIR")
    return parser
