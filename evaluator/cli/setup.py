"""`platonik host setup` and `host doctor`."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evaluator.cli.command import NO, YES, handled_by, show
from evaluator.errors import inert

if TYPE_CHECKING:
    from evaluator.hosting.setup.requirements import Outcome
    from evaluator.hosting.setup.target import Target


def add_commands(commands: Any) -> None:
    about = "set all that GitHub needs; safe to repeat"
    setup = handled_by(commands.add_parser("setup", help=about, description=about), _setup)
    about = "check all that GitHub needs, and change nothing"
    doctor = handled_by(commands.add_parser("doctor", help=about, description=about), _doctor)
    for parser in (setup, doctor):
        parser.add_argument("--repo", metavar="OWNER/NAME", help="default: this clone's origin")
    setup.add_argument("--dry-run", action="store_true", help="say what would change")
    setup.add_argument(
        "--reviewer",
        action="append",
        default=[],
        metavar="LOGIN",
        help="add someone who approves runs; may be repeated; default: you, if there is nobody",
    )
    secret_file = setup.add_mutually_exclusive_group()
    for group in (secret_file, doctor):
        group.add_argument(
            "--backup",
            type=Path,
            metavar="FILE",
            help="where the secret's backup is kept; default: under ~/.config/platonik",
        )
    secret_file.add_argument(
        "--restore-secret",
        type=Path,
        metavar="FILE",
        help="replace the secret with this backup, if it opened the unfinished seasons",
    )


def _setup(options: Namespace) -> int:
    from evaluator.hosting.setup import backup, secret
    from evaluator.hosting.setup.requirements import REQUIREMENTS, examine, mend
    from evaluator.hosting.setup.target import Target
    from evaluator.hosting.terminal import connect

    file = options.restore_secret
    restored = backup.read(file) if file else None
    target = Target.find(connect(options.repo), file or options.backup, options.reviewer, restored)
    if restored:
        secret.check_opened(target, restored)
    treat = examine if options.dry_run else mend
    outcomes = [_tell(options, treat(target, it)) for it in REQUIREMENTS]
    stuck = [it.requirement for it in outcomes if any(not p.repair for p in it.problems)]
    failed = any(requirement.settable for requirement in stuck)
    if options.dry_run:
        verdict = "Nothing was changed: this was a dry run."
    elif failed:
        verdict = "Set-up is not complete."
    elif stuck:
        verdict = "The settings are made. Put right the problems above before a season opens."
    else:
        verdict = f"{target.github.name} is ready for `platonik host open`."
    if target.backup.exists():
        verdict += f"\nKeep a second copy of the secret's backup: {inert(str(target.backup))}"
    show(options, _document(target, outcomes), "\n" + verdict)
    return NO if failed else YES


def _doctor(options: Namespace) -> int:
    from evaluator.hosting.setup.requirements import REQUIREMENTS, examine, unchecked
    from evaluator.hosting.setup.target import Target
    from evaluator.hosting.terminal import connect
    from evaluator.publish.markdown import counted

    target = Target.find(connect(options.repo), options.backup)
    outcomes = [_tell(options, examine(target, it)) for it in REQUIREMENTS]
    count = sum(len(it.problems) for it in outcomes)
    by_hand = unchecked(target)
    lines = ["", "Not checked; confirm these yourself:", *(f"- {inert(it)}" for it in by_hand), ""]
    lines.append(f"Found {counted(count, 'problem')}." if count else "Found no problem.")
    show(options, _document(target, outcomes) | {"unchecked": by_hand}, "\n".join(lines))
    return NO if count else YES


def _tell(options: Namespace, outcome: "Outcome") -> "Outcome":
    """Prints as the work goes, so that an interrupted set-up shows how far it came."""
    name = outcome.requirement.name
    lines = [f"done     {name}: {it.fix}" for it in outcome.mended]
    for problem in outcome.problems:
        if problem.repair and options.command == "setup":
            lines.append(f"would do {name}: {problem.fix}")
        else:
            by_setup = " `platonik host setup` does that." if problem.repair else ""
            lines += [f"PROBLEM  {name}: {problem.found}", f"         Fix: {problem.fix}{by_setup}"]
    if not options.json:
        print(*map(inert, lines or [f"ok       {name}"]), sep="\n", flush=True)
    return outcome


def _document(target: "Target", outcomes: "list[Outcome]") -> dict[str, object]:
    return {
        "repository": target.github.name,
        "backup": str(target.backup) if target.backup.exists() else None,
        "done": [
            {"requirement": it.requirement.name, "change": problem.fix}
            for it in outcomes
            for problem in it.mended
        ],
        "problems": [
            {
                "requirement": it.requirement.name,
                "found": problem.found,
                "fix": problem.fix,
                "setup_fixes_it": problem.repair is not None,
            }
            for it in outcomes
            for problem in it.problems
        ],
    }
