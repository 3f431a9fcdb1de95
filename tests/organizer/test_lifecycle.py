"""The organizer's steps as processes: typed in a terminal, dispatched, approved and committed."""

import csv
import json
from datetime import UTC, datetime, timedelta

import pytest

from evaluator.contest import paths
from evaluator.contest.finals import finals_file
from evaluator.contest.ledger import has_signature
from evaluator.contest.playoff import play
from evaluator.hosting.names import AUDIT_WORKFLOW, ENVIRONMENT, SECRET
from tests.support.hosted import entry_file, hosted_contest

NOW = datetime.now(UTC).replace(microsecond=0)
DAY = timedelta(days=1)


def ledger(hosted, season="season-0001"):
    return (hosted.github.read_file(paths.ledger(season)) or b"").splitlines()


def commits(hosted, *arguments, season="season-0001"):
    """Takes a step that must succeed, and returns the kinds of the signed lines that it added."""
    before = len(ledger(hosted, season))
    job = hosted.step(*arguments)
    assert job.status == 0, job.log
    lines = ledger(hosted, season)
    key = json.loads(lines[0])["record"]["public_key"]
    assert all(has_signature(line, key) for line in lines)
    return [json.loads(line)["record"]["kind"] for line in lines[before:]]


def refusal(hosted, *arguments):
    """Takes a step that must change nothing, and returns its log."""
    tip = hosted.github.tip()
    job = hosted.step(*arguments)
    assert (job.status, hosted.github.tip()) == (2, tip), job.log
    assert "Traceback" not in job.log
    return job.log


def finalists(hosted):
    finals = json.loads(hosted.github.read_file(paths.finals("season-0001")))
    return [row["entrant"] for row in finals["overall"]]


def with_entries(hosted, *logins, **terms):
    league = hosted.league().open(**terms)
    for login in logins:
        league.enter(login)
    return league


def test_every_term_reaches_the_ledger_and_can_be_loosened(hosted):
    ada, bob, cy = map(hosted.github.account, ["Ada", "bob", "cy"])
    terms = ["--challenges", "1-2,33", "--allowance", 3, "--approval", "batch", "--finals-size", 5]
    more = ["--deadline", "2099-03-31T23:59:59+02:00", "--enrol", "@ada, bob"]
    assert commits(hosted, "open", *terms, *more) == ["opened"]
    season = hosted.season()
    assert (list(season.window), season.allowance) == ([1, 2, 33], 3)
    assert (season.opened.terms.approval, season.opened.terms.finals_size) == ("batch", 5)
    assert season.deadline == datetime(2099, 3, 31, 21, 59, 59, tzinfo=UTC)
    assert season.roster == {ada.id: "Ada", bob.id: "bob"}
    assert "still open" in refusal(hosted, "open")

    looser = ["--deadline", "2099-05-01T00:00:00Z", "--allowance", 4, "--enrol", "ada,cy"]
    assert commits(hosted, "amend", *looser) == ["amended"]
    season = hosted.season()
    assert (season.deadline.month, season.allowance, len(season.roster)) == (5, 4, 3)
    assert [it.id for it in season.last.record.enrolled] == [cy.id]
    assert "must be above 4" in refusal(hosted, "amend", "--allowance", 2)
    assert "must be after" in refusal(hosted, "amend", "--deadline", "2099-04-01T00:00:00Z")
    assert "changes nothing" in refusal(hosted, "amend", "--enrol", "cy")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("open --deadline 2099-01-01T00:00", "no UTC offset"),
        ("open --deadline 2020-01-01T00:00Z", "has passed"),
        ("open --challenges 65", "65"),
        ("open --allowance 0", "allowance"),
        ("open --enrol nobody-at-all", "no GitHub account"),
        ("open --enrol school", "not a person's account"),
        ("open --roster no-such-file", "Cannot read"),
        pytest.param("open --enrol " + "a," * 1001, "at most 1,000", id="too many"),
        ("amend", "Give --deadline"),
        ("amend --account school --allowance 9", "same for everyone"),
        ("void a/b --reason x", "not the name of an entrant"),
    ],
)
def test_a_mistake_is_caught_before_anyone_is_asked_to_approve(github, type_host, arguments, words):
    github.account("school", type="Organization")
    typed = type_host(*arguments.split())
    assert (typed.status, github.runs) == (2, [])
    assert words in typed.err


