import base64
import os
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from evaluator.rehearsal.standin import faults


@pytest.fixture
def git(github, tmp_path):
    """Runs git in a partial clone that has one new commit."""

    def run(*arguments, contents="write"):
        token = github.job_token({"contents": contents})
        header = "Authorization: basic " + base64.b64encode(f"x:{token}".encode()).decode()
        settings = ["user.name=A", "user.email=a@example.com", f"http.extraHeader={header}"]
        options = [word for setting in settings for word in ("-c", setting)]
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0"}
        command = ["git", *options, *arguments]
        return subprocess.run(command, cwd=clone, env=env, capture_output=True, text=True)

    clone = tmp_path / "clone"
    clone.mkdir()
    assert run("clone", "--depth=1", "--filter=blob:none", github.clone_url, ".").returncode == 0
    run("commit", "--allow-empty", "-m", "Ours")
    return run


def test_a_large_push_lands_and_is_served_raw(github, git, tmp_path):
    assert github.objects.find(github.tip(), "README.md").sha in github.log[-1].body["wants"]
    content = random.Random(1).randbytes(1_200_000)  # past the size at which git sends chunks
    (tmp_path / "clone" / "big").write_bytes(content)
    git("add", "big")
    git("commit", "-m", "Big")
    assert "403" in git("push", contents="read").stderr
    assert git("push").returncode == 0
    url = f"{github.server_url}/{github.repository}/raw/{github.tip()}/big"
    assert httpx.get(url, follow_redirects=True, trust_env=False).content == content


@pytest.mark.parametrize(
    ("fault", "says", "lands"),
    [
        (faults.lost_race, "[rejected]", False),
        (lambda github: faults.lost_race(github, late=True), "[remote rejected]", False),
        (faults.ruleset_refusal, "[remote rejected]", False),
        (lambda github: faults.applied_but_502(github, "push"), "502", True),
    ],
)
def test_push_outcomes(github, git, fault, says, lands):
    fault(github)
    pushed = git("push")
    assert pushed.returncode != 0
    assert says in pushed.stderr
    assert (github.tip() == git("rev-parse", "HEAD").stdout.strip()) == lands


def test_forks_refs_stay_apart_and_a_ref_can_be_stale(github, git):
    old = github.tip()
    github.open_pull("ann", {"a": b"1"})
    github.commit({"b": b"2"})
    faults.stale_ref(github, old)
    listed = git("ls-remote").stdout.split()
    assert listed[1::2] == ["HEAD", "refs/heads/main", "refs/pull/1/head"]
    assert listed[0] == old
    git("clone", f"{github.server_url}/ann/example-contest.git", "fork")
    assert git("-C", "fork", "rev-parse", "HEAD").stdout.strip() == old
    assert git("-C", "fork", "show", "origin/patch-1:a").stdout == "1"


def test_a_job_can_neither_rewrite_history_nor_write_a_workflow(github, git):
    on_all = {"conditions": {"ref_name": {"include": ["~ALL"]}}}
    github.rulesets[1] = github.blank_rules("branch") | on_all
    github.rulesets[1]["rules"] = [{"type": "non_fast_forward"}]
    assert git("push").returncode == 0
    assert "rule violations" in git("push", "--force", "origin", "HEAD~:main").stderr
    git("rm", "-r", ".github")
    git("commit", "-m", "Remove the workflow")
    assert "update a workflow" in git("push").stderr


def test_of_twenty_pushes_at_once_exactly_one_lands(github, git):
    start = github.tip()
    made = [git("commit-tree", "HEAD^{tree}", "-p", start, "-m", str(n)) for n in range(20)]
    shas = [each.stdout.strip() for each in made]
    with ThreadPoolExecutor(20) as pool:
        pushes = list(pool.map(lambda sha: git("push", github.clone_url, f"{sha}:main"), shas))
    landed = [sha for sha, push in zip(shas, pushes, strict=True) if push.returncode == 0]
    assert landed == [github.tip()]
