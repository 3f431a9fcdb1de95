"""A season's standings as a spreadsheet, with a row for everyone who entered or is enrolled.

Each cell is a whole number, a word of ours, an ISO time or a name that starts with `github:`. So
none can run as a formula, no locale reads one differently, and logins such as `007`, `1e5` and
`mar-1` do not turn into numbers or dates. Free text, such as a ruling's reason, is left out.
"""

import csv
import io
from typing import Any

from evaluator.contest.contest import Contest
from evaluator.contest.season import Season
from evaluator.track import challenge_id

_COLUMNS = [
    "rank",
    "entrant",
    "enrolled_as",
    "account_id",
    "status",
    "standings",
    "cases_passed",
    "cases_total",
    "ratio_sum_ppm",
    "challenges_entered",
    "attempts_used",
    "attempts_voided",
    "last_submitted",
]


def standings_csv(contest: Contest, season: Season) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS + [it for n in season.window for it in _columns_of(n)])
    writer.writeheader()
    writer.writerows(standings_rows(contest, season))
    return text.getvalue().encode()


def standings_rows(contest: Contest, season: Season) -> list[dict[str, Any]]:
    """The ranked in their order, then by name those who are voided or absent."""
    standings = contest.standings(season)
    common = {
        "standings": "final" if standings.final else "provisional",
        "cases_total": standings.cases * len(season.window),
    }
    accounts = season.by_account.keys() | (season.roster or {}).keys()
    rows = {account: _unranked(season, account) | common for account in accounts}
    for total in standings.overall:
        rows[season.accounts[total.entrant]] |= {
            "rank": total.rank,
            "status": "ranked",
            "cases_passed": total.cases_passed,
            "ratio_sum_ppm": total.ratio,
            "challenges_entered": total.entered,
        }
    for index, ranked in standings.challenges.items():
        passed, ratio = _columns_of(index)
        for best in ranked:
            scores = {passed: best.tally.cases_passed, ratio: best.tally.ratio}
            rows[best.entry.scored.account] |= scores
    first = [rows.pop(season.accounts[total.entrant]) for total in standings.overall]
    return first + sorted(rows.values(), key=lambda row: (row["entrant"], row["account_id"]))


def _unranked(season: Season, account: int) -> dict[str, Any]:
    entries = season.entries_of(account)
    login = (season.roster or {}).get(account, "")
    last = max((entry.scored.submitted for entry in entries), default=None)
    row = dict.fromkeys(_COLUMNS) | {
        "entrant": season.entrant_of(account, login),
        "enrolled_as": f"github:{login.lower()}" if login else None,
        "account_id": account,
        "status": "voided" if entries else "absent",
        "cases_passed": 0,
        "challenges_entered": 0,
        "attempts_used": len(entries),
        "attempts_voided": sum(season.void_reason(entry) is not None for entry in entries),
        "last_submitted": last and last.isoformat().replace("+00:00", "Z"),
    }
    for passed, ratio in map(_columns_of, season.window):
        row |= {passed: 0, ratio: None}
    return row


def _columns_of(index: int) -> tuple[str, str]:
    return f"{challenge_id(index)}_passed", f"{challenge_id(index)}_ratio_ppm"