def test_the_browser_takes_the_same_arguments_but_names_no_file(hosted, tmp_path):
    (tmp_path / "private.txt").write_text("not for the log")
    job = hosted.admin("open", f"--roster {tmp_path / 'private.txt'}")
    assert (job.status, "--enrol" in job.log, "not for the log" in job.log) == (2, True, False)
    assert hosted.admin("open", "--allowance 'two").status == 2
    ada = hosted.github.account("ada")
    assert hosted.admin("open", "--allowance 2 --enrol ada").status == 0
    assert (hosted.season().allowance, hosted.season().roster) == (2, {ada.id: "ada"})


def test_an_extension_is_for_one_account_and_holds_the_season_open(hosted):
    for login in ("ada", "bob", "stranger"):
        hosted.github.account(login)
    hosted.open(deadline=NOW - DAY, roster=[])
    commits(hosted, "amend", "--enrol", "ada,bob")
    later = ["--deadline", (NOW + DAY).isoformat()]
    assert "not on the roster" in refusal(hosted, "amend", "--account", "stranger", *later)
    assert commits(hosted, "amend", "--account", "ada", *later) == ["amended"]
    hosted.enter("ada")
    assert "late" in hosted.enter("bob").comments[-1].body
    assert [it.scored.entrant for it in hosted.season().entries] == ["github:ada"]
    assert "--early" in refusal(hosted, "close")
    assert commits(hosted, "close", "--early") == ["sealed"]


def test_closing_waits_for_an_entry_that_came_on_time_and_for_no_other(hosted):
    hosted.open(deadline=NOW - DAY)
    hosted.github.clock.set(NOW - 2 * DAY)
    waiting = hosted.propose("ada")
    tickets = hosted.runner.screen(hosted.run_of(waiting)).tickets
    hosted.propose("drafter", draft=True)
    hosted.propose("careless", b"{}")
    hosted.github.clock.set(NOW)
    hosted.propose("tardy")
    assert f"not scored: #{waiting.number}. " in refusal(hosted, "close")
    assert f"not scored: #{waiting.number}. " in refusal(hosted, "finish")
    assert hosted.runner.score(hosted.run_of(waiting), tickets).status == 0
    assert commits(hosted, "close") == ["sealed"]
    assert (len(hosted.season().entries), hosted.season().abandoned) == (1, [])


def test_an_abandoned_entry_is_named_and_never_scored(hosted):
    hosted.open()
    pull = hosted.propose("ada")
    tickets = hosted.runner.screen(hosted.run_of(pull)).tickets
    assert commits(hosted, "close", "--abandon") == ["sealed"]
    assert hosted.runner.score(hosted.run_of(pull), tickets).status == 0
    assert (hosted.season().abandoned, hosted.season().entries) == ([pull.number], [])
    assert pull.state == "closed"


def test_the_last_steps_go_only_in_order(hosted):
    league = hosted.commit(with_entries(hosted, "ada"))
    log = refusal(hosted, "reveal")
    assert "only while it is closed" in log
    assert league.keys.salt.hex() not in log
    assert commits(hosted, "close") == ["sealed"]
    assert "only while it is revealed" in refusal(hosted, "finals")
    assert "only while it is open" in refusal(hosted, "amend", "--allowance", 9)
    assert commits(hosted, "reveal") == ["revealed"]
    manifest = json.loads(hosted.github.read_file(paths.manifest("season-0001")))
    assert manifest["salt"] == league.keys.salt.hex()
    assert commits(hosted, "finish") == ["finalized"]
    assert commits(hosted, "finals") == []


@pytest.mark.parametrize("machines", [1, 4])
def test_the_finals_are_the_same_on_any_number_of_machines(hosted, machines):
    league = with_entries(hosted, "ada", finals_size=6)
    league.enter("bob", 33)
    league.reveal()
    hosted.commit(league)
    assert commits(hosted, "finals", "--machines", machines) == ["finalized"]
    expected = finals_file(league.season, play(league.season, league, workers=1))
    assert hosted.github.read_file(paths.finals("season-0001")) == expected
    assert len(list(hosted.directory.glob("logs/*-shard.log"))) == {1: 0, 4: 4}[machines]


