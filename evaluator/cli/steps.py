"""The options of a season's steps, the same in a terminal and in the admin workflow's inputs."""

from argparse import SUPPRESS, ArgumentParser
from typing import Any

from evaluator.cli.command import deferred, handled_by
from evaluator.track import DEFAULT_TRACK

MACHINES = ("1", "4", "16")

_dispatch = deferred("evaluator.cli.dispatch:dispatch")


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
