import json

import pytest

from evaluator.hosting.names import ENTRY_WORKFLOW, ENVIRONMENT, SECRET
from evaluator.rehearsal.standin import DROP, Answer
from evaluator.rehearsal.standin.exchange import error
from tests.support import league


def writes(github):
    return [it for it in github.requests() if it.method != "GET"]


def uploaded(github):
    return github.secrets_for(ENVIRONMENT).get(SECRET)


def assert_set_up(github, backup):
    environment = github.environment(ENVIRONMENT)
    assert environment.reviewers == [github.owner]
    assert [(it["name"], it["type"]) for it in environment.branch_rules] == [("main", "branch")]
    assert backup.read_text() == uploaded(github) + "\n"
    assert len(bytes.fromhex(uploaded(github))) == 32
    assert len(github.policies) == len(github.rulesets) == 1
    assert {it["type"] for it in github.branch_rules("main")} == {"deletion", "non_fast_forward"}
    assert set(github.labels) == {"scored", "refused"}
    assert github.pages == {"build_type": "workflow"}


def forget_settings(github, backup):
    for settings in (github.environments, github.policies, github.rulesets, github.labels):
        settings.clear()
    github.pages = None
    backup.unlink(missing_ok=True)


def start_season(github, repository_id=None):
    venue = league.VENUE._replace(repository_id=repository_id or github.repository_id)
    built = league.League(venue).open()
    github.commit(built.all_files())
    return built


def test_it_sets_everything_and_then_has_nothing_to_do(github, type_host, backup):
    assert github.runs_of(github.open_pull("early", {"a": "b"})) == []
    first = type_host("setup")
    assert first.status == 0
    assert_set_up(github, backup)
    assert backup.stat().st_mode & 0o777 == 0o600
    assert str(backup) in first.out
    assert uploaded(github) not in first.out + first.err + str([it.body for it in github.log])
    assert github.runs_of(github.open_pull("ada", {"a": "b"}))
    assert github.dispatch(ENTRY_WORKFLOW)
    assert github.schedule(ENTRY_WORKFLOW)

    made = writes(github)
    assert type_host("setup").status == type_host("doctor").status == 0
    assert writes(github) == made


def test_a_dry_run_names_the_changes_that_set_up_then_makes(github, type_host, backup):
    planned = json.loads(type_host("setup", "--dry-run", "--json").out)
    assert writes(github) == []
    assert not backup.parent.exists()
    done = json.loads(type_host("setup", "--json").out)["done"]
    assert len(done) == 8
    assert [it["change"] for it in done] == [it["fix"] for it in planned["problems"]]


@pytest.mark.parametrize("moment", ["before", "after"])
def test_it_can_be_cut_off_at_any_write(github, type_host, backup, moment):
    """What GitHub holds changes only at a write, so these are all the states it can be left in."""

    def go_dark(_):
        dark.append(github.intercept(before=DROP, times=None))
        return DROP

    dark = []
    type_host("setup")
    for nth in range(1, len(writes(github)) + 1):
        forget_settings(github, backup)

        github.intercept(lambda it: it.method != "GET", nth=nth, **{moment: go_dark})
        assert type_host("setup").status == 2
        dark.pop().cancel()
        saved = backup.read_text() if backup.exists() else None
        if uploaded(github):
            assert saved == uploaded(github) + "\n"
            assert github.environment(ENVIRONMENT).reviewers
        assert type_host("setup").status == 0
        assert_set_up(github, backup)
        assert saved in (None, backup.read_text())


def test_a_write_whose_answer_is_lost_is_found_and_not_made_twice(github, type_host, backup):
    github.intercept("POST *", after=Answer(502), times=None)
    assert type_host("setup").status == 0
    assert_set_up(github, backup)


def test_reviewers_are_added_and_other_protections_kept(github, type_host):
    ada, bob = github.account("Ada", role="write"), github.account("bob", role="write")
    type_host("setup", "--reviewer", "ada")
    environment = github.environment(ENVIRONMENT)
    assert environment.reviewers == [ada]
    environment.prevent_self_review = True
    assert type_host("setup", "--reviewer", "bob", "--reviewer", "@ada").status == 0
    assert type_host("setup").status == 0
    assert environment.reviewers == [ada, bob]
    assert environment.prevent_self_review
    assert len(environment.branch_rules) == 1


def test_a_team_and_a_wait_timer_are_sent_again(github, type_host):
    team = {"type": "required_reviewers", "reviewers": [{"type": "Team", "reviewer": {"id": 7}}]}
    rules = [{"type": "wait_timer", "wait_timer": 5}, team]
    github.intercept("repos/get-environment", before=Answer(200, {"protection_rules": rules}))
    type_host("setup", "--reviewer", github.owner.login)
    sent = writes(github)[0].body
    assert sent["wait_timer"] == 5
    assert sent["reviewers"] == [{"type": "Team", "id": 7}, {"type": "User", "id": github.owner.id}]


