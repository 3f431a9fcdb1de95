"""Pull requests."""

from evaluator.rehearsal.standin import events, shapes
from evaluator.rehearsal.standin.api.routing import NEWER_VERSION, Call, found, route
from evaluator.rehearsal.standin.exchange import invalid
from evaluator.rehearsal.standin.model import Json, Pull


def pull_of(call: Call) -> Pull:
    return found(call.state.pulls, int(call.path["number"]))


def _in_version(call: Call, shape: Json) -> Json:
    if call.exchange.headers.get("x-github-api-version") == NEWER_VERSION:
        del shape["merge_commit_sha"], shape["assignee"]
    return shape


@route("GET ~/pulls", "pulls/list", job="pull-requests")
def list_pulls(call: Call) -> list[Json]:
    query = call.query
    # GitHub ignores a `head` that does not name an owner.
    owner, qualified, branch = query.get("head", "").partition(":")
    pulls = [
        pull
        for pull in call.state.pulls.values()
        if query.get("state", "open") in (pull.state, "all")
        if query.get("base", pull.base) == pull.base
        if not qualified
        or (pull.source.owner.login.lower(), pull.branch) == (owner.lower(), branch)
    ]
    sort = query.get("sort", "created")
    pulls.sort(key=lambda pull: pull.updated_at if sort == "updated" else pull.created_at)
    if query.get("direction", "desc" if sort == "created" else "asc") == "desc":
        pulls.reverse()
    return [_in_version(call, shapes.listed_pull(call.state, pull)) for pull in call.page(pulls)]


@route("GET ~/pulls/{number#}", "pulls/get", job="pull-requests")
def get_pull(call: Call) -> Json:
    return _in_version(call, shapes.pull(call.state, pull_of(call)))


@route("GET ~/pulls/{number#}/files", "pulls/list-files", job="pull-requests")
def list_files(call: Call) -> list[Json]:
    pull = pull_of(call)
    comparison = call.state.objects.compare(pull.base_sha, pull.head_sha)
    changes = call.page(comparison.changes[:3000] if comparison else [])
    return [shapes.changed_file(call.state, change, pull.head_sha) for change in changes]


@route("POST ~/pulls", "pulls/create", job="pull-requests", status=201)
def create_pull(call: Call) -> Json:
    state = call.state
    login, _, branch = call.required("head", str).rpartition(":")
    owner = state.accounts.get(login.lower()) if login else state.owner
    source = state.base if owner is state.owner else owner and state.forks.get(owner)
    if not source:
        raise invalid("PullRequest", "The head does not exist.", "invalid", field="head")
    pull = events.open_pull(
        state,
        call.actor,
        source,
        branch,
        base=call.required("base", str),
        title=call.required("title", str),
        body=call.optional("body", str) or None,
        draft=bool(call.optional("draft", bool)),
    )
    return _in_version(call, shapes.pull(state, pull))


@route("PATCH ~/pulls/{number#}", "pulls/update", job="pull-requests")
def update_pull(call: Call) -> Json:
    state, pull, wanted = call.state, pull_of(call), call.optional("state", str)
    call.require_role("write", unless=pull.author)
    if wanted == pull.state == "closed" and state.behaviour.closing_twice_fails:
        raise invalid("PullRequest", "The pull request is already closed.", field="state")
    if wanted == "closed":
        events.close(state, pull, call.actor)
    elif wanted == "open":
        events.reopen(state, pull, call.actor)
    elif wanted is not None:
        raise invalid("PullRequest", "The state is open or closed.", "invalid", field="state")
    for name in ("title", "body"):
        if (text := call.optional(name, str)) is not None:
            setattr(pull, name, text)
            pull.updated_at = state.clock.stamp()
    return _in_version(call, shapes.pull(state, pull))
