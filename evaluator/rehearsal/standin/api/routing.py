"""What every API request goes through: route, version, quota, permission and pagination."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import unquote, urlencode

from evaluator.rehearsal.standin.exchange import Answer, Exchange, RefusedError, error
from evaluator.rehearsal.standin.model import Account, Json, Repository, Token
from evaluator.rehearsal.standin.state import State

T = TypeVar("T")
K = TypeVar("K")

DEFAULT_VERSION, NEWER_VERSION = "2022-11-28", "2026-03-10"
NOT_FOR_JOBS = "Resource not accessible by integration"
_ROLES = ["read", "write", "admin"]


@dataclass
class Call:
    state: State
    exchange: Exchange
    path: dict[str, str]
    repo: Repository
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def token(self) -> Token:
        if self.exchange.token is None:
            raise RefusedError(401, "Requires authentication")
        return self.exchange.token

    @property
    def actor(self) -> Account:
        return self.token.account

    @property
    def query(self) -> dict[str, str]:
        return self.exchange.query

    @property
    def body(self) -> Json:
        return self.exchange.body if isinstance(self.exchange.body, dict) else {}

    def required(self, name: str, kind: type[T]) -> T:
        value = self.body.get(name)
        if not isinstance(value, kind):
            raise RefusedError(422, f'Invalid request.\n\n"{name}" is missing or of a wrong type.')
        return value

    def optional(self, name: str, kind: type[T]) -> T | None:
        return None if self.body.get(name) is None else self.required(name, kind)

    def permit(self, scope: str, level: str) -> None:
        if self.exchange.token and self.token.is_job and not self.token.grants(scope, level):
            raise RefusedError(403, NOT_FOR_JOBS)

    def require_role(self, role: str, unless: Account | None = None) -> None:
        """People need a role on the repository, unless the thing is their own."""
        if self.token.is_job or self.actor is unless:
            return
        if _ROLES.index(self.repo.role_of(self.actor)) < _ROLES.index(role):
            if "/git/" in self.exchange.path:
                raise RefusedError
            raise RefusedError(403, f"Must have {role} rights to Repository.")

    def page(self, items: Sequence[T]) -> Sequence[T]:
        """The page that was asked for, with its Link header set."""
        size, page = min(self._count("per_page", 30), 100), self._count("page", 1)
        last = max(1, -(-len(items) // size))
        links = {"prev": page - 1, "first": 1} if page > 1 else {}
        links |= {"next": page + 1, "last": last} if page < last else {}
        url = self.state.api_url + self.exchange.path
        if links:
            self.headers["Link"] = ", ".join(
                f'<{url}?{urlencode({**self.query, "page": number})}>; rel="{relation}"'
                for relation, number in links.items()
            )
        return items[(page - 1) * size : page * size]

    def _count(self, name: str, default: int) -> int:
        text = self.query.get(name, "")
        return int(text) if re.fullmatch("[1-9][0-9]{0,8}", text) else default


def found(things: Mapping[K, T], key: K) -> T:
    if key not in things:
        raise RefusedError
    return things[key]


Handler = Callable[[Call], Any]


@dataclass(frozen=True)
class Route:
    method: str
    pattern: re.Pattern[str]
    operation: str
    handler: Handler
    job: str
    role: str
    status: int
    forks: bool


ROUTES: list[Route] = []


def route(
    line: str,
    operation: str,
    *,
    job: str = "",
    role: str = "",
    status: int = 200,
    forks: bool = False,
) -> Callable[[Handler], Handler]:
    """Serve `METHOD path`, where `~` is a repository, `{x#}` a number and `{x*}` any path.

    A job needs the permission `job` (to read for GET, else to write) and a person needs `role`.
    Only with `forks` does a fork have the route too. The handler returns JSON or an Answer.
    """
    method, path = line.replace("~", "/repos/{owner}/{repo}").split()
    forms = {"": "[^/]+", "#": "[0-9]{1,18}", "*": ".+"}
    pattern = re.sub(r"\{(\w+)([#*]?)\}", lambda at: f"(?P<{at[1]}>{forms[at[2]]})", path)

    def register(handler: Handler) -> Handler:
        access = (job, role, status, forks)
        ROUTES.append(Route(method, re.compile(pattern), operation, handler, *access))
        return handler

    return register


def prepare(state: State, exchange: Exchange, content: bytes) -> Callable[[], Answer]:
    """Fill in what the request asks, and return the function that carries it out."""
    chosen, path = None, {}
    for candidate in ROUTES:
        if candidate.method == exchange.method and (
            match := candidate.pattern.fullmatch(exchange.path)
        ):
            chosen, exchange.operation = candidate, candidate.operation
            path = {name: unquote(text) for name, text in match.groupdict().items()}
            break
    try:
        exchange.body = json.loads(content) if content else None
    except (ValueError, RecursionError):
        exchange.body = content

    def serve() -> Answer:
        with state.lock:
            call = Call(state, exchange, path, state.base)
            try:
                answer = _serve(call, chosen)
            except RefusedError as refusal:
                answer = refusal.answer
            answer.headers |= call.headers
            return answer

    return serve


def _serve(call: Call, chosen: Route | None) -> Answer:
    state, exchange = call.state, call.exchange
    if "authorization" in exchange.headers and exchange.token is None:
        return error(401, "Bad credentials")
    version = exchange.headers.get("x-github-api-version", DEFAULT_VERSION)
    if version not in (DEFAULT_VERSION, NEWER_VERSION):
        return error(400, "Bad Request: that API version is not supported")
    if exchange.operation != "rate-limit/get":
        quota = state.quota_of(exchange.actor)
        if quota.remaining <= 0:
            return error(state.behaviour.rate_limit_status, "API rate limit exceeded")
        quota.remaining -= 1
    if chosen is None:
        raise RefusedError
    if isinstance(exchange.body, bytes):
        return error(400, "Problems parsing JSON")
    if "owner" in call.path:
        call.repo = state.find_repository(call.path["owner"], call.path["repo"])
        if call.repo.parent and not chosen.forks:
            raise RefusedError
    writes = exchange.method != "GET"
    if writes and call.token.is_job and call.repo.parent:
        return error(403, NOT_FOR_JOBS)
    if chosen.role == "admin" and call.token.is_job:
        return error(403, NOT_FOR_JOBS)
    if chosen.job:
        call.permit(chosen.job, "write" if writes else "read")
    if chosen.role:
        call.require_role(chosen.role)
    result = chosen.handler(call)
    return result if isinstance(result, Answer) else Answer(chosen.status, result)
