"""Step 2: no commit took anything from a ledger, and neither did the files at hand."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from evaluator.contest.audit.ledgers import LEDGER_PATH
from evaluator.contest.audit.steps import Notes, Step
from evaluator.parallel import cores


class Blob(NamedTuple):
    id: str
    size: int


class Revision(NamedTuple):
    """What a commit did to a file, against one of its parents. None: the file was not there."""

    commit: str
    path: str
    before: Blob | None
    after: Blob | None


@dataclass(frozen=True)
class History:
    """The revisions of ledgers, newest first. `gap` says why they are not all known."""

    revisions: Sequence[Revision] = ()
    gap: str | None = None


def check_history(
    history: History, ledgers: Mapping[str, bytes], workers: int | None, notes: Notes
) -> None:
    """`ledgers` are the files as they are now, by path."""
    if history.gap:
        notes.gap(Step.HISTORY, "", history.gap)
    commits: dict[str, dict[Blob, str]] = defaultdict(dict)
    for commit, path, before, after in history.revisions:
        if not LEDGER_PATH.fullmatch(path):
            continue
        if before and (after is None or after.size < before.size):
            deed = "shortened" if after else "deleted"
            notes.finding(Step.HISTORY, path, f"Commit {commit} {deed} it.")
        if after:
            commits[path].setdefault(after, commit)
    for path in ledgers.keys() | commits.keys():
        now, versions = ledgers.get(path, b""), commits[path]
        # Hashing lets go of the interpreter, so threads use every core.
        with ThreadPoolExecutor(workers or cores()) as pool:
            kept = pool.map(partial(_begins_with, now), versions)
            lost = [commit for commit, it in zip(versions.values(), kept, strict=True) if not it]
        if lost:
            message = f"Commit {lost[0]} has lines that have since been removed or changed."
            notes.finding(Step.HISTORY, path, message)
        elif not history.gap and all(blob.size < len(now) for blob in versions):
            notes.gap(Step.HISTORY, path, "It has lines that are not committed.")


def _begins_with(data: bytes, blob: Blob) -> bool:
    """Told from the blob's id, so that no old version has to be unpacked."""
    algorithm = hashlib.sha1 if len(blob.id) == 40 else hashlib.sha256
    hashed = algorithm(b"blob %d\0" % blob.size)
    hashed.update(memoryview(data)[: blob.size])
    return hashed.hexdigest() == blob.id
