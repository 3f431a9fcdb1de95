import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

# No test may reach real GitHub, or take the token or the job of whatever runs the tests.
for name in [name for name in os.environ if name.startswith(("GITHUB_", "GH_", "SEASON_"))]:
    del os.environ[name]
os.environ["GITHUB_API_URL"] = os.environ["GITHUB_SERVER_URL"] = "each-test-sets-its-own"

pytest.register_assert_rewrite("tests.support")


@pytest.fixture
def hosted(tmp_path):
    """A repository on the stand-in that is set up, with no season yet."""
    from tests.support.hosted import hosted_contest

    with hosted_contest(tmp_path / "hosted") as contest:
        yield contest


@pytest.fixture(scope="session")
def browser():
    """One for all tests, since a thread can run only one Playwright at a time."""
    from tests.support.browser import chromium

    with chromium() as started:
        yield started
