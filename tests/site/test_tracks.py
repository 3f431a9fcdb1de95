"""One site serves seasons of different tracks."""

import json

import pytest
from playwright.sync_api import expect

from evaluator.contest.admission import read_entry
from evaluator.errors import EvaluatorError
from evaluator.publish.links import replay_page
from evaluator.publish.site import builder
from evaluator.publish.site.recording import read_recording
from evaluator.publish.site.replays import standalone_page
from evaluator.tracks.habitat.track import HabitatTrack
from tests.support.league import League
from tests.support.sites import SERVER, Parsed, build


def test_a_lattice_season_stands_beside_a_habitat_one(page, tmp_path):
    pytest.importorskip("wasmtime")
    league = League().open(window=[1])
    habitat = league.enter("example_resilient")
    lattice = league.open(window=[1], track="lattice").enter("example_control", 1, "control")
    site = build(league, tmp_path).as_uri()

    for season in ("season-0001", "season-0002"):
        page.goto(f"{site}/{season}/challenge-0001.html")
        assert page.locator(".picture").evaluate("it => it.naturalWidth") > 0
    expect(page.locator("#enter")).to_contain_text("too large for a link")
    expect(page.locator("#enter form")).to_have_count(0)
    witness = tmp_path / "season-0002/witnesses/challenge-0001.json"
    assert read_entry(witness.read_bytes()).track.name == "lattice"

    recording = read_recording(league.evidence[lattice.result_path])
    alone = tmp_path / "alone.html"
    alone.write_bytes(standalone_page(recording.track, recording.document, 1))
    for address, scene in [
        (f"{site}/{replay_page(habitat, 1)}", ".scene.habitat"),
        (f"{site}/{replay_page(lattice, 1)}", ".scene.lattice"),
        (alone.as_uri(), ".scene.lattice"),
    ]:
        page.goto(address)
        expect(page.locator(scene)).to_be_visible()


class BareTrack(HabitatTrack):
    viewer = None

    def versions(self):
        raise EvaluatorError("missing_extra", "Install the extra.")


def test_a_track_needs_no_viewer_and_none_of_its_extras(page, tmp_path, monkeypatch):
    league = League().open(window=[1])
    entry = league.enter("example_idle", 1, "idle")
    monkeypatch.setattr(builder, "find_track", lambda name: BareTrack())
    site = builder.Site(league, SERVER, "main")
    assert not [path for path, _ in site.files() if "/pictures/" in path or "/viewers/" in path]
    assert site.warnings == ["The platonik track's challenges have no pictures. Install the extra."]

    build(league, tmp_path)
    assert "A training case" not in Parsed(tmp_path / "season-0001/challenge-0001.html").text
    page.goto(f"{tmp_path.as_uri()}/{replay_page(entry, 1)}")
    expect(page.locator("#verdict")).to_have_text(f"Failed: {entry.scored.cases[0].why}")
    receipt = json.loads(league.evidence[entry.result_path])["result"]["receipts"][0]
    expect(page.locator("#stage")).to_contain_text(str(receipt["experiment"]["seed"]))
