"""The bare repository. Reads and new objects cost no process, which keeps answers quick."""

import hashlib
import os
import re
import subprocess
import threading
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

REGULAR, EXECUTABLE, SYMLINK, SUBMODULE, TREE = "100644", "100755", "120000", "160000", "040000"
NO_COMMIT = "0" * 40

_CONFIG = """\
[core]
bare = true
compression = 1
fsync = none
[gc]
auto = 0
[receive]
autogc = false
hideRefs = refs/pull
[transfer]
hideRefs = refs/namespaces
[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
"""
_PLAIN_NAME = re.compile(r"(?!.*(\.\.|//|@\{|/\.|\.lock$|[./]$))[^\x00-\x20\x7f~^:?*\[\\]+")
_TREE_ROW = re.compile(rb"(\d+) ([^\0]+)\0(.{20})", re.DOTALL)
_SIGNATURE = re.compile(r"(.*) <(.*)> (\d+) [-+]\d+")


@dataclass(frozen=True)
class File:
    content: bytes
    mode: str = REGULAR


def executable(content: bytes) -> File:
    return File(content, EXECUTABLE)


def symlink(target: str) -> File:
    return File(target.encode(), SYMLINK)


def submodule(commit: str = "1" * 40) -> File:
    return File(commit.encode(), SUBMODULE)


Files = Mapping[str, bytes | str | File | None]
"""Changes by path; None deletes."""


class Stored(NamedTuple):
    sha: str
    kind: str
    content: bytes


class Entry(NamedTuple):
    mode: str
    sha: str


class Signature(NamedTuple):
    name: str
    email: str
    time: datetime

    def __str__(self) -> str:
        return f"{self.name} <{self.email}> {int(self.time.timestamp())} +0000"


class Commit(NamedTuple):
    sha: str
    tree: str
    parents: list[str]
    author: Signature
    committer: Signature
    message: str


class Change(NamedTuple):
    status: str
    path: str
    previous_path: str
    sha: str
    additions: int
    deletions: int


class Comparison(NamedTuple):
    merge_base: str
    ahead: list[str]
    behind: int
    changes: list[Change]


def is_ref_name(name: str) -> bool:
    return _PLAIN_NAME.fullmatch(name) is not None