def test_a_seventh_reviewer_is_refused(github, type_host):
    seven = [f"--reviewer={github.account(f'judge{n}').login}" for n in range(7)]
    assert "allows 6" in type_host("setup", *seven, "--json").problems["reviewers"]["fix"]
    assert uploaded(github) is None


@pytest.mark.parametrize("plan", ["refuses", "ignores"])
def test_no_secret_goes_to_an_environment_without_reviewers(github, type_host, backup, plan):
    def refuse(exchange):
        if exchange.body["reviewers"]:
            return error(422, "Please ensure the billing plan supports required reviewers")
        return None

    def ignore(_):
        github.environment(ENVIRONMENT).reviewers.clear()

    action = {"before": refuse} if plan == "refuses" else {"after": ignore}
    github.intercept("repos/create-or-update-environment", times=None, **action)
    typed = type_host("setup", "--json")
    assert typed.status == 1
    assert set(typed.problems) >= {"reviewers", "secret"}
    assert uploaded(github) is None
    assert not backup.exists()


def test_no_secret_goes_to_an_environment_that_other_branches_may_use(github, type_host):
    environment = github.environment(ENVIRONMENT)
    environment.branch_policy = {"protected_branches": False, "custom_branch_policies": True}
    environment.branch_rules.append({"id": 1, "name": "*", "type": "branch"})
    assert set(type_host("setup", "--json").problems) == {"branch rule", "secret"}
    assert uploaded(github) is None


@pytest.mark.parametrize("hidden", [None, "actions/list-environment-secrets", "*/season-eval"])
def test_the_secret_is_never_overwritten(github, type_host, backup, hidden):
    type_host("setup")
    secret = uploaded(github)
    backup.unlink()
    if hidden:
        github.intercept(hidden, before=error(404, "Not Found"), times=3)
    type_host("setup")
    assert uploaded(github) == secret
    assert not backup.exists()


def test_no_backup_is_saved_in_a_work_tree(github, type_host, tmp_path):
    (tmp_path / "clone" / ".git").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "clone")
    typed = type_host("setup", "--backup", tmp_path / "link" / "keys" / "secret")
    assert (typed.status, uploaded(github)) == (1, None)
    assert "inside the git work tree" in typed.out
    assert [it.name for it in (tmp_path / "clone").iterdir()] == [".git"]


def test_nothing_is_uploaded_unless_it_was_saved(github, type_host, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("my notes")
    assert type_host("setup", "--backup", notes).status == 1
    assert type_host("setup", "--backup", notes / "secret").status == 2
    assert (notes.read_text(), uploaded(github)) == ("my notes", None)


def test_an_unfinished_season_gets_its_own_secret_back_and_no_other(github, type_host, tmp_path):
    start_season(github)
    assert "--restore-secret" in type_host("setup", "--json").problems["secret"]["fix"]
    assert uploaded(github) is None

    github.environment(ENVIRONMENT).secrets[SECRET] = "wrong"
    file = tmp_path / "copy.txt"
    for text, message in [("ab" * 32, "opened season-0001"), ("ab" * 31, "64 hex digits")]:
        file.write_text(text)
        typed = type_host("setup", "--restore-secret", file)
        assert (typed.status, uploaded(github)) == (2, "wrong")
        assert message in typed.err
        assert text not in typed.err

    file.write_text(league.SECRET.hex().upper() + "\r\n", encoding="utf-8-sig")
    assert type_host("setup", "--restore-secret", file, "--dry-run").status == 0
    assert uploaded(github) == "wrong"
    assert type_host("setup", "--restore-secret", file).status == 0
    assert uploaded(github) == league.SECRET.hex()


@pytest.mark.parametrize("whose", ["finished", "inherited"])
def test_other_seasons_do_not_stand_in_the_way(github, type_host, backup, whose):
    built = start_season(github, 99 if whose == "inherited" else None)
    if whose == "finished":
        built.finish()
        github.commit(built.all_files())
    assert type_host("setup").status == type_host("doctor").status == 0
    assert_set_up(github, backup)


def test_it_needs_an_administrator(github, type_host, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", github.user_token(github.account("helper", role="write")))
    typed = type_host("setup")
    assert (typed.status, writes(github)) == (2, [])
    assert "not an administrator" in typed.err


def test_an_empty_repository_is_told_to_push(github, type_host):
    github.intercept("git/get-ref", before=error(409, "Git Repository is empty."))
    assert "Push what `platonik init` wrote" in type_host("setup").err
