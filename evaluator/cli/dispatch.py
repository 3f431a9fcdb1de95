"""A step that is typed in a terminal starts the admin workflow."""

import shlex
from argparse import Namespace

from evaluator.cli.command import YES, show
from evaluator.cli.step_values import accounts_of, amendment_of, ruling_of, terms_of
from evaluator.errors import EvaluatorError
from evaluator.hosting.accounts import spelled
from evaluator.hosting.api import ApiError
from evaluator.hosting.names import ADMIN_WORKFLOW
from evaluator.hosting.terminal import connect, default_branch, server_url

_NOT_OPTIONS_THERE = ("command", "handler", "json", "repo", "machines", "entrant")


def dispatch(step: Namespace) -> int:
    """Whatever can be found wrong here is, so that nobody approves a run that must fail."""
    github = connect(step.repo)
    branch = default_branch(github)
    accounts = None
    if step.command in ("open", "amend"):
        accounts = accounts_of(step, github.api)
        step.roster, step.enrol = None, accounts and spelled(accounts)
    if step.command == "open":
        terms_of(step, github.api)
    elif step.command == "amend":
        amendment_of(step, github.api)
    elif step.command in ("void", "restore"):
        ruling_of(step)
    inputs = {
        "command": step.command,
        "arguments": _arguments(step),
        "machines": getattr(step, "machines", "1"),
    }
    try:
        github.dispatch(ADMIN_WORKFLOW, branch, inputs)
    except ApiError as error:
        advice = "Run `platonik host doctor`."
        if error.may_have_applied:
            advice = "It may have started even so: look under Actions before you try again."
        raise EvaluatorError(error.code, f"{error.message.rstrip('.')}. {advice}") from None
    runs = f"{server_url()}/{github.name}/actions/workflows/{ADMIN_WORKFLOW}"
    text = f"Dispatched `{step.command}`. It happens when a maintainer approves its run:\n{runs}"
    if accounts:
        text = f"Enrolling {len(accounts):,}: {', '.join(it.login for it in accounts)}\n{text}"
    show(step, {"dispatched": inputs, "runs": runs}, text)
    return YES


def _arguments(step: Namespace) -> str:
    words = []
    for name, value in vars(step).items():
        if value and name not in _NOT_OPTIONS_THERE:
            words.append("--" + name.replace("_", "-") + ("" if value is True else f"={value}"))
    if "entrant" in step:
        words.append(ruling_of(step).entrant)
    return shlex.join(words)
