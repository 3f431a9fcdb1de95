"""`platonik init`: a new contest's repository, or an upgrade of one."""

import shlex
from argparse import Namespace
from pathlib import Path

from evaluator.cli.command import YES, execute, new_parser, show
from evaluator.errors import inert
from evaluator.scaffold.pin import Pin
from evaluator.scaffold.repository import Initialized, initialize

_SET_THE_PIN = "platonik init {} --from https://github.com/OWNER/EVALUATOR@COMMIT"


def main(argv: list[str]) -> int:
    about = "Write a contest's repository. Run it again to upgrade the workflows and their pin."
    parser = new_parser("init", about, _init)
    parser.add_argument("directory", type=Path, metavar="DIR")
    parser.add_argument("--track", metavar="NAME", help="also write a working track of this name")
    parser.add_argument(
        "--from",
        dest="source",
        metavar="URL@COMMIT",
        help="the evaluator that the workflows install (default: where this one came from)",
    )
    return execute(parser, argv[1:])


def _init(options: Namespace) -> int:
    pin = None if options.source is None else Pin.parse(options.source)
    done = initialize(options.directory, options.track, pin)
    place = inert(shlex.quote(str(options.directory)))
    notice, steps = _pin_notice(done, place), _next_steps(done, options.directory, place)
    files = [f"created  {it}" for it in done.created] + [f"updated  {it}" for it in done.updated]
    lines = [*(files or ["Every file is up to date."]), "", notice]
    if steps:
        lines += ["", "Next:", *(f"  {step}" for step in steps)]
    document = {"directory": inert(str(options.directory)), **vars(done)}
    show(options, document | {"notice": notice, "next": steps}, "\n".join(lines))
    return YES


def _pin_notice(done: Initialized, place: str) -> str:
    fix = f"\n  {_SET_THE_PIN.format(place)}"
    if done.pin is None:
        return (
            "The workflows have no pin, and cannot run until they do: this evaluator was not "
            f"installed from a git URL or from an unchanged, pushed clone. Set one with:{fix}"
        )
    pinned = f"The workflows install {done.pin.source}"
    if done.pin.is_local:
        return f"{pinned}\nGitHub's runners cannot fetch that. Publish the commit, then run:{fix}"
    if done.pin_kept:
        return f"{pinned}\nThat pin was kept, as no newer public one is known. To move it:{fix}"
    return pinned


def _next_steps(done: Initialized, directory: Path, place: str) -> list[str]:
    steps = []
    if done.new_track:
        steps += [
            "pip install --editable .",
            f"platonik track check {done.tracks[0]}",
            f"platonik rehearse --track {done.tracks[0]} --out rehearsal",
        ]
    in_git = (directory / ".git").exists()
    if not in_git:
        steps += [
            'git init -b main && git add . && git commit -m "Start the contest"',
            "gh repo create OWNER/NAME --public --source . --push",
        ]
    elif done.created or done.updated:
        steps.append('git add . && git commit -m "Update the workflows" && git push')
    if steps and (directory / "seasons").exists():
        steps.append("platonik host doctor")
    elif steps:
        track = f" --track {inert(shlex.quote(done.tracks[0]))}" if done.tracks else ""
        steps += ["platonik host setup", f"platonik host open{track}"]
    return [f"cd {place}", *steps] if steps and place != "." else steps
