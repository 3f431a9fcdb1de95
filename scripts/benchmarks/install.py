"""The entry workflow's own install step, with an empty cache, and the first start after it."""

import os
import subprocess
import time

import yaml

from evaluator.hosting.names import ENTRY_WORKFLOW
from evaluator.scaffold.workflow_files import IN_THIS_REPOSITORY, WORKFLOWS
from scripts.benchmarks.measure import Row
from tests.support.outside import ROOT

FIRST_START = "python -Pc 'import github, evaluator.hosting.score, evaluator.tracks.habitat.track'"


def rows(scratch, options):
    steps = yaml.safe_load((ROOT / WORKFLOWS / ENTRY_WORKFLOW).read_text())["jobs"]["score"][
        "steps"
    ]
    (install,) = (step["run"] for step in steps if "pip install" in step.get("run", ""))
    for requirements in ("core", "lattice"):
        venv = scratch / requirements
        environment = os.environ | {
            "EVALUATOR_SOURCE": IN_THIS_REPOSITORY.source,
            "REQUIREMENTS": f"{IN_THIS_REPOSITORY.pins}/{requirements}.txt",
            "UV_CACHE_DIR": str(scratch / f"{requirements}-cache"),
            "UV_SYSTEM_CERTS": "1",
            "VIRTUAL_ENV": str(venv),
            "PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}",
        }
        seconds = [
            _seconds(script, environment)
            for script in (f'uv venv --quiet "$VIRTUAL_ENV"\n{install}', FIRST_START)
        ]
        measured = "{:.1f} s, then {:.1f} s to load it for the first time".format(*seconds)
        yield Row(f"the workflow's install step from cold: {requirements}", measured)


def _seconds(script, environment):
    started = time.perf_counter()
    subprocess.run(["bash", "-ec", script], cwd=ROOT, env=environment, check=True)
    return time.perf_counter() - started
