"""`platonik enter`: from files to pull requests, verdicts and receipts."""

import sys
from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from evaluator.cli.command import NO, YES, execute, new_parser, show
from evaluator.cli.entries import (
    EntryFile,
    add_challenge_option,
    case_lines,
    load_entry,
    refusal_lines,
)
from evaluator.contest.ledger import has_signature, read_line
from evaluator.contest.records import Scored
from evaluator.contest.refusals import Refusal
from evaluator.contest.season import entry_name
from evaluator.documents import sha256
from evaluator.errors import EvaluatorError, inert
from evaluator.hosting.entering import Sender, Sent
from evaluator.hosting.entrant import Entrant
from evaluator.hosting.terminal import connect
from evaluator.publish.markdown import counted, ratio
from evaluator.publish.verdict import Result, Verdict


def main(argv: list[str]) -> int:
    about = "Check each entry and open its pull request. Repeating this never enters one twice."
    parser = new_parser("enter", about, _enter)
    parser.add_argument("files", nargs="+", metavar="FILE", help="each takes one attempt")
    add_challenge_option(parser)
    parser.add_argument("--repo", metavar="OWNER/NAME", help="default: this clone's origin")
    parser.add_argument(
        "--wait", type=_seconds, default=0, metavar="SECONDS", help="for the verdicts; default: 0"
    )
    parser.add_argument(
        "--receipts", type=Path, default="receipts", metavar="DIR", help="default: %(default)s"
    )
    parser.add_argument(
        "--again", action="store_true", help="open a new pull request for an entry that was refused"
    )
    return execute(parser, argv[1:])


def _seconds(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise ArgumentTypeError(f"{text!r} is not a whole number of seconds")
    return int(text)


def _enter(options: Namespace) -> int:
    # All are read first, so that a mistyped name stops the command before it spends an attempt.
    files = [_checked(name, options.challenge) for name in options.files]
    entrant = Entrant(connect(options.repo))
    sender = Sender(entrant, options.again)
    entries = []
    for name, file in zip(options.files, files, strict=True):
        if isinstance(file, Refusal):
            entries.append(Sent(None, Verdict.refusing(file)))
            continue
        entries.append(sent := sender.send(file.candidate, file.data))
        if sent.pull and not sent.verdict and (options.wait or len(files) > 1):
            print(f"{inert(name)}: waiting on {entrant.links.pull(sent.pull)}", file=sys.stderr)
    sender.await_verdicts(entries, options.wait)
    rows, paragraphs = [], []
    for name, sent in zip(options.files, entries, strict=True):
        result = sent.verdict and sent.verdict.result
        row = {
            "file": inert(name),
            "outcome": sent.outcome,
            "new": sent.new,
            "pull": sent.pull,
            "url": sent.pull and entrant.links.pull(sent.pull),
            "verdict": sent.verdict,
            "receipt_file": result and _save_receipt(entrant, result, options.receipts),
        }
        rows.append(row)
        paragraphs.append(f"{row['file']}: " + "\n".join(_lines(sent, row)))
    show(options, {"repository": entrant.github.name, "entries": rows}, "\n\n".join(paragraphs))
    return YES if all(it.outcome in ("scored", "waiting") for it in entries) else NO


def _checked(name: str, challenge: int | None) -> EntryFile | Refusal:
    try:
        return load_entry(name, challenge)
    except Refusal as refusal:
        return refusal


def _save_receipt(entrant: Entrant, result: Result, directory: Path) -> str:
    """Named for its contents, so that the line of a rewritten ledger never replaces it."""
    text = result.receipt.encode()
    line = read_line(text)
    key = entrant.contest.season(line.season).opened.public_key
    if not (isinstance(line.record, Scored) and has_signature(text, key)):
        message = f"The receipt in the verdict was not signed by {line.season}. Tell the organizer."
        raise EvaluatorError("invalid_receipt", message)
    name = entry_name(line.record.entrant, line.record.entry)
    path = directory / f"{line.season}-{name}-{sha256(text).removeprefix('sha256:')[:8]}.json"
    directory.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text + b"\n")
    return inert(str(path))


def _lines(sent: Sent, row: dict[str, Any]) -> list[str]:
    verdict = sent.verdict
    if verdict is None:
        if sent.closed:
            return ["its pull request was closed with no verdict.", f"  {row['url']}"]
        return [
            f"{'entered' if sent.new else 'already entered'}, and waiting to be scored.",
            f"  {row['url']}",
            "Repeat this command, with --wait SECONDS if you like, for the verdict and receipt.",
        ]
    lines = []
    if verdict.outcome == "refused":
        fix = verdict.fix or ""
        lines += refusal_lines(verdict.code or "", verdict.message or "", verdict.faults, fix)
        if sent.pull:
            lines.append(f"That is the verdict on {row['url']}. Add --again to open another.")
    if result := verdict.result:
        rank = f" Provisional rank {result.rank} on this challenge." if result.rank else ""
        lines += [
            f"{'scored' if sent.new else 'already scored'} as entry {result.entry} on "
            f"{inert(result.challenge)}: {result.cases_passed} of {len(result.cases)} cases "
            f"passed, ratio {ratio(result.ratio)}.{rank}",
            *case_lines(result.cases, "eval"),
            f"  Pull request: {row['url']}",
            f"  Result:       {inert(result.result_url)}",
            f"  Receipt:      {row['receipt_file']}",
        ]
    if verdict.outcome == "scored" and verdict.attempts_left is not None:
        lines.append(f"You have {counted(verdict.attempts_left, 'attempt')} left.")
    return lines
