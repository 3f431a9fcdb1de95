"""Work spread over this machine's cores, or cut into shards for several machines."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from evaluator.errors import EvaluatorError

Job = TypeVar("Job")
Answer = TypeVar("Answer")

Progress = Callable[[int, int], None]
"""Told how many steps are done, and how many there are."""


def unwatched(done: int, total: int) -> None:
    """Progress that nobody is shown."""


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def spread(
    work: Callable[[Job], Answer],
    jobs: Sequence[Job],
    workers: int | None = None,
    progress: Progress = unwatched,
) -> Iterator[Answer]:
    """`map(work, jobs)` in several processes. Each job should be worth some milliseconds."""
    workers = min(workers or cores(), len(jobs))
    answers = map(work, jobs) if workers <= 1 else _in_processes(work, jobs, workers)
    for done, answer in enumerate(answers, 1):
        progress(done, len(jobs))
        yield answer


def _in_processes(
    work: Callable[[Job], Answer], jobs: Sequence[Job], workers: int
) -> Iterator[Answer]:
    from concurrent.futures import Future, ProcessPoolExecutor  # slow to import

    pool = ProcessPoolExecutor(workers)
    # Executor.map would queue every job at once, and memory would grow with their number.
    queued: deque[Future[Answer]] = deque()
    try:
        for job in jobs:
            queued.append(pool.submit(work, job))
            if len(queued) > 8 * workers:
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class Shard:
    """Part `number` of `count`, from 1. The parts of a sequence cover it exactly once."""

    number: int = 1
    count: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        found = re.fullmatch(r"([0-9]{1,4})/([0-9]{1,4})", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise EvaluatorError("usage", f'A shard is I/N with I from 1 to N, not "{text}".')
        return cls(int(found[1]), int(found[2]))

    def take(self, items: Sequence[Job]) -> Sequence[Job]:
        return items[self.number - 1 :: self.count]

    def __str__(self) -> str:
        return f"{self.number}/{self.count}"
