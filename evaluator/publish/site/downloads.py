"""The standings for programs to read, and an entrant's badge."""

from evaluator.contest.standings import Row
from evaluator.documents import canonical
from evaluator.publish.site.rendering import render
from evaluator.publish.site.view import Entrant, SeasonView
from evaluator.track import challenge_id


def standings_json(view: SeasonView) -> bytes:
    season, standings = view.season, view.standings
    return canonical(
        {
            "schema": "season-standings-v1",
            "season": season.id,
            "track": season.opened.track,
            "example": view.example,
            "status": season.status,
            "final": standings.final,
            "deadline": season.deadline,
            "ledger_lines": len(season.texts),
            "cases": standings.cases,
            "overall": [row._asdict() for row in standings.overall],
            "challenges": {
                challenge_id(index): [_row(row) for row in rows]
                for index, rows in standings.challenges.items()
            },
        }
    )


def badge(view: SeasonView, entrant: Entrant) -> bytes:
    label = view.title.lower() + (" example" if view.example else "")
    if entrant.overall is None:
        value = "voided"
    else:
        state = "final" if view.standings.final else "provisional"
        value = f"#{entrant.overall.rank} of {len(view.standings.overall)}, {state}"
    return render("badge.svg", label=label, value=value)


def _row(row: Row) -> dict[str, object]:
    return {
        "rank": row.rank,
        "entrant": row.entrant,
        "entry": row.entry.scored.entry,
        "cases_passed": row.tally.cases_passed,
        "ratio": row.tally.ratio,
        "first_by": row.first_by,
        "result": row.entry.result_path,
    }
