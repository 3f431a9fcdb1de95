import json

import pytest

from evaluator.hosting.names import ADMIN_WORKFLOW, ENTRY_WORKFLOW, ENVIRONMENT, SECRET
from evaluator.hosting.setup.workflows import DIRECTORY
from evaluator.rehearsal.standin.exchange import error
from evaluator.scaffold.workflow_files import Installation, workflow_files
from tests.support import league


def first(settings):
    return next(iter(settings.values()))


def add_policy(github, rule, **more):
    policy = github.blank_rules("actions") | {"name": "strict", "rules": [rule], **more}
    github.policies[policy["id"]] = policy


def add_rule(github, kind):
    first(github.rulesets)["rules"].append({"type": kind})


def open_with_another_secret(github):
    venue = league.VENUE._replace(repository_id=github.repository_id)
    github.commit(league.League(venue).open().all_files())


PUSH_ONLY = {"type": "restrict_action_events", "parameters": {"allowed_events": ["push"]}}
NOBODY = {"type": "restrict_actions_actors", "parameters": {"allowed_actors": []}}
UNPINNED = workflow_files(Installation("", ""))

MENDABLE = [
    ("reviewers", "no approval", lambda it: it.environment(ENVIRONMENT).reviewers.clear()),
    ("branch rule", "main may not", lambda it: it.environment(ENVIRONMENT).branch_rules.clear()),
    ("secret", f"no {SECRET}", lambda it: it.environment(ENVIRONMENT).secrets.clear()),
    ("Actions policy", "No Actions policy", lambda it: it.policies.clear()),
    ("Actions policy", "No Actions", lambda it: first(it.policies).update(enforcement="disabled")),
    ("Actions policy", "No Actions", lambda it: first(it.policies).update(rules=[PUSH_ONLY])),
    ("ruleset", "force-pushed", lambda it: first(it.rulesets).update(enforcement="disabled")),
    ("labels", "refused", lambda it: it.labels.pop("refused")),
    ("Pages", "from a branch", lambda it: it.pages.update(build_type="legacy")),
    ("workflows", "disabled", lambda it: it.disabled_workflows.add(ENTRY_WORKFLOW)),
]
FOR_A_PERSON = [
    ("Actions policy", "forbids pull_request_target", lambda it: add_policy(it, PUSH_ONLY)),
    ("Actions policy", "only some accounts", lambda it: add_policy(it, NOBODY)),
    ("workflows", "is not on main", lambda it: it.commit({f"{DIRECTORY}/{ENTRY_WORKFLOW}": None})),
    ("evaluator pin", ADMIN_WORKFLOW, lambda it: it.commit(UNPINNED)),
    ("pushes by jobs", "a pull request", lambda it: add_rule(it, "pull_request")),
    ("pushes by jobs", "signed commits", lambda it: add_rule(it, "required_signatures")),
    ("repository secrets", "any workflow", lambda it: it.repository_secrets.update({SECRET: "1"})),
    ("backup", "opened season-0001", open_with_another_secret),
]


@pytest.mark.parametrize("case", MENDABLE + FOR_A_PERSON, ids=lambda case: case[1])
def test_each_fault_is_named_alone_and_mended_if_it_can_be(github, type_host, case):
    requirement, words, damage = case
    type_host("setup")
    secret = github.secrets_for(ENVIRONMENT)
    damage(github)
    seen = len(github.log)
    typed = type_host("doctor", "--json")
    assert typed.status == 1
    assert {it.method for it in github.log[seen:]} == {"GET"}
    assert list(typed.problems) == [requirement]
    assert words in typed.problems[requirement]["found"]
    assert typed.problems[requirement]["setup_fixes_it"] == (case in MENDABLE)
    assert bool(type_host("setup", "--json").problems) == (case in FOR_A_PERSON)
    assert github.secrets_for(ENVIRONMENT) == secret
    assert len(github.rulesets) == 1


def test_policies_are_read_by_id_and_those_of_other_workflows_ignored(github, type_host):
    github.behaviour.policies_listed_in_full = False
    elsewhere = {"include": ["~ALL"], "exclude": [f"{DIRECTORY}/season-*.yml"]}
    add_policy(github, PUSH_ONLY, conditions={"workflow_path": elsewhere})
    assert type_host("setup").status == type_host("doctor").status == 0
    assert github.runs_of(github.open_pull("ada", {"a": "b"}))


def test_a_setting_that_cannot_be_read_is_a_problem_and_hides_no_other(github, type_host):
    github.intercept("GET */actions/policies", before=error(403, "Resource not accessible"))
    problems = type_host("doctor", "--json").problems
    assert "403" in problems["Actions policy"]["found"]
    assert {"reviewers", "secret", "Pages"} < set(problems)


def test_a_backup_is_kept_private_and_its_absence_is_mentioned(type_host, backup):
    type_host("setup")
    backup.chmod(0o644)
    assert "Other users can read" in type_host("doctor").out
    type_host("setup")
    assert backup.stat().st_mode & 0o777 == 0o600
    backup.unlink()
    typed = type_host("doctor", "--json")
    assert typed.status == 0
    assert f"none at {backup}" in json.loads(typed.out)["unchecked"][0]
