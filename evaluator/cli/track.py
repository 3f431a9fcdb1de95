"""`platonik track check`: whether a track is fit for a season."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from evaluator.cli.command import NO, YES, execute, handled_by, positive, progress_bar, show
from evaluator.cli.entries import challenge_index
from evaluator.contest.terms import default_window
from evaluator.errors import EvaluatorError
from evaluator.rehearsal.track_check import Finding, check_track
from evaluator.rehearsal.track_check.declaration import check_attributes
from evaluator.rehearsal.track_check.trial import default_size
from evaluator.track import find_track


def main(argv: list[str]) -> int:
    parser = ArgumentParser("platonik track", description="Work on a task of your own.")
    about = "Try a track as a season will use it, and say what to change."
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    check = handled_by(commands.add_parser("check", help=about, description=about), _check)
    check.add_argument("name", metavar="NAME", help="an installed track")
    check.add_argument(
        "--challenge",
        action="append",
        type=challenge_index,
        metavar="N",
        help="repeat it for more (default: one for each family and band)",
    )
    check.add_argument(
        "--cases", type=_sample_size, metavar="N", help="for each challenge (default: by the track)"
    )
    return execute(parser, argv[1:])


def _check(options: Namespace) -> int:
    findings = _findings(options)
    passed = all(finding.outcome == "passed" for finding in findings)
    lines = [line for finding in findings for line in _lines(finding)]
    lines += ["", f"The track is {'fit' if passed else 'not yet fit'} for a season."]
    show(options, {"track": options.name, "passed": passed, "checks": findings}, "\n".join(lines))
    return YES if passed else NO


def _findings(options: Namespace) -> list[Finding]:
    declared = "declaration", "the track loads, and its attributes are sound"
    try:
        track = find_track(options.name)
        check_attributes(options.name, track)
    except EvaluatorError as error:
        if error.code != "broken_track":
            raise
        return [Finding(*declared, "failed", {}, error.message, "\n".join(error.fault_lines()))]
    size = options.cases or default_size(track)
    with progress_bar("Checks") as progress:
        findings = check_track(track, options.challenge or default_window(track), size, progress)
    return [Finding(*declared, "passed", {}), *findings]


def _lines(finding: Finding) -> list[str]:
    details = [f"{challenge}  {figure}" for challenge, figure in finding.figures.items()]
    details += [line for it in (finding.problem, finding.fix) if it for line in it.splitlines()]
    outcome = "FAILED" if finding.outcome == "failed" else finding.outcome
    return [f"{outcome:<9}{finding.check}: {finding.promise}", *(f"{'':11}{it}" for it in details)]


def _sample_size(text: str) -> int:
    if not 2 <= (size := positive(text)) <= 1000:
        raise ArgumentTypeError(f"{text} is not from 2 to 1000")
    return size
