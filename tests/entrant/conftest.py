import json
from importlib import import_module
from typing import NamedTuple

import pytest

from tests.support.hosted import entry_file, hosted_contest


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, from an empty directory."""
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")

    def run(*arguments):
        try:
            status = import_module(f"evaluator.cli.{arguments[0]}").main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return Done(status, *capsys.readouterr())

    return run


@pytest.fixture
def entry(tmp_path):
    """Writes `entry_file(...)` and gives its path."""

    def write(challenge=1, example=None, **options):
        path = tmp_path / f"{example or 'witness'}-{challenge}.json"
        path.write_bytes(entry_file(challenge, example, **options))
        return path

    return write


@pytest.fixture
def hosted(tmp_path, monkeypatch):
    with hosted_contest(tmp_path / "hosted") as hosted:
        monkeypatch.setenv("GITHUB_API_URL", hosted.github.api_url)
        monkeypatch.setenv("GITHUB_SERVER_URL", hosted.github.server_url)
        monkeypatch.setenv("SEASON_WAIT_SCALE", "0")
        monkeypatch.setenv("no_proxy", "*")
        yield hosted


@pytest.fixture
def online(cli, hosted, monkeypatch):
    """Runs a command against the stand-in, with an account's token."""

    def run(*arguments, who="Ada"):
        monkeypatch.setenv("GH_TOKEN", hosted.github.user_token(who))
        return cli(*arguments, "--repo", hosted.github.repository)

    return run
