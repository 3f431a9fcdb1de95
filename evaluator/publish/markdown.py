"""The pieces that comments and the standings page are written with."""

import re
from collections.abc import Iterable, Sequence

from evaluator.contest.season import short_name
from evaluator.contest.tally import AT_PAR
from evaluator.errors import inert

# Harmless inside a code span, but not to a table, or to a reader that shows Markdown as HTML.
_ACTIVE = re.compile(r"[`|<@]")


def code(text: str) -> str:
    """Anyone's text as a code span, where it can only ever be text."""
    return "`" + _ACTIVE.sub(lambda found: f"\\x{ord(found[0]):02x}", inert(text) or " ") + "`"


def json_block(text: str) -> str:
    """JSON in a fence, still with the same value."""
    active = r"[`|<@]|(?<=##)\[|(?<=:):"
    return "```json\n" + re.sub(active, lambda it: f"\\u{ord(it[0]):04x}", text) + "\n```"


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A column whose title starts with `>` is aligned right."""
    titles = [title.removeprefix(">") for title in columns]
    rule = ["--:" if title.startswith(">") else ":--" for title in columns]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [titles, rule, *rows])


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def name(entrant: str) -> str:
    return code(short_name(entrant))


def ratio(parts_per_million: int) -> str:
    return f"{parts_per_million // AT_PAR}.{parts_per_million % AT_PAR:06d}"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
