"""What each hosted command works with."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from evaluator.contest.season import Entry
from evaluator.errors import EvaluatorError
from evaluator.hosting.api import Api, ApiError
from evaluator.hosting.archive import Archive, open_store
from evaluator.hosting.job import Job, log
from evaluator.hosting.models import Pull
from evaluator.hosting.names import SITE_WORKFLOW
from evaluator.hosting.repository import Repository


@dataclass
class Desk:
    job: Job
    github: Repository
    archive: Archive
    faults: int = 0

    def entry_of(self, pull: int) -> Entry | None:
        return self.archive.contest.entry_of_pull(self.job.repository_id, pull)

    def attend(self, pull: int, work: Callable[[], object]) -> None:
        """A fault with one pull request is logged and counted, and does not stop the others."""
        try:
            work()
        except Exception as error:
            self.faults += 1
            known = isinstance(error, EvaluatorError)
            for line in (str(error) if known else traceback.format_exc()).splitlines():
                log(f"#{pull}: error: {line}")
            log(f"#{pull}: not finished. Run this job again, or leave it to the next batch.")

    def unchanged(self, number: int, head: str) -> Pull | None:
        """The pull request read again, unless it has been closed or pushed to."""
        if (pull := self.github.pull(number)).still_has(head):
            return pull
        log(f"#{number}: it changed while it was read, so it is left alone.")
        return None

    def has_quota(self, requests: int, remaining: Sequence[int]) -> bool:
        """If not, says which pull requests remain."""
        if self.github.api.has_quota(requests):
            return True
        numbers = ", ".join(f"#{pull}" for pull in remaining)
        self.job.note(f"The hour's API quota is low, so these remain for a later batch: {numbers}.")
        return False

    def rebuild_site(self) -> None:
        """Our pushes start no workflow. The site is also rebuilt daily, so a failure can wait."""
        try:
            self.github.dispatch(SITE_WORKFLOW, self.job.default_branch)
        except ApiError as error:
            log(f"The site was not rebuilt. {error.message}")


@contextmanager
def open_desk(job: Job) -> Iterator[Desk]:
    """With the default branch fetched."""
    with open_store(job) as store:
        archive = Archive(store)
        # Git waits on the network while Python loads PyGithub.
        with ThreadPoolExecutor(1) as background:
            fetching = background.submit(archive.refresh)
            github = Repository(Api(job.api_url, job.token), job.repository)
        fetching.result()
        yield Desk(job, github, archive)
