from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from tests.support.browser import served, watched_page
from tests.support.league import League
from tests.support.sites import build


@pytest.fixture(scope="package")
def contest(tmp_path_factory):
    """An open season with passes, failures, a copy and a void, and its site under a sub-path.

    The server that holds the site also stands for GitHub, so that a link can be followed.
    """
    league = League().open(deadline=datetime(2027, 3, 1, tzinfo=UTC))
    league.enter("example_resilient", 1, "resilient")
    league.enter("example_resilient", 33, "keeper")
    league.enter("example_idle", 1, "idle")
    league.enter("example_idle", 33, "idle")
    league.enter("example_copy", 1, "resilient")
    league.enter("example_voided", 1, "resilient")
    league.rule("voided", "example_voided", reason="A second account")
    home = tmp_path_factory.mktemp("home")
    with served(home) as server:
        out = build(league, home / "pages" / "contest", server=server)
        yield SimpleNamespace(
            league=league,
            repo=league.write(home / "repo"),
            out=out,
            server=server,
            url=f"{server}/pages/contest/",
        )


@pytest.fixture
def page(browser, contest, tmp_path):
    """It may load the shared site, in either way, and the test's own files."""
    with watched_page(browser, contest.url, contest.out.as_uri(), tmp_path.as_uri()) as opened:
        yield opened
