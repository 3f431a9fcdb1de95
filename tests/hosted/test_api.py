"""PyGithub's own error and retry paths, under our client."""

import base64
import time

import pytest
import requests
import responses

from evaluator.errors import EvaluatorError
from evaluator.hosting import api as api_module
from evaluator.hosting.api import TRIES, WRITES_PER_MINUTE, Api, ApiError
from evaluator.hosting.repository import Repository

BASE = "http://api.example.test:80"


@pytest.fixture
def server():
    with responses.RequestsMock() as mock:
        yield mock


@pytest.fixture
def pauses(monkeypatch):
    made = []
    monkeypatch.setattr(api_module, "wait", made.append)
    return made


@pytest.fixture
def api(pauses):
    return Api(BASE, "a-token")


FAILURES = {
    "502 in HTML": {"status": 502, "body": "<h1>Bad Gateway</h1>"},
    "half of an answer": {"status": 200, "body": '{"id": '},
    "reset": {"body": requests.ConnectionError()},
    "timeout": {"body": requests.ReadTimeout()},
}


@pytest.mark.parametrize("failure", FAILURES.values(), ids=FAILURES)
def test_a_post_that_may_have_applied_is_not_repeated(server, api, failure):
    server.post(f"{BASE}/x", **failure)
    with pytest.raises(ApiError) as raised:
        api.create("/x", {})
    assert raised.value.may_have_applied
    assert len(server.calls) == 1


@pytest.mark.parametrize("failure", FAILURES.values(), ids=FAILURES)
def test_a_read_is_retried_with_backoff_and_then_fails(server, api, pauses, failure):
    server.get(f"{BASE}/x", **failure)
    with pytest.raises(ApiError):
        api.get("/x")
    assert (len(server.calls), pauses) == (TRIES, [1, 2, 4])


@pytest.mark.parametrize(
    ("answer", "pause"),
    [
        ({"status": 403, "headers": {"Retry-After": "7"}}, 7),
        ({"status": 429}, 60),
        ({"status": 403, "json": {"message": "You have exceeded a secondary rate limit"}}, 60),
    ],
)
def test_a_rate_limited_write_waits_as_told(server, api, pauses, answer, pause):
    server.patch(f"{BASE}/x", **answer)
    server.patch(f"{BASE}/x", json={"done": True})
    assert api.write("PATCH", "/x", {}) == {"done": True}
    assert pauses == [pause]


def test_a_distant_reset_is_not_waited_for(server, api, pauses):
    reset = str(int(time.time()) + 3000)
    limits = {"x-ratelimit-limit": "1000", "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset}
    server.get(f"{BASE}/x", status=403, headers=limits)
    assert api.has_quota(1)
    with pytest.raises(ApiError) as raised:
        api.get("/x")
    assert (raised.value.code, pauses, api.has_quota(1)) == ("rate_limited", [], False)


def test_a_missing_permission_is_not_retried(server, api):
    server.get(f"{BASE}/x", status=403, json={"message": "Resource not accessible by integration"})
    with pytest.raises(ApiError, match="not accessible"):
        api.get("/x")
    (call,) = server.calls
    assert call.request.headers["X-GitHub-Api-Version"] == "2022-11-28"


def test_a_404_in_any_words_is_an_absence(server, api):
    server.get(f"{BASE}/x", status=404, json={"message": "No such thing"})
    assert api.find("/x") is None


def test_writes_are_paced_only_when_there_are_many(server, api, pauses):
    server.post(f"{BASE}/x", json={})
    for _ in range(WRITES_PER_MINUTE):
        api.create("/x", {})
    assert pauses == []
    api.create("/x", {})
    assert len(pauses) == 1


def test_a_blob_must_have_its_hash(server, api):
    content = base64.encodebytes(b"other bytes").decode()
    server.get(f"{BASE}/repos/o/r/git/blobs/{'1' * 40}", json={"content": content})
    with pytest.raises(EvaluatorError, match="other bytes"):
        Repository(api, "o/r").blob("1" * 40)
