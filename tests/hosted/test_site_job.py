"""Pages keeps the old site if a commit is deployed twice, so a run builds only its own commit."""

from evaluator.hosting.names import SITE_WORKFLOW
from evaluator.rehearsal.jobs import SITE


def test_only_the_newest_commits_run_builds_the_site(hosted, tmp_path):
    hosted.open()
    for login in ("example_a", "example_b"):
        hosted.enter(login)
    overtaken, newest = (run for run in hosted.github.runs if run.workflow == SITE_WORKFLOW)
    skipped = hosted.runner.start(SITE, overtaken, workspace=tmp_path).wait()
    assert (skipped.status, skipped.outputs, (tmp_path / "site").exists()) == (0, {}, False)
    built = hosted.runner.start(SITE, newest, workspace=tmp_path).wait()
    assert (built.status, built.outputs) == (0, {"built": "true"})
    replays = sorted(it.name for it in (tmp_path / "site/season-0001/replays").iterdir())
    assert replays == ["example_a-1.js", "example_b-1.js"]
