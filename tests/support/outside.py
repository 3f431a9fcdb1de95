"""Published test data that is not ours to ship. It lives beside the clone."""

import json
import os
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
VECTORS = ROOT.parent / "shared" / "vectors"


@cache
def vectors(name):
    """A file of published vectors, parsed. Without it the test skips, or fails in `.ci/run`."""
    path = VECTORS / name
    if not path.exists():
        reason = f"the published vectors are not at ../shared/vectors/{name}"
        if os.environ.get("REQUIRE_EVERYTHING"):
            pytest.fail(reason)
        pytest.skip(reason, allow_module_level=True)
    return json.loads(path.read_bytes())
