"""A branch of a remote git repository, read and written without fetching what is not asked for."""

import base64
import hashlib
import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evaluator.contest.paths import ENTRIES, RESULTS
from evaluator.errors import EvaluatorError
from evaluator.hosting.git_environment import git_environment
from evaluator.hosting.names import BOT_ID, BOT_LOGIN
from evaluator.hosting.waiting import wait

_FETCH_TRIES = 4
_TIMEOUT = 300
_TIP = "refs/tip"
_PROPOSAL = "refs/proposal"
_SETTINGS = {
    "gc.auto": "0",
    "maintenance.auto": "false",
    "pack.compression": "1",
    # Over HTTP a push is always thin, and its deltas would need files that were never fetched.
    "pack.window": "0",
    "core.fsync": "none",
    "fastimport.unpackLimit": "0",
    "remote.origin.promisor": "true",
    "remote.origin.partialCloneFilter": "blob:none",
    # Nothing is negotiated, so the server never hears of a commit that did not land.
    "fetch.negotiationAlgorithm": "noop",
}


class GitError(EvaluatorError):
    """Its message is fixed text. Git's own output can name a commit that did not land."""

    def __init__(self, message: str) -> None:
        super().__init__("git_failed", message)


def blob_id_of(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()


class GitStore:
    """Works in `directory`, a throwaway bare repository."""

    def __init__(self, directory: Path, url: str, branch: str, token: str) -> None:
        self._branch = f"refs/heads/{branch}"
        self._known: dict[str, tuple[str, bytes]] = {}
        """The last id and bytes seen at each path, so that a retry fetches only what changed."""
        credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        settings = {
            **_SETTINGS,
            "remote.origin.url": url,
            f"http.{url}.extraHeader": f"Authorization: basic {credentials}",
        }
        self._environment = {
            **git_environment(),
            "GIT_DIR": str(directory),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_TERMINAL_PROMPT": "0",
            # A slip then fails, and does not download every result.
            "GIT_NO_LAZY_FETCH": "1",
            "GIT_CONFIG_COUNT": str(len(settings)),
            **{f"GIT_CONFIG_KEY_{n}": key for n, key in enumerate(settings)},
            **{f"GIT_CONFIG_VALUE_{n}": value for n, value in enumerate(settings.values())},
        }
        self._git("init", "--quiet", "--bare", "--template=")

    def fetch(self, commit: str | None = None) -> "Tip":
        """The branch's tip, or an earlier `commit`."""
        self._fetch("--depth=1", "origin", f"+{commit or self._branch}:{_TIP}")
        return Tip(self, self._git("rev-parse", _TIP).decode().strip())

    def push(self, parent: "Tip", message: str, files: Mapping[str, bytes]) -> bool:
        """Offer one commit on `parent`, without force. False does not mean that it did not land."""
        who = f"{BOT_LOGIN} <{BOT_ID}+{BOT_LOGIN}@users.noreply.github.com>"
        stream = [
            f"commit {_PROPOSAL}\ncommitter {who} {int(time.time())} +0000\n".encode(),
            *_counted(message.encode()),
            f"from {parent.commit}\n".encode(),
        ]
        for path, data in files.items():
            stream += [f"M 100644 inline {path}\n".encode(), *_counted(data)]
            self._remember(path, blob_id_of(data), data)
        self._git("fast-import", "--quiet", "--force", "--depth=0", stdin=b"".join(stream))
        return self._try("push", "--quiet", "origin", f"{_PROPOSAL}:{self._branch}") is not None

    def list_blobs(self, commit: str, paths: Sequence[str]) -> dict[str, str]:
        """The ids of the files at or below `paths`, by path."""
        listing = self._git("ls-tree", "-r", "-z", commit, "--", *paths).decode(errors="replace")
        rows = (row.split("\t", 1) for row in listing.split("\0") if row)
        return {path: about.split()[2] for about, path in rows if about.split()[1] == "blob"}

    def read_blobs(self, ids: Mapping[str, str]) -> dict[str, bytes]:
        """The bytes of blobs, by path, in one request."""
        blobs = dict(self._known[path] for path in ids if path in self._known)
        if missing := sorted(set(ids.values()) - blobs.keys()):
            wanted = "".join(f"{it}\n" for it in missing).encode()
            self._fetch("--stdin", "origin", stdin=wanted)
            batch, position = self._git("cat-file", "--batch=%(objectsize)", stdin=wanted), 0
            for blob_id in missing:
                start = batch.index(b"\n", position) + 1
                end = start + int(batch[position:start])
                blobs[blob_id], position = batch[start:end], end + 1
        for path, blob_id in ids.items():
            self._remember(path, blob_id, blobs[blob_id])
        return {path: blobs[blob_id] for path, blob_id in ids.items()}

    def _remember(self, path: str, blob_id: str, data: bytes) -> None:
        if not path.startswith((RESULTS, ENTRIES)):  # many, and each read once
            self._known[path] = blob_id, data

    def _fetch(self, *arguments: str, stdin: bytes = b"") -> None:
        fetch = "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--filter=blob:none"
        for attempt in range(_FETCH_TRIES):
            wait(2**attempt - 1)
            if self._try(*fetch, *arguments, stdin=stdin) is not None:
                return
        raise GitError(
            f"git could not fetch the default branch in {_FETCH_TRIES} tries. Check that GitHub "
            "is up and that the job has the `contents` permission, and run it again."
        )

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        if (output := self._try(*arguments, stdin=stdin)) is None:
            raise GitError(f"git {arguments[0]} failed.")
        return output

    def _try(self, *arguments: str, stdin: bytes = b"") -> bytes | None:
        try:
            return subprocess.run(
                ["git", *arguments],
                input=stdin,
                env=self._environment,
                capture_output=True,
                check=True,
                timeout=_TIMEOUT,
            ).stdout
        except subprocess.SubprocessError:
            return None


@dataclass(frozen=True)
class Tip:
    """A Snapshot of one commit."""

    store: GitStore = field(repr=False)
    commit: str

    def read(self, paths: Sequence[str]) -> dict[str, bytes]:
        if not paths:
            return {}
        # Directories are listed, as thousands of paths would not fit on a command line.
        directories = sorted({path.rpartition("/")[0] or path for path in paths})
        listed = self.store.list_blobs(self.commit, directories)
        return self.store.read_blobs({path: listed[path] for path in paths if path in listed})

    def files(self, *directories: str) -> list[str]:
        return sorted(self.store.list_blobs(self.commit, directories))


def _counted(data: bytes) -> tuple[bytes, bytes, bytes]:
    return b"data %d\n" % len(data), data, b"\n"
