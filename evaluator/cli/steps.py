"""The steps of a season. A terminal dispatches one; the admin workflow reads and takes it."""

import re
import shlex
from argparse import SUPPRESS, ArgumentParser, Namespace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from evaluator.cli.command import YES, handled_by, show
from evaluator.cli.files import read_file
from evaluator.errors import EvaluatorError
from evaluator.track import DEFAULT_TRACK, AnyTrack, added_track_names, find_track

if TYPE_CHECKING:
    from evaluator.contest.records import Account, Amended, Ruling, Terms
    from evaluator.hosting.api import Api
    from evaluator.hosting.lifecycle import Organizer

MACHINES = ("1", "4", "16")
ROSTER_LIMIT = 1_048_576
ENROL_LIMIT = 1000  # so many logins and ids always fit in a workflow's inputs
_FORWARDED = [
    "season",
    "track",
    "challenges",
    "allowance",
    "deadline",
    "approval",
    "enrol",
    "finals_size",
    "example",
    "account",
    "entry",
    "reason",
    "abandon",
    "early",
]


def add_commands(commands: Any) -> None:
    def add(name: str, summary: str) -> ArgumentParser:
        about = (
            f"{summary[0].upper()}{summary[1:]}. This starts the admin workflow; approve its run."
        )
        parser = handled_by(commands.add_parser(name, help=summary, description=about), _dispatch)
        parser.add_argument("--repo", metavar="OWNER/NAME", help="default: this clone's origin")
        if name != "open":
            parser.add_argument("--season", help="default: the only unfinished one, or the newest")
        return parser

    opening = add("open", "open a season")
    opening.add_argument(
        "--track", help=f"default: {DEFAULT_TRACK}, if no track of your own is installed"
    )
    opening.add_argument(
        "--challenges", metavar="LIST", help="such as 1-4,33; default: one for each family and band"
    )
    opening.add_argument(
        "--approval",
        choices=("each", "batch"),
        default="each",
        help="approve each entry (the default), or a day's entries at once",
    )
    opening.add_argument("--finals-size", metavar="N", help="worlds for each challenge's finals")
    opening.add_argument("--example", action="store_true", help=SUPPRESS)
    amending = add("amend", "extend the deadline, raise the allowance or enrol more accounts")
    amending.add_argument("--account", metavar="LOGIN", help="extend the deadline for one account")
    for parser in (opening, amending):
        parser.add_argument("--allowance", metavar="N", help="attempts for each entrant")
        parser.add_argument("--deadline", metavar="TIME", help="such as 2027-03-31T23:59:59+02:00")
        parser.add_argument(
            "--roster", metavar="FILE", help="enrol the logins in a list or a sheet"
        )
        parser.add_argument("--enrol", metavar="LOGINS", help="enrol these, separated by commas")
    for parser in (
        add("void", "take an entry, or an entrant, off the boards"),
        add("restore", "put back what was voided"),
    ):
        parser.add_argument("entrant", help="as the standings name them")
        parser.add_argument("--entry", metavar="N", help="default: all of the entrant's")
        parser.add_argument("--reason", required=True, help="published in the ledger")
    closing = add("close", "take no more entries")
    add("reveal", "publish a closed season's salt")
    finals = add("finals", "run a revealed season's finals")
    finals.add_argument("--machines", choices=MACHINES, default="1", help="runners that share them")
    for parser in (closing, add("finish", "close, reveal, run the finals and audit")):
        parser.add_argument("--abandon", action="store_true", help="leave waiting entries unscored")
        parser.add_argument("--early", action="store_true", help="close before the deadline")


def take(step: Namespace, organizer: "Organizer") -> None:
    from evaluator.hosting.lifecycle import choose_season

    desk = organizer.desk
    if getattr(step, "roster", None) is not None:
        # This job holds the secret, so it opens no file that its inputs name.
        message = "--roster works only from a terminal. Here, list the logins with --enrol."
        raise EvaluatorError("usage", message)
    if step.command == "open":
        organizer.open(_track(step).name, _terms(step, desk.github.api), step.example)
        return
    season = choose_season(desk.archive.contest, step.season).id
    match step.command:
        case "amend":
            organizer.amend(season, _amendment(step, desk.github.api))
        case "void" | "restore":
            organizer.rule(season, _ruling(step))
        case "close":
            organizer.close(season, step.abandon, step.early)
        case "reveal":
            organizer.reveal(season)
        case "finals":
            files = (path.read_bytes() for path in sorted(step.shards.glob("*.json")))
            organizer.finals(season, None if step.machines == "1" else files)
        case "finish":
            organizer.finish(season, step.abandon, step.early)


