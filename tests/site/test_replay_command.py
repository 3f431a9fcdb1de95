import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator.cli import replay
from evaluator.documents import canonical
from evaluator.errors import EvaluatorError
from evaluator.publish.site.recording import read_recording
from evaluator.track import find_track
from evaluator.tracks.habitat.track import run_world
from tests.support.league import League


@pytest.fixture(scope="module")
def result():
    league = League().open(window=[1])
    return json.loads(league.evidence[league.enter("example_idle", 1, "idle").result_path])


@pytest.fixture
def run(tmp_path, capsys):
    def replayed(document, *options):
        file = tmp_path / "result.json"
        file.write_bytes(document if isinstance(document, bytes) else canonical(document))
        return replay.main(["replay", str(file), *map(str, options)]), *capsys.readouterr()

    return replayed


def test_each_kind_of_file_gives_the_tracks_account(run, result):
    receipt = result["result"]["receipts"][2]
    account = find_track("platonik").narrate(receipt).rstrip("\n") + "\n"
    assert run(receipt) == (0, account, "")
    assert run(json.dumps(receipt, indent=1).encode("utf-16")) == (0, account, "")
    status, text, _ = run(result, "--case", 3)
    assert text.startswith(f"case 1: failed, {result['result']['cases'][0]['work']:,} work\n")
    assert text.endswith("\n\n" + account)
    assert run(result["result"], "--case", 3) == (status, text, "")


def test_the_first_failure_is_shown_unless_a_case_is_named(run, result):
    cases = [{**it, "passed": n == 0} for n, it in enumerate(result["result"]["cases"])]
    report = json.loads(run({**result["result"], "cases": cases}, "--json")[1])
    assert (report["track"], report["case"], report["cases"]) == ("platonik", 2, cases)
    assert run(result, "--case", 5) == (2, "", "error: There is no case 5: the file has 4.\n")


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (b"", "is empty"),
        (b"[" * 100_000, "nested more than"),
        ([1], "names no receipt or result"),
        ({"schema": "platonik-challenge-submission-v1"}, "programs: is missing"),
        ({"schema": "other-receipt-v1"}, 'No track named "other"'),
        ({"schema": "platonik-receipt-v1"}, "experiment: is missing"),
        ({"schema": "\x1b[2J##[error]-receipt-v1"}, "names no receipt"),
    ],
    ids=range(7),
)
def test_a_wrong_file_gets_its_cause_and_no_page(run, tmp_path, document, message):
    status, text, error = run(document, "--out", tmp_path / "page.html")
    assert (status, text) == (2, "")
    assert message in error
    assert "\x1b" not in error
    assert "##[" not in error
    assert not (tmp_path / "page.html").exists()


def test_a_result_needs_a_receipt_of_one_track_for_each_case(run, result):
    receipts = result["result"]["receipts"]
    assert "one for each case" in run({**result["result"], "receipts": receipts[:3]})[2]
    mixed = [*receipts[:3], {"schema": "lattice-receipt-v1"}]
    assert "of one track" in run({**result["result"], "receipts": mixed})[2]


def test_a_page_never_takes_the_place_of_a_result(run, result, tmp_path):
    status, _, error = run(result, "--out", tmp_path / "result.json")
    assert status == 2
    assert "should name an .html file" in error
    assert json.loads((tmp_path / "result.json").read_bytes()) == result


@pytest.fixture(scope="module")
def short_receipt():
    track = find_track("platonik")
    world = next(filter(None, (track.draw(track.challenge(33), seed) for seed in range(99))))
    run = run_world(world._replace(ticks=2, events=()), receipt=True)
    return run.receipt.seal(track.name).document


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


@settings(max_examples=300)
@given(st.data(), st.sampled_from([0, 255, 2**32 - 1, [], None, "\x1b[2J\r::x ##[y]\u202e"]))
def test_a_damaged_receipt_gives_inert_text_or_an_error(short_receipt, data, value):
    receipt = json.loads(short_receipt)
    found = list(places(receipt))
    node, key = found[data.draw(st.integers(0, len(found) - 1))]
    node[key] = value
    try:
        text = read_recording(canonical(receipt)).narrate(1)
    except EvaluatorError as error:
        text = str(error)
    assert text.replace("\n", "").isprintable()
    assert "##[" not in text
    assert "::" not in text
