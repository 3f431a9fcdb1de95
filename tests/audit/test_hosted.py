"""Step 11, and the audit of an address, against the stand-in for GitHub."""

from datetime import UTC, datetime, timedelta

import pytest

from evaluator.contest import paths
from evaluator.contest.admission import read_entry
from evaluator.hosting.names import SCORED_LABEL
from evaluator.publish.comments import scored_comment
from evaluator.publish.links import Links
from evaluator.rehearsal.standin import DROP, Answer
from tests.audit.forgery import RESULT, Files, finished
from tests.support.hosted import entry_file, hosted_contest


@pytest.fixture
def hosted(tmp_path, monkeypatch):
    with hosted_contest(tmp_path / "hosted") as hosted:
        monkeypatch.setenv("GITHUB_API_URL", hosted.github.api_url)
        monkeypatch.setenv("GITHUB_SERVER_URL", hosted.github.server_url)
        monkeypatch.setenv("GH_TOKEN", hosted.github.user_token("auditor"))
        monkeypatch.setenv("SEASON_WAIT_SCALE", "0")
        yield hosted


class Desk:
    """Scores and tells by hand, so that any part of it can be left out or falsified."""

    def __init__(self, hosted, audit, directory, **venue):
        self.hosted, self.github, self.league = hosted, hosted.github, hosted.league()
        self.league.venue = self.league.venue._replace(**venue)
        self.league.time = datetime.now(UTC) + timedelta(hours=1)
        self.league.open()
        self._audit, self._directory = audit, directory

    def score(self, login, sent=None, **lies):
        pull = self.hosted.propose(login, sent)
        record, evidence = self.league.score(login, account=pull.author.id)
        self.league.append(
            record.model_copy(update={"pull": pull.number, "head": pull.head_sha} | lies)
        )
        self.league.evidence |= evidence.files()
        return pull

    def tell(self, pull, by=None):
        season = self.league.season
        body = scored_comment(Links(self.github.repository), season, season.entries[-1])
        comment = self.github.comment(pull, by or self.github.bot, body)
        pull.labels.append(self.github.labels[SCORED_LABEL])
        self.github.close(pull)
        return comment

    def audit(self, *arguments, files=None):
        directory = Files(files or self.league.all_files()).write(self._directory)
        printed = self._audit(directory, "--repo", self.github.repository, *arguments)
        assert printed.steps() in ([], [11])
        return printed

    def findings(self, *arguments, **options):
        return self.audit(*arguments, **options).said("findings", 11)


@pytest.fixture
def desk(hosted, audit, tmp_path):
    return Desk(hosted, audit, tmp_path / "copy")


def test_a_season_run_by_the_real_jobs_passes_and_lists_who_was_left_out(hosted, audit):
    hosted.open()
    hosted.enter("ada")
    hosted.enter("bob", b"not JSON")
    declined, withdrawn, waiting = (hosted.propose(login) for login in ("cy", "di", "ed"))
    for pull in (declined, withdrawn, waiting):
        hosted.runner.screen(hosted.run_of(pull))
    hosted.github.close(withdrawn)
    hosted.github.reject(hosted.run_of(declined))
    hosted.runner.screen(hosted.github.dispatch("season-entry.yml"))
    clone, before = hosted.clone(), len(hosted.github.requests())
    printed = audit(clone, "--repo", hosted.github.repository)
    assert (printed.status, printed.steps("not_established")) == (0, [8, 10, 12])
    assert printed.said("listed", 11).splitlines()[1:] == [
        "A maintainer declined this entry.",
        "This entry could be scored, but was closed unscored.",
        "This entry waits to be scored.",
    ]
    assert len(hosted.github.requests()) - before == 3


@pytest.mark.parametrize(
    ("lies", "words"),
    [
        ({"pull": 99}, "does not exist"),
        ({"account": 7}, "not 7"),
        ({"head": "1" * 40}, "did not send these programs"),
        ({"submitted": datetime(2020, 1, 1, tzinfo=UTC)}, "opened later"),
    ],
)
def test_a_line_that_misstates_its_pull_request(desk, lies, words):
    desk.tell(desk.score("ada", **lies))
    assert words in desk.findings()


def test_swapped_programs_are_found_for_a_chosen_entry(desk):
    other = entry_file(example="idle")
    assert read_entry(other).submission_hash != read_entry(entry_file()).submission_hash
    desk.tell(desk.score("ada", other))
    desk.tell(desk.score("bob"))
    assert "did not send" in desk.findings("--entry", "season-0001/ada-1")
    assert desk.findings("--entry", "season-0001/bob-1") == ""


def test_a_push_after_scoring_is_no_finding(desk):
    pull = desk.score("ada")
    desk.github.push(pull, {paths.proposed_entry("ada", 1): b"{}"})
    desk.tell(pull)
    printed = desk.audit()
    assert printed.status == 0
    assert "head has moved" in printed.said("listed", 11)


