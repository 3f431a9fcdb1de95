"""`platonik rules`: a track's challenges, the rules of one, or its witness as an entry."""

import sys
from argparse import ArgumentTypeError, Namespace
from itertools import groupby

from evaluator.cli.command import YES, execute, new_parser, show
from evaluator.cli.entries import challenge_index
from evaluator.contest.blame import blaming_tracks
from evaluator.contest.submission import new_submission
from evaluator.documents import pretty
from evaluator.errors import EvaluatorError
from evaluator.publish.rules import full_rules
from evaluator.track import AnyTrack, Challenge, default_track_name, find_track, track_names


def main(argv: list[str]) -> int:
    about = "Print all that is needed to write an entry. With no challenge, list them."
    parser = new_parser("rules", about, _rules)
    parser.add_argument(
        "challenge",
        nargs="?",
        metavar="CHALLENGE",
        help="such as 1, or a family's name for its first",
    )
    parser.add_argument("--track", default=default_track_name(), help="default: %(default)s")
    parser.add_argument(
        "--witness", action="store_true", help="print only the witness, as an entry to start from"
    )
    return execute(parser, argv[1:])


@blaming_tracks()
def _rules(options: Namespace) -> int:
    track = find_track(options.track)
    if options.challenge is None:
        if options.witness:
            raise EvaluatorError("usage", "Name a challenge, as in `platonik rules 1 --witness`.")
        listed = [_facts(challenge) for challenge in track.challenges]
        show(options, {"track": track.name, "challenges": listed}, _listing(track))
        return YES
    challenge = _named(track, options.challenge)
    witness = new_submission(track, challenge, track.witness(challenge))
    if options.witness:
        sys.stdout.buffer.write(pretty(witness))
        return YES
    rules = full_rules(track, challenge)
    if sys.stdout.isatty() and not options.json:
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(rules))
    else:
        document = {"track": track.name, **_facts(challenge), "rules": rules, "witness": witness}
        show(options, document, rules)
    return YES


def _named(track: AnyTrack, name: str) -> Challenge:
    for challenge in track.challenges:
        if challenge.family.lower() == name.lower():
            return challenge
    try:
        return track.challenge(challenge_index(name))
    except ArgumentTypeError as error:
        families = ", ".join(dict.fromkeys(it.family for it in track.challenges))
        message = f"{error}, nor a family of the {track.name} track: {families}."
        raise EvaluatorError("usage", message) from None


def _facts(challenge: Challenge) -> dict[str, object]:
    return {"challenge": challenge.id, **vars(challenge)}


def _listing(track: AnyTrack) -> str:
    lines = [f"The challenges of {track.title}. A higher band is harder."]
    for (family, summary), alike in groupby(track.challenges, lambda it: (it.family, it.summary)):
        lines += ["", f"{family}: {summary}" if summary else family]
        for band, members in groupby(alike, lambda it: it.band):
            first, *rest = members
            lines.append(f"  band {band}  {first.id}" + (f" to {rest[-1].id}" if rest else ""))
    command = f"platonik rules {track.challenges[0].index}"
    command += "" if track.name == default_track_name() else f" --track {track.name}"
    lines += ["", f"Read one:        {command}"]
    lines.append(f"Start an entry:  {command} --witness > entry.json")
    if others := [name for name in track_names() if name != track.name]:
        lines.append(f"Other tracks, for --track: {', '.join(others)}")
    return "\n".join(lines)
