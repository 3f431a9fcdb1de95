"""The `platonik` command. It imports only the module of the command that was asked for."""

import gc
import sys
from importlib import import_module
from typing import NamedTuple

from evaluator import __version__
from evaluator.cli.files import write_output
from evaluator.errors import EvaluatorError


class Command(NamedTuple):
    """`evaluator.cli.<module>` has `main(argv)`, where `argv` starts with the command's name."""

    module: str
    summary: str


COMMANDS = {
    "Entrants": {
        "rules": Command("rules", "list the challenges, or print the rules of one"),
        "check": Command("check", "say whether an entry can be scored, and what to change"),
        "practice": Command("practice", "measure an entry on fresh worlds"),
        "enter": Command("enter", "open an entry's pull request, and save its receipt"),
        "status": Command("status", "show the deadline, and your attempts and verdicts"),
        "schema": Command("schema", "print a document's JSON Schema"),
        "replay": Command("replay", "show what happened in a run, as text or as a page"),
    },
    "Organizers": {
        "init": Command("init", "write a contest's repository, or upgrade one"),
        "host": Command("host", "set up a repository and run its seasons"),
        "track": Command("track", "check that a task of your own is fit for a season"),
        "rehearse": Command("rehearse", "play a whole season offline"),
        "export": Command("export", "write the standings as a spreadsheet"),
    },
    "Anyone": {
        "audit": Command("audit", "check every season's evidence"),
        "site": Command("site", "build the static site"),
    },
    "Platonik's own commands, which print JSON": {
        "run": Command("upstream", "run an experiment and print its receipt"),
        "verify": Command("upstream", "replay a receipt"),
        "challenges": Command("upstream", "list the challenges"),
        "challenge": Command("upstream", "print, score, verify or rank a public challenge"),
        "season": Command("upstream", "begin, admit, score, verify, rank or reveal a season"),
    },
}


def main() -> int:
    argv = sys.argv[1:]
    if argv in ([], ["help"], ["--help"], ["-h"]):
        return _say(_help())
    if argv == ["--version"]:
        return _say(f"platonik {__version__}")
    # Imports and ledgers make many objects and few cycles, so collecting often only costs time.
    gc.set_threshold(100_000)
    modules = {name: it.module for group in COMMANDS.values() for name, it in group.items()}
    # An unknown command gets upstream's `usage` error.
    module = import_module(f"evaluator.cli.{modules.get(argv[0], 'upstream')}")
    status: int = module.main(argv)
    return status


def _say(text: str) -> int:
    try:
        write_output(text.encode() + b"\n")
    except EvaluatorError as error:
        from evaluator.cli.command import ERROR, error_document  # slow to import

        print(error_document(error).decode(), file=sys.stderr)
        return ERROR
    return 0


def _help() -> str:
    lines = ["usage: platonik COMMAND ...", "", "A programming contest in a GitHub repository."]
    for title, group in COMMANDS.items():
        lines += ["", f"{title}:"]
        lines += [f"  {name:<12}{command.summary}" for name, command in group.items()]
    lines += ["", "Exit status: 0 for yes, 1 for a valid no, 2 for an error."]
    return "\n".join(lines)