def test_only_the_evaluators_own_comment_is_a_verdict(desk):
    desk.tell(desk.score("ada"), by="ada")
    assert "has no verdict" in desk.findings()


def test_a_verdict_in_flight_is_not_fraud_but_one_that_never_comes_is(desk):
    desk.score("ada")
    printed = desk.audit()
    assert printed.status == 0
    assert "not posted yet" in printed.said("not_established", 11)
    desk.league.time += timedelta(days=8)
    desk.github.close(desk.score("bob"))
    assert desk.findings() == "Pull request 2 has no verdict."


def test_a_verdict_without_its_line_is_fraud_unless_the_copy_is_only_old(desk):
    earlier = desk.hosted.commit(desk.league).all_files()
    desk.tell(desk.score("ada"))
    assert "shortened" in desk.findings(files=earlier)
    desk.hosted.commit(desk.league)
    printed = desk.audit(files=earlier)
    assert printed.status == 0
    assert "after this copy was made" in printed.said("not_established", 11)


def test_entries_that_are_scored_while_the_comments_are_read(desk):
    earlier = desk.league.all_files()
    first = desk.score("ada")
    desk.tell(first)
    desk.hosted.commit(desk.league)
    for _ in range(100):
        desk.github.comment(first, "ada", "Thanks.")

    def score_another(_):
        desk.tell(desk.score("bob"))
        desk.hosted.commit(desk.league)

    desk.github.intercept("issues/list-comments-for-repo", before=score_another, nth=2)
    printed = desk.audit(files=earlier)
    assert printed.status == 0
    assert printed.said("not_established", 11).count("after this copy was made") == 2


def test_deleting_the_verdict_too_leaves_the_label(desk):
    earlier = desk.league.all_files()
    del desk.github.comments[desk.tell(desk.score("ada")).id]
    assert "labelled as scored" in desk.findings(files=earlier)


def test_an_edited_verdict_establishes_nothing(desk):
    desk.tell(desk.score("ada")).updated_at = "2099-01-01T00:00:00Z"
    assert "edited" in desk.audit().said("not_established", 11)


def test_calling_the_season_an_example_does_not_hide_its_verdicts(desk):
    desk.tell(desk.score("ada"))
    files = Files(desk.league.all_files()).rerecord(1, example=True)
    assert "rewritten" in desk.findings(files=files)


@pytest.mark.parametrize("venue", [{"example": True}, {"repository_id": 7}])
def test_a_season_from_elsewhere_is_skipped(hosted, audit, tmp_path, venue):
    desk = Desk(hosted, audit, tmp_path / "copy", **venue)
    desk.league.enter("ada")
    printed = desk.audit()
    assert printed.status == 0
    assert 11 in printed.steps("not_established")


def test_the_quota_stops_the_step_cleanly(desk):
    desk.tell(desk.score("ada"))
    desk.github.quota_of(desk.github.account("auditor")).remaining = 2
    printed = desk.audit()
    assert (printed.status, printed.steps()) == (2, [])
    assert "Not all were checked: verdicts" in printed.said("not_established", 11)


@pytest.fixture
def url(hosted, monkeypatch):
    monkeypatch.delenv("GITHUB_API_URL")
    hosted.github.commit(finished())
    return f"{hosted.github.server_url}/{hosted.github.repository}"


def test_an_address_is_audited_at_one_commit_without_a_token(hosted, url, audit):
    github = hosted.github

    def tamper(_):
        github.commit({RESULT: b"{}", "season/results/a #?%.json": b""})

    github.intercept("raw", before=tamper)
    printed = audit(url + ".git")
    assert (printed.status, printed.steps("not_established")) == (0, [2, 11, 12])
    assert not any("authorization" in request.headers for request in github.log)
    assert len(audit(url).notes("findings")) == 2


def test_one_entry_fetches_no_other(hosted, url, audit):
    assert audit(url, "--entry", "season-0001/bob-1").status == 0
    assert not any("ada-" in request.path for request in hosted.github.log)


def test_a_truncated_listing_is_walked(hosted, url, audit):
    hosted.github.behaviour.tree_entry_limit = 6
    assert audit(url).status == 0
    hosted.github.behaviour.tree_entry_limit = 1
    assert "Audit a clone" in audit(url).err


@pytest.mark.parametrize("fault", [DROP, Answer(502, b"Bad gateway"), Answer(429, b"Slow down")])
def test_a_passing_fault_is_tried_again(hosted, url, audit, fault):
    hosted.github.intercept("raw", before=lambda _: fault, times=2)
    assert audit(url).status == 0


@pytest.mark.parametrize(
    "fault", [DROP, Answer(404, b""), Answer(200, b"Sign in"), Answer(200, b"x" * 10**6)]
)
def test_a_lasting_fault_is_an_error_and_no_finding(hosted, url, audit, fault):
    hosted.github.intercept("raw", before=lambda _: fault, times=None)
    printed = audit(url)
    assert (printed.status, printed.out) == (2, "")
    assert "Cannot read" in printed.err