class Objects:
    def __init__(self, directory: Path, default_branch: str) -> None:
        self.directory = directory
        directory.mkdir(parents=True)
        for name in ("objects", "refs"):
            (directory / name).mkdir()
        (directory / "HEAD").write_bytes(f"ref: refs/heads/{default_branch}\n".encode())
        (directory / "config").write_bytes(_CONFIG.encode())
        self._environment = {
            **{name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ},
            "GIT_DIR": str(directory),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self._comparisons: dict[tuple[str, str], Comparison | None] = {}
        self._reading = threading.Lock()
        self._reader = subprocess.Popen(
            ["git", "cat-file", "--batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=self._environment,
        )

    def close(self) -> None:
        self._reader.kill()
        self._reader.communicate()

    def git(self, *arguments: str, stdin: bytes = b"", check: bool = True, **env: str) -> bytes:
        return subprocess.run(
            ["git", *arguments],
            input=stdin,
            capture_output=True,
            check=check,
            env=self._environment | env,
        ).stdout

    def read(self, name: str, kind: str | None = None) -> Stored | None:
        """The object that a SHA or a full ref names, if there is one of that kind."""
        if not is_ref_name(name):
            return None
        ask, hear = self._reader.stdin, self._reader.stdout
        assert ask is not None
        assert hear is not None
        with self._reading:
            ask.write(name.encode() + b"\n")
            ask.flush()
            header = hear.readline().decode().split(" ")
            if len(header) != 3:
                return None
            found = Stored(header[0], header[1], hear.read(int(header[2])))
            hear.read(1)
        return found if kind in (None, found.kind) else None

    def content(self, sha: str) -> bytes:
        found = self.read(sha)
        if found is None:
            raise KeyError(sha)
        return found.content

    def commit(self, sha: str) -> Commit:
        head, _, message = self.content(sha).decode(errors="replace").partition("\n\n")
        fields = defaultdict(list)
        for line in head.split("\n"):
            name, _, value = line.partition(" ")
            fields[name].append(value)
        author, committer = (_signature(fields[role][0]) for role in ("author", "committer"))
        return Commit(
            sha, fields["tree"][0], fields["parent"], author, committer, message.rstrip("\n")
        )

    def entries(self, tree: str) -> dict[str, Entry]:
        return {
            name.decode(errors="surrogateescape"): Entry(mode.decode().zfill(6), sha.hex())
            for mode, name, sha in _TREE_ROW.findall(self.content(tree))
        }

    def find(self, commit: str, path: str) -> Entry | None:
        entry: Entry | None = Entry(TREE, self.commit(commit).tree)
        for name in path.split("/"):
            if entry is None or entry.mode != TREE:
                return None
            entry = self.entries(entry.sha).get(name)
        return entry

    def read_file(self, commit: str, path: str) -> bytes | None:
        entry = self.find(commit, path)
        return None if entry is None or entry.mode in (TREE, SUBMODULE) else self.content(entry.sha)

    def write(self, kind: str, content: bytes) -> str:
        stored = f"{kind} {len(content)}\0".encode() + content
        sha = hashlib.sha1(stored, usedforsecurity=False).hexdigest()
        path = self.directory / "objects" / sha[:2] / sha[2:]
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            draft = path.with_name(f"tmp_obj_{threading.get_ident()}")
            draft.write_bytes(zlib.compress(stored, 1))
            draft.replace(path)
        return sha

    def write_tree(self, base: str | None, changes: Mapping[str, Entry | None]) -> str:
        """`base` with changes at any depth. A directory that they leave empty goes."""
        entries: dict[str, Entry | None] = {**self.entries(base)} if base else {}
        below: dict[str, dict[str, Entry | None]] = defaultdict(dict)
        for path, entry in changes.items():
            name, _, rest = path.partition("/")
            if rest:
                below[name][rest] = entry
            else:
                entries[name] = entry
        for name, inner in below.items():
            old = entries.get(name)
            sha = self.write_tree(old.sha if old and old.mode == TREE else None, inner)
            entries[name] = Entry(TREE, sha) if self.content(sha) else None
        rows = {}
        for name, entry in entries.items():
            if entry:
                raw = name.encode(errors="surrogateescape")
                row = b"%d %s\0%s" % (int(entry.mode), raw, bytes.fromhex(entry.sha))
                rows[raw + b"/" * (entry.mode == TREE)] = row
        return self.write("tree", b"".join(rows[key] for key in sorted(rows)))

    def write_commit(
        self, tree: str, parents: Sequence[str], message: str, author: Signature, by: Signature
    ) -> str:
        lines = [f"tree {tree}", *(f"parent {parent}" for parent in parents)]
        lines += [f"author {author}", f"committer {by}", "", message, ""]
        return self.write("commit", "\n".join(lines).encode())

    def commit_files(self, parent: str | None, files: Files, message: str, by: Signature) -> str:
        changes = {
            path: None if file is None else self._store(file) for path, file in files.items()
        }
        tree = self.write_tree(self.commit(parent).tree if parent else None, changes)
        return self.write_commit(tree, [parent] if parent else [], message, by, by)

    def _store(self, file: bytes | str | File) -> Entry:
        if not isinstance(file, File):
            file = File(file.encode() if isinstance(file, str) else file)
        if file.mode == SUBMODULE:
            return Entry(SUBMODULE, file.content.decode())
        return Entry(file.mode, self.write("blob", file.content))

    def move_ref(self, ref: str, old: str | None, new: str | None) -> bool:
        """Compare and swap; None is a ref that does not exist."""
        try:
            self.git("update-ref", ref, new or NO_COMMIT, old or NO_COMMIT)
        except subprocess.CalledProcessError:
            return False
        return True

    def descends(self, commit: str, ancestor: str) -> bool:
        if ancestor in self.commit(commit).parents:
            return True
        return not self.git("rev-list", "-1", f"{commit}..{ancestor}")

    def compare(self, base: str, head: str) -> Comparison | None:
        """What `head` changed since it left `base`; None if they share no history."""
        if (base, head) not in self._comparisons:
            self._comparisons[base, head] = self._compare(base, head)
        return self._comparisons[base, head]

    def _compare(self, base: str, head: str) -> Comparison | None:
        if self.commit(head).parents == [base]:
            return Comparison(base, [head], 0, self._changes(base, head))
        merge_base = self.git("merge-base", base, head, check=False).decode().strip()
        if not merge_base:
            return None
        sides = self.git("rev-list", "--reverse", "--left-right", f"{base}...{head}").split()
        ahead = [side[1:].decode() for side in sides if side.startswith(b">")]
        changes = self._changes(merge_base, head)
        return Comparison(merge_base, ahead, len(sides) - len(ahead), changes)

    def _changes(self, old: str, new: str) -> list[Change]:
        output = self.git("diff-tree", "-r", "-z", "-M", "--raw", "--numstat", old, new)
        fields = iter(output.decode(errors="replace").split("\0")[:-1])
        described, changes = [], list[Change]()
        for field in fields:
            if field.startswith(":"):
                _, _, before, after, letter = field.split(" ")
                previous = next(fields)
                path = next(fields) if letter[0] == "R" else previous
                status = {"A": "added", "D": "removed", "R": "renamed", "T": "changed"}.get(
                    letter[0], "modified"
                )
                described.append((status, path, previous, before if letter == "D" else after))
            else:
                added, deleted, path = field.split("\t", 2)
                if not path:  # a rename's two paths follow
                    next(fields), next(fields)
                lines = (0, 0) if added == "-" else (int(added), int(deleted))
                changes.append(Change(*described[len(changes)], *lines))
        return changes


def _signature(line: str) -> Signature:
    found = _SIGNATURE.fullmatch(line)
    name, email, seconds = found.groups() if found else (line, "", "0")
    return Signature(name, email, datetime.fromtimestamp(int(seconds), UTC))
