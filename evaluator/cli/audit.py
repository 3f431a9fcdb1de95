"""`platonik audit`."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from evaluator.cli.command import ERROR, NO, YES, execute, new_parser, positive, progress_bar, show
from evaluator.cli.files import RESULT_LIMIT, read_file
from evaluator.contest.audit.files import Page
from evaluator.contest.audit.history import History
from evaluator.contest.audit.receipts import find_receipts
from evaluator.contest.audit.report import Part, Report, SeasonSummary, merge, read_part
from evaluator.contest.audit.run import Audit
from evaluator.contest.audit.steps import Note
from evaluator.documents import canonical
from evaluator.errors import EvaluatorError, inert
from evaluator.hosting.clone import Clone
from evaluator.hosting.directory import Directory
from evaluator.parallel import Shard
from evaluator.publish.markdown import counted
from evaluator.publish.standings_page import LAYOUT, standings_page

_PAGE = Page(LAYOUT, standings_page)
_STATUS = {"passed": YES, "failed": NO, "incomplete": ERROR}
_NO_HISTORY = History(gap="An address gives one commit. Audit a `git clone` to check them all.")


def main(argv: Sequence[str]) -> int:
    about = (
        "Check every season of a contest. Exits 0 if it passes, 1 on a finding, and 2 if a check "
        "could not be made."
    )
    parser = new_parser("audit", about, _audit)
    add = parser.add_argument
    add("source", nargs="?", metavar="DIR|URL", help="a clone or a public repository; default: .")
    add("--repo", metavar="OWNER/NAME", help="check against its pull requests too")
    add("--receipt", metavar="FILE", help="check a saved ledger line or verdict comment too")
    add("--entry", metavar="SEASON/NAME", help="check the ledgers and only this entry's evidence")
    add("--workers", metavar="N", type=positive, help="processes; default: one for each core")
    add("--shard", metavar="I/N", help="do part I of N")
    add("--out", metavar="FILE", type=Path, help="where that part is saved")
    add("--merge", metavar="DIR", type=Path, help="report on the parts saved as DIR/*.json")
    return execute(parser, argv[1:])


def _audit(options: Namespace) -> int:
    if options.merge:
        return _conclude(options, _saved_parts(options))
    if options.out and options.shard is None:
        raise EvaluatorError("usage", "--out saves a shard, so it needs --shard I/N.")
    shard = Shard() if options.shard is None else Shard.parse(options.shard)
    with ExitStack() as resources:
        part = _prepare(options, resources).run(shard, options.workers, progress_bar)
    if options.shard is None:
        return _conclude(options, [part])
    if options.out:
        options.out.parent.mkdir(parents=True, exist_ok=True)
        options.out.write_bytes(canonical(part))
    findings = [note for note in part.notes if note.kind == "finding"]
    ending = (
        f"Shard {shard} has {counted(len(findings), 'finding')}. Only `platonik audit --merge` on "
        "every shard's --out file can pass a contest."
    )
    obstacles = [note for note in part.notes if note.kind == "obstacle"]
    show(
        options,
        part,
        _blocks(_section("Not established", obstacles), _section("Findings", findings), [ending]),
    )
    return NO if findings else YES


def _prepare(options: Namespace, resources: ExitStack) -> Audit:
    saved = None if options.receipt is None else read_file(options.receipt, RESULT_LIMIT)
    receipts = [] if saved is None else find_receipts(saved)
    source = options.source or "."
    if "://" in source:
        from evaluator.hosting.remote import Remote, new_client

        remote = Remote(source, resources.enter_context(new_client()))
        audit = Audit(remote, _PAGE, lambda: _NO_HISTORY, remote.commit)
    else:
        directory, clone = Directory(Path(source)), Clone(Path(source))
        audit = Audit(directory, _PAGE, clone.history, clone.commit())
    if options.repo is not None:
        from evaluator.hosting.pull_history import GitHubHistory
        from evaluator.hosting.terminal import connect

        audit = replace(audit, github=GitHubHistory(connect(options.repo, token_required=False)))
    entry = None if options.entry is None else inert(options.entry.lower().removesuffix(".json"))
    return replace(audit, receipts=receipts, entry=entry)


def _saved_parts(options: Namespace) -> list[Part]:
    others = "source", "repo", "receipt", "entry", "shard", "out"
    if any(getattr(options, name) is not None for name in others):
        raise EvaluatorError("usage", "--merge checks nothing itself, so it takes only --json.")
    return [read_part(str(it), it.read_bytes()) for it in sorted(options.merge.glob("*.json"))]


def _conclude(options: Namespace, parts: list[Part]) -> int:
    report = merge(parts)
    show(options, report, _text(report))
    return _STATUS[report.outcome]


def _text(report: Report) -> str:
    subject = report.subject
    head = [_season(season) for season in subject.seasons]
    if subject.commit:
        head.append(f"At commit {subject.commit}.")
    if subject.entry:
        head.append(f"Of the entries, only {subject.entry} was checked.")
    steps = [f"{it.step:>4}  {it.title:<22}{it.status}" for it in report.steps]
    ending = {
        "passed": "Passed: no finding.",
        "failed": f"FAILED: {counted(len(report.findings), 'finding')}.",
        "incomplete": "Not passed: no finding, but a check that was due could not be made.",
    }[report.outcome]
    return _blocks(
        head,
        steps if subject.seasons else [],
        _section("Listed", report.listed),
        _section("Not established", report.not_established),
        _section("Findings", report.findings),
        [ending],
    )


def _blocks(*blocks: list[str]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _section(title: str, notes: list[Note]) -> list[str]:
    return [f"{title}:", *map(_line, notes)] if notes else []


def _season(season: SeasonSummary) -> str:
    sizes = f"{counted(season.lines, 'line')}, {counted(season.entries, 'entry', 'entries')}"
    return f"{season.id}: {season.status or 'unreadable'}, {sizes}."


def _line(note: Note) -> str:
    return f"{note.step:>4}  " + ": ".join(filter(None, [note.place, note.message]))
