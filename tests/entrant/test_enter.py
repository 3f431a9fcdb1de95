import json
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from evaluator.contest.records import Account
from evaluator.publish.verdict import VERDICT_MARKER
from evaluator.rehearsal.standin import DROP, Answer
from tests.support.hosted import entry_file

WRITES = [
    "repos/create-fork",
    "git/create-blob",
    "git/create-tree",
    "git/create-commit",
    "git/create-ref",
    "pulls/create",
]


def only(done):
    [row] = done.json["entries"]
    return row


def pulls_of(hosted, login):
    return [pull for pull in hosted.github.pulls.values() if pull.author.login == login]


def writes(hosted):
    return [it.operation for it in hosted.github.requests() if it.method != "GET"]


def test_a_file_becomes_a_verdict_and_a_receipt(hosted, online, entry):
    hosted.open()
    first = online("enter", entry(), "--json")
    assert (first.status, only(first)["outcome"], only(first)["new"]) == (0, "waiting", True)
    assert writes(hosted) == WRITES

    [pull] = pulls_of(hosted, "Ada")
    assert [job.status for job in hosted.play(pull)] == [0, 0]
    hosted.github.log.clear()
    again = online("enter", entry(), "--json")
    row = only(again)
    assert (again.status, row["outcome"], row["new"], row["pull"]) == (0, "scored", False, 1)
    assert row["verdict"] == hosted.verdicts(pull)[0].model_dump(mode="json") | {
        "result": row["verdict"]["result"]
    }
    assert Path(row["receipt_file"]).read_bytes() == hosted.season().entries[0].text + b"\n"
    assert writes(hosted) == []
    blobs = [it for it in hosted.github.requests() if it.operation == "git/get-blob"]
    assert len(blobs) == 1, "the ledger, and no result"
    assert "already scored as entry 1 on challenge-0001: 4 of 4" in online("enter", entry()).out


def test_waiting_brings_the_verdict_and_ignores_a_forged_one(hosted, online, entry):
    hosted.open()
    forged = hosted.enter("mallory").comments[-1].body
    assert forged.startswith(VERDICT_MARKER)

    def forge(_):
        hosted.github.comment(hosted.github.pulls[2], "mallory", forged)

    maintainer = threading.Thread(target=lambda: hosted.play(hosted.github.pulls[2]))
    hosted.github.intercept("pulls/create", after=forge)
    hosted.github.intercept("issues/list-comments", after=lambda _: maintainer.start())
    done = online("enter", entry(1, "idle"), "--wait", 120)
    maintainer.join()
    assert done.status == 0
    assert "scored as entry 1 on challenge-0001: 0 of 4 cases passed" in done.out
    assert "You have 7 attempts left." in done.out
    [receipt] = Path("receipts").iterdir()
    assert json.loads(receipt.read_bytes())["record"]["entrant"] == "github:ada"


def test_a_wait_can_run_out_or_end_in_a_withdrawal(hosted, online, entry):
    hosted.open()
    assert only(online("enter", entry(), "--wait", 1, "--json"))["outcome"] == "waiting"
    hosted.github.intercept("pulls/get", before=lambda _: hosted.github.close(pulls[0]))
    pulls = pulls_of(hosted, "Ada")
    done = online("enter", entry(), "--wait", 60, "--json")
    assert (done.status, only(done)["outcome"]) == (1, "closed")
    assert only(online("enter", entry(), "--json"))["pull"] == 2
    assert only(online("enter", entry(), "--json"))["pull"] == 2


def test_killed_at_any_request_it_resumes_with_one_pull_request(hosted, entry):
    hosted.open()
    github, command = hosted.github, ["enter", str(entry()), "--repo", hosted.github.repository]
    assert hosted.runner.terminal(command, "clean").wait().status == 0
    github.close(github.pulls[1])
    for nth in range(1, len(github.requests()) + 1):
        login, started, running = f"killed-{nth}", threading.Event(), []

        def kill(_, started=started, running=running):
            started.wait()
            running[0].process.kill()

        killing = github.intercept(after=kill, nth=nth)
        running.append(hosted.runner.terminal(command, login))
        started.set()
        assert running[0].wait().status != 0
        assert killing.fired
        assert hosted.runner.terminal(command, login).wait().status == 0
        [pull] = pulls_of(hosted, login)
        assert len(github.runs_of(pull)) == 1
        github.close(pull)


