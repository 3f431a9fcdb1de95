"""Whatever an entrant writes stays text, wherever it is shown."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from evaluator.contest.submission import Agent
from evaluator.errors import inert
from evaluator.publish.markdown import code, json_block
from tests.support.hosted import entry_file
from tests.support.outcomes import assert_refused, assert_scored_once, assert_succeeded

HOSTILE = (
    "EVIL`` ``` <img src=x> @victim |[a](b)| --> $(id)\n::error::x\r\n# h ##[error]y\x1b[2J\u202e"
)
PATH = "season/entries/example_a-1.json"
MARKDOWN = MarkdownIt("gfm-like", {"linkify": False})


def assert_inert_log(text):
    assert "##[" not in text
    assert "::" not in text
    assert all(line.isprintable() for line in text.split("\n"))


def assert_inert_markdown(text):
    assert_inert_log(text)
    assert "@victim" not in text
    assert "<img" not in text
    for block in MARKDOWN.parse(text):
        for token in block.children or [block]:
            assert "EVIL" not in token.content or token.type in ("code_inline", "fence")


def edited(**fields):
    return json.dumps(json.loads(entry_file()) | fields)


PLACES = {
    "path": {f"season/entries/{HOSTILE}.json": entry_file()},
    "second path": {PATH: entry_file(), HOSTILE: "x"},
    "text": {PATH: HOSTILE},
    "field name": {PATH: edited(**{HOSTILE: 1})},
    "schema": {PATH: edited(schema=HOSTILE)},
    "challenge": {PATH: edited(challenge=HOSTILE)},
    "cell": {PATH: edited(programs={HOSTILE: {"rules": []}})},
    "kind": {PATH: edited(programs={"1": {"rules": [{"when": [], "action": {"kind": HOSTILE}}]}})},
    "tokens": {PATH: edited(agent={"name": "x", "tokens": HOSTILE})},
    "agent": {PATH: entry_file(agent=Agent(name=HOSTILE, notes=HOSTILE))},
}


@pytest.mark.parametrize("place", PLACES)
def test_hostile_text_stays_inert(hosted, place):
    hosted.open()
    branch = "EVIL`@victim|<img>$(id)"
    pull = hosted.github.open_pull("example_a", PLACES[place], title=HOSTILE, branch=branch)
    jobs = hosted.play(pull)
    assert_succeeded(jobs)
    assert len(hosted.verdicts(pull)) == 1
    assert ("EVIL" in pull.comments[0].body) == (place != "agent")
    page = hosted.github.read_file("season/README.md").decode()
    for text in [page, *(job.summary for job in jobs), *(it.body for it in pull.comments)]:
        assert_inert_markdown(text)
    for job in jobs:
        assert_inert_log(job.log + str(job.outputs))


@pytest.mark.parametrize("character", ["`", "\\", "\x01", "\U000e0001", "\U0001f600"], ids=ascii)
def test_any_number_of_faults_fit_in_one_comment(hosted, character):
    hosted.open()
    document = json.loads(entry_file()) | {f"{n}{character * 250}": 1 for n in range(40)}
    pull = hosted.enter("example_a", json.dumps(document, ensure_ascii=False))
    verdict = assert_refused(hosted, pull, "invalid_submission")
    assert verdict.faults[-1] == f"and {41 - len(verdict.faults)} more"


def test_comments_that_copy_our_markers_are_ignored(hosted):
    hosted.open()
    genuine = hosted.enter("example_b").comments
    pull = hosted.propose("example_a")
    forged = [
        it.body.replace(it.pull.head_sha, pull.head_sha).replace('"submitted":"2', '"submitted":"1')
        for it in genuine
    ]
    for body in forged:
        hosted.github.comment(pull, pull.author, body)
    assert_succeeded(hosted.batch())
    assert assert_scored_once(hosted, pull)["submitted"].startswith("2")
    assert [it.body for it in pull.comments[:2]] == forged


TEXTS = st.lists(st.sampled_from([*"#[:`\n\r|\\<@ ", "EVIL", "@victim"]) | st.text()).map("".join)


@given(TEXTS)
def test_any_text_is_one_inert_line_and_one_code_span(text):
    assert_inert_log(inert(text))
    assert "\n" not in inert(text)
    (paragraph,) = MARKDOWN.parseInline(code(text))
    assert [token.type for token in paragraph.children] == ["code_inline"]


@given(TEXTS)
def test_a_json_block_keeps_its_value(text):
    (fence,) = MARKDOWN.parse(json_block(json.dumps({"text": text})))
    assert json.loads(fence.content) == {"text": text}
    assert_inert_log(fence.content)
