"""`platonik practice`: how an entry does on fresh worlds, and why it fails where it does."""

import secrets
import shlex
import sys
from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from time import monotonic

from evaluator.cli.command import YES, execute, new_parser, positive, progress_bar, show
from evaluator.cli.entries import (
    add_challenge_option,
    add_track_option,
    require_track,
    runnable_entry,
)
from evaluator.contest.admission import Candidate
from evaluator.contest.blame import blaming_tracks
from evaluator.contest.challenge import CASES
from evaluator.contest.intervals import Estimate
from evaluator.contest.practice import (
    RECEIPTS_LIMIT,
    WORLDS_LIMIT,
    Cause,
    Difference,
    Performance,
    Report,
    failure_receipts,
    practise,
)
from evaluator.contest.submission import new_submission
from evaluator.errors import EvaluatorError, inert
from evaluator.parallel import Progress
from evaluator.publish.markdown import counted
from evaluator.track import Track

HEARTBEAT_SECONDS = 5


def main(argv: list[str]) -> int:
    about = "Run an entry on fresh worlds, drawn as a season draws them. It costs no attempt."
    parser = new_parser("practice", about, _practice)
    parser.add_argument("file", metavar="FILE", help="an entry, or - for standard input")
    add_challenge_option(parser)
    add_track_option(parser)
    parser.add_argument(
        "--worlds",
        type=positive,
        metavar="N",
        help=f"default: {Track.practice_size}, or fewer in a track whose runs are slow",
    )
    parser.add_argument("--seed", type=_seed, metavar="S", help="default: a new one, printed")
    parser.add_argument(
        "--against",
        metavar="FILE",
        help="compare with this entry, or with `witness`, on the same worlds",
    )
    parser.add_argument(
        "--save-failures",
        type=Path,
        metavar="DIR",
        help=f"write up to {RECEIPTS_LIMIT} receipts for `platonik replay`",
    )
    parser.add_argument("--workers", type=positive, metavar="N", help="default: one for each core")
    return execute(parser, argv[1:])


def _seed(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**64):
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to 2^64 - 1")
    return int(text)


@blaming_tracks()
def _practice(options: Namespace) -> int:
    entry = runnable_entry(options.file, options.challenge)
    require_track(options.track, options.file, entry.track)
    rival = None if options.against is None else _rival(options.against, entry)
    worlds = options.worlds or entry.track.practice_size
    if worlds > WORLDS_LIMIT:
        raise EvaluatorError("input_limit", f"Practice takes at most {WORLDS_LIMIT:,} worlds.")
    entry.track.versions()  # A missing extra is reported once, and before the wait.
    if options.save_failures:
        options.save_failures.mkdir(parents=True, exist_ok=True)
    seed = secrets.randbelow(10**9) if options.seed is None else options.seed
    with progress_bar("Practising") as bar:
        progress = bar if sys.stderr.isatty() else _heartbeat(worlds)
        report = practise(entry, seed, worlds, rival, options.workers, progress)
    saved = _save(entry, report, options.save_failures) if options.save_failures else []
    show(options, {**vars(report), "saved": saved}, _text(options, entry, report, saved))
    return YES


def _rival(name: str, entry: Candidate) -> Candidate:
    track, challenge = entry.track, entry.challenge
    if name == "witness" and not Path(name).is_file():
        witness = new_submission(track, challenge, track.witness(challenge))
        return Candidate(track, challenge, witness)
    rival = runnable_entry(name, challenge.index)
    if rival.track is not track:
        raise EvaluatorError("usage", f"{name} is for another track.")
    return rival


def _heartbeat(worlds: int) -> Progress:
    """Where no bar can be drawn, a line now and then shows that a long run is alive."""
    last = monotonic()

    def advance(done: int, total: int) -> None:
        nonlocal last
        if done < total and monotonic() - last >= HEARTBEAT_SECONDS:
            last = monotonic()
            print(f"Practising: {100 * done // total}% of {worlds:,} worlds", file=sys.stderr)

    return advance


