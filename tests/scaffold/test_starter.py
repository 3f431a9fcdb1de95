import json
import re

from tests.support.browser import watched_page
from tests.support.commands import BIN, platonik, run
from tests.support.outside import ROOT

VIEWED = """
from pathlib import Path
import van_load_track

class Task(van_load_track.Task):
    name = "parcels"
    viewer = Path(__file__).with_name("viewer.js")
"""


def test_its_own_tests_pass(starter, install):
    install({})
    done = run("pytest", "-q", "-p", "no:cacheprovider", cwd=starter)
    assert done.returncode == 0, done.stdout


def test_the_commands_in_its_readme_work(starter, install, tmp_path):
    install({"van-load": "van_load_track:Task"})
    (commands,) = re.findall(r"```sh\n(.*?)```", (starter / "README.md").read_text(), re.S)
    script = f'set -e; PATH="{BIN}:$PATH"\n{commands}'
    done = run("/bin/sh", "-c", script, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "150 parcels arrive" in done.stdout


def test_the_guides_viewer_plays_a_failure(browser, install, tmp_path):
    packages = install({"parcels": "viewed:Task"})
    (viewer,) = re.findall(r"```js\n(.*?)```", (ROOT / "docs/tracks.md").read_text(), re.S)
    (packages / "viewer.js").write_text(viewer)
    (packages / "viewed.py").write_text(VIEWED)
    entry = json.loads(platonik("rules", 1, "--track", "parcels", "--witness").stdout)
    entry["programs"]["scores"] = list(range(20))
    (tmp_path / "entry.json").write_text(json.dumps(entry))
    platonik("practice", "entry.json", "--worlds", 2, "--save-failures", "lost", cwd=tmp_path)
    platonik("replay", min((tmp_path / "lost").iterdir()), "--out", tmp_path / "replay.html")
    with watched_page(browser, "file:") as page:
        page.goto((tmp_path / "replay.html").as_uri())
        page.wait_for_selector(".scene p")
        assert page.get_attribute("#scrub", "max") == "149"
        assert "The fleet has no more vans." in page.inner_text("body")
