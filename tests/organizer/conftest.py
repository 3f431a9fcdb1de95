import json
from typing import NamedTuple

import pytest

from evaluator.cli import host
from evaluator.hosting.setup.workflows import DIRECTORY, WORKFLOWS
from evaluator.rehearsal.standin import StandIn
from tests.support.contract import check_contract
from tests.support.hosted import hosted_contest


class Typed(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def problems(self):
        return {it["requirement"]: it for it in json.loads(self.out)["problems"]}


@pytest.fixture
def github(tmp_path):
    """A repository that has its workflows and none of its settings."""
    files = {f"{DIRECTORY}/{name}": 'env:\n  EVALUATOR_SOURCE: "."\n' for name in WORKFLOWS}
    with StandIn(tmp_path, files=files) as github:
        yield github
    check_contract(github.log)


@pytest.fixture
def type_host(github, tmp_path, monkeypatch, capsys):
    """Types `platonik host …` in this process, as the repository's owner."""
    monkeypatch.setenv("GITHUB_API_URL", github.api_url)
    monkeypatch.setenv("GITHUB_SERVER_URL", github.server_url)
    monkeypatch.setenv("GH_TOKEN", github.user_token())
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("SEASON_WAIT_SCALE", "0")
    monkeypatch.setenv("no_proxy", "*")

    def type_host(*arguments):
        status = host.main(["host", *map(str, arguments), "--repo", github.repository])
        return Typed(status, *capsys.readouterr())

    return type_host


@pytest.fixture
def backup(github, tmp_path):
    name = f"example-org.example-contest.{github.repository_id}.secret"
    return tmp_path / "config" / "platonik" / name


@pytest.fixture
def hosted(tmp_path):
    with hosted_contest(tmp_path) as hosted:
        yield hosted
