"""Plays the part of Actions: runs each job as its own process, against the stand-in."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from string import Template
from typing import Protocol

from evaluator.rehearsal.jobs import ADMIN, SCORE, SCREEN, SHARD, JobStep
from evaluator.rehearsal.standin import Run, StandIn
from evaluator.rehearsal.standin.standin import Who

# Whatever runs the rehearsal may have a real token, secret or repository of its own.
_NOT_INHERITED = ("GITHUB_", "GH_", "GIT_", "SEASON_", "EVALUATOR_")


class Process(Protocol):
    def wait(self) -> int: ...
    def kill(self) -> None: ...


def launch(
    arguments: Sequence[str], environment: Mapping[str, str], workspace: Path, log: Path
) -> Process:
    """Start `platonik` with these arguments."""
    with log.open("wb") as file:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "evaluator", *arguments],
            cwd=workspace,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=subprocess.STDOUT,
        )


@dataclass(frozen=True)
class Finished:
    """`log` holds standard output and standard error together."""

    status: int
    log: str
    outputs: Mapping[str, str]
    summary: str

    @property
    def tickets(self) -> str:
        return self.outputs.get("tickets", "")


@dataclass(frozen=True)
class Started:
    process: Process
    log: Path
    files: Path

    def wait(self) -> Finished:
        status = self.process.wait()
        outputs = dict(line.split("=", 1) for line in _text(self.files / "output").splitlines())
        return Finished(status, _text(self.log), outputs, _text(self.files / "summary"))


class Runner:
    """Each command's log goes to `logs`; everything else that it needs, to `scratch`."""

    def __init__(self, github: StandIn, scratch: Path, logs: Path) -> None:
        self.github = github
        self.launch = launch
        self._scratch = scratch
        self._logs = logs
        self._numbers = count(1)
        logs.mkdir(parents=True, exist_ok=True)

    def screen(self, run: Run) -> Finished:
        return self.start(SCREEN, run).wait()

    def score(self, run: Run, tickets: str) -> Finished:
        self.github.approve(run)
        return self.start(SCORE, run, {"TICKETS": tickets}).wait()

    def entry(self, run: Run) -> list[Finished]:
        """A whole run of the entry workflow, approved if it asks to be."""
        jobs = [self.screen(run)]
        if jobs[0].tickets:
            jobs.append(self.score(run, jobs[0].tickets))
        return _concluded(run, jobs)

    def admin(self, run: Run) -> list[Finished]:
        """A whole run of the admin workflow, approved."""
        inputs = run.payload["inputs"]
        machines = int(inputs.get("machines", 1)) if inputs["command"] == "finals" else 1
        shards = [f"{n}/{machines}" for n in range(1, machines + 1) if machines > 1]
        jobs = [it.wait() for it in [self.start(SHARD, run, {"SHARD": n}) for n in shards]]
        if not any(job.status for job in jobs):
            self.github.approve(run)
            jobs.append(self.start(ADMIN, run, name=inputs["command"]).wait())
        return _concluded(run, jobs)

    def start(
        self,
        step: JobStep,
        run: Run,
        variables: Mapping[str, str] | None = None,
        name: str | None = None,
        workspace: Path | None = None,
    ) -> Started:
        """`variables` add to the job's environment, or replace parts of it."""
        github, number = self.github, next(self._numbers)
        files = self._directory(f"job-{number}")
        (files / "event.json").write_text(json.dumps(run.payload))
        given = {"GITHUB_TOKEN": github.job_token(step.permissions)}
        given |= github.secrets_for(step.environment)
        environment = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTOR": run.actor.login,
            "GITHUB_EVENT_NAME": run.event,
            "GITHUB_EVENT_PATH": str(files / "event.json"),
            "GITHUB_OUTPUT": str(files / "output"),
            "GITHUB_REF_NAME": github.default_branch,
            "GITHUB_REPOSITORY": github.repository,
            "GITHUB_REPOSITORY_ID": str(github.repository_id),
            "GITHUB_RUN_ID": str(run.id),
            "GITHUB_SHA": run.sha,
            "GITHUB_STEP_SUMMARY": str(files / "summary"),
            "TMPDIR": str(files),
            # As on GitHub, a secret that does not exist is an empty string.
            **{variable: given.get(variable, "") for variable in step.variables},
            **(variables or {}),
        }
        arguments = [Template(it).substitute(environment) for it in shlex.split(step.command)[1:]]
        # The jobs of one run share a workspace, in place of artifacts.
        workspace = workspace or self._directory(f"run-{run.id}")
        return self._spawn(number, name or _name(arguments), arguments, environment, workspace)

    def terminal(self, arguments: Sequence[str], who: Who | None = None) -> Started:
        """A command that a person types, by default the repository's owner."""
        number, token = next(self._numbers), self.github.user_token(who)
        home = self._directory("home")
        environment = {"GH_TOKEN": token, "XDG_CONFIG_HOME": str(home / "config")}
        is_step = arguments[0] == "host" and arguments[1] not in ("setup", "doctor")
        name = "dispatch" if is_step else _name(arguments)
        return self._spawn(number, name, arguments, environment, home)

    def _spawn(
        self,
        number: int,
        name: str,
        arguments: Sequence[str],
        variables: Mapping[str, str],
        workspace: Path,
    ) -> Started:
        environment = {
            **{key: it for key, it in os.environ.items() if not key.startswith(_NOT_INHERITED)},
            "GITHUB_API_URL": self.github.api_url,
            "GITHUB_SERVER_URL": self.github.server_url,
            "SEASON_WAIT_SCALE": "0.01",
            "PYTHONUTF8": "1",
            "no_proxy": "*",
            **variables,
        }
        log = self._logs / f"{number}-{name}.log"
        process = self.launch(arguments, environment, workspace, log)
        return Started(process, log, self._scratch / f"job-{number}")

    def _directory(self, name: str) -> Path:
        (self._scratch / name).mkdir(parents=True, exist_ok=True)
        return self._scratch / name


def _name(arguments: Sequence[str]) -> str:
    return arguments[1] if arguments[0] == "host" else arguments[0]


def _concluded(run: Run, jobs: list[Finished]) -> list[Finished]:
    run.finish("failure" if any(job.status for job in jobs) else "success")
    return jobs


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""
