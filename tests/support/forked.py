"""Jobs as real processes that are forked with their libraries loaded, for tests of many jobs."""

import multiprocessing
import os
import sys

from evaluator.cli.main import main

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        "pytest",
        "github",
        __name__,
        "evaluator.cli.jobs",
        "evaluator.tracks.habitat.track",
    ]
)


class Forked:
    """A launcher for `Runner`. `prepare` is a picklable function that runs in each child first."""

    def __init__(self, prepare=None):
        self.prepare = prepare

    def __call__(self, arguments, environment, workspace, log):
        job = (list(arguments), dict(environment), workspace, log, self.prepare)
        return _Process(_context.Process(target=_job, args=job))


class _Process:
    def __init__(self, process):
        self._process = process
        process.start()

    def wait(self):
        self._process.join()
        return self._process.exitcode

    def kill(self):
        self._process.kill()


def _job(arguments, environment, workspace, log, prepare):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(workspace)
    descriptor = os.open(log, os.O_WRONLY | os.O_CREAT)
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    multiprocessing.set_start_method(None, force=True)
    if prepare:
        prepare()
    sys.argv = ["platonik", *arguments]
    sys.exit(main())
