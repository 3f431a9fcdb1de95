"""What git knows of the ledgers in an auditor's clone. Nothing is fetched and nothing written."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from evaluator.contest import paths
from evaluator.contest.audit.history import Blob, History, Revision
from evaluator.errors import EvaluatorError
from evaluator.hosting.git_environment import git_environment

_ADVICE = "Audit a full `git clone` to see whether a ledger was ever shortened."


@dataclass(frozen=True)
class Clone:
    """`root` may turn out to be any directory."""

    root: Path

    def commit(self) -> str | None:
        try:
            return self._git("rev-parse", "HEAD").strip() if self._is_top() else None
        except EvaluatorError:
            return None

    def history(self) -> History:
        if not self._is_top():
            return History(gap=f"This directory is not the top of a git clone. {_ADVICE}")
        try:
            revisions = self._revisions()
            is_shallow = self._git("rev-parse", "--is-shallow-repository").strip() == "true"
        except EvaluatorError as error:
            return History(gap=f"{error.message} {_ADVICE}")
        gap = "The clone is shallow. Run `git fetch --unshallow`." if is_shallow else None
        return History(revisions, gap)

    def _is_top(self) -> bool:
        return (self.root / ".git").exists()

    def _revisions(self) -> list[Revision]:
        # Plumbing, since `git log` skips commits that a merge undid, and obeys the user's settings.
        commits = self._git("rev-list", "--topo-order", "HEAD", "--")
        options = "--stdin", "--root", "-m", "-r", "-z", "--no-renames"
        words = iter(
            self._git("diff-tree", *options, "--", paths.LEDGERS, stdin=commits).split("\0")
        )
        commit, changes = "", []
        for word in words:
            if word.startswith(":"):
                _, _, before, after, _ = word.split()
                changes.append((commit, next(words), before, after))
            else:
                commit = word
        blobs = self._blobs({it for change in changes for it in change[2:] if it.strip("0")})
        return [
            Revision(at, path, blobs.get(old), blobs.get(new)) for at, path, old, new in changes
        ]

    def _blobs(self, ids: set[str]) -> dict[str, Blob]:
        wanted = "".join(f"{it}\n" for it in ids)
        listing = self._git("cat-file", "--batch-check=%(objectname) %(objectsize)", stdin=wanted)
        sizes = dict(row.split() for row in listing.splitlines())
        if "missing" in sizes.values():
            raise EvaluatorError("git_failed", "The clone lacks old versions of a ledger.")
        return {it: Blob(it, int(size)) for it, size in sizes.items()}

    def _git(self, command: str, *arguments: str, stdin: str = "") -> str:
        environment = {
            **git_environment(),
            # Replacements and grafts would let a copied directory hide commits.
            "GIT_NO_REPLACE_OBJECTS": "1",
            "GIT_GRAFT_FILE": "",
            "GIT_NO_LAZY_FETCH": "1",
            "GIT_CEILING_DIRECTORIES": str(self.root.resolve().parent),
        }
        try:
            done = subprocess.run(
                ["git", "-c", "core.fsmonitor=false", command, *arguments],
                cwd=self.root,
                env=environment,
                input=stdin.encode(),
                capture_output=True,
                check=False,
            )
        except FileNotFoundError:
            raise EvaluatorError("git_failed", "git is not installed.") from None
        if done.returncode:
            reason = done.stderr.decode(errors="replace").partition("\n")[0]
            raise EvaluatorError("git_failed", f"git cannot read the history ({reason}).")
        return done.stdout.decode(errors="replace")
