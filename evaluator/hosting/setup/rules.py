"""The Actions policy that lets entries start runs, and the rules of the default branch."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from urllib.parse import quote

from evaluator.hosting.names import ENTRY_WORKFLOW
from evaluator.hosting.setup.target import Json, Problem, Target
from evaluator.hosting.setup.workflows import DIRECTORY

ENTRY_TRIGGERS = ["pull_request_target", "workflow_dispatch", "schedule"]
POLICY = "season entries"
RULESET = "season history"

_ENTRY_PATH = f"{DIRECTORY}/{ENTRY_WORKFLOW}"
_HISTORY_RULES = {"non_fast_forward": "force-pushed", "deletion": "deleted"}
# A job's token can bypass no rule.
_BLOCKING_RULES = {
    "pull_request": "requires a pull request",
    "required_status_checks": "requires status checks",
    "required_signatures": "requires signed commits",
    "required_deployments": "requires a deployment",
    "merge_queue": "requires a merge queue",
    "workflows": "requires workflows to pass",
    "code_scanning": "requires code scanning",
    "update": "restricts updates",
}


def actions_policy(target: Target) -> Iterator[Problem]:
    path = f"{target.github.path}/actions/policies"
    policies = [
        it if "rules" in it else target.github.api.get(f"{path}/{it['id']}")
        for it in target.github.api.pages(path, key="policies")
    ]
    ours = _ours(policies, POLICY)
    governing = [it for it in policies if _governs_entries(it)]
    for policy in governing:
        if policy is not ours and (obstacle := _obstacle(policy)):
            yield Problem(
                f"The Actions policy `{policy['name']}` {obstacle}.",
                f"Exclude {_ENTRY_PATH} from it under Settings, Actions, Policies.",
            )
    wanted = {
        "name": POLICY,
        "enforcement": "active",
        "conditions": {"workflow_path": {"include": [_ENTRY_PATH], "exclude": []}},
        "rules": [
            {"type": "restrict_action_events", "parameters": {"allowed_events": ENTRY_TRIGGERS}}
        ],
    }
    allowed = any(it.get("rules") and not _obstacle(it) for it in governing)
    if not allowed or (ours and ours in governing and _obstacle(ours)):
        yield Problem(
            f"No Actions policy lets entries start {ENTRY_WORKFLOW}.",
            f"Let {ENTRY_WORKFLOW} run on {', '.join(ENTRY_TRIGGERS)}.",
            partial(_save, target, path, ours, wanted),
        )


def history_kept(target: Target) -> Iterator[Problem]:
    in_force = {rule["type"] for rule in _branch_rules(target)}
    if risks := [risk for rule, risk in _HISTORY_RULES.items() if rule not in in_force]:
        yield Problem(
            f"{target.branch} can be {' or '.join(risks)}.",
            f"Forbid force pushes and deletion with the ruleset `{RULESET}`.",
            partial(_keep_history, target),
        )


def pushes_allowed(target: Target) -> Iterator[Problem]:
    for rule in _branch_rules(target):
        if demand := _BLOCKING_RULES.get(rule["type"]):
            yield Problem(
                f"A ruleset {demand} on {target.branch}, so no job can commit a result.",
                f"Remove that rule from ruleset {rule.get('ruleset_id')} under Settings, Rules.",
            )


def _governs_entries(policy: Json) -> bool:
    paths = (policy.get("conditions") or {}).get("workflow_path", {"include": ["~ALL"]})

    def lists(key: str) -> bool:
        return any(it == "~ALL" or fnmatchcase(_ENTRY_PATH, it) for it in paths.get(key, []))

    return policy["enforcement"] == "active" and lists("include") and not lists("exclude")


def _obstacle(policy: Json) -> str | None:
    for rule in policy.get("rules", []):
        if rule["type"] == "restrict_actions_actors":
            return "lets only some accounts start runs"
        events = rule.get("parameters", {}).get("allowed_events", [])
        if forbidden := [it for it in ENTRY_TRIGGERS if it not in events]:
            return f"forbids {', '.join(forbidden)}"
    return None


def _branch_rules(target: Target) -> list[Json]:
    path = f"{target.github.path}/rules/branches/{quote(target.branch)}"
    return list(target.github.api.pages(path))


def _keep_history(target: Target) -> None:
    api, path = target.github.api, f"{target.github.path}/rulesets"
    ours = _ours(list(api.pages(path)), RULESET)
    present = api.get(f"{path}/{ours['id']}").get("rules", []) if ours else []
    added = [it for it in present if it["type"] not in _HISTORY_RULES]
    wanted = {
        "name": RULESET,
        "target": "branch",
        "enforcement": "active",
        "conditions": {"ref_name": {"include": ["~DEFAULT_BRANCH"], "exclude": []}},
        "rules": [*({"type": it} for it in _HISTORY_RULES), *added],
    }
    _save(target, path, ours, wanted)


def _ours(listed: list[Json], name: str) -> Json | None:
    """Lists include the organization's own, which a repository cannot change."""
    own = (it for it in listed if it.get("source_type", "Repository") == "Repository")
    return next((it for it in own if it["name"] == name), None)


def _save(target: Target, path: str, existing: Json | None, wanted: Json) -> None:
    if existing:
        target.github.api.write("PUT", f"{path}/{existing['id']}", wanted)
    else:
        target.github.api.create(path, wanted)
