"""Makes a job fail, as loudly as it can, at one step between derivation and commit."""

import os
import sys
import warnings
from dataclasses import replace
from importlib import import_module
from itertools import count

from evaluator.tracks.habitat.track import HabitatTrack


def fail_at(module, path, call, error):
    """The `call`th call of `module.path` does its work, tells all that it knows, and raises."""
    *owners, name = path.split(".")
    owner = import_module(module)
    for part in owners:
        owner = getattr(owner, part)
    real, calls = getattr(owner, name), []

    def failing(*arguments, **options):
        answer = real(*arguments, **options)
        calls.append(answer)
        if len(calls) != call:
            return answer
        known = f"LEAK {[it.hex() if isinstance(it, bytes) else it for it in arguments]} {answer}"
        print(known)
        print(known, file=sys.stderr)
        os.write(2, known.encode())
        warnings.warn(known, stacklevel=1)
        raise error("LEAK", known)

    setattr(owner, name, failing)


def drift():
    """Each run does more work than the last, so a result cannot be reproduced."""
    real, extra = HabitatTrack.run, count()

    def run(*arguments, **options):
        outcome = real(*arguments, **options)
        return replace(outcome, work=outcome.work + next(extra))

    HabitatTrack.run = run
