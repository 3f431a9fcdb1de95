"""The contest's workflows, and the labels and the Pages site that their jobs write to."""

import re
from collections.abc import Iterator
from functools import partial

from evaluator.hosting import names
from evaluator.hosting.setup.target import Problem, Target

DIRECTORY = ".github/workflows"
WORKFLOWS = [names.ENTRY_WORKFLOW, names.ADMIN_WORKFLOW, names.SITE_WORKFLOW, names.AUDIT_WORKFLOW]

_NO_PIN = re.compile(rb"""^ *EVALUATOR_SOURCE: *(""|'')? *(#.*)?\r?$""", re.MULTILINE)
_LABELS = {
    names.SCORED_LABEL: {"color": "0e8a16", "description": "Its result is in the ledger"},
    names.REFUSED_LABEL: {"color": "d93f0b", "description": "Not scored, and not charged"},
}


def enabled(target: Target) -> Iterator[Problem]:
    api = target.github.api
    for name in WORKFLOWS:
        path = f"{target.github.path}/actions/workflows/{name}"
        workflow = api.find(path)
        if workflow is None or workflow["state"] == "deleted":
            yield Problem(
                f"{DIRECTORY}/{name} is not on {target.branch}.",
                "Commit and push the one that `platonik init` writes.",
            )
        elif workflow["state"] != "active":
            repair = partial(api.write, "PUT", f"{path}/enable")
            yield Problem(f"{name} is disabled.", f"Enable {name}.", repair)


def pinned(target: Target) -> Iterator[Problem]:
    files = target.files.read([f"{DIRECTORY}/{name}" for name in WORKFLOWS])
    if unset := [path.rpartition("/")[2] for path, text in files.items() if _NO_PIN.search(text)]:
        yield Problem(
            f"EVALUATOR_SOURCE is empty in {', '.join(unset)}, so no evaluator can be installed.",
            "Run `platonik init . --from URL@COMMIT` in a clone, then commit and push.",
        )


def labels(target: Target) -> Iterator[Problem]:
    api, path = target.github.api, f"{target.github.path}/labels"
    present = {label["name"].lower() for label in api.pages(path)}
    for name, look in _LABELS.items():
        if name not in present:
            repair = partial(api.create, path, {"name": name, **look})
            yield Problem(f"There is no label `{name}`.", f"Create the label `{name}`.", repair)


def pages(target: Target) -> Iterator[Problem]:
    api, path = target.github.api, f"{target.github.path}/pages"
    site, wanted = api.find(path), {"build_type": "workflow"}
    fix = f"Publish the site from {names.SITE_WORKFLOW}."
    if site is None:
        yield Problem("Pages is off.", fix, partial(api.create, path, wanted))
    elif site.get("build_type") != "workflow":
        repair = partial(api.write, "PUT", path, wanted)
        yield Problem("Pages is published from a branch.", fix, repair)