def _dispatch(step: Namespace) -> int:
    """Whatever can be found wrong here is, so that nobody approves a run that must fail."""
    from evaluator.hosting.accounts import spelled
    from evaluator.hosting.api import ApiError
    from evaluator.hosting.names import ADMIN_WORKFLOW
    from evaluator.hosting.terminal import connect, default_branch, server_url

    github = connect(step.repo)
    branch = default_branch(github)
    accounts = None
    if step.command in ("open", "amend"):
        accounts = _enrolled(step, github.api)
        step.roster, step.enrol = None, accounts and spelled(accounts)
    if step.command == "open":
        _terms(step, github.api)
    elif step.command == "amend":
        _amendment(step, github.api)
    elif step.command in ("void", "restore"):
        _ruling(step)
    inputs = {
        "command": step.command,
        "arguments": _arguments(step),
        "machines": getattr(step, "machines", "1"),
    }
    try:
        github.dispatch(ADMIN_WORKFLOW, branch, inputs)
    except ApiError as error:
        advice = "Run `platonik host doctor`."
        if error.may_have_applied:
            advice = "It may have started even so: look under Actions before you try again."
        raise EvaluatorError(error.code, f"{error.message.rstrip('.')}. {advice}") from None
    runs = f"{server_url()}/{github.name}/actions/workflows/{ADMIN_WORKFLOW}"
    text = f"Dispatched `{step.command}`. It happens when a maintainer approves its run:\n{runs}"
    if accounts:
        text = f"Enrolling {len(accounts):,}: {', '.join(it.login for it in accounts)}\n{text}"
    show(step, {"dispatched": inputs, "runs": runs}, text)
    return YES


def _arguments(step: Namespace) -> str:
    words = []
    for name in _FORWARDED:
        if value := getattr(step, name, None):
            words.append("--" + name.replace("_", "-") + ("" if value is True else f"={value}"))
    if "entrant" in step:
        words.append(_ruling(step).entrant)
    return shlex.join(words)


def _track(step: Namespace) -> AnyTrack:
    """An opened season cannot be taken back, so its track is never a guess."""
    if step.track is None and (own := added_track_names()):
        choices = " or ".join([*own, DEFAULT_TRACK])
        raise EvaluatorError("usage", f"Say which track is meant: --track {choices}.")
    return find_track(step.track or DEFAULT_TRACK)


def _terms(step: Namespace, api: "Api") -> "Terms":
    from evaluator.contest.admission import utc
    from evaluator.contest.manifest import ALLOWANCE_LIMIT, FINALS_LIMIT, parse_window
    from evaluator.contest.terms import DEFAULT_ALLOWANCE, new_terms

    deadline = _deadline(step.deadline)
    if deadline and deadline <= datetime.now(UTC):
        raise EvaluatorError("not_allowed", f"The deadline, {utc(deadline)}, has passed.")
    return new_terms(
        _track(step),
        None if step.challenges is None else parse_window(step.challenges),
        _number(step.allowance, "The allowance", ALLOWANCE_LIMIT) or DEFAULT_ALLOWANCE,
        deadline,
        step.approval,
        _enrolled(step, api),
        _number(step.finals_size, "The size of the finals", FINALS_LIMIT),
    )


def _amendment(step: Namespace, api: "Api") -> "Amended":
    from evaluator.contest.manifest import ALLOWANCE_LIMIT
    from evaluator.contest.records import Amended
    from evaluator.hosting.accounts import look_up

    if step.account is not None and (step.deadline is None or step.allowance is not None):
        message = "--account goes with --deadline only. The allowance is the same for everyone."
        raise EvaluatorError("usage", message)
    if all(it is None for it in (step.deadline, step.allowance, step.roster, step.enrol)):
        raise EvaluatorError("usage", "Give --deadline, --allowance, --roster or --enrol.")
    return Amended(
        deadline=_deadline(step.deadline),
        account=None if step.account is None else look_up(api, [step.account])[0],
        allowance=_number(step.allowance, "The allowance", ALLOWANCE_LIMIT),
        enrolled=_enrolled(step, api) or [],
    )


def _ruling(step: Namespace) -> "Ruling":
    from evaluator.contest.manifest import ALLOWANCE_LIMIT
    from evaluator.contest.records import LOGIN_PATTERN, TEXT_LIMIT, Ruling

    found = re.fullmatch(rf"(?:github:|@)?({LOGIN_PATTERN}(\.[0-9]+)?)", step.entrant)
    if not found:
        raise EvaluatorError("usage", f'"{step.entrant}" is not the name of an entrant.')
    if not (0 < len(step.reason.strip()) <= TEXT_LIMIT and step.reason.isprintable()):
        raise EvaluatorError("usage", f"The reason is one line of 1 to {TEXT_LIMIT} characters.")
    return Ruling(
        kind="voided" if step.command == "void" else "restored",
        entrant=f"github:{found[1].lower()}",
        entry=_number(step.entry, "The entry", ALLOWANCE_LIMIT),
        reason=step.reason.strip(),
    )


def _enrolled(step: Namespace, api: "Api") -> "list[Account] | None":
    from evaluator.hosting.accounts import look_up
    from evaluator.hosting.roster import read_roster

    if step.roster is None and step.enrol is None:
        return None
    names = (step.enrol or "").replace(",", " ").split()
    if step.roster is not None:
        names += read_roster(read_file(step.roster, ROSTER_LIMIT))
    if not names:
        raise EvaluatorError("usage", "The roster names nobody.")
    if len(names) > ENROL_LIMIT:
        message = f"One step enrols at most {ENROL_LIMIT:,}. Enrol the rest with `host amend`."
        raise EvaluatorError("input_limit", message)
    return look_up(api, names)


def _deadline(text: str | None) -> datetime | None:
    from evaluator.contest.terms import parse_deadline

    return None if text is None else parse_deadline(text)


def _number(text: str | None, what: str, highest: int) -> int | None:
    from evaluator.contest.manifest import parse_number

    return None if text is None else parse_number(text, what, highest)