@pytest.mark.parametrize("when", ["before", "after"])
def test_no_lost_answer_makes_a_second_pull_request(hosted, online, entry, when):
    hosted.open()
    for operation in WRITES:
        hosted.github.intercept(operation, **{when: DROP})
    assert only(online("enter", entry(), "--json"))["pull"] == 1
    assert len(hosted.github.pulls) == 1


def test_a_list_that_lags_makes_no_second_pull_request(hosted, online, entry):
    hosted.open()
    online("enter", entry())
    for stale in (1, 2):
        hosted.github.intercept("pulls/list", before=Answer(200, []), times=stale)
        assert only(online("enter", entry(), "--json"))["pull"] == 1
    assert len(hosted.github.pulls) == 1


def test_waiting_entries_count_against_the_allowance(hosted, online, entry):
    hosted.open(allowance=3)
    hosted.enter("Ada", entry_file(33))
    by_hand = hosted.propose("Ada", entry_file(1, "idle"))
    hosted.propose("Ada", entry_file(33, "idle"), draft=True)
    hosted.propose("Ada", b"not an entry")
    hosted.propose("someone-else")
    done = online("enter", entry(1, "idle"), entry(), entry(), entry(1, "compact"), "--json")
    rows = done.json["entries"]
    assert done.status == 1
    assert [(row["pull"], row["new"]) for row in rows] == [
        (by_hand.number, False),
        (6, True),
        (6, False),
        (None, False),
    ]
    assert rows[-1]["verdict"]["code"] == "no_attempts_left"
    assert "Close a waiting pull request" in rows[-1]["verdict"]["fix"]


def test_the_last_attempt_is_still_answered_after_the_season_closes(hosted, online, entry):
    league = hosted.league().open(allowance=1)
    league.enter("Ada", account=hosted.github.account("Ada").id)
    league.reveal()
    hosted.commit(league)
    assert only(online("enter", entry(), "--json"))["outcome"] == "scored"
    assert only(online("enter", entry(33), "--json"))["verdict"]["code"] == "season_not_open"


def test_a_stale_renamed_fork_gets_a_branch_from_upstreams_tip(hosted, online, entry):
    hosted.github.fork("Ada", "another-name")
    hosted.open()
    hosted.github.commit({"season/entries/ada-1.json": "merged by mistake"})
    online("enter", entry())
    [pull] = pulls_of(hosted, "Ada")
    assert hosted.github.objects.commit(pull.head_sha).parents[0] == hosted.github.tip()
    hosted.play(pull)
    assert hosted.verdicts(pull)[0].outcome == "scored"


def test_it_waits_for_a_fork_and_for_objects_to_appear(hosted, online, entry):
    hosted.open()
    in_fork = "GET /repos/Ada/*"
    hosted.github.intercept(in_fork, before=Answer(404, {"message": "Not Found"}), times=2)
    hosted.github.intercept(in_fork, before=Answer(409, {"message": "Empty"}), nth=3, times=2)
    hosted.github.intercept("git/create-commit", before=Answer(422, {"message": "No such tree"}))
    assert online("enter", entry()).status == 0
    assert len(hosted.github.pulls) == 1


def test_the_owner_enters_without_a_fork(hosted, online, entry):
    hosted.open()
    assert online("enter", entry(), who=hosted.github.owner).status == 0
    assert writes(hosted) == WRITES[1:]


