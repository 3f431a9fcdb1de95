"""Accounts, repositories, forks and the quota."""

from evaluator.rehearsal.standin import shapes
from evaluator.rehearsal.standin.api.routing import NOT_FOR_JOBS, Call, found, route
from evaluator.rehearsal.standin.exchange import RefusedError
from evaluator.rehearsal.standin.model import Json, Repository


@route("GET /rate_limit", "rate-limit/get")
def get_rate_limit(call: Call) -> Json:
    core = call.state.quota_of(call.exchange.actor).counts()
    return {"resources": {"core": core, "search": core}, "rate": core}


@route("GET /user", "users/get-authenticated")
def get_own_account(call: Call) -> Json:
    if call.token.is_job:
        raise RefusedError(403, NOT_FOR_JOBS)
    return shapes.profile(call.state, call.actor)


@route("GET /users/{login}", "users/get-by-username")
def get_account(call: Call) -> Json:
    account = found(call.state.accounts, call.path["login"].lower())
    if account.login != call.path["login"] and not call.state.behaviour.logins_ignore_case:
        raise RefusedError
    return shapes.profile(call.state, account)


def _in_full(call: Call, repo: Repository) -> Json:
    shape = shapes.repository(call.state, repo)
    if repo.parent:
        shape |= shapes.all_of("parent source", shapes.repository(call.state, repo.parent))
    if call.exchange.token:
        role = repo.role_of(call.actor)
        shape["permissions"] = {
            **shapes.all_of("admin maintain", role == "admin"),
            **shapes.all_of("push triage", role != "read"),
            "pull": not call.token.is_job,
        }
    return shape


@route("GET ~", "repos/get", forks=True)
def get_repository(call: Call) -> Json:
    return _in_full(call, call.repo)


@route("GET ~/forks", "repos/list-forks")
def list_forks(call: Call) -> list[Json]:
    newest_first = list(reversed(call.state.forks.values()))
    return [shapes.repository(call.state, fork) for fork in call.page(newest_first)]


@route("POST ~/forks", "repos/create-fork", job="administration", status=202)
def create_fork(call: Call) -> Json:
    """An account that has a fork gets that one, whatever it is called."""
    return _in_full(call, call.state.fork(call.actor, call.optional("name", str)))
