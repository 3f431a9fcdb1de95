"""A request with its answer, as it is logged, and the way to interfere with one."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from evaluator.rehearsal.standin.model import Account, Token

DOCUMENTATION = "https://docs.github.com/rest"


@dataclass
class Answer:
    """`body` is sent as it is if bytes, not at all if None, and otherwise as JSON."""

    status: int
    body: Any = None
    headers: dict[str, str] = field(default_factory=dict)

    def content(self) -> bytes:
        if isinstance(self.body, bytes):
            return self.body
        return b"" if self.body is None else json.dumps(self.body).encode()


DROP = Answer(0)
"""Close the connection without a word."""


def error(status: int, message: str, **more: Any) -> Answer:
    body = {"message": message, **more, "documentation_url": DOCUMENTATION, "status": str(status)}
    return Answer(status, body)


class RefusedError(Exception):
    """GitHub says no, to a request or to a person."""

    def __init__(self, status: int = 404, message: str = "Not Found", **more: Any) -> None:
        super().__init__(status, message, *more.values())
        self.answer = error(status, message, **more)


def invalid(resource: str, message: str, code: str = "custom", **more: str) -> RefusedError:
    detail = {"resource": resource, "code": code, "message": message, **more}
    return RefusedError(422, "Validation Failed", errors=[detail])


@dataclass(eq=False)
class Exchange:
    """`operation` is the API's operation id, or for git one of `advertise-fetch`, `ls-refs`,
    `fetch` (body: wants, filter), `advertise-push`, `probe` and `push` (body: updates)."""

    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str] = field(repr=False)
    kind: str = "api"
    """api, git or raw. An API request's path is relative to the API's base."""
    operation: str = ""
    body: Any = None
    token: Token | None = field(default=None, repr=False)
    status: int | None = None
    """0 if the connection was dropped."""
    answer: Any = field(default=None, repr=False)
    """What was sent back: parsed JSON, bytes or None. A fetch's pack is not kept."""
    answer_headers: dict[str, str] = field(default_factory=dict, repr=False)
    injected: bool = False
    """Whether an interception gave the answer."""

    @property
    def actor(self) -> Account | None:
        return self.token.account if self.token else None

    def record(self, answer: Answer) -> None:
        self.status, self.answer_headers = answer.status, answer.headers
        self.answer = None if self.operation == "fetch" else answer.body


Match = str | Callable[[Exchange], object]
"""A predicate, an operation, or a pattern for "METHOD path" such as `POST */comments`."""
Action = Answer | Callable[[Exchange], object]
"""An answer to give, or a function to call. If that returns an Answer, it is given."""


@dataclass
class Interception:
    match: Match
    before: Action | None
    after: Action | None
    nth: int
    times: int | None
    seen: int = 0
    fired: int = 0

    def claims(self, exchange: Exchange) -> bool:
        if self.fired == self.times or not self._matches(exchange):
            return False
        self.seen += 1
        self.fired += self.seen >= self.nth
        return self.seen >= self.nth

    def cancel(self) -> None:
        self.times = self.fired

    def _matches(self, exchange: Exchange) -> bool:
        if callable(self.match):
            return bool(self.match(exchange))
        line = f"{exchange.method} {exchange.path}"
        return self.match == exchange.operation or fnmatchcase(line, self.match)


def act(actions: list[Action | None], exchange: Exchange) -> Answer | None:
    """Carry out every action, and return the first answer that any gave."""
    results = [action(exchange) if callable(action) else action for action in actions]
    return next((result for result in results if isinstance(result, Answer)), None)
