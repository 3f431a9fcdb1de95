import json
import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest

from evaluator.cli.track import main
from evaluator.rehearsal.track_check import limits, mutants
from tests.support.commands import platonik

SOURCE = Path(__file__).with_name("broken_tracks.py")
NAMES = [it.lower() for it in re.findall(r"^@fails.*\nclass (\w+)", SOURCE.read_text(), re.M)]


def failures(capsys, *arguments):
    status = main(["track", "check", *arguments, "--json"])
    report = json.loads(capsys.readouterr().out)
    failed = [it for it in report["checks"] if it["outcome"] == "failed"]
    assert (status, report["passed"]) == ((1, False) if failed else (0, True))
    return failed


@pytest.mark.parametrize("name", ["platonik", "lattice", "van-load"])
def test_sound_tracks_pass(name, install, capsys):
    install({"van-load": "van_load_track:Task"})
    assert failures(capsys, name) == []


@pytest.mark.parametrize("name", NAMES)
def test_each_flaw_is_found_and_explained(name, install, capsys, monkeypatch):
    shutil.copy(SOURCE, install({}))
    track, check, words = import_module("broken_tracks").BROKEN[name]
    install({name: f"broken_tracks:{track}"})
    if name == "endless":
        monkeypatch.setattr(mutants, "RUN_SECONDS", 0.05)
    first = failures(capsys, name)[0]
    assert first["check"] == check
    assert words in f"{first['problem']} {first['fix']}"


@pytest.mark.parametrize(
    ("limit", "words"), [("ENTRY_SECONDS", "An entry takes"), ("FINALS_SECONDS", "Finals of")]
)
def test_a_track_that_outlasts_a_limit_fails(limit, words, install, capsys, monkeypatch):
    install({"van-load": "van_load_track:Task"})
    monkeypatch.setattr(limits, limit, -1)
    (failure,) = failures(capsys, "van-load", "--challenge", "1", "--cases", "2")
    assert failure["check"] == "time"
    assert words in failure["problem"]


@pytest.mark.parametrize(
    ("source", "words"),
    [("def (", "SyntaxError"), ("import absent", "torn.py, line 1"), ("", "no attribute 'Task'")],
)
def test_a_track_that_does_not_import_gives_no_traceback(source, words, install):
    (install({"torn": "torn:Task"}) / "torn.py").write_text(source)
    done = platonik("rules", "--track", "torn")
    assert done.returncode == 2
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def test_an_absent_track_is_an_error_that_says_how_to_install_it(capsys):
    assert main(["track", "check", "absent"]) == 2
    assert "pip install ." in capsys.readouterr().err
