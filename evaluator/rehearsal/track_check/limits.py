"""Whether results and jobs fit what a repository and a runner allow."""

from statistics import median_low

from evaluator.contest.challenge import CASES
from evaluator.rehearsal.track_check.trial import Trial, require

# A quarter of what `replay` reads, as entrants' runs can be longer than the examples'.
RESULT_BYTES = 8 * 2**20
ENTRY_SECONDS = 60
FINALISTS = 100
FINALS_SECONDS = 6 * 60 * 60


def size(trial: Trial) -> str:
    largest = max(len(trial.result(name, runs)) for name, runs in trial.runs.items())
    require(
        largest <= RESULT_BYTES,
        f"A result has {largest:,} bytes, and the limit is {RESULT_BYTES:,}.",
        "Record less in a receipt: every result is committed to git.",
    )
    return f"{largest:,} bytes a result"


def time(trial: Trial) -> str:
    # Medians, as the first call may pay for imports.
    search, run = median_low(trial.search_seconds), median_low(trial.run_seconds)
    entry = 2 * CASES * (search + run)  # scored, and then verified
    finals = trial.track.finals_size * (search + FINALISTS * run)
    require(
        entry <= ENTRY_SECONDS,
        f"An entry takes {entry:.0f} seconds, and the limit is {ENTRY_SECONDS}.",
        "Draw smaller cases, or make `run` and the search quicker.",
    )
    require(
        finals <= FINALS_SECONDS,
        f"Finals of {FINALISTS} programs take {finals / 3600:.1f} hours, which outlasts a job.",
        "Lower `finals_size`, or make `run` quicker.",
    )
    return f"{entry:.2f} s an entry, {finals:,.0f} s for finals of {FINALISTS} programs"
