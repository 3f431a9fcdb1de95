"""Bad input gets a clear refusal that costs no attempt."""

import json
import re

import pytest

from evaluator.contest.refusals import FIXES
from evaluator.rehearsal.standin import executable, submodule, symlink
from tests.support.hosted import entry_file
from tests.support.outcomes import assert_refused, assert_scored_once, assert_waiting
from tests.support.outside import ROOT

PATH = "season/entries/example_a-1.json"
SOUND = entry_file()


def edited(**fields):
    return json.dumps(json.loads(SOUND) | fields).encode()


def with_rules(*rules):
    return edited(programs={"1": {"rules": list(rules)}})


WAIT = {"when": [], "action": {"kind": "wait"}}
ROUTE = {"when": [], "action": {"kind": "route", "valve": 30, "bit": {"kind": "memory", "slot": 0}}}

CASES = {
    "empty": ({PATH: b""}, "invalid_json", "is empty"),
    "cut short": ({PATH: SOUND[:200]}, "invalid_json", "line "),
    "fenced": ({PATH: b"```json\n" + SOUND + b"```"}, "invalid_json", "code fence"),
    "latin-1": ({PATH: SOUND.replace(b"0001", b"\xe9")}, "invalid_json", "UTF-8"),
    "binary": ({PATH: bytes(range(256))}, "invalid_json", "not valid JSON"),
    "deep": ({PATH: b"[" * 60_000}, "invalid_json", "nested"),
    "oversize": ({PATH: SOUND + b" " * 65_536}, "too_large", "65,536"),
    "a list": ({PATH: b"[]"}, "invalid_submission", "should be an object"),
    "typo": ({PATH: edited(agnet={})}, "invalid_submission", 'nearest valid: "agent"'),
    "schema": ({PATH: edited(schema="v2")}, "unknown_schema", "names no track"),
    "foundry": ({PATH: edited(challenge="challenge-0065")}, "unknown_challenge", "challenge-0065"),
    "bare id": ({PATH: edited(challenge="7")}, "unknown_challenge", '"challenge-0007"'),
    "unlisted": ({PATH: entry_file(2)}, "challenge_not_in_season", '"challenge-0001"'),
    "33 rules": ({PATH: with_rules(*[WAIT] * 33)}, "illegal_program", "programs.1.rules"),
    "no valve": ({PATH: with_rules(ROUTE)}, "illegal_program", "rules[0]"),
    "wrong cell": ({PATH: SOUND.replace(b'"1":', b'"2":')}, "illegal_program", "programs"),
    "other login": ({"season/entries/example_b-3.json": SOUND}, "wrong_name", "example_a-3.json"),
    "upper case": ({"season/entries/Example_A-1.json": SOUND}, "wrong_name", PATH),
    "number 0": ({"season/entries/example_a-0.json": SOUND}, "wrong_name", PATH),
    "subfolder": ({"season/entries/new/example_a-1.json": SOUND}, "wrong_folder", PATH),
    "second file": ({PATH: SOUND, "notes.md": "x"}, "other_changes", "notes.md"),
    "symlink": ({PATH: symlink("../README.md")}, "not_regular_file", "120000"),
    "submodule": ({PATH: submodule("1" * 40)}, "not_regular_file", "160000"),
    "executable": ({PATH: executable(SOUND)}, "not_regular_file", "100755"),
}


@pytest.mark.parametrize(("files", "code", "says"), CASES.values(), ids=CASES)
def test_a_refusal_names_its_cause_and_costs_nothing(hosted, files, code, says):
    hosted.open()
    tip = hosted.github.tip()
    pull = hosted.github.open_pull("example_a", files)
    (screen,) = hosted.play(pull)
    assert screen.status == 0, screen.log
    verdict = assert_refused(hosted, pull, code)
    assert says in " ".join([verdict.message, *verdict.faults])
    assert (verdict.attempts_left, verdict.fix) == (8, FIXES[code])
    assert f"docs/refusals.md#{code}" in pull.comments[0].body
    assert hosted.github.tip() == tip
    assert len(hosted.github.requests()) <= 16
    if code in ("too_large", "not_regular_file"):
        assert "git/get-blob" not in [it.operation for it in hosted.github.log]


def test_the_first_entry_is_still_on_the_branch(hosted):
    hosted.open()
    hosted.enter("example_a", branch="main")
    second = hosted.enter("example_a", entry_file(33), branch="main")
    assert "new branch" in assert_refused(hosted, second, "earlier_entry_on_branch").fix


def test_editing_evidence_is_refused(hosted):
    hosted.open()
    hosted.enter("example_a")
    pull = hosted.github.open_pull(
        "example_a", {"season/entries/season-0001/example_a-1.json": "{}"}
    )
    hosted.play(pull)
    assert_refused(hosted, pull, "not_added")


def test_who_and_where(hosted):
    hosted.open(roster=[])
    hosted.github.commit({"other.txt": "x"}, branch="other")
    assert_refused(hosted, hosted.enter("example_a", base="other"), "wrong_base")
    assert_refused(hosted, hosted.enter("example[bot]"), "not_a_person")
    assert_refused(hosted, hosted.enter("example_a"), "not_enrolled")


def test_no_season_is_open(hosted):
    league = hosted.league().open()
    league.reveal()
    hosted.commit(league)
    verdict = assert_refused(hosted, hosted.enter("example_a"), "season_not_open")
    assert verdict.attempts_left is None


def test_other_pull_requests_are_left_alone(hosted):
    hosted.open()
    hosted.github.account("example_maintainer", role="write")
    for pull in (
        hosted.github.open_pull("example_a", {"docs/typo.md": "x"}),
        hosted.github.open_pull("example_maintainer", {PATH: SOUND, "README.md": "x"}),
    ):
        hosted.play(pull)
        hosted.batch()
        assert_waiting(hosted, pull)
        assert pull.comments == []
    assert_scored_once(hosted, hosted.enter("example_maintainer"))


def test_a_member_of_the_organization_is_an_entrant_like_any_other(hosted):
    hosted.open()
    hosted.github.account("example_a").is_member = True
    pull = hosted.github.open_pull("example_a", {PATH: SOUND, ".DS_Store": "x"})
    hosted.play(pull)
    assert_refused(hosted, pull, "other_changes")


def test_every_code_has_its_place_in_the_docs():
    page = (ROOT / "docs/refusals.md").read_text()
    assert re.findall(r'<a name="(\w+)">', page) == list(FIXES)
