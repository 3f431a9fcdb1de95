"""Input past a limit is refused within a cap on memory and processor time."""

import resource
import sys

import pytest

from tests.support.commands import run
from tests.support.outside import ROOT

MANIFEST = ROOT / "seasons/season-0001.json"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.fixture
def inputs(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(8 * 2**30)  # sparse, so it takes no room
    (tmp_path / "deep").write_text("[" * 30_000 + "]" * 30_000)
    (tmp_path / "128-deep").write_text("[" * 128 + "]" * 128)
    (tmp_path / "digits").write_text('{"version":' + "9" * 60_000 + "}")
    (tmp_path / "salt").write_text("0" * 64)
    return tmp_path


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("platonik check huge", "too_large"),
        ("platonik check deep", "127 levels"),
        ("platonik check 128-deep", "127 levels"),
        ("platonik practice huge", "larger than"),
        ("platonik run huge", "input_limit"),
        ("platonik run deep", "127 levels"),
        ("platonik run digits", "invalid_json"),
        ("platonik verify huge", "input_limit"),
        ("platonik replay huge", "larger than"),
        ("platonik replay deep", "250 levels"),
        ("platonik season verify {manifest} huge", "input_limit"),
        ("platonik season reveal {manifest} --salt huge", "input_limit"),
        ("platonik season begin 1 1-9999 8 --salt salt", "at most 256"),
        ("platonik season begin 1 1 257 --salt salt", "1 to 256"),
        ("platonik audit {root} --receipt huge", "larger than"),
        ("platonik rehearse --out out --entry a=huge", "larger than"),
        ("lattice solve --scenario huge", "larger than"),
        ("lattice solve --scenario deep", "127 levels"),
        ("lattice grade --module huge", "larger than"),
        ("lattice gen --seed 1 --grid 99999x99999", "512"),
    ],
)
def test_a_quick_clear_refusal(inputs, command, says):
    words = [word.format(manifest=MANIFEST, root=ROOT) for word in command.split()]
    done = run(*words, cwd=inputs, preexec_fn=capped)
    assert done.returncode in (1, 2)
    assert says in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
