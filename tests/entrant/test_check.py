import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from evaluator.track import find_track, track_names
from tests.support.hosted import entry_file

WITNESS = entry_file()


@pytest.mark.parametrize("track", track_names())
def test_the_rules_and_the_witness_of_every_track(cli, track):
    installed = find_track(track)
    last = installed.challenges[-1]
    assert last.id in cli("rules", "--track", track).out
    listed = cli("rules", "--track", track, "--json").json["challenges"]
    assert len(listed) == len(installed.challenges)
    rules = cli("rules", last.id, "--track", track).out
    assert rules.startswith(installed.rules(last).rstrip())
    assert rules.endswith(f"platonik rules {last.index} --track {track} --witness > entry.json\n")
    witness = cli("rules", last.index, "--track", track, "--witness")
    assert witness.out.encode() == entry_file(last.index, track=track)
    assert cli("rules", last.index, "--track", track, "--json").json["witness"] == witness.json


@pytest.mark.parametrize("arguments", [[0], [65], ["first"], [1, "--track", "no"], ["--witness"]])
def test_rules_of_nothing_are_an_error(cli, arguments):
    done = cli("rules", *arguments)
    assert (done.status, done.out) == (2, "")


def test_a_legal_entry_is_admitted_even_if_it_loses(cli, entry):
    for example, passed in ((None, True), ("idle", False)):
        done = cli("check", entry(1, example), "--json")
        assert (done.status, done.json["outcome"]) == (0, "admitted")
        assert [case["passed"] for case in done.json["training"]] == [passed] * 4


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_is_the_same_entry(cli, entry, encoding):
    Path("saved.json").write_text(WITNESS.decode(), encoding, newline="\r\n")
    clean, saved = cli("check", entry(), "--json").json, cli("check", "saved.json", "--json").json
    assert saved == clean | {"file": "saved.json"}


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "invalid_json"),
        (b"```json\n" + WITNESS, "invalid_json"),
        (b"[" * 60_000, "invalid_json"),
        (b"\xff\x00\xfe", "invalid_json"),
        (b"[]", "invalid_submission"),
        (b"{}", "unknown_schema"),
        (WITNESS + b" " * 70_000, "too_large"),
        (b"[" * 40_000_000, "too_large"),
        (WITNESS.replace(b"challenge-0001", b"challenge-0065"), "unknown_challenge"),
        (WITNESS.replace(b"challenge-0001", b"challenge-0033"), "illegal_program"),
    ],
    ids=lambda it: it if isinstance(it, str) else len(it),
)
def test_any_fault_in_the_contents_is_a_no(cli, data, code):
    Path("entry.json").write_bytes(data)
    done, text = cli("check", "entry.json", "--json"), cli("check", "entry.json")
    assert (done.status, done.json["code"], text.status) == (1, code, 1)
    assert done.json["fix"] in text.out


def test_a_fault_has_its_place_its_value_and_the_nearest_valid_one(cli):
    document = json.loads(WITNESS)
    [(cell, program)] = document["programs"].items()
    program["rules"][0]["action"] = {"kind": "pickpu\x1b"}
    Path("entry.json").write_text(json.dumps(document))
    [fault] = cli("check", "entry.json", "--json").json["faults"]
    assert fault["place"] == f"programs.{cell}.rules[0].action.kind"
    assert (fault["found"], fault["nearest"]) == ('"pickpu\\u001b"', '"pickup"')
    assert "\x1b" not in cli("check", "entry.json").out


def test_the_challenge_can_be_given(cli, entry):
    assert cli("check", entry(), "--challenge", 25, "--json").json["challenge"] == "challenge-0025"
    for named in (b"challenge-0033", b"any"):
        Path("entry.json").write_bytes(WITNESS.replace(b"challenge-0001", named))
        assert cli("check", "entry.json", "--challenge", 2).status == 0
        assert cli("check", "entry.json", "--challenge", 34).status == 1


def test_a_bare_file_needs_a_challenge_and_is_judged_like_any(cli):
    pytest.importorskip("wasmtime")
    Path("engine.WASM").write_bytes(b"not a module")
    assert "--challenge" in cli("check", "engine.WASM").err
    done = cli("check", "engine.WASM", "--challenge", 1, "--json")
    assert (done.status, done.json["code"]) == (1, "illegal_program")


@pytest.mark.parametrize("name", ["absent.json", "."])
def test_a_file_that_cannot_be_read_is_an_error(cli, name):
    assert cli("check", name).status == 2


def test_offline_commands_load_no_network_or_sandbox_library(entry):
    script = f"""
import sys
from evaluator.cli import check, practice, rules, schema
rules.main(["rules"])
schema.main(["schema", "result"])
check.main(["check", {str(entry())!r}])
practice.main(["practice", {str(entry())!r}, "--worlds", "1"])
sys.exit(sorted({{"github", "httpx", "requests", "numba", "wasmtime"}} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("track", track_names())
def test_a_familys_name_stands_for_its_first_challenge(cli, track):
    challenges = find_track(track).challenges
    family = challenges[-1].family
    first = next(it for it in challenges if it.family == family)
    assert cli("rules", family.upper(), "--track", track, "--json").json["challenge"] == first.id
    assert family in cli("rules", "nothing", "--track", track).err


def test_a_losing_entrys_ratio_is_explained_and_its_replay_offered(cli, entry):
    text = cli("check", entry(1, "idle"), "--challenge", 2).out
    assert "With a failed case counted at par, the ratio to par is 1.000000." in text
    offered = shlex.split(text.partition(": platonik ")[2])
    assert cli(*offered).out == cli("replay", entry(2, "idle")).out != ""


@pytest.mark.parametrize(
    ("way", "nearest"),
    [("rihgt", '"right"'), ("LEFT", '"left"'), ("backward", '"back"')]
    + [(way, None) for way in ("north", "east", "south", "west", "up")],
)
def test_only_a_near_name_is_suggested_and_advice_leads_elsewhere(cli, way, nearest):
    Path("entry.json").write_bytes(WITNESS.replace(b'"forward"', f'"{way}"'.encode(), 1))
    refusal = cli("check", "entry.json", "--json").json
    [fault] = refusal["faults"]
    assert fault["nearest"] == nearest
    assert all(it in fault["problem"] for it in ("forward", "left", "right", "back"))
    assert "platonik check" not in refusal["fix"]
