"""Platonik's published bundles, manifests, season results and boards."""

import json
from pathlib import Path

import pytest

from evaluator.contest.board import BoardEntry, season_board
from evaluator.contest.manifest import Manifest
from evaluator.contest.scoring import ChallengeResult
from evaluator.documents import convert, digest, pretty
from tests.support.outside import vectors

VECTORS = vectors("platonik.json")
REVEALED, OPENED, _ = VECTORS["manifests"]
RESULTS = {result["name"]: result for result in VECTORS["season_results"]}


@pytest.mark.parametrize("bundle", VECTORS["bundle_hashes"], ids=lambda it: it["challenge"])
def test_bundle_hashes(cli, bundle):
    assert digest(cli(f"challenge {bundle['challenge']}").document) == bundle["bundle_hash"]


@pytest.mark.parametrize("published", VECTORS["manifests"])
def test_manifests_are_shown_as_published(cli, published):
    Path("season").write_text(json.dumps(published["manifest"], sort_keys=True))
    shown = cli("season show season").out
    assert (shown.encode(), len(shown)) == (pretty(published["manifest"]), published["total_chars"])


def test_the_first_season_from_begin_to_reveal(cli):
    Path("salt").write_text(REVEALED["manifest"]["salt"])
    assert cli("season begin 1 1-32 8 --salt salt").save("open").document == OPENED["manifest"]
    assert cli("season reveal open --salt salt").save("done").document == REVEALED["manifest"]
    board = VECTORS["season_boards"][0]
    for name in board["results"]:
        published = RESULTS[name]
        assert (
            Path("entry").write_bytes(pretty(published["entry"])) == published["entry_total_chars"]
        )
        number = cli("season admit open results entry").document["entry"]
        reply = cli(f"season eval open entry {number} --salt salt").save(f"results/{number}.json")
        result = reply.document
        first = result["result"].pop("receipts")[0]
        assert (result, len(reply.out)) == (published["header"], published["total_chars"])
        assert first["experiment"] == published["first_receipt"]["experiment"]
    assert cli("season board done results").out.encode() == pretty(board["board"])


@pytest.mark.parametrize("published", VECTORS["season_boards"])
def test_boards_of_published_headers(published):
    manifests = {it["manifest"]["id"]: it["manifest"] for it in VECTORS["manifests"]}
    heads = [RESULTS[name]["header"]["result"] for name in published["results"]]
    entries = [
        BoardEntry.of(
            convert(ChallengeResult, {**it, "receipts": []}), (it["index"] - 1) % 32 // 8 + 1
        )
        for it in heads
    ]
    board = pretty(
        season_board(convert(Manifest, manifests[published["board"]["season"]]), entries)
    )
    assert (board, len(board)) == (pretty(published["board"]), published["total_chars"])
