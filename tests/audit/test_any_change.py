"""No single change to the evidence passes, and none makes the audit crash."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator.contest import paths
from evaluator.documents import pretty, sha256
from tests.audit.forgery import LEDGER, SEASON, finished, live

stages = st.sampled_from([live, finished])
ODD_VALUES = [
    *(None, True, 0, 1, 2, 33, 2**32, 2**64 - 1, 10**400, "", "x", "\x1b[2J", [], {}),
    *("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00", "github:eve", "season-0002"),
    *("sha256:" + "0" * 64, "0" * 64, "0" * 16),
]


@settings(max_examples=120)
@given(stages, st.randoms(use_true_random=True), st.integers(0, 3), st.binary(max_size=3))
def test_any_edit_of_any_file(stage, random, removed, added):
    files = stage()
    path = random.choice([*sorted(files), LEDGER, LEDGER])
    before = files[path]
    at = random.randrange(len(before) + 1)
    files[path] = before[:at] + added + before[at + removed :]
    assert (files.report().outcome == "passed") == (files[path] == before)


def test_any_file_deleted_and_any_line_dropped_or_repeated():
    for path in finished():
        files = finished()
        del files[path]
        assert files.report().outcome == "failed", path
    lines = finished()[LEDGER].splitlines(keepends=True)
    for at in range(len(lines)):
        for changed in (lines[:at] + lines[at + 1 :], lines[: at + 1] + lines[at:]):
            files = finished()
            files[LEDGER] = b"".join(changed)
            assert files.report().outcome == "failed", at


@settings(max_examples=30)
@given(st.data(), st.text("abc-01.", min_size=1), st.sampled_from(["", ".json", ".jsonl"]))
def test_any_copy_added(data, name, suffix):
    files = live()
    original = data.draw(st.sampled_from(sorted(files)))
    name = data.draw(st.sampled_from([name, "season-0002"]))
    files[f"{original.rpartition('/')[0]}/{name}{suffix}"] = files[original]
    assert files.report().outcome == "failed"


def slots(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, (dict, list)):
            yield from slots(value)


@settings(max_examples=150)
@given(st.randoms(use_true_random=True), st.booleans())
def test_nothing_that_the_key_can_sign_crashes_the_audit_or_reaches_the_terminal(random, in_finals):
    files = finished()
    lines, finals = files.lines(), json.loads(files[paths.finals(SEASON)])
    holder, key = random.choice(list(slots(finals if in_finals else random.choice(lines))))
    opened = dict(lines[0]["record"])
    alike = [it for it in ODD_VALUES if type(it) is type(holder[key])]
    holder[key] = random.choice(ODD_VALUES + alike * 8)
    if key in ("nonce", "record"):  # or there would be no key to sign with
        lines[0]["record"] = opened
    if in_finals:
        files[paths.finals(SEASON)] = pretty(finals)
        lines[-1]["record"]["finals_hash"] = sha256(pretty(finals))
    report = files.resign(lines, derive=False).report()
    notes = report.findings + report.not_established
    assert all((note.place + note.message).isprintable() for note in notes)
    if in_finals and files != finished():
        assert report.outcome == "failed"
