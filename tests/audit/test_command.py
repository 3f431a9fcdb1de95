"""Exit statuses, one entry, shards, and what an audit loads and keeps."""

import shutil
import tracemalloc

import pytest

from evaluator.contest import paths
from tests.audit.forgery import RESULT, SEASON, Files, finished, live
from tests.support.commands import platonik
from tests.support.league import League


def shards(command, directory, out, count):
    arguments = [
        ("--shard", f"{n}/{count}", "--out", out / f"{n}.json") for n in range(1, count + 1)
    ]
    return [command(directory, "--workers", 1, *it).status for it in arguments]


def test_an_empty_directory_is_not_a_pass(tmp_path, command):
    printed = command(tmp_path)
    assert printed.status == 2
    assert "There is no season here" in printed.out
    assert command(tmp_path / "absent").status == 2


def test_the_installed_command_loads_no_network_library(tmp_path):
    done = platonik("audit", cwd=finished().write(tmp_path), env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Passed: no finding.")
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "pydantic" in loaded
    assert not loaded & {"github", "httpx", "requests", "wasmtime", "numba"}


def test_every_finding_is_reported_and_names_stay_text(tmp_path, command):
    files = finished()
    files[RESULT] = files[paths.board(SEASON)] = files["season/\x1b[2J\n::error::x"] = b""
    printed = command(files.write(tmp_path))
    assert (printed.status, printed.out.splitlines()[-1]) == (1, "FAILED: 3 findings.")
    assert "\x1b" not in printed.out
    assert "::" not in printed.out


def test_a_link_to_a_directory_hides_no_extra_result(tmp_path, audit):
    files = live()
    files[paths.result(SEASON, "eve-1")] = files[RESULT]
    results = files.write(tmp_path) / paths.RESULTS / SEASON
    results.symlink_to(results.rename(tmp_path / "elsewhere"))
    assert audit(tmp_path).steps() == [4]


def test_one_entry(tmp_path, command):
    files = finished()
    files[RESULT] += b" "
    files.write(tmp_path)
    printed = command(tmp_path, "--entry", "season-0001/bob-1")
    assert printed.status == 0
    assert "only season-0001/bob-1 was checked" in printed.out
    assert command(tmp_path, "--entry", "season-0001/ada-1").status == 1
    assert command(tmp_path, "--entry", "season-0001/eve-1").status == 2


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("tampered", [False, True])
def test_merged_shards_print_what_one_machine_does(tmp_path, command, count, tampered):
    files, out = finished(), tmp_path / "new" / "shards"
    if tampered:
        files |= dict.fromkeys(files.files(paths.RESULTS), b"")
    directory = files.write(tmp_path / "repo")
    whole = [command(directory, "--workers", 2, *form) for form in ([], ["--json"])]
    statuses = shards(command, directory, out, count)
    assert statuses == [int(tampered and n < 3) for n in range(count)]
    shutil.rmtree(directory)
    assert [command("--merge", out, *form) for form in ([], ["--json"])] == whole
    assert whole[0].status == tampered


def test_a_merge_needs_each_shard_of_one_audit_once(tmp_path, command):
    out, other = tmp_path / "out", tmp_path / "other"
    shards(command, finished().write(tmp_path / "now"), out, 2)
    shards(command, live().write(tmp_path / "then"), other, 2)

    def complaint():
        printed = command("--merge", out)
        assert (printed.status, printed.out) == (2, "")
        return printed.err

    shutil.copy(out / "2.json", out / "3.json")
    assert "Found: 1/2, 2/2, 2/2." in complaint()
    (out / "3.json").write_text("{}")
    assert "3.json is not a shard" in complaint()
    (out / "3.json").unlink()
    shutil.copy(other / "2.json", out)
    assert "same commit, ledgers" in complaint()
    (out / "2.json").unlink()
    assert "Found: 1/2." in complaint()


@pytest.mark.parametrize(
    "arguments", [["--out", "x"], ["--shard", "3/2"], [".", "--merge", "."], ["https://no-name"]]
)
def test_misuse_is_an_error(command, arguments):
    printed = command(*arguments)
    assert (printed.status, printed.out, printed.err[:6]) == (2, "", "error:")


def test_results_are_not_kept_in_memory(tmp_path, audit, monkeypatch):
    # Or it would take many more entries to reach the size at which bundles stop growing.
    monkeypatch.setattr("evaluator.contest.audit.entries._LARGEST_BUNDLE", 1)
    league, peaks, sizes = League().open(), [], []
    for logins in (range(8), range(8, 24)):
        for login in logins:
            league.enter(f"user{login}")
        Files(league.all_files()).write(tmp_path)
        tracemalloc.start()
        assert audit(tmp_path).status == 0
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        sizes.append(sum(map(len, league.evidence.values())))
    assert peaks[1] - peaks[0] < (sizes[1] - sizes[0]) / 4
