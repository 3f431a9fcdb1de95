"""What an administrator sets: environments, secrets, policies, rulesets and Pages."""

import base64
import re
from collections.abc import Iterable

from nacl.exceptions import CryptoError
from nacl.public import SealedBox

from evaluator.rehearsal.standin import shapes
from evaluator.rehearsal.standin.api.routing import Call, found, route
from evaluator.rehearsal.standin.exchange import Answer, RefusedError, invalid
from evaluator.rehearsal.standin.model import Environment, Json

ENVIRONMENT = "~/environments/{environment}"
BRANCHES = f"{ENVIRONMENT}/deployment-branch-policies"


def _environment(call: Call) -> Environment:
    return found(call.state.environments, call.path["environment"].lower())


@route(f"GET {ENVIRONMENT}", "repos/get-environment", job="actions")
def get_environment(call: Call) -> Json:
    return shapes.environment(call.state, _environment(call))


@route(f"PUT {ENVIRONMENT}", "repos/create-or-update-environment", role="admin")
def put_environment(call: Call) -> Json:
    """Reviewers and a branch policy that are not sent again are lost."""
    accounts = {account.id: account for account in call.state.accounts.values()}
    ids = [reviewer.get("id") for reviewer in call.optional("reviewers", list) or []]
    policy = call.optional("deployment_branch_policy", dict)
    if len(ids) > 6 or not accounts.keys() >= set(ids):
        raise invalid("Environment", "At most six reviewers, by id.", field="reviewers")
    if policy and policy.get("protected_branches") == policy.get("custom_branch_policies"):
        raise invalid("Environment", "Exactly one kind of branch policy must be chosen.")
    environment = call.state.environment(call.path["environment"])
    environment.reviewers = [accounts[number] for number in ids]
    environment.prevent_self_review = bool(call.optional("prevent_self_review", bool))
    environment.branch_policy = policy
    if not (policy and policy.get("custom_branch_policies")):
        environment.branch_rules.clear()
    return shapes.environment(call.state, environment)


def _custom_branch_rules(call: Call) -> list[Json]:
    environment = _environment(call)
    if not (environment.branch_policy or {}).get("custom_branch_policies"):
        raise RefusedError
    return environment.branch_rules


@route(f"GET {BRANCHES}", "repos/list-deployment-branch-policies", job="actions")
def list_branch_policies(call: Call) -> Json:
    rules = _custom_branch_rules(call)
    return {"total_count": len(rules), "branch_policies": list(call.page(rules))}


@route(f"POST {BRANCHES}", "repos/create-deployment-branch-policy", role="admin")
def create_branch_policy(call: Call) -> Answer:
    rules = _custom_branch_rules(call)
    wanted = {"name": call.required("name", str), "type": call.optional("type", str) or "branch"}
    if any(wanted.items() <= rule.items() for rule in rules):
        return Answer(303, headers={"Location": call.state.api_url + call.exchange.path})
    rules.append(shapes.identity("BP", call.state.new_id()) | wanted)
    return Answer(200, rules[-1])


def _secret(call: Call, name: str) -> Json:
    return {"name": name, **shapes.dated(call.state.base.created_at)}


def _secrets(call: Call, names: Iterable[str]) -> Json:
    secrets = [_secret(call, name) for name in sorted(names)]
    return {"total_count": len(secrets), "secrets": call.page(secrets)}


@route("GET ~/actions/secrets", "actions/list-repo-secrets", role="admin")
def list_repository_secrets(call: Call) -> Json:
    return _secrets(call, call.state.repository_secrets)


@route(f"GET {ENVIRONMENT}/secrets", "actions/list-environment-secrets", role="admin")
def list_secrets(call: Call) -> Json:
    return _secrets(call, _environment(call).secrets)


@route(f"GET {ENVIRONMENT}/secrets/public-key", "actions/get-environment-public-key", role="admin")
def get_public_key(call: Call) -> Json:
    environment = _environment(call)
    key = base64.b64encode(bytes(environment.key.public_key)).decode()
    return {"key_id": str(environment.id), "key": key}


@route(f"GET {ENVIRONMENT}/secrets/{{name}}", "actions/get-environment-secret", role="admin")
def get_secret(call: Call) -> Json:
    name = call.path["name"].upper()
    found(_environment(call).secrets, name)
    return _secret(call, name)


