"""The workflows' structure, which is where the secret's safety lies."""

import re

import pytest
import yaml

from evaluator.cli.steps import MACHINES
from evaluator.hosting.names import ADMIN_WORKFLOW, ENTRY_WORKFLOW, ENVIRONMENT, SITE_WORKFLOW
from evaluator.rehearsal import jobs as rehearsed
from evaluator.scaffold.contest_files import managed_files
from evaluator.scaffold.workflow_files import IN_THIS_REPOSITORY, WORKFLOWS
from tests.support.commands import platonik
from tests.support.outside import ROOT

FILES = {path.name: yaml.safe_load(path.read_text()) for path in (ROOT / WORKFLOWS).iterdir()}
JOBS = {(file, name): job for file, it in FILES.items() for name, job in it["jobs"].items()}
STEPS = [step for job in JOBS.values() for step in job["steps"]]
REHEARSED = [it for it in vars(rehearsed).values() if isinstance(it, rehearsed.JobStep)]
ON = True  # what YAML 1.1 makes of the key `on`


def test_the_generated_files_are_current():
    for path, data in managed_files(IN_THIS_REPOSITORY).items():
        assert (ROOT / path).read_bytes() == data, f"{path} is stale: run scripts/generate"


def test_only_two_approved_steps_see_the_secret():
    holders = {key for key, job in JOBS.items() if "secrets" in str(job)}
    assert holders == {(ENTRY_WORKFLOW, "score"), (ADMIN_WORKFLOW, "admin")}
    assert holders == {key for key, job in JOBS.items() if job.get("environment") == ENVIRONMENT}
    for job in map(JOBS.get, holders):
        *before, last = job["steps"]
        assert "secrets" not in str(job | {"steps": before})
        assert last["run"].startswith("platonik host ")
        assert job["cache-mode"] == "none"
    assert not any("secrets" in str(file.get("env")) for file in FILES.values())


def test_nothing_is_permitted_by_default_and_only_approved_jobs_push():
    assert all(file["permissions"] == {} for file in FILES.values())
    for job in JOBS.values():
        assert job["timeout-minutes"]
        pushes = job["permissions"].get("contents") == "write"
        assert pushes == (job.get("environment") == ENVIRONMENT)


def test_only_the_site_has_a_concurrency_group_and_it_queues():
    assert not any("concurrency" in job for job in JOBS.values())
    groups = {name: it["concurrency"] for name, it in FILES.items() if "concurrency" in it}
    assert groups == {SITE_WORKFLOW: {"group": "season-site", "queue": "max"}}


def test_no_expression_reaches_a_shell():
    assert not [step for step in STEPS if "${{" in step.get("run", "")]


def test_actions_are_pinned_and_no_pull_request_is_checked_out():
    for step in (step for step in STEPS if "uses" in step):
        assert re.fullmatch(r"[\w/-]+@[0-9a-f]{40}", step["uses"])
        if step["uses"].startswith("actions/checkout@"):
            assert step["with"]["persist-credentials"] is False
            assert not {"ref", "repository"} & step["with"].keys()
        if step["uses"].startswith("astral-sh/setup-uv@"):
            assert step["with"]["enable-cache"] is False


def test_dependencies_are_installed_with_hashes():
    installs = [
        line for step in STEPS for line in step.get("run", "").splitlines() if "pip" in line
    ]
    assert installs
    for line in installs:
        assert "--no-deps" in line
        assert "--require-hashes" in line or "--no-build-isolation" in line


def test_the_entry_workflow_names_what_is_approved():
    entry = FILES[ENTRY_WORKFLOW]
    assert entry["name"] == "Season entry"
    assert list(entry[ON]) == ["pull_request_target", "workflow_dispatch", "schedule"]
    assert "github.event.pull_request.head.sha" in entry["run-name"]
    assert entry["jobs"]["score"]["steps"][-1]["env"]["TICKETS"] == (
        "${{ needs.screen.outputs.tickets }}"
    )


@pytest.mark.parametrize("step", REHEARSED, ids=lambda step: step.command)
def test_a_rehearsal_runs_the_workflows_own_steps(step):
    job = JOBS[step.workflow, step.job]
    (real,) = [it for it in job["steps"] if it.get("run") == step.command]
    assert tuple(real.get("env", ())) == step.variables
    assert job["permissions"] == step.permissions
    assert job.get("environment") == step.environment


def test_every_host_step_is_rehearsed():
    commands = {it["run"] for it in STEPS if it.get("run", "").startswith("platonik host")}
    assert commands <= {step.command for step in REHEARSED}


def test_the_admin_workflow_offers_the_commands_that_exist():
    inputs = FILES[ADMIN_WORKFLOW][ON]["workflow_dispatch"]["inputs"]
    assert tuple(inputs["machines"]["options"]) == MACHINES
    listed = platonik("host", "--help").stdout
    assert all(f"    {command} " in listed for command in inputs["command"]["options"])
