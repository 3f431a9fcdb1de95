"""Step 12, with receipts as people save them."""

import json
from functools import cache

import pytest

from evaluator.contest import paths
from evaluator.contest.audit.receipts import find_receipts
from evaluator.errors import EvaluatorError
from evaluator.publish.comments import scored_comment
from evaluator.publish.links import Links
from evaluator.publish.verdict import read_verdict
from tests.audit.forgery import SEASON, Files, failed_steps, played


@cache
def told():
    league = played()
    entry = league.season.entries[-1]
    comment = scored_comment(Links("example-org/example-contest"), league.season, entry)
    return league.all_files(), entry.text.decode(), comment


def findings(files, saved):
    report = files.report(receipts=find_receipts(saved.encode()))
    assert failed_steps(report) in ([], [12])
    return " ".join(note.message for note in report.findings)


FORMS = {
    "line": lambda line, _: line,
    "quoted in a mail": lambda line, _: f"> Keep this:\r\n> {line}  \r\n",
    "indented and sorted": lambda line, _: json.dumps(json.loads(line), indent=2, sort_keys=True),
    "comment": lambda _, comment: comment.replace("\n", "\r\n"),
    "verdict": lambda _, comment: read_verdict(comment).model_dump_json(),
    "the API's comments": lambda _, comment: json.dumps([{"body": '{"'}, {"body": comment}]),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_it(form, encoding):
    _, line, comment = told()
    [receipt] = find_receipts(FORMS[form](line, comment).encode(encoding))
    assert json.loads(receipt) == json.loads(line)


@pytest.mark.parametrize("form", ["line", "indented and sorted"])
def test_a_receipt_that_the_ledger_holds(form, tmp_path, audit):
    files, line, comment = told()
    (tmp_path / "receipt").write_text(FORMS[form](line, comment))
    printed = audit(Files(files).write(tmp_path), "--receipt", tmp_path / "receipt")
    assert printed.status == 0
    assert 12 not in printed.steps("not_established")


def test_a_shortened_ledger():
    files = Files(told()[0])
    del files[paths.entry(SEASON, "bob-1")], files[paths.result(SEASON, "bob-1")]
    assert "shortened" in findings(files.resign(files.lines()[:3]), told()[1])


def test_a_rewrite_of_any_earlier_line():
    assert "rewritten" in findings(Files(told()[0]).rerecord(2, approver="eve"), told()[1])


def test_a_ledger_under_another_key():
    files = Files(told()[0])
    assert "replaced" in findings(files.resign(files.lines(), secret=bytes(32)), told()[1])


def test_a_deleted_season():
    assert "no ledger" in findings(Files(), told()[1])


def test_an_altered_receipt_is_not_taken_for_proof():
    altered = told()[1].replace('"entry":1', '"entry":2')
    assert "not signed" in findings(Files(told()[0]), altered)


@pytest.mark.parametrize(
    "saved",
    [b"", b"\xff\xfe\x00", b'{"a":' * 10**5, b'{"' * 10**5, b'{"format":1,"signature":"\\ud800"}'],
    ids=range(5),
)
def test_a_file_without_a_line_is_an_error(saved):
    with pytest.raises(EvaluatorError, match="no whole ledger line"):
        find_receipts(saved)
