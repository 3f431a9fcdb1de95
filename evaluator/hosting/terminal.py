"""Reaching GitHub from a person's own machine, as users of `gh` expect."""

import os
import re
import shutil
import subprocess
from typing import Any
from urllib.parse import urlsplit

from evaluator.errors import EvaluatorError
from evaluator.hosting.api import Api
from evaluator.hosting.repository import Repository
from evaluator.publish.links import PUBLIC_SERVER

_NAME = r"[A-Za-z0-9_-]+/[A-Za-z0-9_.-]+?"


def server_url() -> str:
    return os.environ.get("GITHUB_SERVER_URL", PUBLIC_SERVER)


def api_url() -> str:
    return os.environ.get("GITHUB_API_URL", "https://api.github.com")


def connect(repository: str | None, token_required: bool = True) -> Repository:
    token = find_token()
    if token is None and token_required:
        raise EvaluatorError("no_token", "No GitHub token: run `gh auth login`, or set GH_TOKEN.")
    return Repository(Api(api_url(), token), repository_name(repository))


def repository_name(given: str | None) -> str:
    """OWNER/NAME, from that, from an address, or else from the clone that we are in."""
    text = given or os.environ.get("GH_REPO") or _output("git", "remote", "get-url", "origin")
    found = re.fullmatch(rf"(?:.*://[^/]+/|[^/]+@[^/]+:)?({_NAME})(?:\.git)?/?", text or "")
    if not found:
        raise EvaluatorError("usage", "Name the contest's repository with --repo OWNER/NAME.")
    return found[1]


def find_token() -> str | None:
    host = urlsplit(server_url()).netloc
    given = os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN") or ""
    return given.strip() or _output("gh", "auth", "token", "--hostname", host)


def default_branch(github: Repository) -> str:
    return str(describe(github)["default_branch"])


def describe(github: Repository) -> dict[str, Any]:
    about: dict[str, Any] | None = github.api.find(github.path)
    if about is None:
        message = f"There is no repository {github.name}, or the token cannot see it."
        raise EvaluatorError("no_repository", message)
    return about


def _output(program: str, *arguments: str) -> str | None:
    if not shutil.which(program):
        return None
    done = subprocess.run([program, *arguments], capture_output=True, text=True, check=False)
    return done.stdout.strip() if done.returncode == 0 else None
