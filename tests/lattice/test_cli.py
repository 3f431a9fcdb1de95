import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

import evaluator
from evaluator.cli.lattice import main
from evaluator.tracks.lattice import grading, kit, witness
from tests.lattice.factories import belt, document, source
from tests.lattice.modules import ENDLESS, saying, wasm
from tests.support.commands import run

EXTRA = "numba", "numpy", "wasmtime"


@pytest.fixture
def lattice(tmp_path, monkeypatch, capfd):
    """Calls the command in a directory that holds `line.json`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "line.json").write_text(json.dumps(document([source(0, 0), belt(1, 0)], 1)))

    def call(line, module=None):
        if module is not None:
            (tmp_path / "m.wasm").write_bytes(module)
        monkeypatch.setattr(sys, "argv", ["lattice", *line.split()])
        try:
            status = main()
        except SystemExit as stop:
            status = stop.code
        return status, *capfd.readouterr()

    return call


def test_solve_prints_or_writes_the_same_document(lattice, tmp_path):
    status, printed, _ = lattice("solve --scenario line.json")
    assert (status, printed) == (0, json.dumps(json.loads(printed), indent=2) + "\n")
    news = "solved 1 snapshot(s) -> a/b/state.json\n"
    assert lattice("solve --scenario line.json --out a/b/state.json") == (0, "", news)
    assert (tmp_path / "a/b/state.json").read_text() == printed


def test_gen_reads_seeds_and_grids_in_either_spelling(lattice, tmp_path):
    _, printed, _ = lattice("gen --seed 255 --grid 9x5 --ticks 40")
    count = len(json.loads(printed)["entities"])
    news = f"generated a 9x5, 40-tick scenario with {count} entities -> s.json\n"
    assert lattice("gen --seed 0XfF --grid 9X5 --ticks 40 --out s.json") == (0, "", news)
    assert (tmp_path / "s.json").read_text() == printed
    default = json.loads(lattice("gen --seed 1")[1])
    assert (default["grid"], default["ticks"]) == ({"width": 64, "height": 64}, 100_000)


def test_the_schemas_describe_real_documents(lattice):
    lattice("gen --seed 1 --grid 48x32 --ticks 300 --out s.json")
    for name, line in (
        ("scenario", "gen --seed 1 --grid 48x32"),
        ("state", "solve --scenario s.json"),
    ):
        schema = json.loads(lattice(f"schema {name}")[1])
        assert schema["$schema"].endswith("2020-12/schema")
        jsonschema.validate(json.loads(lattice(line)[1]), schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate([{"tick": 1}], schema)


def test_run_prints_a_verdict_and_the_fuel(lattice):
    line = "run --module m.wasm --scenario line.json"
    status, printed, complaints = lattice(line, witness.module())
    assert (status, complaints) == (0, "")
    assert re.fullmatch(r"correct\nfuel: \d{1,3}(,\d{3})+\n", printed)
    verdict = "INCORRECT (expected 1 snapshots, submission returned 0)\nfuel: 4\n"
    assert lattice(line, saying(b"[]")) == (1, verdict, "")


def test_run_points_at_the_first_wrong_entity(lattice, tmp_path):
    (tmp_path / "slow.json").write_text(
        json.dumps(document([source(0, 0), belt(1, 0, "E", "slow")], 1))
    )
    answer = lattice("solve --scenario slow.json")[1].encode()
    status, printed, hint = lattice("run --module m.wasm --scenario line.json", saying(answer))
    sums = r"snapshot tick 1: expected fnv1a64:\w{16} got fnv1a64:\w{16}"
    assert status == 1
    assert re.fullmatch(rf"INCORRECT at snapshot tick 1 \({sums}\)\nfuel: 4\n", printed)
    assert hint.startswith(
        'first wrong: entities[1], at 1, 0, should be {"belt":{"left":[{"pos":128'
    )


@pytest.mark.parametrize(
    ("flags", "module", "said"),
    [
        ("--fuel-limit 1000", ENDLESS, "out_of_fuel: The module used up its 1,000 fuel"),
        ("--fuel-limit 0", wasm(), "out_of_fuel"),
        ("--max-memory-bytes 65535", wasm(), "out_of_memory"),
        ("--entry other", wasm(), "does not export other(i32, i32) -> i64"),
        ("", wasm("i32.const 0"), "type mismatch"),
        ("", saying(b'[{"tick": "1"}]'), "output[0].tick: Input should be a valid integer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_run_without_an_answer_is_an_error(lattice, flags, module, said):
    status, printed, error = lattice(f"run --module m.wasm --scenario line.json {flags}", module)
    assert (status, printed) == (1, "")
    assert error.startswith("Error: ")
    assert said in error


@pytest.mark.parametrize(
    "line",
    [
        "solve --scenario absent.json",
        "solve --scenario .",
        "solve --scenario line.json --out line.json/under",
        "run --module line.json --scenario line.json",
        "gen --seed x",
        f"gen --seed {2**64}",
        "gen --seed 1 --grid 2x9",
        "gen --seed 1 --grid 9",
        "gen --seed 1 --grid 99999x99999",
        "gen --seed 1 --ticks 0",
    ],
)
def test_bad_input_exits_1(lattice, line):
    status, printed, error = lattice(line)
    assert (status, printed, error[:7]) == (1, "", "Error: ")


@pytest.mark.parametrize(
    "line",
    ["", "mine", "solve", "schema x", "gen --seed 1 --ticks 1.5", "gen --seed 1 --layout ring"],
)
def test_bad_usage_exits_2(lattice, line):
    assert lattice(line)[:2] == (2, "")


def test_the_kit_is_labelled_answered_and_spares_an_edited_engine(lattice, tmp_path):
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit/engine.c").write_text("mine")
    assert "kept your kit/engine.c" in lattice("training --out kit")[2]
    assert (tmp_path / "kit/engine.c").read_text() == "mine"
    assert (tmp_path / "kit/RULES.md").read_text() == lattice("rules")[1]
    for name, idea, _ in kit.scenarios():
        assert idea in (tmp_path / "kit/README.md").read_text()
        solved = lattice(f"solve --scenario kit/{name}/scenario.json")[1]
        assert (tmp_path / "kit" / name / "expected.json").read_text() == solved


def test_grade_gives_a_score_only_to_a_correct_module(lattice, monkeypatch):
    trials = grading.held_out()[7:9]
    monkeypatch.setattr(grading, "held_out", lambda: trials)
    assert lattice("witness --out w/w.wasm")[0] == 0
    status, printed, _ = lattice("grade --module w/w.wasm")
    [fuel] = re.findall(r"stress small +pass +([\d,]+) fuel", printed)
    assert (status, printed.splitlines()[-1]) == (0, f"score: {fuel} fuel")
    status, printed, _ = lattice("grade --module m.wasm --json", saying(b"[]"))
    report = json.loads(printed)
    assert (status, report["correct"], report["score"]) == (1, False, None)
    assert report["scenarios"][0]["failure"]["cause"] == "wrong_count"


def test_help_loads_nothing_heavy():
    helped = run("lattice", "--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert (helped.returncode, "grade" in helped.stdout) == (0, True)
    assert not re.search("|".join([*EXTRA, "pydantic"]), helped.stderr)


@pytest.mark.parametrize(
    "program",
    [
        "from evaluator.cli.lattice import main; sys.exit(main())",
        "from evaluator.tracks.lattice.track import LatticeTrack; LatticeTrack().versions()",
    ],
)
def test_without_the_extra_it_says_how_to_install_it(lattice, program):
    hidden = f"import sys; sys.modules.update(dict.fromkeys({EXTRA})); {program}"
    command = [sys.executable, "-c", hidden, "solve", "--scenario", "line.json"]
    failed = subprocess.run(command, capture_output=True, text=True)
    assert failed.returncode == 1
    assert failed.stderr.endswith('run: pip install ".[lattice]"\n')


def test_paths_are_used_as_typed(lattice):
    news = "solved 1 snapshot(s) -> ./o//x.json\n"
    assert lattice("solve --scenario line.json --out ./o//x.json") == (0, "", news)
    assert lattice("solve --scenario line.json/")[:2] == (1, "")
    assert lattice("solve --scenario line.json --out new/")[:2] == (1, "")
    assert not Path("new").exists()


def test_a_scenario_may_come_through_a_pipe(lattice):
    piped = run("lattice", "solve", "--scenario", "/dev/stdin", input=Path("line.json").read_text())
    assert piped.stdout == lattice("solve --scenario line.json")[1] != ""


def test_the_memory_limit_has_64_bits(lattice):
    line = "run --module m.wasm --scenario line.json --max-memory-bytes"
    assert lattice(f"{line} {2**64 - 1}", witness.module())[0] == 0
    assert lattice(f"{line} {2**64}")[0] == 2


@pytest.mark.parametrize("line", ["--version", "schema state"])
def test_output_that_cannot_be_written_is_one_error(line):
    with Path(__file__).open() as unwritable:
        streams = {"capture_output": False, "stdout": unwritable, "stderr": subprocess.PIPE}
        done = run("lattice", *line.split(), env={"PYTHONUNBUFFERED": ""}, **streams)
    assert (done.returncode, done.stderr[:6], done.stderr.count("\n")) == (1, "Error:", 1)


def test_a_changed_constant_renews_the_compiled_engine(lattice, tmp_path):
    def solve():
        code = "from evaluator.cli.lattice import main; main()"
        command = [sys.executable, "-c", code, "solve", "--scenario", "line.json"]
        return subprocess.check_output(command, env=os.environ | {"PYTHONPATH": "."}, text=True)

    shutil.copytree(Path(evaluator.__file__).parent, tmp_path / "evaluator")
    assert '"pos": 128' in solve()
    constants = tmp_path / "evaluator/tracks/lattice/prototypes.py"
    constants.write_text(constants.read_text().replace("ENTRY = 192", "ENTRY = 96"))
    assert '"pos": 32' in solve()
