"""What each band's worlds are like, for the rules. Tests hold every figure to the generators."""

from string import Template

from evaluator.track import Challenge

Spans = dict[str, tuple[int, int]]
"""The least and the most of each quantity."""

_CLOSURE = (
    "In about $closures in 100 worlds drawn, one edge between two squares closes for good, at tick "
    "12 or later."
)
_FAULTS = """Each world has $faults of these disturbances:

- the valve starts off, and comes on at tick $late;
- the valve goes off for $outage ticks;
- link 44 goes off for $outage ticks;
- link 40 is cut for good."""


def band_facts(challenge: Challenge) -> dict[str, str]:
    """The words for the blanks in a family's text."""
    spans = spans_of(challenge)
    facts = {
        name: str(least) if least == most else f"{least} to {most}"
        for name, (least, most) in spans.items()
    }
    if "closures" in spans:
        disturbances = _CLOSURE
    elif "faults" in spans:
        disturbances = _FAULTS
    else:
        disturbances = "In this band, nothing closes or goes off during a run."
    return facts | {"disturbances": Template(disturbances).substitute(facts)}


def spans_of(challenge: Challenge) -> Spans:
    return {"crossing": _crossing, "switchboard": _switchboard}[challenge.family](challenge.band)


def _crossing(band: int) -> Spans:
    spans = {
        "width": (7, 10 + min(band, 2)),
        "height": (5, 7),
        "walls": (8 + 4 * band, 13 + 4 * band),
        "sparks": (2, 3 + min(band, 2)),
        "charge": (4, 9),
        "drain": (4, 8),
        "gain": (3, 6),
        "ticks": (56 + 8 * band, 88 + 8 * band),
    }
    if band > 1:
        spans["closures"] = (40 + 10 * band, 40 + 10 * band)
    return spans


def _switchboard(band: int) -> Spans:
    spans = {
        "sparks": (3 + min(band, 2), 5 + band),
        "walk": (2, 3 + min(band, 2)),
        "delay": (1, band),
        "drain": (4, 7),
        "gain": (3, 6),
        "ticks": ((44, 87), (52, 96), (60, 110), (69, 118))[band - 1],
    }
    if band > 1:
        spans["faults"] = (max(1, band - 2), band - 1)
        spans["late"] = (2, 5 + band)
        spans["outage"] = (1, 2 + band)
    return spans
