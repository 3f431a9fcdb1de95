"""The Actions job that a command runs in: its event, its token, its outputs and its log."""

import json
import os
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from evaluator import __version__
from evaluator.contest.ledger import Build, Stamp
from evaluator.contest.manifest import parse_key
from evaluator.errors import EvaluatorError, inert
from evaluator.hosting.names import ENVIRONMENT, SECRET
from evaluator.publish.links import Links
from evaluator.publish.standings_page import LAYOUT


@dataclass(frozen=True)
class Job:
    repository: str
    repository_id: int
    default_branch: str
    server_url: str
    api_url: str
    token: str = field(repr=False)
    run: int
    commit: str
    actor: str
    event: dict[str, Any] = field(repr=False)

    @classmethod
    def from_environment(cls) -> "Job":
        event = json.loads(Path(_variable("GITHUB_EVENT_PATH")).read_bytes())
        # A scheduled run's event need not name the repository, but it runs on the default branch.
        branch = event.get("repository", {}).get("default_branch") or _variable("GITHUB_REF_NAME")
        return cls(
            repository=_variable("GITHUB_REPOSITORY"),
            repository_id=int(_variable("GITHUB_REPOSITORY_ID")),
            default_branch=branch,
            server_url=_variable("GITHUB_SERVER_URL"),
            api_url=_variable("GITHUB_API_URL"),
            token=_variable("GITHUB_TOKEN"),
            run=int(_variable("GITHUB_RUN_ID")),
            commit=_variable("GITHUB_SHA"),
            actor=_variable("GITHUB_ACTOR"),
            event=event,
        )

    @property
    def links(self) -> Links:
        return Links(self.repository, self.server_url, self.default_branch)

    def stamp(self) -> Stamp:
        build = Build(version=__version__, commit=os.environ.get("EVALUATOR_COMMIT") or None)
        return Stamp(datetime.now(UTC).replace(microsecond=0), self.actor, build, LAYOUT)

    def output(self, name: str, value: str) -> None:
        _append("GITHUB_OUTPUT", f"{name}={value}\n")

    def summarize(self, markdown: str) -> None:
        _append("GITHUB_STEP_SUMMARY", markdown)

    def note(self, text: str) -> None:
        """Our own words, for both the log and the run's summary."""
        log(text)
        self.summarize(text + "\n\n")


def take_secret() -> bytes:
    """Reads the secret, and removes it from the environment so that no child inherits it."""
    text = os.environ.pop(SECRET, "")
    if not text:
        raise EvaluatorError(
            "missing_secret",
            f"The {ENVIRONMENT} environment has no {SECRET}. Run `platonik host setup`, with "
            "`--restore-secret FILE` if a season has been opened, and then run this job again.",
        )
    if (secret := parse_key(text)) is None:
        raise EvaluatorError(
            "malformed_secret",
            f"{SECRET} is not 64 hex digits. Restore it from its backup with `platonik host setup "
            "--restore-secret FILE`, and then run this job again.",
        )
    return secret


def log(text: str) -> None:
    print(inert(text), flush=True)


def _variable(name: str) -> str:
    if not (value := os.environ.get(name)):
        message = f"{name} is not set. This command is a workflow's step; try `platonik rehearse`."
        raise EvaluatorError("not_in_workflow", message)
    return value


def _append(variable: str, text: str) -> None:
    with Path(_variable(variable)).open("a", encoding="utf-8") as file:
        file.write(text)
