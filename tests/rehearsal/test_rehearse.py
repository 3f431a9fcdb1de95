import json
import subprocess

import pytest

from evaluator.publish.verdict import read_verdict
from tests.support.commands import platonik
from tests.support.hosted import entry_file


def verdicts(out):
    files = sorted((out / "pulls").iterdir(), key=lambda path: int(path.stem))
    pulls = [json.loads(path.read_text()) for path in files]
    assert {pull["state"] for pull in pulls} == {"closed"}
    return [read_verdict(pull["thread"][-1]["body"]) for pull in pulls]


def test_the_default_cast_plays_a_whole_season(tmp_path):
    out = tmp_path / "a new directory"
    done = platonik("rehearse", "--out", out, "--parallel", 2)
    assert done.returncode == 0, done.stderr
    told = verdicts(out)
    passed = {it.result.challenge for it in told if it.code is None and it.result.cases_passed == 4}
    assert passed == {"challenge-0001", "challenge-0033"}
    assert {it.code for it in told} == {None, "duplicate", "invalid_json", "wrong_name"}
    assert "**Final.**" in (out / "repo/season/README.md").read_text()
    assert (out / "site/index.html").exists()
    threads = (out / "verdicts.md").read_text("utf-8")
    assert f"{out}/verdicts.md" in done.stdout
    for pull in (json.loads(path.read_bytes()) for path in (out / "pulls").iterdir()):
        assert f"# Pull request {pull['number']}, by `{pull['user']['login']}`" in threads
        assert all(comment["body"].strip() in threads for comment in pull["thread"])
    logs = {path.stem.partition("-")[2] for path in (out / "logs").iterdir()}
    assert logs == {"setup", "dispatch", "open", "screen", "score", "finish", "site", "audit"}
    status = subprocess.run(["git", "status", "--porcelain"], cwd=out / "repo", capture_output=True)
    assert (status.returncode, status.stdout) == (0, b"")


def test_given_entries_set_the_window_and_share_accounts(tmp_path):
    files = {"a": entry_file(9), "b": entry_file(40), "c": entry_file(1).replace(b"0001", b"0065")}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    entries = [f"--entry={it}" for it in ("Example=a", "example=b", "other=c")]
    done = platonik("rehearse", "--out", "out", "--keep-open", "--json", *entries, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert len(json.loads(done.stdout)["pulls"]) == 3
    manifest = json.loads((tmp_path / "out/repo/seasons/season-0001.json").read_text())
    assert (manifest["challenges"], manifest["status"]) == ([9, 40], "open")
    told = [(it.code, it.attempts_left) for it in verdicts(tmp_path / "out")]
    assert told == [(None, 7), (None, 6), ("unknown_challenge", 8)]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--out", "."], "is not empty"),
        (["--out", "kept"], "kept"),
        (["--out", "new", "--entry", "no-file"], "LOGIN=FILE"),
        (["--out", "new", "--entry", "a=missing.json"], "Cannot read missing.json"),
        (["--out", "new", "--track", "nothing"], "Installed tracks"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_lost(tmp_path, arguments, says):
    (tmp_path / "kept").write_text("mine")
    done = platonik("rehearse", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert says in done.stderr
    assert "Traceback" not in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
