import json
import tracemalloc
from pathlib import Path

import pytest

from evaluator.contest.admission import read_entry
from evaluator.contest.manifest import root_of
from evaluator.contest.practice import RECEIPTS_LIMIT, practise
from evaluator.contest.tally import Outcome, Tally
from evaluator.track import find_case
from tests.support.commands import platonik
from tests.support.hosted import entry_file


def test_the_figures_are_the_seasons_own_tally():
    entry = read_entry(entry_file(1, "compact"))
    track, root, outcomes = entry.track, root_of(["season-practice-v1", 1, 5]), []
    for ordinal in range(60):
        found = find_case(track, entry.challenge, root, ordinal)
        run = track.run(found.case, entry.submission.programs)
        outcomes.append(Outcome(run.passed, run.work, found.par))
    tally, report = Tally.of(outcomes), practise(entry, 5, 60, workers=1).entry
    assert 0 < report.passed == tally.cases_passed < 60
    assert report.ratio.value == tally.cost / tally.par
    assert sum(cause.count for cause in report.failures) == 60 - report.passed


def test_the_report_depends_on_the_printed_seed_alone(entry):
    command = ["practice", entry(1, "compact"), "--worlds", 70, "--against", entry(), "--json"]
    first = platonik(*command, "--workers", 3).stdout
    seed = json.loads(first)["seed"]
    assert platonik(*command, "--workers", 1, "--seed", seed).stdout == first


def test_a_comparison_is_paired_and_says_which_is_better(cli, entry):
    command = ["practice", entry(1, "compact"), "--seed", 1, "--worlds", 40, "--workers", 1]
    report = cli(*command, "--against", entry(9), "--json").json
    assert report["against"]["passed"] == 40
    assert report["against"]["ratio"] == {"value": 1, "low": None, "high": None}
    difference = report["difference"]
    assert difference["ratio"]["value"] == pytest.approx(report["entry"]["ratio"]["value"] - 1)
    assert difference["only_against_passed"] == 40 - report["entry"]["passed"]
    assert "witness-1.json is better: it passes more" in cli(*command, "--against", entry()).out
    assert "do not tell them apart" in cli(*command, "--against", command[1]).out


def test_failures_are_explained_and_a_few_are_saved(cli, entry):
    command = ["practice", entry(33, "idle"), "--seed", 2, "--worlds", 50, "--workers", 1]
    done = cli(*command, "--save-failures", "new/failures", "--json")
    cause, saved = done.json["entry"]["failures"][0], done.json["saved"]
    example = cause["examples"][0]
    assert done.status == 0
    assert cause["first_tick"] <= example["tick"] <= cause["last_tick"]
    assert 0 < len(saved) <= RECEIPTS_LIMIT
    assert sorted(saved) == sorted(map(str, Path("new/failures").iterdir()))
    assert saved[0].endswith(f"-seed-2-world-{example['world']}.json")
    for path in saved:
        assert json.loads(Path(path).read_bytes())["result"]["outcome"]["passed"] is False
    text = cli(*command).out
    assert f"{cause['count']} failed: {cause['cause']}" in text
    assert example["detail"] in text


def test_memory_does_not_grow_with_the_worlds(monkeypatch):
    entry = read_entry(entry_file(33, "idle"))
    found = find_case(entry.track, entry.challenge, 0, 0)
    run = entry.track.run(found.case, entry.submission.programs)
    monkeypatch.setattr("evaluator.contest.practice.find_case", lambda *_: found)
    monkeypatch.setattr(type(entry.track), "run", lambda *_: run)

    def peak(worlds):
        tracemalloc.start()
        practise(entry, 0, worlds, workers=1)
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(2_000) + 10_000 > peak(20_000)


@pytest.mark.parametrize(
    "arguments",
    [["--worlds", 0], ["--worlds", 10**9], ["--seed", -1], ["--seed", 2**64], ["--against", "no"]],
)
def test_bad_arguments_are_errors(cli, entry, arguments):
    done = cli("practice", entry(), *arguments)
    assert (done.status, done.out) == (2, "")


def test_a_faulty_rival_is_named(cli, entry):
    done = cli("practice", entry(), "--against", entry(33))
    assert done.status == 2
    assert "witness-33.json: The programs are illegal in challenge-0001" in done.err


def test_a_bare_module_is_practised(cli):
    pytest.importorskip("wasmtime")
    from evaluator.tracks.lattice import witness

    Path("engine.wasm").write_bytes(witness.module())
    done = cli("practice", "engine.wasm", "--challenge", 1, "--worlds", 2, "--workers", 1, "--json")
    assert (done.json["track"], done.json["entry"]["passed"]) == ("lattice", 2)


def test_the_witness_is_a_rival_by_name_unless_a_file_has_that_name(cli, entry):
    command = ["practice", entry(9, "compact"), "--seed", 1, "--worlds", 12, "--workers", 1]
    by_name = [*command, "--json", "--against", "witness"]
    assert cli(*by_name).json == cli(*command, "--json", "--against", entry(9)).json
    Path("witness").write_bytes(entry_file(9, "idle"))
    assert cli(*by_name).json["against"]["passed"] == 0


def test_a_long_run_shows_life_without_a_terminal(cli, entry, monkeypatch):
    command = ["practice", entry(), "--seed", 1, "--worlds", 4, "--workers", 1, "--json"]
    monkeypatch.setattr("evaluator.cli.practice.monotonic", lambda: 0)
    quick = cli(*command)
    monkeypatch.setattr("evaluator.cli.practice.monotonic", iter(range(0, 99, 3)).__next__)
    slow = cli(*command)
    assert (quick.err, slow.err) == ("", "Practising: 50% of 4 worlds\n")
    assert slow.out == quick.out
    assert "default: 200" in cli("practice", "--help").out