def test_rulings_change_the_boards_before_and_after_the_finals(hosted):
    league = hosted.commit(with_entries(hosted, "ada", "bob"))
    reason = "--it's a \"copy\" of $(bob)'s"
    assert commits(hosted, "void", "@Ada", "--entry", 1, f"--reason={reason}") == ["voided"]
    assert list(hosted.season().voids.values()) == [reason]
    assert b"github:ada" not in hosted.github.read_file(paths.board("season-0001"))
    assert hosted.github.read_file(league.season.entries[0].result_path)
    assert "no entry of cy" in refusal(hosted, "void", "cy", "--reason", "a slip")
    commits(hosted, "finish")
    assert finalists(hosted) == ["github:bob"]
    appeal = ["restore", "ada", "--entry", 1, "--reason", "appeal"]
    assert commits(hosted, *appeal) == ["restored", "finalized"]
    assert finalists(hosted) == ["github:ada", "github:bob"]
    assert commits(hosted, "void", "github:bob", "--reason", "twice") == ["voided", "finalized"]
    assert finalists(hosted) == ["github:ada"]


def test_a_step_with_the_wrong_secret_works_once_that_is_restored(hosted, tmp_path):
    hosted.open()
    secrets = hosted.github.environment(ENVIRONMENT).secrets
    (tmp_path / "backup").write_text(secrets[SECRET])
    secrets[SECRET] = "ff" * 32
    assert "--restore-secret FILE" in refusal(hosted, "close")
    restore = ["--restore-secret", str(tmp_path / "backup"), "--repo", hosted.github.repository]
    assert hosted.runner.terminal(["host", "setup", *restore]).wait().status == 0
    assert commits(hosted, "close") == ["sealed"]


def test_a_class_of_120_and_then_a_second_season(tmp_path):
    with hosted_contest(tmp_path, set_up=False) as hosted:
        github, type_in = hosted.github, hosted.runner.terminal
        assert type_in(["host", "setup", "--repo", github.repository]).wait().status == 0
        students = [github.account(f"Student-{n:03}").login for n in range(120)]
        rows = [f'"Pupil, No. {n}";{n}@school.example;{it}' for n, it in enumerate(students)]
        roster = tmp_path / "class.csv"
        roster.write_text("\r\n".join(["CS 101;;", "Name;Email;GitHub", *rows]), encoding="utf-16")
        terms = ["--challenges", 1, "--approval", "batch", "--finals-size", 4]
        assert commits(hosted, "open", "--roster", roster, *terms) == ["opened"]
        assert sum(it.operation == "users/get-by-username" for it in github.log) == 120

        pulls = [hosted.propose(login) for login in [*students[:5], "outsider"]]
        assert not hosted.runner.screen(hosted.run_of(pulls[0])).tickets
        assert [job.status for job in hosted.batch()] == [0, 0]
        assert sum(len(run.reviews) for run in github.runs) == 2  # the opening and the batch
        assert [it.labels[0].name for it in pulls] == ["scored"] * 5 + ["refused"]
        assert commits(hosted, "finish") == ["sealed", "revealed", "finalized"]
        assert AUDIT_WORKFLOW in [run.workflow for run in github.runs]

        marks = tmp_path / "marks.csv"
        assert type_in(["export", str(hosted.clone()), "--csv", str(marks)]).wait().status == 0
        sheet = list(csv.DictReader(marks.read_text().splitlines()))
        assert [it["entrant"] for it in sheet] == [f"github:{it.lower()}" for it in students]
        assert [it["status"] for it in sheet] == ["ranked"] * 5 + ["absent"] * 115

        secret, first = github.secrets_for(ENVIRONMENT), ledger(hosted)
        assert commits(hosted, "open", season="season-0002") == ["opened"]
        hosted.enter(students[0], entry_file())
        old, new = hosted.season("1"), hosted.season("2")
        assert (len(new.entries), new.roster, new.allowance) == (1, None, 8)
        assert new.opened.commitment != old.opened.commitment
        assert (github.secrets_for(ENVIRONMENT), ledger(hosted)) == (secret, first)
