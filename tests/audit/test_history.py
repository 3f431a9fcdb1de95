"""Step 2, on real git. Each forgery leaves files that are flawless in themselves."""

import shutil

import pytest

from evaluator.scaffold.contest_files import ATTRIBUTES
from tests.audit.forgery import LEDGER, Files, git, live, played
from tests.support.league import League


def commit(directory, files=None):
    Files(files or {}).write(directory)
    git(directory, "add", "--all")
    git(directory, "commit", "--message", "A step")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    directory, league = tmp_path_factory.mktemp("original"), League().open(finals_size=2)
    git(directory, "init", "--initial-branch=main")
    commit(directory, {".gitattributes": ATTRIBUTES, **league.all_files()})
    for login in ("ada", "bob"):
        league.enter(login)
        commit(directory, league.all_files())
    return directory


@pytest.fixture
def repo(original, tmp_path):
    return shutil.copytree(original, tmp_path / "repo")


def is_established(printed):
    assert printed.status == 0, printed.out
    return 2 not in printed.steps("not_established")


def test_a_clone_passes_even_with_autocrlf(original, tmp_path, audit):
    git(tmp_path, "clone", "--config", "core.autocrlf=true", original, "clone")
    assert is_established(audit(tmp_path / "clone"))


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_a_season_that_was_committed_in_one_go_passes(tmp_path, audit, hashes):
    git(tmp_path, "init", f"--object-format={hashes}")
    commit(tmp_path, live())
    assert is_established(audit(tmp_path))


def test_a_revert_of_the_last_entry(repo, audit):
    git(repo, "revert", "--no-edit", "HEAD")
    printed = audit(repo)
    assert (printed.status, printed.steps()) == (1, [2])
    assert f"Commit {git(repo, 'rev-parse', 'HEAD')} shortened it." in printed.said("findings", 2)
    git(repo, "revert", "--no-edit", "HEAD")
    assert audit(repo).steps() == [2]


def test_a_revert_that_is_not_committed(repo, audit):
    git(repo, "revert", "--no-commit", "HEAD")
    assert audit(repo).steps() == [2]


def test_a_deleted_season(repo, audit):
    git(repo, "rm", "-r", "season", "seasons")
    commit(repo)
    printed = audit(repo)
    assert (printed.status, printed.steps()) == (1, [2])


def test_a_ledger_replaced_by_a_longer_one(repo, audit):
    git(repo, "rm", "-r", "season", "seasons")
    commit(repo, played().all_files())
    assert audit(repo).steps() == [2]


def test_a_merge_that_discards_an_entry(repo, audit):
    git(repo, "switch", "--create", "side", "HEAD~")
    commit(repo, {"notes.txt": b"Harmless.\n"})
    git(repo, "merge", "--strategy=ours", "--no-edit", "main")
    assert audit(repo).steps() == [2]


def test_an_honest_merge_of_an_old_branch_passes(repo, audit):
    git(repo, "switch", "--create", "side", "HEAD~2")
    commit(repo, {"notes.txt": b"Harmless.\n"})
    git(repo, "switch", "main")
    git(repo, "merge", "--no-edit", "side")
    assert is_established(audit(repo))


def test_a_replacement_or_a_graft_hides_no_commit(repo, audit):
    git(repo, "revert", "--no-edit", "HEAD")
    head, older = git(repo, "rev-parse", "HEAD", "HEAD~2").split()
    git(repo, "replace", "--graft", head, older)
    (repo / ".git/info").mkdir(exist_ok=True)
    (repo / ".git/info/grafts").write_text(f"{head} {older}\n")
    assert audit(repo).steps() == [2]


def test_a_shallow_or_partial_clone_establishes_nothing(repo, tmp_path, audit):
    git(repo, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--depth=1", repo.as_uri(), "shallow")
    git(tmp_path, "clone", "--filter=blob:none", repo.as_uri(), "partial")
    assert "--unshallow" in audit(tmp_path / "shallow").said("not_established", 2)
    assert not is_established(audit(tmp_path / "partial"))


def test_the_history_of_a_repository_around_the_directory_does_not_count(repo, audit):
    commit(repo, {f"copy/{path}": data for path, data in live().items()})
    assert not is_established(audit(repo / "copy"))


def test_a_ledger_that_git_has_not_seen_is_not_established(tmp_path, audit):
    git(tmp_path, "init")
    assert not is_established(audit(live().write(tmp_path)))
    git(tmp_path, "commit", "--allow-empty", "--message", "Nothing")
    printed = audit(tmp_path)
    assert not is_established(printed)
    assert LEDGER in printed.out
