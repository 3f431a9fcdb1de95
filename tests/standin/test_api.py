import base64
from dataclasses import replace

import httpx
import pytest
from github import Auth, Github
from nacl.public import PublicKey, SealedBox

from evaluator.rehearsal.standin import executable, faults, submodule, symlink
from tests.support.contract import check_contract
from tests.support.outside import vectors

JOB = {"contents": "read", "pull-requests": "write", "actions": "write"}


def test_an_entry_is_read_through_the_base_even_after_its_fork_is_gone(github, client):
    files = {"d/a": b"x" * 99, "d/l": symlink("a"), "d/m": submodule(), "d/x": executable(b"y")}
    pull = github.open_pull("Ann", files | {"README.md": None, "moved": b"Hello\n"})
    github.commit({"later": b"1"})
    github.delete_fork("ANN")
    ask = client(github.job_token(JOB))
    read = ask("GET pulls/1")
    assert (read["state"], read["head"]["repo"], read["changed_files"]) == ("closed", None, 5)
    compared = ask(f"GET compare/main...{pull.head_sha}")
    assert compared["status"] == "diverged"
    assert [file["status"] for file in compared["files"]] == ["added"] * 4 + ["renamed"]
    assert ask("GET pulls/1/files") == compared["files"]
    tree = {row["path"]: row for row in ask(f"GET git/trees/{pull.head_sha}?recursive=1")["tree"]}
    assert [tree[path]["mode"] for path in files] == ["100644", "120000", "160000", "100755"]
    assert ask(f"GET git/blobs/{tree['d/a']['sha']}")["content"].index("\n") == 60


def test_pygithub_pages_comments_labels_and_closes(github):
    faults.fill_first_page(github, github.open_pull("ann", {"a": b"1"}))
    api = Github(
        base_url=github.api_url,
        auth=Auth.Token(github.job_token(JOB | {"issues": "write"})),
        per_page=100,
        seconds_between_requests=None,
        seconds_between_writes=None,
    )
    pull = api.get_repo(github.repository).get_pull(1)
    pull.create_issue_comment("First").edit("Second")
    last = list(pull.get_issue_comments())[100]
    assert (last.body, last.user.id) == ("Second", 41898282)
    pull.get_issue_comment(last.id).delete()
    pull.add_to_labels("one", "two")
    pull.remove_from_labels("one")
    pull.edit(state="closed")
    assert [label.name for label in pull.get_labels()] == ["two"]
    assert (github.pulls[1].closed_by, len(github.comments)) == (github.bot, 100)
    assert github.quota.remaining == 1000 - len(github.log)


def test_permissions_limits_and_quota(github, client):
    github.open_pull("ann", {"a": b"1"})
    job = client(github.job_token(JOB))
    client(github.job_token({}))("GET pulls/1", 403)
    client("unknown")("GET pulls/1", 401)
    client(None)("POST issues/1/comments", 401, body="Hi")
    client(github.user_token("bob"))("PATCH pulls/1", 403, state="closed")
    job("POST issues/1/labels", 403, labels=["new"])
    job("GET actions/policies", 403)
    job("POST issues/1/comments", 422, body="x" * 65_537)
    github.quota.remaining = 0
    job("GET issues/comments", 403)
    github.clock.advance(3600)
    assert job("GET issues/comments") == []
    assert job("GET /rate_limit")["rate"]["remaining"] == 999


def test_entering_through_a_fork(github, client):
    token, tip = github.user_token("ann"), github.tip()
    base, fork = client(token), client(token, "ann/example-contest")
    assert base("POST forks", 202)["parent"]["id"] == github.repository_id
    base("POST git/blobs", 404, content="1")
    blob = fork("POST git/blobs", 201, content="1")["sha"]
    rows = [{"path": "d/a", "mode": "100644", "type": "blob", "sha": blob}]
    assert len(fork("POST git/trees", 201, tree=rows)["tree"]) == 1
    start = fork(f"GET git/commits/{tip}")["tree"]["sha"]
    tree = fork("POST git/trees", 201, tree=rows, base_tree=start)["sha"]
    sha = fork("POST git/commits", 201, message="Enter", tree=tree, parents=[tip])["sha"]
    fork("POST git/refs", 201, ref="refs/heads/e", sha=tip)
    fork("PATCH git/refs/heads/e", sha=sha)
    fork("PATCH git/refs/heads/e", 422, sha=tip)
    base("GET git/ref/heads/e", 404)
    assert fork("GET git/ref/heads/e")["object"]["sha"] == sha
    assert base("POST pulls", 201, title="Mine", head="ann:e", base="main")["changed_files"] == 1
    base("POST pulls", 422, title="Again", head="ann:e", base="main")
    assert [len(base(f"GET pulls?head=ann:{branch}")) for branch in "ef"] == [1, 0]
    fork("DELETE git/refs/heads/e", 204)
    assert base("GET pulls") == []
    assert base("GET /user")["id"] == base("GET /users/ANN")["id"]
    assert base("GET forks")[0]["fork"]


