"""`season/README.md`: the standings as people read them on GitHub.

The audit compares this page byte for byte, so it depends on nothing but the ledgers and the
finals, and any change to its text needs a new `LAYOUT`.
"""

from evaluator.contest import paths
from evaluator.contest.admission import utc
from evaluator.contest.contest import Contest
from evaluator.contest.records import Listed
from evaluator.contest.season import Season, entry_name, short_name
from evaluator.contest.standings import Row, Standings
from evaluator.contest.tally import AT_PAR
from evaluator.publish.links import Links
from evaluator.publish.markdown import code, counted, name, paragraphs, ratio, table
from evaluator.track import challenge_id

LAYOUT = 1

# GitHub stops rendering a page at 500 KB.
_NEWEST_SEASONS = 2
_OLDER_SEASONS = 50
_OVERALL_ROWS = 150
_CHALLENGE_ROWS = 300
_VOIDS = 20

_WITNESS = "*witness*"
_KEY = (
    "More cases passed ranks first, then the lower **ratio**: cost over par, where par is the "
    "public witness's work on the same cases. A passed case costs its work and a failed case "
    "costs par. Overall, a challenge that was not entered counts as no case passed, at par. "
    "The evaluator writes this page from the signed ledgers, and `platonik audit` checks it."
)


def standings_page(contest: Contest) -> bytes:
    seasons = list(contest.seasons.values())
    shown = [it for n, it in enumerate(seasons) if n < _NEWEST_SEASONS or it.status == "open"]
    older = [f"- {it.id}: {_files(it)}" for it in seasons if it not in shown][:_OLDER_SEASONS]
    sections = [part for season in shown for part in _section(season, contest.standings(season))]
    earlier = ["## Earlier seasons", "\n".join(older)] if older else []
    return paragraphs("# Standings", *sections, *earlier, "---", _KEY).encode()


def _section(season: Season, standings: Standings) -> list[str | None]:
    example = season.opened.example
    site = "" if example else f" · [site and replays]({Links(season.opened.repository).site})"
    rows = max(1, min(25, _CHALLENGE_ROWS // len(season.window)))
    return [
        f"## {season.id}{' (example)' if example else ''}",
        "This season was rehearsed offline, and its entrants are scripted." if example else None,
        _state(season, standings),
        _terms(season),
        _files(season) + site,
        "### Overall",
        _overall(season, standings),
        *(_challenge(listed, standings, rows) for listed in season.window.values()),
        _voids(season),
    ]


def _state(season: Season, standings: Standings) -> str:
    if standings.final:
        return (
            f"**Final.** Every program ran on the same {standings.cases} worlds of its challenge."
        )
    stage = "Open for entries" if season.status == "open" else "Closed to entries"
    return f"**Provisional.** {stage}. The finals decide the order."


def _terms(season: Season) -> str:
    facts = [
        f"Track {code(season.opened.track)}",
        f"{counted(season.allowance, 'attempt')} each",
        f"deadline {utc(season.deadline)}" if season.deadline else "no deadline",
        "open to all" if season.roster is None else f"{len(season.roster):,} enrolled",
        f"{counted(len(season.entries), 'entry', 'entries')} scored",
    ]
    return " · ".join(facts)


def _files(season: Season) -> str:
    files = {"ledger": paths.ledger(season.id), "board": paths.board(season.id)}
    if season.finals_hash:
        files["finals"] = paths.finals(season.id)
    return " · ".join(_link(title, path) for title, path in files.items())


def _overall(season: Season, standings: Standings) -> str:
    window = len(season.window)
    rows: list[list[object]] = [
        [row.rank, name(row.entrant), row.cases_passed, ratio(row.ratio), row.entered]
        for row in standings.overall[:_OVERALL_ROWS]
    ]
    witness = ["", _WITNESS, standings.cases * window, ratio(AT_PAR * window), window]
    rows.insert(standings.ahead_of_witness(), witness)
    columns = [">rank", "entrant", ">cases passed", ">sum of ratios", ">challenges"]
    return table(columns, rows) + _rest(len(standings.overall), _OVERALL_ROWS)


def _challenge(listed: Listed, standings: Standings, limit: int) -> str:
    title = f"### {challenge_id(listed.index)}: {listed.family}, band {listed.band}\n\n"
    ranked = standings.challenges[listed.index]
    if not ranked:
        return title + "No entry."
    cases = standings.cases
    rows = [_row(row) for row in ranked[:limit]]
    ahead = standings.ahead_of_witness(listed.index)
    rows.insert(ahead, ["", _WITNESS, f"{cases}/{cases}", ratio(AT_PAR), ""])
    columns = [">rank", "entrant", ">cases passed", ">ratio", "entry"]
    return title + table(columns, rows) + _rest(len(ranked), limit)


def _row(row: Row) -> list[object]:
    entry = _link(str(row.entry.scored.entry), row.entry.entry_path)
    if row.first_by:
        entry += f", first sent by {name(row.first_by)}"
    passed = f"{row.tally.cases_passed}/{row.tally.cases_total}"
    return [row.rank, name(row.entrant), passed, ratio(row.tally.ratio), entry]


def _voids(season: Season) -> str | None:
    lines = [
        f"- {code(entry_name(entrant, number) if number else short_name(entrant))}: {code(reason)}"
        for (entrant, number), reason in list(season.voids.items())[:_VOIDS]
    ]
    rest = _rest(len(season.voids), _VOIDS, "in the ledger")
    return "### Voided\n\n" + "\n".join(lines) + rest if lines else None


def _rest(count: int, shown: int, where: str = "on the site") -> str:
    return f"\n\n{count - shown:,} more {where}." if count > shown else ""


def _link(title: str, path: str) -> str:
    return f"[{title}]({path.removeprefix(paths.EVIDENCE + '/')})"
