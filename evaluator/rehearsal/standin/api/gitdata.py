"""Git's objects and refs through the API, and comparisons."""

import base64
import re
from datetime import datetime
from typing import Any
from urllib.parse import quote

from evaluator.rehearsal.standin import events, shapes
from evaluator.rehearsal.standin.api.routing import NOT_FOR_JOBS, Call, route
from evaluator.rehearsal.standin.exchange import RefusedError
from evaluator.rehearsal.standin.model import Json
from evaluator.rehearsal.standin.objects import (
    EXECUTABLE,
    REGULAR,
    SUBMODULE,
    SYMLINK,
    TREE,
    Entry,
    Signature,
    Stored,
    is_ref_name,
)
from evaluator.rehearsal.standin.state import RULE_VIOLATION

READ: dict[str, Any] = {"job": "contents", "forks": True}
WRITE: dict[str, Any] = {**READ, "role": "write"}
KINDS = {REGULAR: "blob", EXECUTABLE: "blob", SYMLINK: "blob", TREE: "tree", SUBMODULE: "commit"}


def _is_sha(text: object) -> bool:
    return re.fullmatch("[0-9a-f]{40}", str(text)) is not None


def _stored(call: Call, sha: object, kind: str, status: int = 422) -> Stored:
    stored = call.state.objects.read(str(sha), kind) if _is_sha(sha) else None
    if stored is None:
        message = "Not Found" if status == 404 else f"{kind.capitalize()} SHA does not exist"
        raise RefusedError(status, message)
    return stored


def _commit_named(call: Call, name: str) -> str:
    owner, _, branch = name.rpartition(":")
    login, _, repo = owner.partition(":")
    where = call.state.find_repository(login, repo or call.repo.name) if owner else call.repo
    return call.state.resolve(where, branch)


@route("GET ~/compare/{range*}", "repos/compare-commits-with-basehead", **READ)
def compare(call: Call) -> Json:
    state, repo = call.state, call.repo
    left, _, right = call.path["range"].partition("...")
    base, head = _commit_named(call, left), _commit_named(call, right)
    comparison = state.objects.compare(base, head)
    if comparison is None:
        message = f"No common ancestor between {left} and {right}."
        raise RefusedError(state.behaviour.unrelated_history_status, message)
    merge_base, ahead, behind, changes = comparison
    commits = call.page(ahead) if call.query.keys() & {"page", "per_page"} else ahead[-250:]
    files = changes[:300] if call.query.get("page", "1") == "1" else []
    page = f"{shapes.web(state, repo)}/compare/{base}...{head}"
    return {
        "status": ["identical", "ahead", "behind", "diverged"][bool(ahead) + 2 * bool(behind)],
        **shapes.all_of("ahead_by total_commits", len(ahead)),
        "behind_by": behind,
        "base_commit": shapes.commit(state, repo, base),
        "merge_base_commit": shapes.commit(state, repo, merge_base),
        "commits": [shapes.commit(state, repo, sha) for sha in commits],
        "files": [shapes.changed_file(state, change, head) for change in files],
        "url": f"{shapes.api(state, repo)}/compare/{base}...{head}",
        **shapes.all_of("html_url permalink_url", page),
        "diff_url": f"{page}.diff",
        "patch_url": f"{page}.patch",
    }


@route("GET ~/git/blobs/{sha}", "git/get-blob", **READ)
def get_blob(call: Call) -> Json:
    sha, _, content = _stored(call, call.path["sha"], "blob", 404)
    text = base64.b64encode(content).decode()
    return {
        **shapes.pointer(call.state, call.repo, "blob", sha),
        "node_id": f"B_{sha}",
        "size": len(content),
        "encoding": "base64",
        "content": "".join(text[at : at + 60] + "\n" for at in range(0, len(text), 60)),
    }


@route("POST ~/git/blobs", "git/create-blob", status=201, **WRITE)
def create_blob(call: Call) -> Json:
    text, encoding = call.required("content", str), call.optional("encoding", str)
    try:
        content = base64.b64decode(text) if encoding == "base64" else text.encode()
    except ValueError:
        raise RefusedError(422, "The content is not in the given encoding") from None
    return shapes.pointer(call.state, call.repo, "blob", call.state.objects.write("blob", content))


def _tree(call: Call, sha: str, recursive: bool = False) -> Json:
    state, limit = call.state, call.state.behaviour.tree_entry_limit
    listing = state.objects.git("ls-tree", "-z", "-l", *["-r", "-t"] * recursive, sha)
    lines, rows = listing.decode(errors="replace").split("\0")[:-1], []
    for line in lines[:limit]:
        facts, path = line.split("\t", 1)
        mode, kind, item, size = facts.split()
        row: Json = {"path": path, "mode": mode, "type": kind, "sha": item}
        row |= {"size": int(size)} if kind == "blob" else {}
        rows.append(row if kind == "commit" else row | shapes.pointer(state, call.repo, kind, item))
    location = shapes.pointer(state, call.repo, "tree", sha)
    return {**location, "tree": rows, "truncated": len(lines) > limit}


@route("GET ~/git/trees/{name*}", "git/get-tree", **READ)
def get_tree(call: Call) -> Json:
    name, _, path = call.path["name"].partition(":")
    is_tree = _is_sha(name) and call.state.objects.read(name, "tree")
    sha = name if is_tree else call.state.resolve(call.repo, name)
    if path:
        entry = None if is_tree else call.state.objects.find(sha, path)
        if entry is None or entry.mode != TREE:
            raise RefusedError
        sha = entry.sha
    # Any value turns recursion on, "0" and "false" too.
    return _tree(call, sha, "recursive" in call.query)


