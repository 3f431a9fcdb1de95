"""Git's smart HTTP protocol, served by git itself, and raw files."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from urllib.parse import unquote

from evaluator.rehearsal.standin import events
from evaluator.rehearsal.standin.exchange import Answer, Exchange, RefusedError
from evaluator.rehearsal.standin.model import Repository
from evaluator.rehearsal.standin.objects import NO_COMMIT
from evaluator.rehearsal.standin.state import State

_GIT = re.compile(r"/([^/]+)/([^/]+?)(?:\.git)?/(info/refs|git-upload-pack|git-receive-pack)")
_RAW = re.compile(r"(/_raw)?/([^/]+)/([^/]+)/raw/((?:refs/heads/)?[^/]+)/(.+)")
_UPDATE = re.compile(r"([0-9a-f]{40}) ([0-9a-f]{40}) ([^\0]+)")
_FLUSH = b"0000"
_NO_OBJECTS = b"PACK\0\0\0\2\0\0\0\0"
_EMPTY_PACK = _NO_OBJECTS + hashlib.sha1(_NO_OBJECTS, usedforsecurity=False).digest()


def _packet(content: bytes) -> bytes:
    return b"%04x%s" % (len(content) + 4, content)


def _split(content: bytes) -> tuple[list[str], int]:
    """The packets' lines, and where the pack that may follow them starts."""
    lines, at = [], 0
    while re.fullmatch(b"[0-9a-f]{4}", content[at : at + 4]):
        end = at + max(4, int(content[at : at + 4], 16))
        lines.append(content[at + 4 : end].decode(errors="replace").rstrip("\n"))
        at = end
    return lines, at


def _text(status: int, content: bytes, **headers: str) -> Answer:
    return Answer(status, content, {"Content-Type": "text/plain; charset=utf-8", **headers})


def _result(service: str, content: bytes, form: str = "result") -> Answer:
    return Answer(200, content, {"Content-Type": f"application/x-git-{service}-{form}"})


def rejection(push: Exchange, reason: str) -> Answer:
    """The answer that git shows as `[remote rejected]`."""
    lines = ["unpack ok", *(f"ng {update['ref']} {reason}" for update in push.body["updates"])]
    report = b"".join(_packet(f"{line}\n".encode()) for line in lines) + _FLUSH
    return _result("receive-pack", _packet(b"\1" + report) + _FLUSH)


def prepare(state: State, exchange: Exchange, content: bytes) -> Callable[[], Answer]:
    """Fill in what the request asks, and return the function that carries it out."""
    match = _GIT.fullmatch(exchange.path)
    if match is None:
        exchange.kind = exchange.operation = "raw"
        return partial(_serve_raw, state, exchange)
    owner, name, endpoint = match.groups()
    lines, pack_start = _split(content)
    exchange.kind = "git"
    if endpoint == "info/refs":
        pushes = exchange.query.get("service") == "git-receive-pack"
        exchange.operation = "advertise-push" if pushes else "advertise-fetch"
    elif endpoint == "git-receive-pack":
        updates = [match.groups() for line in lines if (match := _UPDATE.match(line))]
        exchange.operation = "push" if updates else "probe"
        exchange.body = {"updates": [{"old": o, "new": n, "ref": ref} for o, n, ref in updates]}
    elif "command=ls-refs" in lines:
        exchange.operation = "ls-refs"
    else:
        exchange.operation = "fetch"
        exchange.body = {
            "wants": [line[5:45] for line in lines if line.startswith("want ")],
            "filter": next((line[7:] for line in lines if line.startswith("filter ")), None),
        }
    return partial(_serve_git, state, exchange, owner, name, content, pack_start)


def _serve_raw(state: State, exchange: Exchange) -> Answer:
    match, content = _RAW.fullmatch(exchange.path), None
    if match:
        owner, name, ref, path = (unquote(part) for part in match.groups()[1:])
        with suppress(RefusedError):
            content = state.read_file(path, state.resolve(state.find_repository(owner, name), ref))
    if match is None or content is None:
        return _text(404, b"404: Not Found")
    if not match[1]:  # GitHub sends readers on to another host for the content.
        return _text(302, b"", Location=f"{state.server_url}/_raw{exchange.path}")
    return _text(200, content)


def _denial(exchange: Exchange, repo: Repository, pushes: bool) -> Answer | None:
    token = exchange.token
    if token is None:
        if pushes or "authorization" in exchange.headers:
            challenge = {"WWW-Authenticate": 'Basic realm="GitHub"'}
            return _text(401, b"Invalid username or token.\n", **challenge)
        return None
    if token.is_job:
        writes = repo.parent is None and token.grants("contents", "write")
    else:
        writes = repo.role_of(token.account) != "read"
    if pushes and not writes:
        message = f"Permission to {repo.full_name}.git denied to {token.account.login}.\n"
        return _text(403, message.encode())
    return None


def _serve_git(
    state: State, exchange: Exchange, owner: str, name: str, content: bytes, pack_start: int
) -> Answer:
    try:
        repo = state.find_repository(owner, name)
    except RefusedError:
        return _text(404, b"Repository not found.\n")
    pushes = exchange.operation in ("advertise-push", "probe", "push")
    if denial := _denial(exchange, repo, pushes):
        return denial
    service = "receive-pack" if pushes else "upload-pack"
    protocol = exchange.headers.get("git-protocol", "")

    def run(*options: str, stdin: bytes = b"") -> bytes:
        command = (service, "--stateless-rpc", *options, str(state.git_dir))
        return state.objects.git(
            *command, stdin=stdin, check=False, GIT_PROTOCOL=protocol, GIT_NAMESPACE=repo.namespace
        )

    if exchange.operation.startswith("advertise"):
        banner = _packet(f"# service=git-{service}\n".encode()) + _FLUSH
        return _result(service, banner + run("--advertise-refs"), "advertisement")
    if exchange.operation != "push":
        return _result(service, run(stdin=content))

    # The objects go in first, so that the rules can look at them; git then has only refs to move.
    commands, pack = content[:pack_start], content[pack_start:]
    if pack:
        state.objects.git("unpack-objects", "-q", stdin=pack, check=False)
    assert exchange.token is not None
    with state.lock:
        for update in exchange.body["updates"]:
            old, new = (None if update[end] == NO_COMMIT else update[end] for end in ("old", "new"))
            if not all(state.objects.read(sha) for sha in (old, new) if sha):
                return rejection(exchange, "missing necessary objects")
            if objection := state.objection(exchange.token, repo, update["ref"], old, new):
                return rejection(exchange, objection)
    report = run(stdin=commands + (_EMPTY_PACK if pack else b""))
    with state.lock:
        for update in exchange.body["updates"]:
            events.ref_moved(state, repo, update["ref"], exchange.token.account)
    return _result(service, report)
