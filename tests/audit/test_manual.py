"""docs/auditors.md says what the code does."""

import re
import shlex
from pathlib import Path
from typing import get_args

from evaluator.contest.audit.steps import TITLES, Step
from evaluator.contest.ledger import Line
from evaluator.contest.records import CaseScore, LedgerRecord, Terms
from tests.audit.forgery import finished

MANUAL = (Path(__file__).parents[2] / "docs/auditors.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)


def test_the_steps_are_numbered_alike():
    rows = re.findall(r"^\| ([0-9]+) \| \*\*(.+?)\*\* \|", MANUAL, re.MULTILINE)
    assert rows == [(str(step), TITLES[step]) for step in Step]


def test_every_field_of_a_line_is_named():
    shapes = [Line, Terms, CaseScore, *get_args(LedgerRecord)]
    assert not [name for it in shapes for name in it.model_fields if f"`{name}`" not in MANUAL]


def test_its_commands_and_its_independent_checker_run(tmp_path, monkeypatch, command, capsys):
    monkeypatch.chdir(finished().write(tmp_path))
    lines = "".join(blocks("sh")).splitlines()
    assert [command(*shlex.split(line)[2:]).status for line in lines] == [0, 0, 0, 0]
    [checker] = blocks("python")
    exec(checker, {})
    assert capsys.readouterr().out == "7 lines hold\n"
