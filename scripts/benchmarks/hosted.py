"""`host score` as a whole process, from its start to a closed pull request, on loopback."""

import time
from statistics import median

from evaluator.rehearsal.runner import launch
from scripts.benchmarks.measure import Row, at_most, process
from scripts.benchmarks.seasons import WINDOW, pad_ledger
from tests.support.hosted import entry_file, hosted_contest

LIBRARIES = (
    "import github; from pydantic import BaseModel, TypeAdapter; "
    "import cryptography.hazmat.primitives.asymmetric.ed25519, "
    "cryptography.hazmat.primitives.kdf.hkdf"
)


def rows(scratch, options):
    imports, screen, few = _entries(scratch / "few", 10)
    _, screen_many, many = _entries(scratch / "many", 10_000)
    detail = f" ({few:.2f} s against {imports:.2f} s)"
    yield at_most(
        "host score, over starting Python and its libraries", few / imports, 2, "x", detail
    )
    yield at_most("host score, more with 10,000 earlier results than 10", many - few, 1, " s")
    yield Row(
        "host screen, with 10 and 10,000 earlier results", f"{screen:.2f} s, {screen_many:.2f} s"
    )


def _entries(directory, earlier):
    """Medians over an entry for each challenge: the imports alone, the screen, and the score."""
    times, closed = [], []
    with hosted_contest(directory) as hosted:
        hosted.runner.launch = launch
        hosted.commit(pad_ledger(hosted.league(), earlier))
        hosted.github.objects.git("repack", "-adq")  # as GitHub keeps it
        hosted.github.intercept(
            "pulls/update", after=lambda _: closed.append(time.perf_counter()), times=None
        )
        for challenge in WINDOW:
            run = hosted.run_of(hosted.propose("example_timed", entry_file(challenge)))
            imports = process("python", "-c", LIBRARIES).wall
            started = time.perf_counter()
            tickets = hosted.runner.screen(run).tickets
            approved = time.perf_counter()
            score = hosted.runner.score(run, tickets)
            assert score.status == 0, score.log
            times.append((imports, approved - started, closed.pop() - approved))
    return map(median, zip(*times, strict=True))
