"""The starter track, broken in one way each. `test_track_check.py` installs them all."""

import os
import random
import time
from dataclasses import dataclass, replace
from pathlib import Path

from van_load_track import Case, Programs, Task

from evaluator.documents import Record
from evaluator.errors import Fault
from evaluator.track import Challenge, Receipt

BROKEN = {}
"""By name: the check that must fail first, and words that its report must hold."""


def fails(check, words):
    def register(track):
        name = track.__name__.lower()
        track.name = vars(track).get("name", name)
        BROKEN[name] = track.__name__, check, words
        return track

    return register


class Small(Task):
    challenges = Task.challenges[:1]
    practice_size = 32

    def run(self, case, programs, *, receipt=False):
        return self.spoil(super().run(case, programs, receipt=receipt), case, programs)

    def spoil(self, run, case, programs):
        return run


def recording(run, experiment, result):
    return replace(run, receipt=run.receipt and Receipt.of("v1", experiment, result))


@fails("declaration", "ZeroDivisionError")
class Unbuildable(Small):
    def __init__(self):
        self.share = 1 // 0


@fails("declaration", "subclass of evaluator.track.Track")
class Stranger:
    pass


@fails("declaration", 'name: Make it "misnamed"')
class Misnamed(Small):
    name = "other"


@fails("declaration", "rising indexes")
class Renumbered(Small):
    challenges = (Challenge(1, "a"), Challenge(1, "b"))


@fails("declaration", "viewer: ")
class Viewless(Small):
    viewer = Path("absent.js")


@fails("declaration", "no sandbox")
class Unboxed(Small):
    def versions(self):
        return {"wasmtime": "1"}


@fails("programs", "The witness is refused")
class Illegal(Small):
    def faults(self, challenge, programs):
        return [Fault("programs", "is never legal")]


@fails("programs", "larger than the limit")
class Cramped(Small):
    entry_limit = 100


@fails("programs", "written as JSON and read back")
class Untyped(Small):
    def witness(self, challenge):
        return {"scores": [0] * 20}


@fails("rules", "KeyError")
class Braced(Small):
    def rules(self, challenge):
        return '{"scores": []}'.format(**vars(challenge))


@fails("rules", "no rules")
class Lawless(Small):
    def rules(self, challenge):
        return ""


@fails("draws", "Dice(seed)")
class Unseeded(Small):
    def draw(self, challenge, seed):
        return super().draw(challenge, random.getrandbits(64))


@fails("draws", "broken_tracks.py, line")
class Raising(Small):
    def draw(self, challenge, seed):
        return {}[seed]


@fails("draws", "printed 'drawing")
class Chatty(Small):
    def draw(self, challenge, seed):
        print("drawing", seed)
        return super().draw(challenge, seed)


@dataclass
class OpenCase:
    parcels: list
    fleet: int


@fails("draws", "changed its case")
class Meddling(Small):
    def draw(self, challenge, seed):
        case = super().draw(challenge, seed)
        return OpenCase(list(case.parcels), case.fleet)

    def spoil(self, run, case, programs):
        case.parcels.sort()
        return run


@fails("search", "won none of 512")
class Hopeless(Small):
    def draw(self, challenge, seed):
        return Case((5,), fleet=0)


@fails("search", "mean must be at most 40")
class Rare(Small):
    def draw(self, challenge, seed):
        return None if seed % 128 else super().draw(challenge, seed)


@fails("runs", "Count work as an int")
class Fractional(Small):
    def spoil(self, run, case, programs):
        return replace(run, work=run.work / 2)


@fails("runs", "at least 1 on a pass")
class Free(Small):
    def spoil(self, run, case, programs):
        return replace(run, work=0)


@fails("runs", "Failure(cause, detail)")
class Silent(Small):
    def spoil(self, run, case, programs):
        return replace(run, failure=None)


@fails("runs", "has no receipt")
class Unrecorded(Small):
    def spoil(self, run, case, programs):
        return run if run.passed else replace(run, receipt=None)


@fails("runs", "with a receipt and without")
class Observed(Small):
    def spoil(self, run, case, programs):
        return replace(run, work=run.work + bool(run.receipt))


@fails("runs", "differently the second time")
class Stamped(Small):
    def spoil(self, run, case, programs):
        return recording(run, case, {"at": time.perf_counter_ns()})


@fails("witness", "`par` is 1,")
class Boastful(Small):
    def par(self, challenge, case):
        return 1


@fails("control", "passed 4 of 4")
class Easy(Small):
    control = Task.witness


@fails("variety", "3 of 4 roots")
class Constant(Small):
    def draw(self, challenge, seed):
        return super().draw(challenge, 1)


@fails("receipts", "float")
class Floating(Small):
    def spoil(self, run, case, programs):
        return recording(run, case, {"shares": [0.5]})


@fails("receipts", "not canonical")
class Spaced(Small):
    def spoil(self, run, case, programs):
        return replace(run, receipt=run.receipt and replace(run.receipt, result=b"{ }"))


@fails("receipts", "same experiment")
class Vague(Small):
    def spoil(self, run, case, programs):
        return recording(run, {}, {})


class Nothing(Record):
    pass


@fails("receipts", "does not replay")
class Mistyped(Small):
    receipt_type = Nothing


@fails("processes", "gets other cases")
class Hashed(Small):
    def draw(self, challenge, seed):
        return super().draw(challenge, seed + hash("salt"))


@fails("processes", "gets other runs")
class Local(Small):
    def spoil(self, run, case, programs):
        return replace(run, work=run.work + os.getpid())


@fails("mutants", "IndexError")
class Trusting(Small):
    def faults(self, challenge, programs):
        return []


@fails("mutants", "still running")
class Endless(Small):
    def spoil(self, run, case, programs):
        while programs not in (Programs(scores=[0] * 20), Programs(scores=list(range(20)))):
            pass
        return run


@fails("size", "Record less")
class Verbose(Small):
    def spoil(self, run, case, programs):
        return recording(run, case, "x" * 2**21) if run.passed else run
