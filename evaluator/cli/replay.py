"""`platonik replay`: a receipt or a result, as text or as a page that plays it."""

from argparse import Namespace
from pathlib import Path

from evaluator.cli.command import YES, execute, new_parser, positive, show
from evaluator.cli.files import RESULT_LIMIT, read_file
from evaluator.errors import EvaluatorError, inert
from evaluator.publish.site.recording import Recording, read_recording


def main(argv: list[str]) -> int:
    parser = new_parser("replay", "Show what happened in a run. It is not verified.", _replay)
    parser.add_argument("file", metavar="FILE", help="a receipt or a result; - for standard input")
    parser.add_argument(
        "--case",
        metavar="N",
        type=positive,
        help="which of a result's cases (default: the first that failed, else 1)",
    )
    parser.add_argument(
        "--out", metavar="PAGE.html", type=Path, help="write a self-contained page that plays it"
    )
    return execute(parser, argv[1:])


def _replay(options: Namespace) -> int:
    recording = read_recording(read_file(options.file, RESULT_LIMIT))
    case = options.case or recording.first_failure()
    account = recording.narrate(case)  # with --out too, as it finds a receipt that makes no sense
    report = {"track": recording.track.name, "case": case, "cases": recording.rows}
    if options.out:
        _write_page(recording, case, options.out)
        show(options, {**report, "page": str(options.out)}, f"Open {inert(str(options.out))}")
    else:
        show(options, {**report, "text": account}, _overview(recording, case) + account)
    return YES


def _overview(recording: Recording, case: int) -> str:
    if not recording.rows:
        return ""
    lines = [
        f"case {number}: {'passed' if row.passed else 'failed'}, "
        f"{row.work:,} {recording.track.work_unit}"
        for number, row in enumerate(recording.rows, 1)
    ]
    return "\n".join([*lines, "", f"This is case {case}. Choose another with --case N.", "", ""])


def _write_page(recording: Recording, case: int, out: Path) -> None:
    from evaluator.publish.site.replays import standalone_page  # text needs no templates

    if out.suffix.lower() not in (".html", ".htm"):
        # A slip here would put a page in the place of a result or an entry.
        raise EvaluatorError("usage", f"--out should name an .html file, not {out}.")
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(standalone_page(recording.track, recording.document, case))
