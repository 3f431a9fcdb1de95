"""Every requirement in the order that set-up meets them, and the reading and mending of one."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from evaluator.errors import EvaluatorError
from evaluator.hosting.api import ApiError
from evaluator.hosting.names import ENVIRONMENT, SECRET
from evaluator.hosting.setup import environment, rules, secret, workflows
from evaluator.hosting.setup.target import Problem, Target
from evaluator.hosting.waiting import wait

_REREAD_PAUSES = (0, 1, 3)


class Requirement(NamedTuple):
    """One that is not `settable` depends on the repository's files or on others' settings."""

    name: str
    problems: Callable[[Target], Iterator[Problem]]
    settable: bool = True


class Outcome(NamedTuple):
    requirement: Requirement
    problems: list[Problem]
    mended: list[Problem]


REQUIREMENTS = [
    Requirement("reviewers", environment.reviewers),
    Requirement("branch rule", environment.branch_rule),
    Requirement("secret", secret.uploaded),
    Requirement("Actions policy", rules.actions_policy),
    Requirement("ruleset", rules.history_kept),
    Requirement("labels", workflows.labels),
    Requirement("Pages", workflows.pages),
    Requirement("workflows", workflows.enabled, settable=False),
    Requirement("evaluator pin", workflows.pinned, settable=False),
    Requirement("pushes by jobs", rules.pushes_allowed, settable=False),
    Requirement("repository secrets", secret.not_shared, settable=False),
    Requirement("backup", secret.backed_up, settable=False),
]


def unchecked(target: Target) -> list[str]:
    """What only a person can confirm."""
    if target.backup.exists():
        backup = f"A second copy of {target.backup} is kept somewhere safe."
    else:
        backup = f"Someone holds a backup of the secret. There is none at {target.backup}."
    return [
        backup,
        f"The value of {SECRET}, which GitHub never shows. Each job checks it against the ledger.",
        f"Administrators cannot bypass {ENVIRONMENT}: Settings, Environments.",
        f"No classic branch protection stops pushes to {target.branch}: Settings, Branches.",
        "Actions is on and allows the actions that the workflows use: Settings, Actions, General.",
        "No organization or enterprise policy blocks entries: send one from a second account.",
    ]


def examine(target: Target, requirement: Requirement) -> Outcome:
    try:
        return Outcome(requirement, list(requirement.problems(target)), [])
    except ApiError as error:
        if not _is_refusal(error):
            raise
        fix = "Check the token's permissions, and that the repository's plan has this feature."
        return Outcome(requirement, [Problem(error.message, fix)], [])


def mend(target: Target, requirement: Requirement) -> Outcome:
    """Makes each repair once, and believes only what GitHub says when it is read again."""
    before = examine(target, requirement).problems
    repairs = [problem.repair for problem in before if problem.repair]
    if not repairs:
        return Outcome(requirement, before, [])
    failure = "GitHub accepted the change, but does not show it."
    for repair in repairs:
        try:
            repair()
        except EvaluatorError as error:
            if error.code == "rate_limited":
                raise
            failure = error.message
    for pause in _REREAD_PAUSES:
        wait(pause)
        after = examine(target, requirement).problems
        if not any(problem.repair for problem in after):
            return Outcome(requirement, after, [it for it in before if it.repair])
    again = "Run set-up again when that is put right."
    failed = [Problem(f"{it.found} {failure}", again) if it.repair else it for it in after]
    return Outcome(requirement, failed, [])


def _is_refusal(error: ApiError) -> bool:
    """An answer about this one setting, so the other requirements can still be read."""
    return error.status in (403, 404, 409, 422) and error.code != "rate_limited"
