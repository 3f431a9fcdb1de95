"""Workflows, their runs and the approvals of those."""

from evaluator.rehearsal.standin import events, shapes
from evaluator.rehearsal.standin.api.routing import NEWER_VERSION, Call, found, route
from evaluator.rehearsal.standin.exchange import Answer, RefusedError
from evaluator.rehearsal.standin.model import Json, Run
from evaluator.rehearsal.standin.state import WORKFLOWS


def _workflow(call: Call) -> str:
    """The file name of the workflow in the path. It must be on the default branch."""
    objects = call.state.objects
    directory = objects.find(call.state.tip(), WORKFLOWS)
    names = objects.entries(directory.sha) if directory else {}
    known = {key: name for name in names for key in (name, str(shapes.workflow_id(name)))}
    return found(known, call.path["workflow"])


def _readable_runs(call: Call) -> list[Run]:
    if call.state.behaviour.runs_need_actions_read:
        call.permit("actions", "read")
    return call.state.runs


def _run(call: Call) -> Run:
    return found({run.id: run for run in _readable_runs(call)}, int(call.path["id"]))


@route("GET ~/actions/workflows/{workflow}", "actions/get-workflow", job="actions")
def get_workflow(call: Call) -> Json:
    state, name = call.state, _workflow(call)
    page = f"{shapes.web(state)}/actions/workflows/{name}"
    return {
        **shapes.identity("W", shapes.workflow_id(name)),
        "name": name,
        "path": f"{WORKFLOWS}/{name}",
        "state": "disabled_inactivity" if name in state.disabled_workflows else "active",
        **shapes.dated(state.base.created_at),
        "url": f"{shapes.api(state)}/actions/workflows/{shapes.workflow_id(name)}",
        "html_url": page,
        "badge_url": f"{page}/badge.svg",
    }


@route(
    "PUT ~/actions/workflows/{workflow}/enable",
    "actions/enable-workflow",
    job="actions",
    role="write",
    status=204,
)
def enable_workflow(call: Call) -> None:
    call.state.disabled_workflows.discard(_workflow(call))


@route(
    "POST ~/actions/workflows/{workflow}/dispatches",
    "actions/create-workflow-dispatch",
    job="actions",
    role="write",
)
def dispatch_workflow(call: Call) -> Answer:
    state, name, ref = call.state, _workflow(call), call.required("ref", str)
    if ref.removeprefix("refs/heads/") != state.default_branch:
        raise RefusedError(422, f"No ref found for: {ref}")
    run = events.dispatch(state, name, call.optional("inputs", dict) or {}, call.actor)
    if run is None:
        raise RefusedError(422, "The workflow is disabled, or a policy forbids dispatching it")
    is_newer = call.exchange.headers.get("x-github-api-version") == NEWER_VERSION
    if not (is_newer or call.optional("return_run_details", bool)):
        return Answer(204)
    shape = shapes.run(state, run)
    details = {"workflow_run_id": run.id, "run_url": shape["url"], "html_url": shape["html_url"]}
    return Answer(200, details)


@route("GET ~/actions/runs", "actions/list-workflow-runs-for-repo")
@route("GET ~/actions/workflows/{workflow}/runs", "actions/list-workflow-runs")
def list_runs(call: Call) -> Json:
    state = call.state
    workflow = _workflow(call) if "workflow" in call.path else None

    def is_wanted(run: Run) -> bool:
        branch, sha = shapes.run_head(state, run)
        facts: dict[str, list[str | None]] = {
            "event": [run.event],
            "status": [run.status, run.conclusion],
            "actor": [run.actor.login],
            "branch": [branch],
            "head_sha": [sha],
        }
        return workflow in (None, run.workflow) and all(
            value in facts[name] for name, value in call.query.items() if name in facts
        )

    runs = [run for run in reversed(_readable_runs(call)) if is_wanted(run)]
    listed = [shapes.run(state, run) for run in call.page(runs)]
    return {"total_count": len(runs), "workflow_runs": listed}


@route("GET ~/actions/runs/{id#}", "actions/get-workflow-run")
def get_run(call: Call) -> Json:
    return shapes.run(call.state, _run(call))


@route("GET ~/actions/runs/{id#}/approvals", "actions/get-reviews-for-run")
def list_approvals(call: Call) -> list[Json]:
    state = call.state
    return [
        {
            "state": review.state,
            "user": shapes.user(state, review.account),
            "comment": review.comment,
            "environments": [shapes.listed_environment(state, review.environment)],
        }
        for review in _run(call).reviews
        if state.behaviour.approvals_reported
    ]
