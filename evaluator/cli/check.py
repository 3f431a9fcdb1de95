"""`platonik check`: the screen's verdict on an entry, without a pull request."""

import shlex
from argparse import Namespace

from evaluator.cli.command import NO, YES, execute, new_parser, show
from evaluator.cli.entries import (
    add_challenge_option,
    add_track_option,
    case_lines,
    load_entry,
    refusal_lines,
    require_track,
)
from evaluator.contest.admission import Candidate
from evaluator.contest.blame import blaming_tracks
from evaluator.contest.evidence import training_scores
from evaluator.contest.refusals import Refusal
from evaluator.contest.tally import Tally
from evaluator.errors import inert
from evaluator.publish.markdown import counted, ratio


def main(argv: list[str]) -> int:
    about = "Say whether an entry can be scored, and if not, what to change. It costs no attempt."
    parser = new_parser("check", about, _check)
    parser.add_argument("file", metavar="FILE", help="an entry, or - for standard input")
    add_challenge_option(parser)
    add_track_option(parser)
    parser.add_argument(
        "--repo", metavar="OWNER/NAME", help="also apply its open season's terms to your account"
    )
    return execute(parser, argv[1:])


@blaming_tracks()
def _check(options: Namespace) -> int:
    name = inert(options.file)
    try:
        candidate = load_entry(options.file, options.challenge).candidate
        require_track(options.track, options.file, candidate.track)
        season, left = (None, None) if options.repo is None else _admit(candidate, options.repo)
    except Refusal as refusal:
        _show_refusal(options, name, refusal)
        return NO
    track, challenge = candidate.track, candidate.challenge
    training = training_scores(candidate)
    tally = Tally.of(training)
    lines = [
        f"{name}: a valid entry for {challenge.id} ({challenge.family}, band {challenge.band}).",
        f"On the public training cases, which do not count, it passes {tally.cases_passed} of "
        f"{tally.cases_total}.",
        *case_lines(training, "train"),
        f"With a failed case counted at par, the ratio to par is {ratio(tally.ratio)}.",
        f"To see what happens in a case: {_replay_command(options)}",
    ]
    if left is not None:
        lines.append(f"{season} would take it. You have {counted(left, 'attempt')} left.")
    document = {
        "file": name,
        "outcome": "admitted",
        "track": track.name,
        "challenge": challenge.id,
        "submission_hash": candidate.submission_hash,
        "training": training,
        "season": season,
        "attempts_left": left,
    }
    show(options, document, "\n".join(lines))
    return YES


def _replay_command(options: Namespace) -> str:
    challenge = f" --challenge {options.challenge}" if options.challenge else ""
    return f"platonik replay {inert(shlex.quote(options.file))}{challenge} --case 1"


def _admit(candidate: Candidate, repository: str) -> tuple[str, int]:
    """The season that would take the entry, and the attempts that are left before it does."""
    from evaluator.hosting.entrant import Entrant
    from evaluator.hosting.terminal import connect

    entrant = Entrant(connect(repository))
    season = entrant.admit(candidate)
    return season.id, entrant.attempts_left(season)


def _show_refusal(options: Namespace, name: str, refusal: Refusal) -> None:
    document = {
        "file": name,
        "outcome": "refused",
        "code": refusal.code,
        "message": refusal.message,
        "faults": refusal.faults,
        "fix": refusal.fix,
    }
    lines = refusal_lines(refusal.code, refusal.message, refusal.fault_lines(), refusal.fix)
    show(options, document, f"{name}: " + "\n".join(lines))