def _save(entry: Candidate, report: Report, directory: Path) -> list[str]:
    """A file's name fixes its contents, so another practice never replaces it."""
    program = entry.submission_hash.removeprefix("sha256:")[:8]
    saved = []
    for world, receipt in failure_receipts(entry, report):
        path = directory / f"{report.challenge}-{program}-seed-{report.seed}-world-{world}.json"
        path.write_bytes(receipt + b"\n")
        saved.append(inert(str(path)))
    return saved


def _text(options: Namespace, entry: Candidate, report: Report, saved: list[str]) -> str:
    challenge, name = entry.challenge, inert(options.file)
    lines = [
        f"{challenge.id} ({challenge.family}, band {challenge.band}), "
        f"{counted(report.worlds, 'world')}, --seed {report.seed}. Intervals are 95%.",
        *_performance(name, report.entry, report.worlds),
    ]
    if report.against and report.difference:
        rival = inert(options.against)
        lines += _performance(rival, report.against, report.worlds)
        lines += _difference(name, rival, report.difference)
    if saved:
        lines += ["", f"Saved {counted(len(saved), 'failure')}. To see what happened:"]
        lines += [f"  platonik replay {shlex.quote(path)}" for path in saved]
    elif report.entry.failures:
        lines += ["", "Add --save-failures DIR to get receipts for `platonik replay`."]
    return "\n".join(lines)


def _performance(name: str, performance: Performance, worlds: int) -> list[str]:
    lines = [
        "",
        name,
        _row("pass rate", performance.pass_rate, ".2%", f"{performance.passed:,} of {worlds:,}"),
        _row(f"all {CASES} pass", performance.all_pass, ".2%", "the chance for one attempt"),
        _row("ratio", performance.ratio, ".4f", "lower is better; the witness has 1"),
    ]
    for cause in performance.failures:
        example = cause.examples[0]
        lines.append(f"  {cause.count:,} failed: {inert(cause.cause)}{_when(cause)}")
        at = "" if example.tick is None else f", tick {example.tick}"
        lines.append(f"    such as world {example.world}{at}: {inert(example.detail)}")
    return lines


def _difference(name: str, rival: str, difference: Difference) -> list[str]:
    alone = f"passed by only one: {difference.only_entry_passed:,} against "
    return [
        "",
        f"{name} minus {rival}, on the same worlds",
        _row(
            "pass rate", difference.pass_rate, "+.2%", f"{alone}{difference.only_against_passed:,}"
        ),
        _row("ratio", difference.ratio, "+.4f", "below 0 is better"),
        f"  {_conclusion(name, rival, difference)}",
    ]


def _conclusion(name: str, rival: str, difference: Difference) -> str:
    """Passes come first, as in the standings."""
    if lead := _sign(difference.pass_rate):
        return f"{name if lead > 0 else rival} is better: it passes more worlds."
    if lead := _sign(difference.ratio):
        cheaper = name if lead < 0 else rival
        return f"{cheaper} costs less, and neither clearly passes more worlds."
    return "These worlds do not tell them apart. More --worlds may."


def _sign(estimate: Estimate) -> int:
    """0 unless the whole interval is on one side of zero."""
    return ((estimate.low or 0) > 0) - ((estimate.high or 0) < 0)


def _row(title: str, estimate: Estimate, form: str, note: str) -> str:
    interval = "no interval"
    if estimate.low is not None:
        interval = f"{estimate.low:{form}} to {estimate.high:{form}}"
    return f"  {title:<11}{format(estimate.value, form):>8}  {f'({interval})':<22}  {note}"


def _when(cause: Cause) -> str:
    if cause.first_tick is None:
        return ""
    if cause.first_tick == cause.last_tick:
        return f", at tick {cause.first_tick}"
    return f", at ticks {cause.first_tick} to {cause.last_tick}"
