"""`platonik replay`: an entry, a receipt or a result, as text or as a page that plays it."""

from argparse import Namespace
from pathlib import Path

from evaluator.cli.command import YES, execute, new_parser, positive, show
from evaluator.cli.entries import (
    add_challenge_option,
    add_track_option,
    bare_track,
    require_track,
    runnable_entry,
)
from evaluator.cli.files import RESULT_LIMIT, read_file
from evaluator.contest.blame import blaming_tracks
from evaluator.documents import load_result
from evaluator.errors import EvaluatorError, inert
from evaluator.publish.site.recording import Recording, is_entry, record_training, recording_of


def main(argv: list[str]) -> int:
    about = (
        "Show what happens in a run. An entry is run on its training cases; "
        "a receipt or a result is shown as it is, and is not verified."
    )
    parser = new_parser("replay", about, _replay)
    parser.add_argument(
        "file", metavar="FILE", help="an entry, a receipt or a result; - for standard input"
    )
    add_challenge_option(parser)
    add_track_option(parser)
    parser.add_argument(
        "--case",
        metavar="N",
        type=positive,
        help="which case (default: the first that failed, else 1)",
    )
    parser.add_argument(
        "--out", metavar="PAGE.html", type=Path, help="write a self-contained page that plays it"
    )
    return execute(parser, argv[1:])


@blaming_tracks()
def _replay(options: Namespace) -> int:
    recording = _recording(options.file, options.challenge)
    require_track(options.track, options.file, recording.track)
    case = options.case or recording.first_failure()
    account = recording.narrate(case)  # with --out too, as it finds a receipt that makes no sense
    report = {
        "track": recording.track.name,
        "case": case,
        "cases": recording.rows,
        "why": recording.why,
    }
    if options.out:
        _write_page(recording, case, options.out)
        show(options, {**report, "page": str(options.out)}, f"Open {inert(str(options.out))}")
    else:
        show(options, {**report, "text": account}, _overview(recording, case) + account)
    return YES


def _recording(name: str, challenge: int | None) -> Recording:
    data = read_file(name, RESULT_LIMIT)
    if bare_track(name) or is_entry(document := load_result(data)):
        return record_training(runnable_entry(name, challenge, data))
    if challenge is not None:
        raise EvaluatorError("usage", f"--challenge is for an entry, which {name} is not.")
    return recording_of(document)


def _overview(recording: Recording, case: int) -> str:
    if not recording.rows:
        return ""
    lines = [
        f"case {number}: {'passed' if row.passed else 'failed'}, "
        f"{row.work:,} {recording.track.work_unit}"
        + (f". {recording.why[number]}" if number in recording.why else "")
        for number, row in enumerate(recording.rows, 1)
    ]
    return "\n".join([*lines, "", f"This is case {case}. Choose another with --case N.", "", ""])


def _write_page(recording: Recording, case: int, out: Path) -> None:
    from evaluator.publish.site.replays import standalone_page  # text needs no templates

    if out.suffix.lower() not in (".html", ".htm"):
        # A slip here would put a page in the place of a result or an entry.
        raise EvaluatorError("usage", f"--out should name an .html file, not {out}.")
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(standalone_page(recording.track, recording.document, case, recording.why))
