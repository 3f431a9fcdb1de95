"""The one secret: made once, saved before it is uploaded, and replaced only on request."""

import secrets
from collections.abc import Iterator
from functools import partial

from github.PublicKey import encrypt

from evaluator.errors import EvaluatorError
from evaluator.hosting.names import ENVIRONMENT, SECRET
from evaluator.hosting.setup import backup, environment
from evaluator.hosting.setup.target import Problem, Target


def uploaded(target: Target) -> Iterator[Problem]:
    if target.restored:
        fix = f"Upload the secret in {target.backup}."
        yield Problem(f"{SECRET} is to be restored.", fix, partial(_restore, target))
        return
    if target.github.api.find(environment.path_of(target)) and _is_set(target):
        return
    found = f"{ENVIRONMENT} has no {SECRET}."
    if target.unfinished:
        file = target.backup if target.backup.exists() else "FILE"
        yield Problem(
            f"{found} Only the one that opened {target.unfinished[0].id} will do.",
            f"Run `platonik host setup --restore-secret {file}` with its backup.",
        )
    elif tree := backup.work_tree_of(target.backup):
        yield Problem(
            f"{found} Its backup, {target.backup}, would be inside the git work tree {tree}.",
            "Name a place outside any repository with --backup FILE.",
        )
    elif target.backup.exists():
        yield Problem(found, f"Upload the secret in {target.backup}.", partial(_create, target))
    else:
        fix = f"Make a secret, save it as {target.backup} and upload it."
        yield Problem(found, fix, partial(_create, target))


def backed_up(target: Target) -> Iterator[Problem]:
    """A machine without a backup is not at fault: another organizer may hold it."""
    path = target.backup
    if not path.exists():
        return
    find_it = "Move that file aside, and name the right one with --backup FILE."
    try:
        check_opened(target, backup.read(path))
    except EvaluatorError as error:
        if error.code not in ("malformed_secret", "wrong_secret"):
            raise
        yield Problem(error.message, find_it)
        return
    if tree := backup.work_tree_of(path):
        yield Problem(f"{path} is inside the git work tree {tree}.", "Move it out.")
    if not backup.is_private(path):
        repair = partial(path.chmod, 0o600)
        yield Problem(f"Other users can read {path}.", f"Give {path} the mode 0600.", repair)


def not_shared(target: Target) -> Iterator[Problem]:
    if _holds_secret(target, f"{target.github.path}/actions/secrets"):
        yield Problem(
            f"{SECRET} is also a repository secret, which any workflow reads without approval.",
            "Delete it under Settings, Secrets and variables, Actions.",
        )


def check_opened(target: Target, secret: bytes) -> None:
    """Raises unless `secret` is the one that every unfinished season was opened with."""
    for season in target.unfinished:
        if not season.was_opened_by(secret):
            message = f"{target.backup} is not the secret that opened {season.id}."
            raise EvaluatorError("wrong_secret", message)


def _is_set(target: Target) -> bool:
    return _holds_secret(target, f"{environment.path_of(target)}/secrets")


def _holds_secret(target: Target, path: str) -> bool:
    # Only a list proves absence. A 404 for the name could be lag, or a token's lack of rights.
    return any(it["name"] == SECRET for it in target.github.api.pages(path, key="secrets"))


def _create(target: Target) -> None:
    _require_protection(target)
    if _is_set(target):
        return
    if not target.backup.exists():
        backup.save(target.backup, secrets.token_bytes(32))
    _upload(target, backup.read(target.backup))


def _restore(target: Target) -> None:
    assert target.restored
    _require_protection(target)
    _upload(target, target.restored)
    target.restored = None


def _require_protection(target: Target) -> None:
    if not environment.is_protected(target):
        message = f"It is uploaded only once {ENVIRONMENT} has its reviewers and its branch rule."
        raise EvaluatorError("unprotected", message)


def _upload(target: Target, secret: bytes) -> None:
    api, path = target.github.api, f"{environment.path_of(target)}/secrets"
    key = api.get(f"{path}/public-key")
    sealed = {"encrypted_value": encrypt(key["key"], secret.hex()), "key_id": key["key_id"]}
    api.write("PUT", f"{path}/{SECRET}", sealed)
