import httpx
import pytest

from evaluator.rehearsal.standin import StandIn
from tests.support.contract import check_contract


@pytest.fixture
def github(tmp_path):
    files = {"README.md": b"Hello\n", ".github/workflows/admin.yml": b"on: workflow_dispatch\n"}
    with StandIn(tmp_path, files=files) as github:
        yield github
    check_contract(github.log)


@pytest.fixture
def client(github):
    """Gives a function that makes one request under a repository and asserts its status."""
    with httpx.Client(verify=False, trust_env=False) as http:

        def as_holder_of(token, repository=github.repository):
            def ask(line, status=200, **body):
                method, path = line.split()
                base = github.api_url + ("" if path[0] == "/" else f"/repos/{repository}/")
                headers = {"Authorization": f"Bearer {token}"} if token else {}
                answer = http.request(method, base + path, json=body or None, headers=headers)
                assert answer.status_code == status, answer.text
                return answer.json() if answer.content.startswith((b"{", b"[")) else None

            return ask

        yield as_holder_of
