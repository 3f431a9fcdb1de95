"""Runs the installed commands as users do."""

import os
import subprocess
import sys
from pathlib import Path

BIN = Path(sys.executable).parent


def run(program, *arguments, env=None, **options):
    return subprocess.run(
        [BIN / program, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        **{"capture_output": True, "text": True, "timeout": 300, **options},
    )


def platonik(*arguments, **options):
    return run("platonik", *arguments, **options)
