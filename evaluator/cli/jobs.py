"""The workflows' jobs."""

import os
import shlex
from argparse import Namespace

from evaluator.cli.command import ERROR, YES
from evaluator.cli.host import host_parser
from evaluator.cli.step_values import amendment_of, ruling_of, terms_of, track_of
from evaluator.contest.contest import Contest
from evaluator.contest.playoff import play, shard_file
from evaluator.errors import EvaluatorError
from evaluator.hosting.archive import open_store
from evaluator.hosting.desk import open_desk
from evaluator.hosting.job import Job, log, take_secret
from evaluator.hosting.lifecycle import Organizer, choose_season, log_progress
from evaluator.hosting.score import score
from evaluator.hosting.screen import screen
from evaluator.hosting.ticket import read_tickets


def screen_job(options: Namespace) -> int:
    with open_desk(Job.from_environment()) as desk:
        screen(desk)
    return ERROR if desk.faults else YES


def score_job(options: Namespace) -> int:
    job, secret = Job.from_environment(), take_secret()
    with open_desk(job) as desk:
        score(desk, read_tickets(os.environ.get("TICKETS", "")), secret)
    return ERROR if desk.faults else YES


def admin_job(options: Namespace) -> int:
    job, secret = Job.from_environment(), take_secret()
    step = _dispatched(job.event["inputs"])
    step.shards = options.shards
    with open_desk(job) as desk:
        _take(step, Organizer(desk, secret))
        desk.rebuild_site()
    return YES


def shard_job(options: Namespace) -> int:
    job = Job.from_environment()
    with open_store(job) as store:
        name = choose_season(store, job, _dispatched(job.event["inputs"]).season)
        tip = store.fetch()
        season = Contest.load(tip).season(name)
        tallies = play(season, tip, options.shard, progress=log_progress, log=log)
    options.shards.mkdir(parents=True, exist_ok=True)
    file = options.shards / f"shard-{options.shard.number}.json"
    file.write_bytes(shard_file(season, options.shard, tallies))
    return YES


def site_job(options: Namespace) -> int:
    """Fetches only the results that the site packs, where a checkout would fetch them all."""
    from evaluator.cli.site import build  # slow to import, and no other job needs it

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
    step = host_parser().parse_args([inputs["command"], *arguments])
    step.machines = inputs.get("machines") or "1"
    return step


def _take(step: Namespace, organizer: Organizer) -> None:
    desk = organizer.desk
    if getattr(step, "roster", None) is not None:
        # This job holds the secret, so it opens no file that its inputs name.
        message = "--roster works only from a terminal. Here, list the logins with --enrol."
        raise EvaluatorError("usage", message)
    if step.command == "open":
        organizer.open(track_of(step).name, terms_of(step, desk.github.api), step.example)
        return
    season = choose_season(desk.archive.store, desk.job, step.season)
    match step.command:
        case "amend":
            organizer.amend(season, amendment_of(step, desk.github.api))
        case "void" | "restore":
            organizer.rule(season, ruling_of(step))
        case "close":
            organizer.close(season, step.abandon, step.early)
        case "reveal":
            organizer.reveal(season)
        case "finals":
            files = (path.read_bytes() for path in sorted(step.shards.glob("*.json")))
            organizer.finals(season, None if step.machines == "1" else files)
        case "finish":
            organizer.finish(season, step.abandon, step.early)
