"""Every pause that the hosted commands make."""

import os
import time


def wait(seconds: float) -> None:
    """`SEASON_WAIT_SCALE` shortens pauses where nothing needs them, as in a rehearsal."""
    time.sleep(max(0.0, seconds) * float(os.environ.get("SEASON_WAIT_SCALE", "1")))
