"""The generator, and the witnessed search over what it draws."""

from copy import deepcopy
from statistics import mean

from evaluator.errors import EvaluatorError
from evaluator.rehearsal.track_check.trial import FlawError, Trial, require
from evaluator.track import SEARCH_ATTEMPTS, mix

# At this mean, about one search in 400,000 runs out of attempts.
MEAN_ATTEMPTS = 40

_EASIER = "Draw easier cases, or strengthen the witness."


def draws(trial: Trial) -> None:
    track, challenge = trial.track, trial.challenge
    seeds = [0, 2**64 - 1, *map(mix, range(trial.size))]
    for seed in seeds:
        require(
            track.draw(challenge, seed) == track.draw(challenge, seed),
            f"Two draws from the seed {seed} are not equal.",
            "Take all randomness from Dice(seed), and give the case an == that compares its "
            "contents, as a dataclass has.",
        )
    # A case that no run has seen, since some changes show only the first time.
    drawn = (track.draw(challenge, mix(seed)) for seed in range(SEARCH_ATTEMPTS))
    if (case := next((it for it in drawn if it is not None), None)) is not None:
        witness = trial.programs["witness"]
        before = deepcopy((case, witness))
        track.run(case, witness)
        require(
            (case, witness) == before,
            "A run changed its case or its programs.",
            "Work on a copy in `run`: the same objects are run again.",
        )


def search(trial: Trial) -> str:
    try:
        attempts = [found.attempts for found in trial.found]
    except EvaluatorError as error:
        if error.code != "no_witnessed_case":
            raise
        raise FlawError(error.message, _EASIER) from None
    figure = f"{mean(attempts):.1f} draws a case, {max(attempts)} at most"
    require(
        mean(attempts) <= MEAN_ATTEMPTS,
        f"The search takes {figure}. It gives up at {SEARCH_ATTEMPTS}, leaving an entry unscored.",
        f"{_EASIER} The mean must be at most {MEAN_ATTEMPTS}.",
    )
    return figure


def variety(trial: Trial) -> None:
    cases = [found.case for found in trial.found]
    repeats = sum(case in cases[:number] for number, case in enumerate(cases))
    require(
        repeats <= len(cases) // 16,
        f"{repeats} of {len(cases)} roots gave a case that another root had given.",
        "Let the seed decide more of the case. Entrants can learn a small set by heart.",
    )
