"""Addresses of a contest's files, pull requests and pages."""

from dataclasses import dataclass

from evaluator.contest import paths
from evaluator.contest.season import Entry

PUBLIC_SERVER = "https://github.com"
REFUSALS_PAGE = "docs/refusals.md"


@dataclass(frozen=True)
class Links:
    repository: str
    server: str = PUBLIC_SERVER
    branch: str = "HEAD"

    @property
    def home(self) -> str:
        return f"{self.server}/{self.repository}"

    @property
    def site(self) -> str:
        """Where Pages serves the site. A custom domain is reached from here by a redirect."""
        if self.server != PUBLIC_SERVER:
            return f"{self.server}/pages/{self.repository}/"
        owner, name = self.repository.split("/")
        host = f"{owner.lower()}.github.io"
        return f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/"

    def file(self, path: str) -> str:
        return f"{self.home}/blob/{self.branch}/{path}"

    def pull(self, number: int) -> str:
        return f"{self.home}/pull/{number}"

    def run(self, run_id: int) -> str:
        return f"{self.home}/actions/runs/{run_id}"

    def ledger_line(self, entry: Entry) -> str:
        return f"{self.file(paths.ledger(entry.line.season))}#L{entry.line.number}"

    def refusal(self, code: str) -> str:
        return f"{self.file(REFUSALS_PAGE)}#{code}"

    def replay(self, entry: Entry, case: int) -> str:
        return self.site + replay_page(entry, case)


def replay_page(entry: Entry, case: int) -> str:
    """Relative to the site's root. Cases count from 1."""
    return f"replay.html?season={entry.line.season}&entry={entry.name}&case={case}"
