import json
import shutil
import subprocess

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from evaluator.cli.init import main
from evaluator.errors import EvaluatorError
from evaluator.scaffold import repository
from evaluator.scaffold.pin import Pin, pin_of_clone
from evaluator.scaffold.workflow_files import WORKFLOWS
from tests.support.commands import run

URL, OLD, NEW = "https://git.example/team/evaluator", "a" * 40, "b" * 40


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    """Sets what pip is taken to have recorded. At first, nothing."""

    def record(pin):
        monkeypatch.setattr(repository, "installed_pin", lambda: pin)

    record(None)
    return record


@pytest.fixture
def init(tmp_path, capsys):
    def call(*arguments, status=0):
        assert main(["init", str(tmp_path), *arguments]) == status
        return "".join(capsys.readouterr())

    return call


def contents(directory):
    return {it: it.read_bytes() for it in directory.rglob("*") if it.is_file()}


def settings(directory):
    files = [yaml.safe_load(it.read_text()) for it in (directory / WORKFLOWS).iterdir()]
    assert len(files) == 4
    (only,) = {(it["env"]["EVALUATOR_SOURCE"], it["env"]["EVALUATOR_COMMIT"]) for it in files}
    return only


def git(directory, *arguments):
    command = ["git", "-C", directory, "-c", "user.name=A", "-c", "user.email=a@a.example"]
    return subprocess.check_output([*command, *arguments], text=True).strip()


def test_without_a_pin_it_writes_everything_and_says_how_to_set_one(init, tmp_path):
    assert "--from https://" in init()
    assert settings(tmp_path) == ("", "")
    for path in "README.md", "AGENTS.md", ".gitignore", ".gitattributes", "docs/refusals.md":
        assert (tmp_path / path).read_text().strip()
    assert not (tmp_path / "seasons").exists()
    assert not (tmp_path / "pyproject.toml").exists()


def test_an_upgrade_moves_the_pin_and_keeps_all_that_is_the_organizers(init, tmp_path):
    init("--track", "mine", "--from", f"{URL}@{OLD}")
    (tmp_path / "season/ledger").mkdir(parents=True)
    theirs = "README.md AGENTS.md .gitignore track-requirements.txt mine_track/__init__.py"
    paths = [tmp_path / it for it in [*theirs.split(), "season/ledger/season-0001.jsonl"]]
    for path in paths:
        path.write_bytes(b"mine\r\n")
    (tmp_path / "tests/test_track.py").unlink()
    (tmp_path / ".github/requirements/core.txt").write_text("stale")
    init("--from", f"{URL}@{NEW}")
    assert settings(tmp_path) == (f"git+{URL}@{NEW}", NEW)
    assert NEW in (tmp_path / repository.ENTRANT_REQUIREMENTS).read_text()
    assert "--hash" in (tmp_path / ".github/requirements/core.txt").read_text()
    assert "-r track-requirements.txt" in (tmp_path / WORKFLOWS / "season-entry.yml").read_text()
    before = contents(tmp_path)
    assert "up to date" in init("--track", "mine")
    assert contents(tmp_path) == before
    assert {path.read_bytes() for path in paths} == {b"mine\r\n"}
    assert not (tmp_path / "tests/test_track.py").exists()


def test_a_track_added_later_reaches_a_readme_that_nobody_edited(init, tmp_path):
    init()
    init("--track", "class")
    assert "rules 1 --track class" in (tmp_path / "README.md").read_text()
    compile((tmp_path / "tests/test_track.py").read_text(), "test_track.py", "exec")


def test_the_installed_pin_is_used_unless_runners_would_lose_theirs(init, installed, tmp_path):
    installed(Pin("file:///clone", OLD))
    assert "runners cannot fetch" in init()
    installed(Pin(URL, OLD))
    assert "cannot" not in init()
    installed(Pin("file:///clone", NEW))
    assert "kept" in init()
    assert settings(tmp_path) == (f"git+{URL}@{OLD}", OLD)


def test_a_pin_edited_by_hand_is_not_dropped(init, tmp_path):
    init("--from", f"{URL}@{OLD}")
    for path in (tmp_path / WORKFLOWS).iterdir():
        path.write_text(path.read_text().replace(OLD, "main"))
    before = contents(tmp_path)
    assert "--from" in init(status=2)
    assert contents(tmp_path) == before


