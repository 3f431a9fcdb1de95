"""What happens to pull requests, and the runs that follow, whether by the API, git or a person."""

import re
from collections.abc import Mapping

from evaluator.rehearsal.standin import shapes
from evaluator.rehearsal.standin.exchange import invalid
from evaluator.rehearsal.standin.model import Account, Comment, Json, Pull, Repository, Run
from evaluator.rehearsal.standin.state import WORKFLOWS, State, covers

COMMENT_LIMIT = 65_536


def is_allowed(state: State, workflow: str, event: str) -> bool:
    """Each active policy on the workflow must list the event; `pull_request_target` needs one."""
    everything = {"include": ["~ALL"]}
    verdicts = [
        event in rule.get("parameters", {}).get("allowed_events", [])
        for policy in state.policies.values()
        if policy["enforcement"] == "active"
        if covers(
            (policy.get("conditions") or {}).get("workflow_path", everything),
            [f"{WORKFLOWS}/{workflow}"],
        )
        for rule in policy["rules"]
        if rule["type"] == "restrict_action_events"
    ]
    if event == "pull_request_target":
        verdicts += [bool(verdicts), not state.behaviour.organization_blocks_pull_request_target]
    return all(verdicts) and workflow not in state.disabled_workflows


def start_run(
    state: State, workflow: str, event: str, by: Account, payload: Json, pull: Pull | None = None
) -> Run | None:
    if not is_allowed(state, workflow, event):
        return None
    origin = {"repository": shapes.repository(state, state.base), "sender": shapes.user(state, by)}
    title, now = pull.title if pull else workflow, state.clock.stamp()
    run = Run(state.new_id(), workflow, event, payload | origin, state.tip(), by, now, title, pull)
    state.runs.append(run)
    return run


def dispatch(state: State, workflow: str, inputs: Mapping[str, object], by: Account) -> Run | None:
    payload = {
        "inputs": {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in inputs.items()
        },
        "ref": f"refs/heads/{state.default_branch}",
        "workflow": f"{WORKFLOWS}/{workflow}",
    }
    return start_run(state, workflow, "workflow_dispatch", by, payload)


def announce(state: State, pull: Pull, action: str, by: Account, **more: str) -> Run | None:
    pull.updated_at = state.clock.stamp()
    sha_like = re.fullmatch("[0-9a-f]{40}", pull.branch)
    if by is state.bot or (sha_like and not state.behaviour.sha_like_branches_trigger):
        return None
    payload = {"action": action, "number": pull.number, "pull_request": shapes.pull(state, pull)}
    return start_run(state, state.entry_workflow, "pull_request_target", by, payload | more, pull)


def _open_from(state: State, source: Repository, branch: str) -> list[Pull]:
    return [
        pull
        for pull in state.pulls.values()
        if pull.source is source and pull.branch == branch and pull.state == "open"
    ]


def _set_head(state: State, pull: Pull, sha: str) -> None:
    pull.head_sha, pull.base_sha = sha, state.tip(pull.base)
    state.objects.git("update-ref", f"refs/pull/{pull.number}/head", sha)


def _check_openable(state: State, source: Repository, branch: str, base: str) -> tuple[str, str]:
    head_sha = None if source.deleted else state.ref(source, f"refs/heads/{branch}")
    base_sha = state.ref(state.base, f"refs/heads/{base}")
    if not head_sha or not base_sha:
        field = "base" if head_sha else "head"
        raise invalid("PullRequest", f"The {field} does not exist.", "invalid", field=field)
    if any(pull.base == base for pull in _open_from(state, source, branch)):
        label = f"{source.owner.login}:{branch}"
        raise invalid("PullRequest", f"A pull request already exists for {label}.")
    return head_sha, base_sha


def open_pull(
    state: State,
    by: Account,
    source: Repository,
    branch: str,
    *,
    base: str,
    title: str,
    body: str | None,
    draft: bool,
) -> Pull:
    head_sha, base_sha = _check_openable(state, source, branch, base)
    comparison = state.objects.compare(base_sha, head_sha)
    if comparison is None:
        raise invalid("PullRequest", f"The {branch} branch has no history in common with {base}")
    if not comparison.ahead:
        raise invalid("PullRequest", f"No commits between {base} and {branch}")
    number, now = len(state.pulls) + 1, state.clock.stamp()
    sides = (source, branch, head_sha, base, base_sha)
    pull = Pull(state.new_id(), number, by, title, body, draft, *sides, now, now)
    state.pulls[number] = pull
    _set_head(state, pull, head_sha)
    announce(state, pull, "opened", by)
    return pull


def close(state: State, pull: Pull, by: Account) -> None:
    if pull.state == "open":
        pull.closed_at = pull.updated_at = state.clock.stamp()
        pull.closed_by = by


def reopen(state: State, pull: Pull, by: Account) -> Run | None:
    if pull.state == "open":
        return None
    head_sha, _ = _check_openable(state, pull.source, pull.branch, pull.base)
    pull.closed_at = pull.closed_by = None
    _set_head(state, pull, head_sha)
    return announce(state, pull, "reopened", by)


def ref_moved(state: State, source: Repository, ref: str, by: Account) -> Run | None:
    """Open pull requests follow their branch, and close when it goes. Closed ones stay put."""
    run = None
    for pull in _open_from(state, source, ref.removeprefix("refs/heads/")):
        before, after = pull.head_sha, state.ref(source, ref)
        if after is None:
            close(state, pull, by)
        elif after != before:
            _set_head(state, pull, after)
            run = announce(state, pull, "synchronize", by, before=before, after=after)
    return run


def checked_body(body: str) -> str:
    if not body.strip():
        raise invalid("IssueComment", "Body cannot be blank", "unprocessable", field="data")
    if len(body) > COMMENT_LIMIT:
        message = f"Body is too long (maximum is {COMMENT_LIMIT} characters)"
        raise invalid("IssueComment", message, "unprocessable", field="data")
    return body


def add_comment(state: State, pull: Pull, by: Account, body: str) -> Comment:
    now = state.clock.stamp()
    comment = Comment(state.new_id(), pull, by, checked_body(body), now, now)
    state.comments[comment.id] = comment
    pull.comments.append(comment)
    pull.updated_at = now
    return comment
