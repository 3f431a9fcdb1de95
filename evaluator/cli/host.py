"""`platonik host`: the organizer's commands, and the jobs of the workflows."""

import os
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from evaluator.cli import setup, steps
from evaluator.cli.command import ERROR, YES, execute, handled_by
from evaluator.errors import EvaluatorError
from evaluator.parallel import Shard


def main(argv: list[str]) -> int:
    return execute(_parser(), argv[1:])


def _parser() -> ArgumentParser:
    parser = ArgumentParser("platonik host", description="Set up a repository and run its seasons.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    setup.add_commands(commands)
    steps.add_commands(commands)
    handled_by(commands.add_parser("screen", help="workflow job: screen entries"), _screen)
    handled_by(commands.add_parser("score", help="workflow job: score approved tickets"), _score)
    site = handled_by(commands.add_parser("site", help="workflow job: build the site"), _site)
    site.add_argument("--out", type=Path, required=True, metavar="DIR")
    admin = handled_by(commands.add_parser("admin", help="workflow job: take a step"), _admin)
    shard = handled_by(commands.add_parser("shard", help="workflow job: part of finals"), _shard)
    shard.add_argument("shard", type=Shard.parse, metavar="I/N")
    for job in (admin, shard):
        job.add_argument("--shards", type=Path, required=True, metavar="DIR")
    return parser


def _screen(options: Namespace) -> int:
    from evaluator.hosting.desk import open_desk
    from evaluator.hosting.job import Job
    from evaluator.hosting.screen import screen

    with open_desk(Job.from_environment()) as desk:
        screen(desk)
    return ERROR if desk.faults else YES


def _score(options: Namespace) -> int:
    from evaluator.hosting.desk import open_desk
    from evaluator.hosting.job import Job, take_secret
    from evaluator.hosting.score import score
    from evaluator.hosting.ticket import read_tickets

    job, secret = Job.from_environment(), take_secret()
    with open_desk(job) as desk:
        score(desk, read_tickets(os.environ.get("TICKETS", "")), secret)
    return ERROR if desk.faults else YES


def _admin(options: Namespace) -> int:
    from evaluator.hosting.desk import open_desk
    from evaluator.hosting.job import Job, take_secret
    from evaluator.hosting.lifecycle import Organizer

    job, secret = Job.from_environment(), take_secret()
    step = _dispatched(job.event["inputs"])
    step.shards = options.shards
    with open_desk(job) as desk:
        steps.take(step, Organizer(desk, secret))
        desk.rebuild_site()
    return YES


def _shard(options: Namespace) -> int:
    from evaluator.contest.contest import Contest
    from evaluator.contest.playoff import play, shard_file
    from evaluator.hosting.archive import open_store
    from evaluator.hosting.job import Job
    from evaluator.hosting.lifecycle import choose_season, log_progress

    job = Job.from_environment()
    with open_store(job) as store:
        tip = store.fetch()
        season = choose_season(Contest.load(tip), _dispatched(job.event["inputs"]).season)
        tallies = play(season, tip, options.shard, progress=log_progress)
    options.shards.mkdir(parents=True, exist_ok=True)
    file = options.shards / f"shard-{options.shard.number}.json"
    file.write_bytes(shard_file(season, options.shard, tallies))
    return YES


def _site(options: Namespace) -> int:
    """Fetches only the results that the site packs, where a checkout would fetch them all."""
    from evaluator.cli.site import build
    from evaluator.hosting.archive import open_store
    from evaluator.hosting.job import Job, log

    job = Job.from_environment()
    with open_store(job) as store:
        tip = store.fetch()
        if tip.commit != job.commit:
            log("The branch has moved on, so the site is left to a later run.")
            return YES
        build(options, tip, job.server_url, job.default_branch)
    job.output("built", "true")
    return YES


def _dispatched(inputs: dict[str, str]) -> Namespace:
    """The step in the admin workflow's inputs, which are read here and never by a shell."""
    try:
        arguments = shlex.split(inputs.get("arguments") or "")
    except ValueError as error:
        raise EvaluatorError("usage", f"The arguments cannot be read: {error}.") from None
    step = _parser().parse_args([inputs["command"], *arguments])
    step.machines = inputs.get("machines") or "1"
    return step
