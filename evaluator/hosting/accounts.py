"""From logins, which can change hands, to account ids, which cannot."""

import re
from collections.abc import Iterable

from evaluator.contest.records import LOGIN_PATTERN, Account
from evaluator.errors import EvaluatorError, Fault
from evaluator.hosting.api import Api
from evaluator.hosting.models import User


def look_up(api: Api, names: Iterable[str]) -> list[Account]:
    """Each name is a login, or `login:id`, which costs no request."""
    accounts: dict[int, Account] = {}
    faults = []
    for name in names:
        found = re.fullmatch(rf"@?({LOGIN_PATTERN})(?::([1-9][0-9]{{0,17}}))?", name.strip())
        if not found:
            faults.append(Fault(name, "is not a GitHub login"))
        elif found[2]:
            accounts[int(found[2])] = Account(id=int(found[2]), login=found[1])
        elif (answer := api.find(f"/users/{found[1]}")) is None:
            faults.append(Fault(name, "has no GitHub account"))
        elif (user := User.model_validate(answer)).type != "User":
            faults.append(Fault(name, "is not a person's account"))
        else:
            accounts[user.id] = Account(id=user.id, login=user.login)
    if faults:
        raise EvaluatorError("unknown_account", "Some logins cannot be used.", faults)
    return list(accounts.values())


def spelled(accounts: Iterable[Account]) -> str:
    return ",".join(f"{account.login}:{account.id}" for account in accounts)
