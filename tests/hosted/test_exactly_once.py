"""Whatever is done in whatever order, an entry is charged at most once and is told so."""

import json
import shutil
import tempfile
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from evaluator.hosting.names import ENTRY_WORKFLOW
from evaluator.rehearsal.jobs import SCORE, SCREEN
from tests.support.hosted import entry_file, hosted_contest
from tests.support.outcomes import assert_scored_once, assert_succeeded, run_and_kill

ALLOWANCE = 2
FILES = [
    entry_file(),
    entry_file(33),
    entry_file(example="idle"),
    entry_file(example="compact"),
    b"{",
]

logins = st.sampled_from(["example_a", "example_b", "example_c"])
files = st.sampled_from(FILES)
picks = st.integers(0, 99)
crashes = st.none() | st.tuples(st.integers(1, 18), st.sampled_from(["before", "after"]))


class Contest(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        directory = Path(tempfile.mkdtemp())
        self.stack.callback(shutil.rmtree, directory, ignore_errors=True)
        self.hosted = self.stack.enter_context(hosted_contest(directory))
        self.github = self.hosted.github
        self.hosted.open(allowance=ALLOWANCE)
        self.paths = {}
        self.ticketed = []
        self.approved_heads = set()
        self.ledger = b""

    def pull(self, pick):
        return list(self.github.pulls.values())[pick % len(self.github.pulls)]

    def job(self, step, run, crash, variables=None):
        start = partial(self.hosted.runner.start, step, run, variables)
        if crash:
            run_and_kill(self.hosted, start, *crash)
            return
        finished = start().wait()
        assert_succeeded([finished])
        if finished.tickets:
            self.ticketed.append((run, finished.tickets))

    @initialize(first=files)
    def begin(self, first):
        for login, data in [("example_a", FILES[0]), ("example_a", first), ("example_b", FILES[1])]:
            self.open(login, data, None)

    @rule(login=logins, data=files, crash=crashes)
    def open(self, login, data, crash):
        path = f"season/entries/{login}-{len(self.paths) + 1}.json"
        pull = self.github.open_pull(login, {path: data})
        self.paths[pull.number] = path
        self.job(SCREEN, self.hosted.run_of(pull), crash)

    @rule(pick=picks, data=files, delivered=st.booleans())
    def push(self, pick, data, delivered):
        pull = self.pull(pick)
        run = self.github.push(pull, {self.paths[pull.number]: data})
        if run and delivered:
            self.job(SCREEN, run, None)

    @rule(pick=picks)
    def close_or_reopen(self, pick):
        pull = self.pull(pick)
        if pull.state == "open":
            self.github.close(pull)
        else:
            self.job(SCREEN, self.github.reopen(pull), None)

    @rule(crash=crashes)
    def screen_a_batch(self, crash):
        self.job(SCREEN, self.github.dispatch(ENTRY_WORKFLOW), crash)

    @precondition(lambda self: self.ticketed)
    @rule(pick=picks, crash=crashes)
    def approve(self, pick, crash):
        """Any run that ever got tickets, however stale, and however often it has run."""
        run, tickets = self.ticketed[-1 - pick % len(self.ticketed)]
        self.github.approve(run)
        self.approved_heads |= {ticket.split(":")[1] for ticket in tickets.split()}
        self.job(SCORE, run, crash, {"TICKETS": tickets})

    @precondition(lambda self: self.ticketed)
    @rule(pick=picks)
    def reject(self, pick):
        run, _ = self.ticketed.pop(-1 - pick % len(self.ticketed))
        self.github.reject(run)

    def charges(self):
        ledger = self.github.read_file("season/ledger/season-0001.jsonl")
        assert ledger.startswith(self.ledger)
        self.ledger = ledger
        return [json.loads(line)["record"] for line in ledger.splitlines()[1:]]

    @invariant()
    def charged_at_most_once_and_only_with_a_result(self):
        charges = self.charges()
        charged = {it["pull"] for it in charges}
        assert len(charged) == len(charges)
        assert len(
            {(it["account"], it["challenge"], it["submission_hash"]) for it in charges}
        ) == len(charges)
        assert max(Counter(it["account"] for it in charges).values(), default=0) <= ALLOWANCE
        for it in charges:
            assert it["head"] in self.approved_heads
            name = f"{it['entrant'].removeprefix('github:')}-{it['entry']}"
            assert self.github.read_file(f"season/results/season-0001/{name}.json")
        for pull in self.github.pulls.values():
            told = [it for it in self.hosted.verdicts(pull) if it.outcome == "scored"]
            assert len(told) <= (pull.number in charged)

    def teardown(self):
        """One clean batch leaves nothing waiting and nobody untold."""
        with self.stack:
            assert_succeeded(self.hosted.batch())
            charged = {it["pull"] for it in self.charges()}
            for pull in self.github.pulls.values():
                assert pull.state == "closed"
                if pull.number in charged:
                    assert_scored_once(self.hosted, pull)
                elif pull.closed_by is self.github.bot:
                    assert [it.outcome for it in self.hosted.verdicts(pull)] == ["refused"]


TestContest = Contest.TestCase
TestContest.settings = settings(max_examples=10, stateful_step_count=20, phases=[Phase.generate])
