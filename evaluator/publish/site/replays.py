"""Replays for the player: those that a site packs, and the page that holds one by itself."""

import gzip
import hashlib
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from markupsafe import Markup

from evaluator.contest.season import Entry
from evaluator.documents import canonical
from evaluator.publish.site.rendering import ASSETS, policy, render
from evaluator.publish.site.view import SeasonView
from evaluator.track import AnyTrack, challenge_id


class Budget(NamedTuple):
    """The most that a site packs, over all of its seasons."""

    replays: int = 1_000
    size: int = 64_000_000


def by_interest(views: Sequence[SeasonView]) -> Iterator[tuple[SeasonView, Entry]]:
    """Every entry once, taking in turn the next most recent and the next best."""
    recent = [(view, entry) for view in views for entry in reversed(view.season.entries)]
    recent.sort(key=lambda pair: pair[1].line.time, reverse=True)
    boards = [
        [(view, row.entry) for row in rows]
        for view in views
        for rows in view.standings.challenges.values()
    ]
    best = filter(None, chain.from_iterable(zip_longest(*boards)))
    seen = set()
    for view, entry in filter(None, chain.from_iterable(zip_longest(recent, best))):
        if (key := (view.id, entry.line.number)) not in seen:
            seen.add(key)
            yield view, entry


def packed(view: SeasonView, entry: Entry, result: bytes) -> bytes:
    """A script, because a page that was opened from a disk may load nothing else."""
    parcel = {
        "entrant": entry.scored.entrant,
        "challenge": challenge_id(entry.scored.challenge),
        "voided": view.season.void_reason(entry),
        "cases": entry.scored.cases,
        "gzip": _compressed(result),
    }
    return b"Replay.receive(%b);\n" % canonical(parcel)


def catalogue(views: Sequence[SeasonView], names: dict[str, list[str]]) -> dict[str, object]:
    """What the replay page knows of each season: what is packed, and where the rest is."""
    return {
        view.id: {
            "title": view.title,
            "example": view.example,
            "files": None if view.example else view.links.file(""),
            "packed": sorted(names[view.id]),
        }
        for view in views
    }


def standalone_page(
    track: AnyTrack, document: object, case: int, why: Mapping[int, str] | None = None
) -> bytes:
    """A page that plays a receipt or a result, starting at `case`, and needs no other file."""
    sources = [ASSETS / "player.js", track.viewer, ASSETS / "replay.js"]
    # Inside a script, these would end the element or change how its end is found.
    scripts = [
        re.sub(r"(?i)<(?=/script|!--)", r"\\x3c", it.read_text("utf-8")) for it in sources if it
    ]
    styles = [(ASSETS / it).read_text("utf-8") for it in ("base.css", "player.css")]
    return render(
        "standalone.html",
        policy=policy(map(_allowed, scripts), map(_allowed, styles), "data:"),
        scripts=map(Markup, scripts),
        styles=map(Markup, styles),
        data={
            "parcel": {"gzip": _compressed(canonical(document)), "start": case, "why": why or {}}
        },
    )


def _compressed(data: bytes) -> str:
    return b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()


def _allowed(inline: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"