def test_environment_and_secret(github, client):
    ask, here = client(github.user_token()), "environments/season-eval"
    policy = {"protected_branches": False, "custom_branch_policies": True}
    reviewers = [{"type": "User", "id": github.owner.id}]
    ask(f"PUT {here}", reviewers=reviewers, deployment_branch_policy=policy)
    for status in (200, 303):
        ask(f"POST {here}/deployment-branch-policies", status, name="main")
    assert ask(f"GET {here}/deployment-branch-policies")["total_count"] == 1
    assert len(ask(f"GET {here}")["protection_rules"]) == 2
    key = ask(f"GET {here}/secrets/public-key")
    sealed = base64.b64encode(SealedBox(PublicKey(base64.b64decode(key["key"]))).encrypt(b"hush"))
    for status in (201, 204):
        ask(f"PUT {here}/secrets/S", status, encrypted_value=sealed.decode(), key_id=key["key_id"])
    assert ask(f"GET {here}/secrets")["secrets"] == [ask(f"GET {here}/secrets/S")]
    assert ask("GET actions/secrets")["secrets"] == []
    assert (github.secrets_for("season-eval"), github.secrets_for()) == ({"S": "hush"}, {})


def test_rulesets_labels_and_pages(github, client):
    ask = client(github.user_token())
    on_default = {"ref_name": {"include": ["~DEFAULT_BRANCH"], "exclude": []}}
    made = ask("POST rulesets", 201, name="r", enforcement="active", conditions=on_default)
    ask(f"PUT rulesets/{made['id']}", rules=[{"type": "deletion"}])
    assert "rules" not in ask("GET rulesets")[0]
    assert ask(f"GET rulesets/{made['id']}")["rules"] == [{"type": "deletion"}]
    assert [len(ask(f"GET rules/branches/{name}")) for name in ("main", "other")] == [1, 0]
    for status in (201, 422):
        ask("POST labels", status, name="scored")
    assert [ask("PATCH labels/scored", color="00ff00")] == ask("GET labels")
    assert ask("GET labels/Scored")["color"] == "00ff00"
    ask("GET pages", 404)
    ask("POST pages", 201, build_type="workflow")
    ask("PUT pages", 204, build_type="legacy")
    assert ask("GET pages")["build_type"] == "legacy"


def test_runs_need_a_policy_and_freeze_their_event(github, client):
    ask, pull = client(github.user_token()), github.open_pull("ann", {"a": b"1"})
    assert github.runs == []
    rule = {"type": "restrict_action_events"}
    rule["parameters"] = {"allowed_events": ["pull_request_target", "workflow_dispatch"]}
    made = ask("POST actions/policies", 201, name="p", enforcement="disabled", rules=[rule])
    made = ask(f"PUT actions/policies/{made['id']}", enforcement="active")
    assert ask("GET actions/policies")["policies"] == [ask(f"GET actions/policies/{made['id']}")]
    first, second = (github.push(pull, {"a": text}) for text in "23")
    assert first.payload["pull_request"]["head"]["sha"] == second.payload["before"]
    assert github.schedule("admin.yml") is None
    github.reject(first, "maya")
    assert ask(f"GET actions/runs/{first.id}/approvals")[0]["state"] == "rejected"
    assert [ask(f"GET actions/runs/{first.id}")] == ask("GET actions/runs?status=failure")[
        "workflow_runs"
    ]
    ask("GET actions/workflows/absent.yml", 404)
    ask("PUT actions/workflows/admin.yml/enable", 204)
    assert ask("GET actions/workflows/admin.yml")["state"] == "active"
    ask("POST actions/workflows/admin.yml/dispatches", 204, ref="main", inputs={"a": "b"})
    assert github.runs[-1].payload["inputs"] == {"a": "b"}
    assert ask("GET actions/workflows/admin.yml/runs")["total_count"] == 1


def test_a_freed_login_is_another_account(github):
    ann = github.rename("ann", "anna")
    assert github.account("ANNA") is ann
    assert github.account("ann").id != ann.id


def test_faults_strike_before_or_after_the_write(github, client):
    pull, ask = github.open_pull("ann", {"a": b"1"}), client(github.job_token(JOB))
    faults.rate_limited(github, "POST */comments", 429, retry_after=1)
    ask("POST issues/1/comments", 429, body="Refused")
    faults.applied_but_502(github, "issues/create-comment")
    ask("POST issues/1/comments", 502, body="One")
    faults.applied_but_dropped(github, "*")
    with pytest.raises(httpx.RemoteProtocolError):
        ask("POST issues/1/comments", body="Two")
    assert [comment.body for comment in pull.comments] == ["One", "Two"]
    faults.push_between_reads(github, pull, {"a": b"2"})
    assert ask("GET pulls/1")["head"]["sha"] != ask("GET pulls/1")["head"]["sha"]


def test_the_contract_notices_a_wrong_answer(github, client):
    vectors("github-api.json")
    user = client(None)("GET /users/example-org")
    with pytest.raises(AssertionError, match="answer"):
        check_contract([replace(github.log[0], answer=user | {"id": "1"})])