def _tree_change(call: Call, item: object) -> tuple[str, Entry | None]:
    if not isinstance(item, dict) or str(item.get("mode")) not in KINDS:
        raise RefusedError(422, "Must supply a valid tree.mode")
    path, mode = str(item.get("path", "")), item["mode"]
    if {"", ".", "..", ".git"} & set(path.split("/")) or "\0" in path:
        raise RefusedError(422, "tree.path contains a malformed path component")
    if ("sha" in item) == ("content" in item):
        raise RefusedError(422, "Must supply either tree.sha or tree.content, and not both")
    if "content" in item:
        return path, Entry(mode, call.state.objects.write("blob", str(item["content"]).encode()))
    if item["sha"] is None:
        return path, None
    if mode == SUBMODULE and _is_sha(item["sha"]):
        return path, Entry(mode, item["sha"])
    return path, Entry(mode, _stored(call, item["sha"], KINDS[mode]).sha)


@route("POST ~/git/trees", "git/create-tree", status=201, **WRITE)
def create_tree(call: Call) -> Json:
    """Without `base_tree`, the new tree holds only what is listed."""
    objects, base = call.state.objects, call.optional("base_tree", str)
    if base and _is_sha(base) and objects.read(base, "commit"):
        base = objects.commit(base).tree
    changes = dict(_tree_change(call, item) for item in call.required("tree", list))
    return _tree(call, objects.write_tree(base and _stored(call, base, "tree").sha, changes))


@route("GET ~/git/commits/{sha}", "git/get-commit", **READ)
def get_commit(call: Call) -> Json:
    sha = _stored(call, call.path["sha"], "commit", 404).sha
    return shapes.git_commit(call.state, call.repo, sha)


def _signature(call: Call, role: str, default: Signature) -> Signature:
    given = call.optional(role, dict) or {}
    time = datetime.fromisoformat(given["date"]) if "date" in given else default.time
    return Signature(given.get("name", default.name), given.get("email", default.email), time)


@route("POST ~/git/commits", "git/create-commit", status=201, **WRITE)
def create_commit(call: Call) -> Json:
    tree = _stored(call, call.required("tree", str), "tree").sha
    parents = [_stored(call, sha, "commit").sha for sha in call.optional("parents", list) or []]
    author = _signature(call, "author", call.state.signature(call.actor))
    committer, message = _signature(call, "committer", author), call.required("message", str)
    sha = call.state.objects.write_commit(tree, parents, message, author, committer)
    return shapes.git_commit(call.state, call.repo, sha)


def _ref(call: Call, ref: str, sha: str) -> Json:
    return {
        "ref": ref,
        "node_id": f"REF_{ref}",
        "url": f"{shapes.api(call.state, call.repo)}/git/{quote(ref)}",
        "object": {"type": "commit", **shapes.pointer(call.state, call.repo, "commit", sha)},
    }


def _existing(call: Call, refusal: RefusedError) -> tuple[str, str]:
    ref = f"refs/{call.path['ref']}"
    sha = call.state.ref(call.repo, ref)
    if sha is None or ref.startswith("refs/namespaces/"):
        raise refusal
    return ref, sha


def _move(call: Call, ref: str, old: str | None, new: str | None) -> None:
    state = call.state
    objection = state.objection(call.token, call.repo, ref, old, new)
    if objection == RULE_VIOLATION:
        raise RefusedError(state.behaviour.ruleset_status, objection)
    if objection:
        raise RefusedError(403, NOT_FOR_JOBS)
    is_ours = ref.startswith(("refs/pull/", "refs/namespaces/"))
    if is_ours or not state.objects.move_ref(call.repo.stored(ref), old, new):
        raise RefusedError(422, "Reference cannot be updated")
    events.ref_moved(state, call.repo, ref, call.actor)


@route("GET ~/git/ref/{ref*}", "git/get-ref", **READ)
def get_ref(call: Call) -> Json:
    return _ref(call, *_existing(call, RefusedError()))


@route("POST ~/git/refs", "git/create-ref", status=201, **WRITE)
def create_ref(call: Call) -> Json:
    ref, sha = call.required("ref", str), _stored(call, call.required("sha", str), "commit").sha
    if not (ref.startswith("refs/") and ref.count("/") >= 2 and is_ref_name(ref)):
        raise RefusedError(422, f"{ref} is not a valid ref name.")
    if call.state.ref(call.repo, ref):
        raise RefusedError(422, "Reference already exists")
    _move(call, ref, None, sha)
    return _ref(call, ref, sha)


@route("PATCH ~/git/refs/{ref*}", "git/update-ref", **WRITE)
def update_ref(call: Call) -> Json:
    ref, old = _existing(call, RefusedError(422, "Reference does not exist"))
    new = _stored(call, call.required("sha", str), "commit").sha
    if not call.optional("force", bool) and not call.state.objects.descends(new, old):
        raise RefusedError(422, "Update is not a fast forward")
    _move(call, ref, old, new)
    return _ref(call, ref, new)


@route("DELETE ~/git/refs/{ref*}", "git/delete-ref", status=204, **WRITE)
def delete_ref(call: Call) -> None:
    ref, old = _existing(call, RefusedError(422, "Reference does not exist"))
    if ref == f"refs/heads/{call.repo.default_branch}":
        raise RefusedError(422, "Cannot delete the default branch")
    _move(call, ref, old, None)
