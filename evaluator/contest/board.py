"""Upstream's boards, which rank by raw work. People are shown `standings` instead."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from evaluator.contest.challenge import GENERATOR
from evaluator.contest.manifest import Manifest
from evaluator.contest.scoring import ChallengeResult
from evaluator.track import challenge_id


class BoardEntry(NamedTuple):
    """What a board needs of one result."""

    name: str
    challenge: int
    band: int
    cases_passed: int
    cases_total: int
    total_work: int
    program_bytes: int
    submission_hash: str
    tokens: int | None

    @classmethod
    def of(cls, result: ChallengeResult[Any], band: int) -> "BoardEntry":
        agent = result.agent
        anonymous = "anon-" + result.submission_hash.removeprefix("sha256:")[:8]
        return cls(
            agent.name if agent and agent.name else anonymous,
            result.index,
            band,
            result.cases_passed,
            result.cases_total,
            result.total_work,
            result.program_bytes,
            result.submission_hash,
            agent.tokens if agent else None,
        )


def challenge_board(entries: Iterable[BoardEntry]) -> dict[str, Any]:
    """The Board of entries, which come in the order of their files' names."""
    return {"schema": "platonik-challenge-board-v1", "generator": GENERATOR, **_rank(entries)}


def season_board(manifest: Manifest, entries: Iterable[BoardEntry]) -> dict[str, Any]:
    head = {"season": manifest.id, "commitment": manifest.commitment}
    return {"schema": "platonik-season-board-v1", **head, **_rank(entries)}


def _rank(entries: Iterable[BoardEntry]) -> dict[str, Any]:
    kept: dict[tuple[int, int], dict[str, BoardEntry]] = defaultdict(dict)
    for entry in sorted(entries, key=_order):
        kept[entry.challenge, entry.band].setdefault(entry.name, entry)
    boards = []
    rows_of: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for (index, band), best in sorted(kept.items()):
        rows = [_row(rank, entry) for rank, entry in enumerate(best.values(), 1)]
        boards.append(
            {"challenge": challenge_id(index), "index": index, "band": band, "rows": rows}
        )
        for row in rows:
            rows_of[row["entrant"]].append(row)
    totals = [_totals(name, rows) for name, rows in rows_of.items()]
    totals.sort(key=lambda row: (-row["cleared"], row["total_work"], row["entrant"]))
    overall = [{"rank": rank, **row} for rank, row in enumerate(totals, 1)]
    return {"challenges": boards, "global": overall}


def _order(entry: BoardEntry) -> tuple[int, int, int, str]:
    return -entry.cases_passed, entry.total_work, entry.program_bytes, entry.submission_hash


def _row(rank: int, entry: BoardEntry) -> dict[str, Any]:
    row = {
        "rank": rank,
        "entrant": entry.name,
        "passed": entry.cases_passed == entry.cases_total,
        "cases_passed": entry.cases_passed,
        "cases_total": entry.cases_total,
        "total_work": entry.total_work,
        "program_bytes": entry.program_bytes,
        "submission_hash": entry.submission_hash,
    }
    if entry.tokens is not None:
        row["tokens"] = entry.tokens
    return row


def _totals(name: str, rows: list[dict[str, Any]]) -> dict[str, Any]:
    works = [row["total_work"] for row in rows if row["passed"]]
    totals = {
        "entrant": name,
        "cleared": len(works),
        "attempted": len(rows),
        "total_work": sum(works),
    }
    if tokens := [row["tokens"] for row in rows if "tokens" in row]:
        totals["tokens"] = min(sum(tokens), 2**64 - 1)
    return totals
