"""Nothing withheld is told before its result is committed."""

import base64
import json
import re
from functools import partial

import pytest

from evaluator.contest.manifest import entry_root
from evaluator.errors import EvaluatorError
from evaluator.hosting.names import ENVIRONMENT, SECRET
from evaluator.rehearsal.standin import faults
from tests.support import league as leagues
from tests.support.forked import Forked
from tests.support.hosted import entry_file
from tests.support.outcomes import assert_scored_once, assert_waiting
from tests.support.sabotage import drift, fail_at

LEDGER = "season/ledger/season-0001.jsonl"


def keys_of(league):
    """The secret, the salt and the signing key, in each way that they might be printed."""
    keys = leagues.SECRET, league.keys.salt, league.keys.signing_key.private_bytes_raw()
    return [form for it in keys for form in (it.hex(), base64.b64encode(it).decode(), repr(it))]


def withheld(league):
    """All that is derived for example_a's first entry."""
    record, evidence = league.score("example_a", programs="compact")
    root = entry_root(league.keys.salt, "github:example_a", 1, 1)
    result = json.loads(evidence.result_file)["result"]
    seeds = [str(receipt["experiment"]["seed"]) for receipt in result["receipts"]]
    hashes = [
        case[it][7:] for case in result["cases"] for it in ("experiment_hash", "receipt_hash")
    ]
    return [*keys_of(league), str(root), record.root, record.result_hash[7:], *seeds, *hashes]


def everything_told(hosted, job):
    sent = [json.dumps(exchange.body) for exchange in hosted.github.requests()]
    return "\n".join([job.log, job.summary, str(job.outputs), *sent])


def screened(hosted):
    pull = hosted.propose("example_a", entry_file(example="compact"))
    run = hosted.run_of(pull)
    return pull, partial(hosted.runner.score, run, hosted.runner.screen(run).tickets)


HABITAT = "evaluator.tracks.habitat.track"
STEPS = [
    ("evaluator.contest.season", "Season.keys", 1, RuntimeError),
    ("evaluator.hosting.score", "entry_root", 1, RuntimeError),
    (HABITAT, "HabitatTrack.draw", 1, ValueError),
    (HABITAT, "HabitatTrack.par", 2, EvaluatorError),
    (HABITAT, "HabitatTrack.run", 1, SystemExit),
    (HABITAT, "HabitatTrack.run", 4, MemoryError),
    ("evaluator.contest.scoring", "Score.season_result", 1, OSError),
    ("evaluator.hosting.score", "stored_candidate", 1, EvaluatorError),
    (HABITAT, "HabitatTrack.run", 8, AssertionError),
    ("evaluator.contest.evidence", "Evidence.record", 1, RuntimeError),
    ("evaluator.contest.contest", "write_line", 1, EvaluatorError),
    ("evaluator.contest.season", "Season.board_file", 1, KeyError),
    ("evaluator.hosting.archive", "standings_page", 1, EvaluatorError),
]


@pytest.mark.parametrize("step", STEPS, ids=lambda step: f"{step[1]}-{step[2]}")
def test_a_failure_at_any_step_tells_nothing(hosted, step):
    secrets = withheld(hosted.open())
    pull, score = screened(hosted)
    hosted.runner.launch = Forked(partial(fail_at, *step))
    job = score()
    assert job.status == 2
    told = everything_told(hosted, job)
    assert [it for it in [*secrets, "LEAK", "Traceback"] if it in told] == []
    # Beyond the pull request's number the log is fixed words, so it holds no outcome.
    assert not re.search("[0-9]|pass", job.log.replace("#1:", ""))
    assert "The evaluator failed while" in job.log
    assert_waiting(hosted, pull)
    hosted.runner.launch = Forked()
    hosted.batch()
    assert assert_scored_once(hosted, pull)["root"] in secrets


def test_a_result_that_does_not_verify_is_not_committed(hosted):
    hosted.open()
    pull, score = screened(hosted)
    hosted.runner.launch = Forked(drift)
    assert "failed while verifying its own result" in score().log
    assert_waiting(hosted, pull)


@pytest.mark.parametrize("times", [2, None], ids=["lands in the end", "never lands"])
def test_a_commit_that_did_not_land_is_never_named(hosted, times):
    league = hosted.open()
    secrets = withheld(league) if times is None else keys_of(league)
    _, score = screened(hosted)
    faults.lost_race(hosted.github, late=True)
    faults.ruleset_refusal(hosted.github, times=times)
    told = everything_told(hosted, score())
    pushes = [it for it in hosted.github.log if it.operation == "push"]
    unlanded = {it.body["updates"][0]["new"] for it in pushes} - {hosted.github.tip()}
    assert unlanded
    assert [it for it in [*secrets, *(sha[:7] for sha in unlanded)] if it in told] == []


@pytest.mark.parametrize(
    ("secret", "says"),
    [
        ("", "has no SEASON_SECRET"),
        ("not-hex-but-private", "not 64 hex digits"),
        ("ab" * 31, "not 64 hex digits"),
        ("ab" * 32, "not the secret that opened season-0001"),
    ],
)
def test_a_bad_secret_stops_the_job_before_any_case_is_derived(hosted, secret, says):
    hosted.open()
    pull, score = screened(hosted)
    hosted.github.environment(ENVIRONMENT).secrets[SECRET] = secret
    hosted.runner.launch = Forked(partial(fail_at, HABITAT, "HabitatTrack.draw", 1, RuntimeError))
    job = score()
    assert job.status == 2
    assert says in job.log
    assert "platonik host setup" in job.log
    assert not secret or secret not in job.log
    assert_waiting(hosted, pull)


@pytest.mark.parametrize("lines", [0, 1], ids=["in the last line", "in an earlier one"])
def test_an_edited_ledger_is_not_built_on(hosted, lines):
    hosted.open(allowance=1)
    for _ in range(lines):
        hosted.enter("example_b")
    pull, score = screened(hosted)
    edited = hosted.github.read_file(LEDGER).replace(b'"allowance":1', b'"allowance":9')
    hosted.github.commit({LEDGER: edited})
    job = score()
    assert job.status == 2
    assert "is damaged at line" in job.log
    assert_waiting(hosted, pull)