def test_a_declined_entry_is_sent_again_only_on_request(hosted, online, entry):
    hosted.open()
    online("enter", entry())
    run = hosted.run_of(hosted.github.pulls[1])
    hosted.runner.screen(run)
    hosted.github.reject(run)
    hosted.batch()
    done = online("enter", entry())
    assert done.status == 1
    assert "refused (declined)" in done.out
    assert len(hosted.github.pulls) == 1
    assert "#1  declined" in online("status").out
    assert only(online("enter", entry(), "--again", "--json"))["pull"] == 2
    assert only(online("enter", entry(), "--again", "--json"))["pull"] == 2


def test_a_branch_that_the_entrant_changed_is_left_alone(hosted, online, entry):
    hosted.open()
    online("enter", entry())
    first = hosted.github.pulls[1]
    hosted.github.push(first, {"season/entries/ada-1.json": entry_file(33)})
    head = first.head_sha
    assert only(online("enter", entry(), "--json"))["pull"] == 2
    assert first.head_sha == head


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        ({"window": [2]}, "challenge_not_in_season"),
        ({"roster": [Account(id=999_999, login="other")]}, "not_enrolled"),
        ({"deadline": datetime.now(UTC) - timedelta(minutes=1)}, "late"),
    ],
)
def test_the_terms_refuse_before_anything_is_written(hosted, online, entry, terms, code):
    league = hosted.league()
    league.time = datetime.now(UTC) - timedelta(days=1)
    hosted.commit(league.open(**terms))
    checked, entered = online("check", entry(), "--json"), online("enter", entry(), "--json")
    assert (checked.status, checked.json["code"]) == (1, code)
    assert (entered.status, only(entered)["verdict"]["code"]) == (1, code)
    assert writes(hosted) == []


def test_faulty_and_missing_files_open_nothing(hosted, online, entry):
    hosted.open()
    Path("bad.json").write_text("{")
    assert online("enter", "bad.json").status == 1
    assert online("enter", entry(), "absent.json").status == 2
    assert writes(hosted) == []


def test_a_copy_of_the_contest_names_the_original(hosted, online, entry):
    league = hosted.league()
    league.venue = league.venue._replace(repository="true/home", repository_id=1)
    hosted.commit(league.open())
    done = online("enter", entry())
    assert done.status == 2
    assert "--repo true/home" in done.err


def test_status_and_check_count_what_waits(hosted, online, entry):
    deadline = (datetime.now(UTC) + timedelta(days=2, minutes=30)).replace(microsecond=0)
    hosted.open(deadline=deadline)
    hosted.enter("Ada")
    hosted.enter("Ada", b"{")
    hosted.enter("someone-else", b"{")
    hosted.propose("Ada", entry_file(33))
    hosted.github.rename("Ada", "ADA")

    status = online("status", "--json").json
    [season] = status["seasons"]
    assert season["attempts"] == {"allowed": 8, "used": 1, "waiting": 1, "left": 6}
    assert datetime.fromisoformat(season["deadline"]) == deadline
    assert [(it["pull"], it["result"]["cases_passed"]) for it in season["scored"]] == [(1, 4)]
    assert [(it["pull"], it["verdict"]["code"]) for it in status["refused"]] == [
        (2, "invalid_json")
    ]
    text = online("status").out
    assert "1 used, 1 waiting, 6 left of 8" in text
    assert "(in 2 d 0 h " in text

    assert online("check", entry(1, "idle"), "--json").json["attempts_left"] == 6
    for known in (entry(), entry(33)):
        assert online("check", known, "--json").json["code"] == "duplicate"


def test_status_without_a_season_says_so(online):
    done = online("status")
    assert done.status == 2
    assert "no season" in done.err


def test_a_receipt_that_the_season_did_not_sign_is_not_saved(hosted, online, entry):
    hosted.open()
    forged = hosted.enter("mallory").comments[-1].body.replace("github:mallory", "github:ada")
    github = hosted.github
    github.intercept(
        "pulls/get", before=lambda _: github.comment(github.pulls[2], github.bot, forged)
    )
    done = online("enter", entry(), "--wait", 60)
    assert done.status == 2
    assert "not signed" in done.err
    assert not Path("receipts").exists()
