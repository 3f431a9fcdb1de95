"""Offline commands load no GitHub, HTTP or Lattice library."""

import re

import pytest

from tests.support.commands import platonik
from tests.support.hosted import entry_file
from tests.support.outside import ROOT

HEAVY = {"github", "requests", "urllib3", "httpx", "numba", "numpy", "llvmlite", "wasmtime"}
RESULTS = ROOT / "season/results/season-0001"
MANIFEST = ROOT / "seasons/season-0001.json"

COMMANDS = [
    ["--help"],
    ["host", "--help"],
    ["rules", "1"],
    ["check", "entry.json"],
    ["practice", "entry.json", "--worlds", "20", "--workers", "1"],
    ["replay", RESULTS / "example_resilient-1.json"],
    ["schema", "submission"],
    ["challenge", "eval", "challenge-0001", "entry.json"],
    ["season", "board", MANIFEST, RESULTS],
    ["audit", ROOT, "--entry", "season-0001/example_resilient-1"],
    ["site", ROOT, "--out", "site"],
    ["export", ROOT, "--csv", "standings.csv"],
    ["init", "contest"],
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_an_offline_command_stays_light(command, tmp_path):
    (tmp_path / "entry.json").write_bytes(entry_file())
    done = platonik(*command, cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0, done.stdout
    loaded = set(re.findall(r"(?m)^import time:.*\| +(\w+)", done.stderr))
    assert "evaluator" in loaded
    assert loaded & HEAVY == set()
