"""What must hold of a pull request once the evaluator is done with it."""

import json
from threading import Event

from evaluator.hosting.names import REFUSED_LABEL, SCORED_LABEL
from evaluator.rehearsal.standin import DROP


def charges(hosted, pull, season="season-0001"):
    """Its ledger records, read without the evaluator's code."""
    lines = hosted.github.read_file(f"season/ledger/{season}.jsonl").splitlines()
    records = [json.loads(line)["record"] for line in lines]
    return [it for it in records if it["kind"] == "scored" and it["pull"] == pull.number]


def assert_scored_once(hosted, pull):
    (charge,) = charges(hosted, pull)
    (verdict,) = hosted.verdicts(pull)
    assert verdict.outcome == "scored"
    assert json.loads(verdict.result.receipt)["record"] == charge
    assert pull.state == "closed"
    assert [label.name for label in pull.labels] == [SCORED_LABEL]
    return charge


def assert_refused(hosted, pull, code):
    (verdict,) = hosted.verdicts(pull)
    assert (verdict.outcome, verdict.code) == ("refused", code)
    assert charges(hosted, pull) == []
    assert pull.state == "closed"
    assert [label.name for label in pull.labels] == [REFUSED_LABEL]
    return verdict


def assert_waiting(hosted, pull):
    assert (pull.state, charges(hosted, pull), hosted.verdicts(pull)) == ("open", [], [])


def assert_succeeded(jobs):
    assert [job.status for job in jobs] == [0] * len(jobs), [job.log for job in jobs]


def run_and_kill(hosted, start, call, when):
    """Kill the job that `start` starts at its `call`th outside call. False if it made fewer."""
    started, is_started = [], Event()

    def kill(_):
        is_started.wait()
        started[0].process.kill()
        return DROP

    trap = hosted.github.intercept(nth=call, **{when: kill})
    started.append(start())
    is_started.set()
    started[0].wait()
    trap.cancel()
    return bool(trap.fired)