def test_evidence_keeps_its_line_ends_whatever_the_organizers_attributes(init, tmp_path):
    init()
    with (tmp_path / ".gitattributes").open("ab") as file:
        file.write(b"* text=auto\r\n*.png binary")
    init()
    git(tmp_path, "init", "-q")
    answers = git(tmp_path, "check-attr", "text", "season/a.json", "a.py", "a.png").splitlines()
    assert [it.rpartition(" ")[2] for it in answers] == ["unset", "auto", "unset"]


@pytest.mark.parametrize(
    "arguments",
    [
        *(["--track", it] for it in ["", "Big", "1st", "a b", "../up", "a-", "a" * 41, "lattice"]),
        *(["--from", it] for it in ["", URL, f"{URL}@main", f"{URL}@abc1234", f"ftp://a/b@{OLD}"]),
        ["--from", f"{URL}/${{{{ secrets.A }}}}@{OLD}"],
        ["--from", f"{URL}?token=hunter2@{OLD}"],
    ],
)
def test_a_bad_argument_writes_nothing(arguments, init, tmp_path):
    assert "hunter2" not in init(*arguments, status=2)
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("path", "data", "words"),
    [
        ("pyproject.toml", b'[project]\nname = "theirs"', "would replace"),
        ("pyproject.toml", b'[project]\nname = "season-evaluator"', "evaluator itself"),
        ("pyproject.toml", "[project]".encode("utf-16"), "UTF-8"),
        ("pyproject.toml", b"project = 1", "TOML"),
        (".gitattributes", "* text".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_file_in_the_way_is_named_and_kept(path, data, words, init, tmp_path):
    (tmp_path / path).write_bytes(data)
    assert words in init("--track", "mine", status=2)
    assert contents(tmp_path) == {tmp_path / path: data}


def test_a_name_whose_module_exists_is_refused(init, install):
    install({})
    assert "van_load_track is already installed" in init("--track", "van_load", status=2)


@pytest.mark.parametrize(
    "url",
    [
        "git+https://github.com/a/b",
        "https://me:hunter2@github.com/a/b",
        "https://me@work:hunter2@github.com/a/b",
        "git@github.com:a/b",
        "git+ssh://git@github.com/a/b",
    ],
)
def test_a_pin_is_written_as_a_runner_can_fetch_it(url, init, tmp_path):
    report = init("--from", f"{url}@{OLD.upper()}", "--json")
    assert json.loads(report)["pin"] == {"url": "https://github.com/a/b", "commit": OLD}
    assert b"hunter2" not in b"".join([report.encode(), *contents(tmp_path).values()])


@given(st.text("ab/:@.$ {}\"'\\\n#`;é", max_size=6))
def test_a_pin_that_is_accepted_is_plain_text(rest):
    try:
        source = Pin.parse(f"https://host/{rest}@{OLD}").source
    except EvaluatorError:
        return
    assert not set(source) & set("$ {}\"'\\\n#`;é")
    assert source.count("@") == 1


def test_a_clone_gives_a_pin_only_for_what_is_pushed_and_installed(tmp_path):
    clone, package = tmp_path / "clone", tmp_path / "packages/evaluator"
    (clone / "evaluator/part").mkdir(parents=True)
    (clone / "evaluator/part/a.py").write_text("one")
    shutil.copytree(clone / "evaluator", package)
    assert pin_of_clone(clone, package) is None
    git(clone, "init", "-q")
    git(clone, "add", ".")
    git(clone, "commit", "-qm", "One")
    git(clone, "remote", "add", "origin", URL)
    assert pin_of_clone(clone, package) is None
    git(clone, "update-ref", "refs/remotes/origin/main", "HEAD")
    assert pin_of_clone(clone, package) == Pin(URL, git(clone, "rev-parse", "HEAD"))
    (package / "part/a.py").write_text("two")
    assert pin_of_clone(clone, package) is None


def test_the_workflows_are_valid_and_safe(init, tmp_path):
    init("--track", "mine", "--from", f"{URL}@{OLD}")
    files = list((tmp_path / WORKFLOWS).iterdir())
    for done in (
        run("zizmor", "--offline", "--quiet", *files),
        run("check-jsonschema", "--builtin-schema", "vendor.github-workflows", *files),
    ):
        assert done.returncode == 0, done.stdout
