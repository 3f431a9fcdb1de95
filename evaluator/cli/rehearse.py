"""`platonik rehearse`: a whole season offline."""

import re
from argparse import SUPPRESS, Namespace
from pathlib import Path

from evaluator.cli.command import YES, execute, new_parser, positive, progress_bar, show
from evaluator.cli.files import RESULT_LIMIT, read_file
from evaluator.contest.records import LOGIN_PATTERN
from evaluator.errors import EvaluatorError
from evaluator.publish.markdown import ratio
from evaluator.rehearsal.cast import Part, default_cast, named_track
from evaluator.rehearsal.season import Outcome, Script, rehearse
from evaluator.track import find_track


def main(argv: list[str]) -> int:
    about = "Play a season with the real jobs, real git and a stand-in for GitHub on loopback."
    parser = new_parser("rehearse", about, _rehearse)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new directory")
    parser.add_argument("--track", metavar="NAME", help="default: the entries', or else platonik")
    parser.add_argument(
        "--entry",
        action="append",
        default=[],
        metavar="LOGIN=FILE",
        help="a pull request; repeat it for more (default: examples and typical mistakes)",
    )
    parser.add_argument("--parallel", type=positive, default=1, metavar="N", help="runs at a time")
    parser.add_argument("--keep-open", action="store_true", help="do not finish the season")
    parser.add_argument("--example", action="store_true", help=SUPPRESS)
    return execute(parser, argv[1:])


def _rehearse(options: Namespace) -> int:
    cast = [_part(text) for text in options.entry]
    track, out = find_track(options.track or named_track(cast)), options.out
    track.versions()  # fails early if the track's extra is missing
    cast = cast or default_cast(track)
    script = Script(track, cast, options.parallel, options.keep_open, options.example)
    with progress_bar("Entries") as progress:
        outcomes = rehearse(script, out.resolve(), progress)
    state = "is still open" if options.keep_open else "is finished, and its audit passed"
    width = max(len(outcome.login) for outcome in outcomes)
    lines = [
        *(f"#{it.pull:<3} {it.login:<{width}}  {_verdict(it)}" for it in outcomes),
        f"\nThe season {state}.",
        f"  standings      {out}/repo/season/README.md",
        f"  site           {out}/site/index.html",
        f"  verdicts       {out}/verdicts.md",
        f"  pull requests  {out}/pulls/",
        f"  logs           {out}/logs/",
    ]
    show(options, {"out": str(out), "pulls": outcomes}, "\n".join(lines))
    return YES


def _part(text: str) -> Part:
    login, _, file = text.partition("=")
    if not (file and re.fullmatch(LOGIN_PATTERN, login)):
        raise EvaluatorError("usage", f'An entry is LOGIN=FILE with a GitHub login, not "{text}".')
    return Part(login, read_file(file, RESULT_LIMIT))


def _verdict(outcome: Outcome) -> str:
    verdict = outcome.verdict
    if verdict is None:
        return "left alone"
    if verdict.outcome == "refused" or verdict.result is None:
        return " ".join([f"refused  {verdict.code}: {verdict.message}", *verdict.faults[:1]])
    result = verdict.result
    passed = f"{result.cases_passed}/{len(result.cases)} passed"
    return f"scored   {result.challenge}: {passed}, ratio {ratio(result.ratio)}"