@route(
    f"PUT {ENVIRONMENT}/secrets/{{name}}",
    "actions/create-or-update-environment-secret",
    role="admin",
)
def put_secret(call: Call) -> Answer:
    environment, name = _environment(call), call.path["name"].upper()
    if not re.fullmatch("(?!GITHUB_)[A-Z_][A-Z0-9_]*", name):
        raise RefusedError(422, "That is not a valid name for a secret")
    if call.required("key_id", str) != str(environment.id):
        raise RefusedError(422, "The key_id is not this environment's")
    try:
        sealed = base64.b64decode(call.required("encrypted_value", str), validate=True)
        value = SealedBox(environment.key).decrypt(sealed).decode()
    except (ValueError, CryptoError):
        raise RefusedError(422, "The value is not sealed with this environment's key") from None
    answer = Answer(204) if name in environment.secrets else Answer(201, {})
    environment.secrets[name] = value
    return answer


def _save_rules(call: Call, saved: dict[int, Json], target: str) -> Json:
    """Create or update a policy or a ruleset; the two have one form."""
    if "id" in call.path:
        old = found(saved, int(call.path["id"]))
    else:
        given = {name: call.required(name, str) for name in ("name", "enforcement")}
        old = call.state.blank_rules(target) | given
    new = old | call.body
    if new["enforcement"] not in ("active", "disabled"):
        raise invalid("Ruleset", "This plan has no such enforcement.", field="enforcement")
    if not all(isinstance(rule, dict) and "type" in rule for rule in new["rules"]):
        raise invalid("Ruleset", "Each rule needs a type.", field="rules")
    if any(other["name"] == new["name"] for other in saved.values() if other is not old):
        raise invalid("Ruleset", "Name must be unique", field="name")
    saved[new["id"]] = new
    return new


def _summaries(call: Call, saved: dict[int, Json]) -> list[Json]:
    """A listing leaves out the rules and conditions: each must be read by its id."""
    detail = ("rules", "conditions", "bypass_actors")
    return [
        {name: value for name, value in item.items() if name not in detail}
        for item in call.page(list(saved.values()))
    ]


@route("GET ~/actions/policies", "actions/get-repo-actions-policies", role="admin")
def list_policies(call: Call) -> Json:
    policies = call.state.policies
    if call.state.behaviour.policies_listed_in_full:
        return {"total_count": len(policies), "policies": call.page(list(policies.values()))}
    return {"total_count": len(policies), "policies": _summaries(call, policies)}


@route("GET ~/actions/policies/{id#}", "actions/get-repo-actions-policy", role="admin")
def get_policy(call: Call) -> Json:
    return found(call.state.policies, int(call.path["id"]))


@route("POST ~/actions/policies", "actions/create-repo-actions-policy", role="admin", status=201)
@route("PUT ~/actions/policies/{id#}", "actions/update-repo-actions-policy", role="admin")
def save_policy(call: Call) -> Json:
    return _save_rules(call, call.state.policies, "actions")


@route("GET ~/rulesets", "repos/get-repo-rulesets")
def list_rulesets(call: Call) -> list[Json]:
    return _summaries(call, call.state.rulesets)


@route("GET ~/rulesets/{id#}", "repos/get-repo-ruleset")
def get_ruleset(call: Call) -> Json:
    return found(call.state.rulesets, int(call.path["id"]))


@route("POST ~/rulesets", "repos/create-repo-ruleset", role="admin", status=201)
@route("PUT ~/rulesets/{id#}", "repos/update-repo-ruleset", role="admin")
def save_ruleset(call: Call) -> Json:
    actors = call.optional("bypass_actors", list) or []
    if any(actor.get("actor_type") == "Integration" for actor in actors):
        raise invalid("Ruleset", "The integration must be part of the ruleset's source or owner")
    return _save_rules(call, call.state.rulesets, "branch")


@route("GET ~/rules/branches/{branch*}", "repos/get-branch-rules")
def list_branch_rules(call: Call) -> list[Json]:
    return list(call.page(call.state.branch_rules(call.path["branch"])))


@route("GET ~/pages", "repos/get-pages", job="pages")
def get_pages(call: Call) -> Json:
    state = call.state
    if state.pages is None:
        raise RefusedError
    return {
        "url": f"{shapes.api(state)}/pages",
        "html_url": f"{state.server_url}/pages/{state.repository}/",
        **shapes.all_of("status cname", None),
        "custom_404": False,
        "public": True,
        **state.pages,
    }


@route("POST ~/pages", "repos/create-pages-site", role="admin", status=201)
def create_pages(call: Call) -> object:
    if call.state.pages is not None:
        raise RefusedError(409, "GitHub Pages is already enabled.")
    call.state.pages = {"build_type": "legacy", **call.body}
    call.state.environment("github-pages")
    return get_pages(call)


@route("PUT ~/pages", "repos/update-information-about-pages-site", role="admin", status=204)
def update_pages(call: Call) -> None:
    if call.state.pages is None:
        raise RefusedError
    call.state.pages = call.state.pages | call.body
