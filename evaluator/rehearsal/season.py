"""A whole season, played by the real commands against the stand-in."""

import os
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluator.contest import paths
from evaluator.documents import pretty
from evaluator.errors import EvaluatorError, Fault
from evaluator.hosting.git_environment import git_environment
from evaluator.hosting.names import SITE_WORKFLOW
from evaluator.parallel import Progress, unwatched
from evaluator.publish.verdict import Verdict, read_verdict
from evaluator.rehearsal.cast import Part, named_window
from evaluator.rehearsal.jobs import SITE
from evaluator.rehearsal.runner import Finished, Runner
from evaluator.rehearsal.standin import Pull, StandIn
from evaluator.scaffold.contest_files import ATTRIBUTES, managed_files
from evaluator.scaffold.workflow_files import Installation
from evaluator.track import AnyTrack


@dataclass(frozen=True)
class Script:
    track: AnyTrack
    cast: list[Part]
    parallel: int = 1
    keep_open: bool = False
    example: bool = False


@dataclass(frozen=True)
class Outcome:
    pull: int
    login: str
    verdict: Verdict | None


def contest_repository(directory: Path) -> StandIn:
    """A stand-in that holds what a new contest's repository does."""
    files = {".gitattributes": ATTRIBUTES, **managed_files(Installation(".", ""))}
    return StandIn(directory, files=files)


def rehearse(script: Script, out: Path, progress: Progress = unwatched) -> list[Outcome]:
    with _stage(out) as runner:
        github = runner.github
        _succeed(runner.terminal(["host", "setup", "--repo", github.repository]).wait())
        opening = ["open", "--track", script.track.name, *["--example"] * script.example]
        if window := named_window(script.track, script.cast):
            opening += ["--challenges", ",".join(map(str, window))]
        _succeed(*take_step(runner, opening))
        pulls = _open_pulls(github, script.cast)
        try:
            with ThreadPoolExecutor(script.parallel) as pool:
                runs = pool.map(runner.entry, [github.runs_of(pull)[-1] for pull in pulls])
                jobs = []
                for done, finished in enumerate(runs, 1):
                    progress(done, len(pulls))
                    jobs += finished
            _succeed(*jobs)
            if not script.keep_open:
                _succeed(*take_step(runner, ["finish"]))
        finally:
            _save_pulls(github, pulls, out / "pulls")
            (out / "verdicts.md").write_bytes("\n".join(map(_thread, pulls)).encode())
            clone(github, out / "repo")
        site_run = github.dispatch(SITE_WORKFLOW)
        assert site_run is not None
        last = [runner.start(SITE, site_run, workspace=out)]
        if not script.keep_open:
            last.append(runner.terminal(["audit", str(out / "repo"), "--repo", github.repository]))
        _succeed(*[started.wait() for started in last])
        return [_outcome(pull) for pull in pulls]


def take_step(runner: Runner, arguments: Sequence[str]) -> list[Finished]:
    """An organizer types `platonik host …`, and approves the run that it dispatches."""
    github, earlier = runner.github, len(runner.github.runs)
    typed = runner.terminal(["host", *arguments, "--repo", github.repository]).wait()
    return [typed] if typed.status else [typed, *runner.admin(github.runs[earlier])]


def clone(github: StandIn, directory: Path) -> Path:
    """The default branch with its history, and no remote, as the stand-in will be gone."""
    environment = git_environment(GIT_CONFIG_GLOBAL=os.devnull)
    for arguments in (
        ["clone", "--quiet", "--no-local", str(github.git_dir), str(directory)],
        ["-C", str(directory), "remote", "remove", "origin"],
    ):
        subprocess.run(["git", *arguments], check=True, env=environment)
    return directory


@contextmanager
def _stage(out: Path) -> Iterator[Runner]:
    if out.exists() and any(out.iterdir()):
        raise EvaluatorError("not_empty", f"{out} is not empty. Name a new directory with --out.")
    with TemporaryDirectory(prefix="rehearsal-") as name, contest_repository(Path(name)) as github:
        yield Runner(github, Path(name), out / "logs")


def _open_pulls(github: StandIn, cast: list[Part]) -> list[Pull]:
    numbers: Counter[str] = Counter()
    pulls = []
    for login, data, path in cast:
        numbers[login.lower()] += 1
        path = path or paths.proposed_entry(login, numbers[login.lower()])
        pulls.append(github.open_pull(login, {path: data}))
    return pulls


def _save_pulls(github: StandIn, pulls: list[Pull], directory: Path) -> None:
    directory.mkdir()
    for pull in pulls:
        document = github.pull_json(pull) | {"thread": github.comments_json(pull)}
        (directory / f"{pull.number}.json").write_bytes(pretty(document))


def _thread(pull: Pull) -> str:
    """What its entrant would read on the pull request, as Markdown."""
    comments = [comment.body.strip() for comment in pull.comments] or ["It got no comment."]
    return (
        f"# Pull request {pull.number}, by `{pull.author.login}`\n\n"
        + "\n\n---\n\n".join(comments)
        + "\n"
    )


def _outcome(pull: Pull) -> Outcome:
    verdict = read_verdict(pull.comments[-1].body) if pull.comments else None
    return Outcome(pull.number, pull.author.login, verdict)


def _succeed(*jobs: Finished) -> None:
    for job in jobs:
        if job.status:
            lines = [Fault("", line) for line in job.log.splitlines()[-15:]]
            raise EvaluatorError("rehearsal_failed", "A job failed. Its log ends:", lines)
