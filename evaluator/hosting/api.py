"""Requests to GitHub's REST API through PyGithub, with retries that never repeat a write."""

import json
import time
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from evaluator.errors import EvaluatorError
from evaluator.hosting.waiting import wait

API_VERSION = "2022-11-28"
TRIES = 4
LONGEST_WAIT = 180
# GitHub allows 80 content-creating requests a minute, and other runs need some.
WRITES_PER_MINUTE = 60

Query = Mapping[str, str | int]


class ApiError(EvaluatorError):
    """`status` is 0 when no usable answer came."""

    def __init__(self, request: str, status: int, detail: str, limited: bool = False) -> None:
        answer = f"answered {status}" if status else "did not answer"
        code = "rate_limited" if limited else "github_failed"
        super().__init__(code, f"GitHub {answer} to {request}: {detail}")
        self.status = status

    @property
    def may_have_applied(self) -> bool:
        return self.status == 0 or self.status >= 500


class _Answer(NamedTuple):
    status: int
    headers: dict[str, Any]
    body: Any

    @property
    def detail(self) -> str:
        message = self.body.get("message") if isinstance(self.body, dict) else None
        return str(message or "no reason given")


class Api:
    def __init__(self, base_url: str, token: str | None) -> None:
        from github import Auth, Github  # slow to import

        # PyGithub's own retries repeat a POST, and its pauses would add seconds to each entry.
        self._requester = Github(
            auth=Auth.Token(token) if token else None,
            base_url=base_url,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
            api_version=API_VERSION,
            user_agent="season-evaluator",
        ).requester
        self._writes: deque[float] = deque(maxlen=WRITES_PER_MINUTE)

    def has_quota(self, requests: int) -> bool:
        """Whether the last answer left so many requests. True until an answer says otherwise."""
        remaining = self._requester.rate_limiting[0]
        return remaining < 0 or remaining >= requests

    def get(self, path: str, query: Query | None = None) -> Any:
        """Something that is known to exist: reads lag behind events, so a 404 is tried again."""
        return self._request("GET", path, query, lagging=True).body

    def find(self, path: str, query: Query | None = None) -> Any:
        """Something that may not exist, or None."""
        try:
            return self._request("GET", path, query).body
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    def pages(self, path: str, query: Query | None = None, key: str | None = None) -> Iterator[Any]:
        """The items of a list, fetched as they are needed. Some lists are wrapped under a `key`."""
        for page in count(1):
            paged = {**(query or {}), "per_page": 100, "page": page}
            answer = self._request("GET", path, paged, lagging=True)
            yield from answer.body[key] if key else answer.body
            if 'rel="next"' not in answer.headers.get("link", ""):
                return

    def write(self, method: str, path: str, body: object = None) -> Any:
        """A write that does no harm if it happens twice."""
        return self._request(method, path, body=body).body

    def create(self, path: str, body: object) -> Any:
        """A POST that must not happen twice. If an error `may_have_applied`, look first."""
        return self._request("POST", path, body=body, repeatable=False).body

    def _request(
        self,
        method: str,
        path: str,
        query: Query | None = None,
        body: object = None,
        lagging: bool = False,
        repeatable: bool = True,
    ) -> _Answer:
        for attempt in count(1):
            answer = self._send(method, path, query, body)
            if 200 <= answer.status < 300:
                break
            pause = _rate_limit_pause(answer)
            error = ApiError(f"{method} {path}", answer.status, answer.detail, pause is not None)
            passing = (error.may_have_applied and repeatable) or (lagging and answer.status == 404)
            if pause is None and passing:
                pause = 2 ** (attempt - 1)
            if pause is None or pause > LONGEST_WAIT or attempt == TRIES:
                raise error
            wait(pause)
        return answer

    def _send(self, method: str, path: str, query: Query | None, body: object) -> _Answer:
        if method != "GET":
            if len(self._writes) == WRITES_PER_MINUTE:
                wait(self._writes[0] + 60 - time.monotonic())
            self._writes.append(time.monotonic())
        try:
            status, headers, text = self._requester.requestJson(
                method, path, dict(query or {}), input=body
            )
        except OSError as error:  # which every exception of `requests` is
            return _Answer(0, {}, {"message": type(error).__name__})
        try:
            return _Answer(status, headers, json.loads(text or "null"))
        except ValueError:
            return _Answer(status if status >= 300 else 0, headers, {"message": "not JSON"})


def _rate_limit_pause(answer: _Answer) -> float | None:
    """How long GitHub asks us to wait, if this answer is a rate limit."""
    if answer.status not in (403, 429):
        return None
    if "retry-after" in answer.headers:
        return float(answer.headers["retry-after"])
    if answer.headers.get("x-ratelimit-remaining") == "0":
        return float(answer.headers.get("x-ratelimit-reset", 0)) - time.time() + 1
    return 60 if answer.status == 429 or "rate limit" in answer.detail.lower() else None
