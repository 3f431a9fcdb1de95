"""Which evaluator a contest's workflows install: a git URL and a full commit."""

import json
import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import evaluator
from evaluator.errors import EvaluatorError

DISTRIBUTION = "season-evaluator"

# Nothing in these means anything to YAML, to a workflow's expressions or to a shell.
_URL = re.compile(r"(https?://[\w.-]+(:[0-9]+)?|file://)/[\w.~%+/:-]+", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{40}")
_GITHUB_BY_SSH = re.compile(r"^(ssh://git@github\.com/|git@github\.com:)")
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")


@dataclass(frozen=True)
class Pin:
    url: str
    commit: str

    @classmethod
    def parse(cls, text: str) -> "Pin":
        """From `URL@COMMIT`, less any credentials. An error never quotes it, as it may hold one."""
        url, _, commit = text.strip().removeprefix("git+").rpartition("@")
        if not _COMMIT.fullmatch(commit.lower()):
            raise EvaluatorError(
                "invalid_pin",
                "A pin is URL@COMMIT, with all 40 digits of the commit: a branch or a tag can "
                "move. `git rev-parse HEAD` prints them.",
            )
        if Path(url).is_absolute():
            url = Path(url).as_uri()
        # A runner has no SSH key, and a public repository needs none.
        url = _CREDENTIALS.sub("", _GITHUB_BY_SSH.sub("https://github.com/", url))
        if not _URL.fullmatch(url):
            raise EvaluatorError(
                "invalid_pin",
                "A pin's URL is that of a public git repository, such as "
                "https://github.com/OWNER/NAME, with no space, query or fragment.",
            )
        return cls(url, commit.lower())

    @property
    def source(self) -> str:
        """What pip is given."""
        return f"git+{self.url}@{self.commit}"

    @property
    def is_local(self) -> bool:
        """Whether only this machine can fetch it."""
        return urlsplit(self.url).hostname in (None, "localhost", "127.0.0.1")


def installed_pin() -> Pin | None:
    """Where the running evaluator came from, by what pip recorded (PEP 610)."""
    record = json.loads(distribution(DISTRIBUTION).read_text("direct_url.json") or "{}")
    with suppress(EvaluatorError):
        if record.get("vcs_info", {}).get("vcs") == "git" and "subdirectory" not in record:
            return Pin.parse(f"{record['url']}@{record['vcs_info']['commit_id']}")
        if "dir_info" in record:
            clone = Path(url2pathname(urlsplit(record["url"]).path))
            return pin_of_clone(clone, Path(evaluator.__file__).parent)
    return None


def pin_of_clone(clone: Path, package: Path) -> Pin | None:
    """The clone's commit at its origin, if it was pushed and is what `package` was built from."""

    def git(*arguments: str) -> list[str]:
        command = ["git", "-C", str(clone), *arguments]
        output = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
        return output.splitlines()

    with suppress(OSError, subprocess.CalledProcessError):
        pushed = git("for-each-ref", "--contains", "HEAD", "refs/remotes/origin")
        rows = [row.split(maxsplit=3) for row in git("ls-tree", "-r", f"HEAD:{package.name}")]
        installed = git("hash-object", "--no-filters", *(str(package / row[3]) for row in rows))
        if pushed and installed == [row[2] for row in rows]:
            return Pin.parse(
                "@".join(git("config", "remote.origin.url") + git("rev-parse", "HEAD"))
            )
    return None
