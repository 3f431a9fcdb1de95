"""A challenge's id, and the cases that it is trained and scored on."""

import re
from typing import Any

from evaluator.track import AnyTrack, Challenge, Dice, Witnessed, find_cases

GENERATOR = 1
CASES = 4

Cases = list[Witnessed[Any]]


def parse_index(prefix: str, text: str) -> int | None:
    """The 7 of `challenge-0007` or `season-0007`; None if `text` is no such id."""
    found = re.fullmatch(rf"{prefix}-([0-9+][0-9]{{3}})", text)
    return (int(found[1]) or None) if found else None


def training_cases(track: AnyTrack, challenge: Challenge) -> Cases:
    return list(find_cases(track, challenge, _stream(challenge.index, 1), CASES))


def public_cases(track: AnyTrack, challenge: Challenge) -> tuple[Cases, Cases]:
    """The training cases, and the public evaluation cases."""
    training = training_cases(track, challenge)
    seen = [found.case for found in training]
    return training, list(find_cases(track, challenge, _stream(challenge.index, 2), CASES, seen))


def withheld_cases(track: AnyTrack, challenge: Challenge, root: int) -> Cases:
    return list(find_cases(track, challenge, root, CASES))


def _stream(index: int, number: int) -> int:
    dice = Dice(index ^ number << 33 ^ 1 << 48)
    first, second = dice.next(), dice.next()
    return first ^ (second << 31 | second >> 33) % 2**64
