"""What a released evaluator stored must open, whole, in every later one.

`format-1.tar.xz` is `season-0001` as it was first committed. Never regenerate it.
"""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.commands import platonik
from tests.support.outside import ROOT

MANIFEST = "seasons/season-0001.json"
RESULTS = "season/results/season-0001"


@pytest.fixture
def frozen(tmp_path):
    subprocess.run(
        ["tar", "xf", Path(__file__).with_name("format-1.tar.xz")], cwd=tmp_path, check=True
    )
    return tmp_path


@pytest.mark.parametrize("hash_seed", ["0", "4242"])
def test_every_hash_is_reproduced(frozen, hash_seed):
    """The audit derives every case, receipt and final again, so these are golden values too."""
    done = platonik("audit", frozen, env={"PYTHONHASHSEED": hash_seed})
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_reader_takes_it(frozen):
    def output(*arguments):
        done = platonik(*arguments, cwd=frozen)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert output("season", "show", MANIFEST) == (frozen / MANIFEST).read_text()
    board = (frozen / "season/boards/season-0001.json").read_text()
    assert output("season", "board", MANIFEST, RESULTS) == board
    report = output("season", "verify", MANIFEST, f"{RESULTS}/example_resilient-1.json")
    assert json.loads(report)["derivation"] == "revealed"
    assert "github:example_resilient" in output("export", "--csv", "-")
    assert json.loads(output("site", "--out", "site", "--json"))["warnings"] == []


def test_the_shipped_example_is_that_season(frozen):
    stored = [path.relative_to(frozen) for path in frozen.rglob("*.json*")]
    assert len(stored) > 10
    assert [it for it in stored if (ROOT / it).read_bytes() != (frozen / it).read_bytes()] == []
