import json
from functools import cache

import pytest
from jsonschema import Draft202012Validator

from evaluator.contest import paths
from evaluator.contest.refusals import Refusal
from evaluator.contest.submission import Agent
from evaluator.publish.comments import refused_comment, scored_comment
from evaluator.publish.links import Links
from evaluator.publish.schemas import DOCUMENTS
from evaluator.publish.verdict import Sighting
from evaluator.track import find_track
from tests.support.league import League


@cache
def real_documents(track):
    """By name, from a finished season with an entry that wins and one that loses."""
    installed = find_track(track)
    last = installed.challenges[-1 if track == "platonik" else 0]
    league = League().open(sorted({1, last.index}), track, finals_size=1)
    entries = [
        league.enter("ada", last.index, agent=Agent(name="Ada", tokens=5)),
        league.enter("bob", 1, installed.control(installed.challenge(1))),
    ]
    season, links = league.season, Links("example/contest")
    sighting = Sighting(head="0" * 40, submitted=league.time)
    comments = [
        scored_comment(links, season, entries[1]),
        refused_comment(links, None, 1, Refusal("late", "Late."), sighting),
    ]
    league.rule("voided", "bob")
    league.finish()
    files = {path: data for path, data in league.all_files().items() if path.endswith(".json")}
    files = {path: json.loads(data) for path, data in files.items()}
    results = [files[entry.result_path] for entry in entries]
    return {
        "submission": [files[entry.entry_path] for entry in entries],
        "result": results,
        "challenge-result": [result["result"] for result in results],
        "receipt": [result["result"]["receipts"][0] for result in results],
        "manifest": [files[paths.manifest(season.id)]],
        "board": [files[paths.board(season.id)]],
        "ledger": [json.loads(text) for text in season.texts],
        "finals": [files[paths.finals(season.id)]],
        "verdict": [json.loads(it.split("```json")[1].split("```")[0]) for it in comments],
    }


def shortened(document):
    """Frames are alike, and slow to validate, so a long list keeps only its ends."""
    if isinstance(document, list):
        kept = document if len(document) < 20 else [*document[:2], *document[-2:]]
        return [shortened(item) for item in kept]
    if isinstance(document, dict):
        return {key: shortened(value) for key, value in document.items()}
    return document


@pytest.mark.parametrize("track", ["platonik", "lattice"])
@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_schema_takes_real_documents_and_refuses_others(cli, name, track):
    if track == "lattice":
        pytest.importorskip("wasmtime")
    schema = cli("schema", name, "--track", track).json
    Draft202012Validator.check_schema(schema)
    validator, documents = Draft202012Validator(schema), real_documents(track)
    for document in documents[name]:
        validator.validate(shortened(document) if name.endswith("result") else document)
    for other in documents.keys() - {name}:
        assert not validator.is_valid(documents[other][0])


def test_the_submission_schema_knows_the_language(cli):
    validator = Draft202012Validator(cli("schema", "submission").json)
    witness = cli("rules", 1, "--witness").out
    assert validator.is_valid(json.loads(witness))
    for right, wrong in (('"pickup"', '"grab"'), ("0001", "0065"), ("-v1", "-v2")):
        assert not validator.is_valid(json.loads(witness.replace(right, wrong)))


def test_the_names_are_listed(cli):
    assert list(cli("schema", "--json").json) == list(DOCUMENTS)
    assert cli("schema", "nothing").status == 2
