"""The plot of the best ratio over time. Its size depends on its pixels, not on the entries."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count

from evaluator.contest.season import Entry, Season
from evaluator.contest.tally import AT_PAR

LEFT, RIGHT, TOP, BOTTOM = 46, 352, 12, 176
_DOT_SPACING = 4


@dataclass(frozen=True)
class Plot:
    """`line` is an SVG path. `end`, `par` and `levels` are heights, the last with labels."""

    best: int
    line: str
    end: int
    par: int
    dots: list[tuple[int, int]]
    levels: list[tuple[int, str]]
    times: tuple[str, str]
    left: int = LEFT
    right: int = RIGHT


def records(entries: list[Entry], challenges: Collection[int]) -> list[tuple[datetime, int]]:
    """Each fall in the mean of the challenges' best ratios, which start at the witness's."""
    best = dict.fromkeys(challenges, AT_PAR)
    falls = []
    for entry in entries:
        if entry.tally.ratio < best[entry.scored.challenge]:
            best[entry.scored.challenge] = entry.tally.ratio
            falls.append((entry.line.time, sum(best.values()) // len(best)))
    return falls


def plot(season: Season, challenges: Collection[int]) -> Plot | None:
    """Of the counted entries that passed every case. One challenge's are also shown as dots."""
    passing = [
        it
        for it in season.counted()
        if it.scored.challenge in challenges and it.tally.cases_passed == it.tally.cases_total
    ]
    if not passing:
        return None
    falls = records(passing, challenges)
    best = falls[-1][1] if falls else AT_PAR
    ceiling = AT_PAR + max(AT_PAR - best, AT_PAR // 100)  # waste must not flatten the progress
    dotted = [it for it in passing if len(challenges) == 1 and it.tally.ratio <= ceiling]
    levels = _levels(best, max([AT_PAR, *(it.tally.ratio for it in dotted)]))
    start = season.opened_at
    span = max(timedelta(seconds=1), *(it.line.time - start for it in season.entries))

    def x(time: datetime) -> int:
        return LEFT + round((RIGHT - LEFT) * max(0, (time - start) / span))

    def y(ratio: int) -> int:
        return BOTTOM - round((BOTTOM - TOP) * (ratio - levels[0]) / (levels[-1] - levels[0]))

    steps = {x(time): y(ratio) for time, ratio in falls}
    spots = ((x(it.line.time), y(it.tally.ratio)) for it in dotted)
    dots = {(spot[0] // _DOT_SPACING, spot[1] // _DOT_SPACING): spot for spot in spots}
    clock = "%b %d" if span > timedelta(days=3) else "%b %d, %H:%M"
    return Plot(
        best=best,
        line=f"M{LEFT} {y(AT_PAR)}{''.join(f'H{a}V{b}' for a, b in steps.items())}H{RIGHT}",
        end=y(best),
        par=y(AT_PAR),
        dots=list(dots.values()),
        levels=[(y(it), "par" if it == AT_PAR else f"{it / AT_PAR:.3f}") for it in levels],
        times=(
            start.astimezone(UTC).strftime(clock),
            (start + span).astimezone(UTC).strftime(clock),
        ),
    )


def _levels(low: int, high: int) -> range:
    """A few round ratios that enclose these two, with room on both sides."""
    steps = (digit * 10**power for power in count(3) for digit in (1, 2, 5))
    step = next(it for it in steps if 4 * it >= high - low)
    return range(max(0, (low - 1) // step * step), (high // step + 1) * step + 1, step)
