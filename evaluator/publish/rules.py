"""A challenge's rules as entrants read them: the track's words, then a complete entry."""

from evaluator.contest.submission import new_submission
from evaluator.documents import canonical, load, quote
from evaluator.track import AnyTrack, Challenge

_LONGEST_SHOWN = 2_000


def full_rules(track: AnyTrack, challenge: Challenge) -> str:
    rules = track.rules(challenge).rstrip()
    witness = load(canonical(new_submission(track, challenge, track.witness(challenge))))
    parts = [rules, "## A complete entry"]
    if witness["schema"] not in rules:  # some tracks show one themselves
        parts += ["An entry is one JSON file with these fields:", _as_code(witness)]
    parts += [
        "This writes the witness as an entry, for you to improve:",
        f"    platonik rules {challenge.index} --track {track.name} --witness > entry.json",
    ]
    return "\n\n".join(parts)


def _as_code(entry: dict[str, object]) -> str:
    """Indented, as the text in it could close a fence."""
    values = {name: quote(value) for name, value in entry.items()}
    fields = [
        f'      "{name}": {value if len(value) <= _LONGEST_SHOWN else "…"}'
        for name, value in values.items()
    ]
    return "\n".join(["    {", ",\n".join(fields), "    }"])
