"""A Lattice season is hosted by the same code as a habitat one, and beside it."""

import json

from tests.support.commands import platonik
from tests.support.hosted import entry_file
from tests.support.outcomes import assert_refused, assert_succeeded, charges


def test_both_tracks_are_open_at_once(hosted):
    hosted.open(allowance=1)
    early = hosted.enter("example_a", entry_file(1, "control", "lattice"))
    assert_refused(hosted, early, "season_not_open")
    assert_succeeded([hosted.step("open", "--track=lattice", "--challenges=1", "--finals-size=2")])
    habitat = hosted.enter("example_a")
    starter = hosted.propose("example_a", entry_file(1, "starter", "lattice"))
    assert hosted.play(starter)[0].outputs["requirements"] == "lattice"
    control = hosted.enter("example_b", entry_file(1, "control", "lattice"))
    told = [hosted.verdicts(pull)[0] for pull in (habitat, starter, control)]
    assert [(it.season[-1], it.result.cases_passed) for it in told] == [
        ("1", 4),
        ("2", 4),
        ("2", 0),
    ]
    assert told[1].result.ratio > 1_000_000
    assert len(charges(hosted, control, "season-0002")) == 1
    assert len(hosted.github.read_file("season/results/season-0002/example_a-1.json")) < 200_000

    # Each track keeps its own limit, though the screen fetches what either would take.
    assert_refused(hosted, hosted.enter("example_c", entry_file() + b" " * 70_000), "too_large")
    assert "--season season-0002 or season-0001" in hosted.admin("finish").log
    assert_succeeded([hosted.admin("finish", "--season 2")])
    assert (hosted.season("1").status, hosted.season("2").status) == ("open", "revealed")
    clone = hosted.clone()
    assert json.loads(platonik("audit", clone, "--json").stdout)["outcome"] == "passed"
    site = platonik("site", clone, "--out", hosted.directory / "site", "--json")
    assert json.loads(site.stdout)["replays"] == 3
