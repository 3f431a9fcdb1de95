"""`platonik status`: the deadline, and the account's attempts and verdicts."""

from argparse import Namespace
from datetime import UTC, datetime
from typing import Any

from evaluator.cli.command import YES, execute, new_parser, show
from evaluator.contest.admission import utc
from evaluator.contest.season import Season
from evaluator.errors import inert
from evaluator.hosting.entrant import Entrant
from evaluator.hosting.terminal import connect
from evaluator.publish.comments import entry_result
from evaluator.publish.markdown import ratio
from evaluator.track import challenge_id


def main(argv: list[str]) -> int:
    about = "Show the open seasons, or else the newest, with your attempts and verdicts."
    parser = new_parser("status", about, _status)
    parser.add_argument("--repo", metavar="OWNER/NAME", help="default: this clone's origin")
    return execute(parser, argv[1:])


def _status(options: Namespace) -> int:
    entrant = Entrant(connect(options.repo))
    contest, login = entrant.contest, entrant.user.login
    seasons = [_facts(entrant, it) for it in contest.open_seasons() or [contest.season()]]
    refusals = entrant.recent_refusals()
    lines = [f"{inert(login)} in {entrant.github.name}"]
    for season in seasons:
        lines += ["", *_lines(season)]
    if refusals:
        lines += ["", "Recently refused, at no cost:"]
        lines += [inert(f"  #{pull}  {it.code}  {it.message}") for pull, it in refusals.items()]
    document = {
        "repository": entrant.github.name,
        "login": login,
        "seasons": seasons,
        "refused": [{"pull": pull, "verdict": verdict} for pull, verdict in refusals.items()],
    }
    show(options, document, "\n".join(lines))
    return YES


def _facts(entrant: Entrant, season: Season) -> dict[str, Any]:
    account, links = entrant.user.id, entrant.links
    scored, waiting = season.entries_of(account), entrant.waiting_in(season)
    return {
        "season": season.id,
        "track": season.opened.track,
        "status": season.status,
        "challenges": [challenge_id(index) for index in season.window],
        "deadline": season.deadline_of(account),
        "enrolled": season.roster is None or account in season.roster,
        "attempts": {
            "allowed": season.allowance,
            "used": len(scored),
            "waiting": len(waiting),
            "left": entrant.attempts_left(season),
        },
        "scored": [
            {
                "pull": entry.scored.pull,
                "voided": season.void_reason(entry),
                "result": entry_result(links, season, entry),
            }
            for entry in scored
        ],
        "waiting": [
            {"pull": it.pull, "url": links.pull(it.pull), "challenge": it.candidate.challenge.id}
            for it in waiting
        ],
    }


def _lines(season: dict[str, Any]) -> list[str]:
    attempts = "{used} used, {waiting} waiting, {left} left of {allowed}"
    lines = [
        f"{season['season']}, of the {inert(season['track'])} track, is {season['status']}.",
        f"  Challenges: {', '.join(season['challenges'])}",
        f"  Deadline:   {_deadline(season['deadline'])}",
        f"  Attempts:   {attempts.format(**season['attempts'])}",
    ]
    if not season["enrolled"]:
        lines.append("  You are not on its roster. Ask the organizer to enrol you.")
    for row in season["scored"]:
        result = row["result"]
        voided = "" if row["voided"] is None else f", voided: {inert(row['voided'])}"
        lines.append(
            f"  #{row['pull']}  {result.challenge}  entry {result.entry}: {result.cases_passed} "
            f"of {len(result.cases)} passed, ratio {ratio(result.ratio)}{voided}"
        )
    waiting = "  #{pull}  {challenge}  waiting: {url}"
    return lines + [waiting.format(**row) for row in season["waiting"]]


def _deadline(deadline: datetime | None) -> str:
    if deadline is None:
        return "none"
    minutes = int((deadline - datetime.now(UTC)).total_seconds() // 60)
    left = f"in {minutes // 1440} d {minutes // 60 % 24} h {minutes % 60} min"
    return f"{utc(deadline)} ({left if minutes >= 0 else 'passed'})"
