"""Upstream's season manifest, the salt that it commits to, and the roots drawn from that salt."""

import hashlib
import re
from collections.abc import Sequence

from pydantic import Field

from evaluator.contest.challenge import GENERATOR, parse_index
from evaluator.documents import U32, U64, Record, canonical, digest, is_absent
from evaluator.errors import EvaluatorError
from evaluator.track import LAST_INDEX

MANIFEST_SCHEMA = "platonik-challenge-season-v1"
WINDOW_LIMIT = 256
ALLOWANCE_LIMIT = 256
FINALS_LIMIT = 4096

# Unicode's White_Space. A bare strip() would also take U+001C to U+001F.
_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)


class Manifest(Record):
    schema_: str = Field(alias="schema")
    id: str
    version: U32
    generator: U32
    commitment: str
    challenges: list[U64]
    max_entries: U32
    status: str
    salt: str | None = Field(default=None, exclude_if=is_absent)

    def check(self) -> None:
        rules = {
            f"its schema must be {MANIFEST_SCHEMA}": self.schema_ == MANIFEST_SCHEMA,
            "its version and generator must be 1": (self.version, self.generator) == (1, GENERATOR),
            "its status must be open, closed or revealed": (
                self.status in ("open", "closed", "revealed")
            ),
            "its commitment must be a SHA-256 hash": (
                re.fullmatch("sha256:[0-9a-fA-F]{64}", self.commitment)
            ),
            "it must have a salt exactly when it is revealed": (
                (self.salt is not None) == (self.status == "revealed")
            ),
            "its id must be like season-0001": parse_index("season", self.id),
        }
        for rule, holds in rules.items():
            if not holds:
                raise EvaluatorError("invalid_season", f"The manifest is invalid: {rule}.")

    def check_salt(self, salt: bytes) -> None:
        self.check()
        if commitment(season_id(parse_index("season", self.id) or 0), salt) != self.commitment:
            raise EvaluatorError("invalid_season", f"This is not the salt of {self.id}.")


def new_manifest(
    season: str,
    committed: str,
    window: Sequence[int],
    allowance: int,
    status: str = "open",
    salt: str | None = None,
) -> Manifest:
    return Manifest(
        schema=MANIFEST_SCHEMA,
        id=season,
        version=1,
        generator=GENERATOR,
        commitment=committed,
        challenges=list(window),
        max_entries=allowance,
        status=status,
        salt=salt,
    )


def season_id(index: int) -> str:
    return f"season-{index:04d}"


def trim(text: str) -> str:
    return text.strip(_SPACES)


def parse_key(text: str) -> bytes | None:
    """The 32 bytes of a salt or a secret; None unless `text` is 64 hex digits."""
    digits = trim(text)
    return bytes.fromhex(digits) if re.fullmatch("[0-9a-fA-F]{64}", digits) else None


def parse_unsigned(text: str, what: str, bits: int) -> int:
    number = _number(text)
    if number is None or number >> bits:
        message = f'{what} must be a whole number of at most {bits} bits, not "{text}".'
        raise EvaluatorError("invalid_season", message)
    return number


def parse_number(text: str, what: str, highest: int) -> int:
    number = _number(text)
    if not number or number > highest:
        message = f'{what} must be a number from 1 to {highest:,}, not "{text}".'
        raise EvaluatorError("invalid_season", message)
    return number


def _number(text: str) -> int | None:
    found = re.fullmatch(r"\+?0*([0-9]{1,20})", text)
    return int(found[1]) if found else None


def parse_window(text: str) -> list[int]:
    return window_of(parse_ranges(text))


def parse_ranges(text: str) -> list[range]:
    """The challenge indices in a list such as `1-8,33`."""
    ranges = []
    for item in text.split(","):
        ends = [parse_number(trim(end), "A challenge", LAST_INDEX) for end in item.split("-", 1)]
        if ends[0] > ends[-1]:
            raise EvaluatorError("invalid_season", f'The range "{trim(item)}" runs backwards.')
        ranges.append(range(ends[0], ends[-1] + 1))
    return ranges


def window_of(ranges: Sequence[range]) -> list[int]:
    window: set[int] = set()
    for indices in ranges:
        window.update(indices)
        if len(window) > WINDOW_LIMIT:
            message = f"A season has at most {WINDOW_LIMIT} challenges."
            raise EvaluatorError("invalid_season", message)
    return sorted(window)


def commitment(season: str, salt: bytes) -> str:
    return digest({"schema": "platonik-season-salt-v1", "season": season, "salt": salt.hex()})


def entry_root(salt: bytes, entrant: str, index: int, entry: int) -> int:
    """The root of the cases that one entry is scored on."""
    return root_of(["platonik-season-v1", salt.hex(), entrant, index, entry])


def root_of(parts: Sequence[object]) -> int:
    return int.from_bytes(hashlib.sha256(canonical(parts)).digest()[:8], "little")
