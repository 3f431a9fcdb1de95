import os
import sys

import pytest

from evaluator.scaffold.repository import initialize
from evaluator.track import ENTRY_POINT_GROUP, find_track


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    directory = tmp_path_factory.mktemp("starter")
    initialize(directory, "van-load")
    return directory


@pytest.fixture
def install(starter, tmp_path, monkeypatch):
    """Makes tracks known to this process and its children, and returns a folder on their path."""
    packages = tmp_path / "packages"

    def add(entry_points):
        record = packages / "tracks-1.dist-info"
        record.mkdir(parents=True, exist_ok=True)
        (record / "METADATA").write_text("Name: tracks\nVersion: 1\n")
        lines = [f"{name} = {target}" for name, target in entry_points.items()]
        (record / "entry_points.txt").write_text("\n".join([f"[{ENTRY_POINT_GROUP}]", *lines]))
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, [starter, packages])))
        monkeypatch.syspath_prepend(starter)
        monkeypatch.syspath_prepend(packages)
        return packages

    yield add
    find_track.cache_clear()
    for module in "van_load_track", "broken_tracks", "formula_track":
        sys.modules.pop(module, None)
