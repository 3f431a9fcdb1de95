"""The evaluator as users get it: in a clean environment, and run from another directory."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.support.commands import BIN
from tests.support.outside import ROOT

PINS = "evaluator/scaffold/requirements"
REHEARSAL = """
platonik rules 1 --track "$1" --witness > entry.json
platonik rehearse --entry example=entry.json --out rehearsal
"""


class Machine:
    """A new virtual environment, and a shell in which only it and uv are added to the system."""

    def __init__(self, home, *venv_options):
        self.home = home
        (home / "tools").mkdir()
        (home / "tools/uv").symlink_to(BIN / "uv")
        system = [it for it in os.get_exec_path() if it != str(BIN)]
        self.environment = {
            **{name: it for name, it in os.environ.items() if not name.startswith("PYTHON")},
            "PATH": os.pathsep.join([f"{home}/venv/bin", f"{home}/tools", *system]),
            "VIRTUAL_ENV": f"{home}/venv",
        }
        if "PIP_CERT" in os.environ:
            self.environment.setdefault("SSL_CERT_FILE", os.environ["PIP_CERT"])  # for uv
        self.shell('uv venv --quiet --python "$@" venv', sys.executable, *venv_options)

    def shell(self, script, *arguments, status=0, cwd=None, **variables):
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script, "bash", *arguments],
            cwd=cwd or self.home,
            env=self.environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )
        assert done.returncode == status, done.stdout[-4000:]
        return done.stdout

    def install(self, source, pins):
        self.shell('uv pip install --quiet --require-hashes -r "$1"', pins)
        self.shell('uv pip install --quiet --no-deps --no-build-isolation "$1"', source)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of one commit, with the files that a commit of this work tree would have."""
    copy = tmp_path_factory.mktemp("source")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for path in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / path).is_file():
            (copy / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / path, copy / path)
    commit = "git -c user.name=A -c user.email=a@a.example commit -qm All"
    subprocess.run(f"git init -q && git add . && {commit}", shell=True, cwd=copy, check=True)
    return copy


def pin_of(source):
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=source, text=True).strip()
    return f"git+{source.as_uri()}@{commit}"


def test_from_a_wheel(source, tmp_path):
    machine = Machine(tmp_path)
    machine.shell('uv build --quiet --wheel --out-dir dist "$1"', source)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    machine.install(wheel, source / PINS / "core.txt")

    assert "its audit passed" in machine.shell(REHEARSAL, "platonik")
    assert json.loads(machine.shell("platonik init contest --json"))["pin"] is None
    assert (tmp_path / "contest/.github/workflows/season-entry.yml").exists()

    grading = "lattice witness --out witness.wasm && lattice grade --module witness.wasm"
    assert '".[lattice]"' in machine.shell(grading, status=1)
    machine.shell(
        'uv pip install --quiet -c "$2" "$1[lattice]"', wheel, source / PINS / "lattice.txt"
    )
    assert re.search(r"^score: [\d,]+ fuel$", machine.shell(grading), re.M)


def test_from_git_and_then_as_the_new_contests_workflow_installs(source, tmp_path_factory):
    organizer = Machine(tmp_path_factory.mktemp("organizer"))
    organizer.install(pin_of(source), source / PINS / "core.txt")
    assert "runners cannot fetch" in organizer.shell("platonik init contest --track van-load")
    contest = organizer.home / "contest"
    project = contest / "pyproject.toml"
    # One dependency that the evaluator has too, and one that it lacks.
    project.write_text(project.read_text().replace("= []", '= ["idna", "iniconfig"]'))
    organizer.shell(
        re.search("uv pip .*", (contest / "track-requirements.txt").read_text())[0], cwd=contest
    )

    organizer.shell("uv pip install --quiet -r .github/requirements/entrant.txt", cwd=contest)
    assert "Van Load" in organizer.shell("platonik rules --track van-load")

    workflow = yaml.safe_load((contest / ".github/workflows/season-entry.yml").read_text())
    assert workflow["env"]["EVALUATOR_SOURCE"] == pin_of(source)
    (step,) = [it for it in workflow["jobs"]["screen"]["steps"] if "pip" in it.get("run", "")]
    runner = Machine(tmp_path_factory.mktemp("runner"))
    runner.shell(step["run"], cwd=contest, **workflow["env"], **step["env"])
    runner.shell("python -c 'import iniconfig'")
    assert "its audit passed" in runner.shell(REHEARSAL, "van-load")


def test_from_a_clone_whose_commit_is_public(source, tmp_path):
    machine, origin = Machine(tmp_path), "https://git.example/team/evaluator"
    machine.shell(
        'git clone -q "$1" clone && git -C clone remote set-url origin "$2"', source, origin
    )
    machine.install("./clone", source / PINS / "core.txt")
    pin = json.loads(machine.shell("platonik init contest --json"))["pin"]
    assert pin == {"url": origin, "commit": pin_of(source).rpartition("@")[2]}


def test_the_guide_to_tracks_runs_as_written(source, tmp_path):
    machine = Machine(tmp_path, "--seed")
    machine.install(pin_of(source), source / PINS / "lattice.txt")
    script = []
    guide = (ROOT / "docs/tracks.md").read_text()
    for language, text in re.findall(r"^```(bash|python|wat)\n(.*?)^```", guide, re.M | re.S):
        if language == "bash":
            script.append(text)
        elif text.startswith(("# ", ";; ")):  # a whole file, whose first line is its path
            script.append(f"cat > {text.split()[1]} <<'END'\n{text}END")
    printed = machine.shell("\n".join(script))
    assert printed.count("The track is fit for a season.") == 2
    assert printed.count("its audit passed") == 2
