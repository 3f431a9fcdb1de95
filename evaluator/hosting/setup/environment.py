"""The environment that guards the secret: who approves a run, and which branch it may run from."""

from collections.abc import Iterator
from functools import partial

from evaluator.hosting.models import User
from evaluator.hosting.names import ENVIRONMENT
from evaluator.hosting.setup.target import Json, Problem, Target

MOST_REVIEWERS = 6
# GitHub's other choice, "protected branches", admits every branch while none is protected.
_NAMED_BRANCHES = {"protected_branches": False, "custom_branch_policies": True}


def path_of(target: Target) -> str:
    return f"{target.github.path}/environments/{ENVIRONMENT}"


def reviewers(target: Target) -> Iterator[Problem]:
    api = target.github.api
    settings = _settings(api.find(path_of(target)))
    present = settings["reviewers"]
    wanted = {it.id: it.login for it in target.reviewers if _person(it.id) not in present}
    if not (present or wanted):
        myself = User.model_validate(api.get("/user"))
        wanted = {myself.id: myself.login}
    if not wanted:
        return
    names = ", ".join(wanted.values())
    found = f"Runs in {ENVIRONMENT} " + (
        f"cannot be approved by {names}." if present else "need no approval."
    )
    if len(present) + len(wanted) > MOST_REVIEWERS:
        fix = f"GitHub allows {MOST_REVIEWERS} reviewers. Name a team under Settings, Environments."
        yield Problem(found, fix)
        return
    if target.private:
        found += " A private repository can have reviewers only on an Enterprise plan."
    settings["reviewers"] = [*present, *map(_person, wanted)]
    repair = partial(api.write, "PUT", path_of(target), settings)
    yield Problem(found, f"Add as reviewer: {names}.", repair)


def branch_rule(target: Target) -> Iterator[Problem]:
    api, path = target.github.api, f"{path_of(target)}/deployment-branch-policies"
    only = {"name": target.branch, "type": "branch"}
    environment = api.find(path_of(target))
    by_name = bool(environment) and environment.get("deployment_branch_policy") == _NAMED_BRANCHES
    listed = api.pages(path, key="branch_policies") if by_name else []
    rules = [{"name": it["name"], "type": it.get("type", "branch")} for it in listed]

    def allow_branch() -> None:
        if not by_name:
            api.write("PUT", path_of(target), _settings(api.get(path_of(target))))
        api.create(path, only)

    if only not in rules:
        found = f"{target.branch} may not" if by_name else "Any branch may"
        yield Problem(f"{found} use {ENVIRONMENT}.", f"Allow only {target.branch}.", allow_branch)
    for rule in rules:
        if rule != only:
            yield Problem(
                f"The {rule['type']} rule `{rule['name']}` lets other code use {ENVIRONMENT}.",
                f"Remove it under Settings, Environments, {ENVIRONMENT}.",
            )


def is_protected(target: Target) -> bool:
    return not [*reviewers(target), *branch_rule(target)]


def _settings(environment: Json | None) -> Json:
    """The request that keeps an environment's protections: GitHub drops what is not sent again."""
    settings: Json = {"reviewers": [], "deployment_branch_policy": _NAMED_BRANCHES}
    for rule in (environment or {}).get("protection_rules", []):
        if rule["type"] == "wait_timer":
            settings["wait_timer"] = rule.get("wait_timer", 0)
        elif rule["type"] == "required_reviewers":
            settings["prevent_self_review"] = rule.get("prevent_self_review", False)
            settings["reviewers"] = [
                {"type": it["type"], "id": it["reviewer"]["id"]} for it in rule.get("reviewers", [])
            ]
    return settings


def _person(account: int) -> Json:
    return {"type": "User", "id": account}
