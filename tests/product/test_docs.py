"""The docs' commands run, and their links lead somewhere."""

import os
import re
import shutil
import subprocess

import pytest

from tests.support.commands import BIN
from tests.support.outside import ROOT

PAGES = [ROOT / "README.md", ROOT / "AGENTS.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def git(directory, *arguments):
    identity = "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
    command = ["git", "-C", directory, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def clone(tmp_path):
    """The tracked files as they are now, committed, with no published vectors beside them."""
    for name in git(ROOT, "ls-files", "-z").split("\0")[:-1]:
        (tmp_path / "clone" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "clone" / name)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy the project"]):
        git(tmp_path / "clone", *command)
    return tmp_path / "clone"


def shell(script, directory, **variables):
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", **variables}
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr
    return done.stdout


@pytest.mark.parametrize("page", [it for it in PAGES if blocks(it, "sh")], ids=lambda it: it.name)
def test_a_pages_commands_run_in_order(page, clone):
    shell("\n".join(blocks(page, "sh")), clone)


def test_the_demo_plays_a_season_and_leaves_the_clone_clean(clone, tmp_path):
    assert "scripts/demo" in blocks(ROOT / "README.md", "bash")[0]
    shown = shell("scripts/demo", clone, TMPDIR=str(tmp_path))
    for expected in ("challenge-0001: 4/4 passed", "challenge-0033: 4/4 passed", "Final."):
        assert expected in shown
    assert git(clone, "status", "--porcelain") == ""


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [
                re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings
            ]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []
