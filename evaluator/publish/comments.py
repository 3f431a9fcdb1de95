"""What an entrant is told on a pull request."""

from collections.abc import Sequence

from evaluator.contest import paths
from evaluator.contest.admission import Duplicate, utc
from evaluator.contest.contest import live_standings
from evaluator.contest.records import CaseScore
from evaluator.contest.refusals import Refusal
from evaluator.contest.season import Entry, Season
from evaluator.contest.tally import Tally
from evaluator.publish.links import Links
from evaluator.publish.markdown import code, counted, name, paragraphs, ratio, table
from evaluator.publish.verdict import (
    VERDICT_MARKER,
    Result,
    Sighting,
    Verdict,
    screen_marker,
    verdict_block,
)
from evaluator.track import challenge_id


def admitted_comment(
    links: Links,
    season: Season,
    account: int,
    entrant: str,
    challenge: int,
    training: Sequence[CaseScore],
    sighting: Sighting | None,
) -> str:
    """With no `sighting`, the pull request is a draft."""
    attempt = season.next_entry(account)
    tally = Tally.of(training)
    if sighting is None:
        step = "This is a draft. It is not submitted until you mark it ready for review."
    else:
        approval = (
            f"[approves the run]({links.run(sighting.run)})"
            if sighting.run
            else f"[approves the next batch]({links.home}/actions)"
        )
        step = (
            f"Commit {sighting.head} was submitted at {utc(sighting.submitted)}. It is scored on "
            f"withheld cases when a maintainer {approval}. Until then, a push replaces it and "
            "closing the pull request withdraws it, both for free."
        )
    return paragraphs(
        screen_marker(sighting),
        "### This entry can be scored",
        f"{name(entrant)} · {season.id} · {challenge_id(challenge)} · "
        f"attempt {attempt} of {season.allowance}",
        f"On the public training cases, which do not count, it passed {tally.cases_passed} of "
        f"{tally.cases_total}. With a failed case counted at par, the ratio to par is "
        f"{ratio(tally.ratio)}.",
        _case_table(training, [f"train-{number}" for number in range(1, len(training) + 1)]),
        step,
    )


def scored_comment(links: Links, season: Season, entry: Entry) -> str:
    result, left = entry_result(links, season, entry), season.attempts_left(entry.scored.account)
    verdict = Verdict(outcome="scored", season=season.id, attempts_left=left, result=result)
    tally = entry.tally
    return paragraphs(
        VERDICT_MARKER,
        f"### Scored: {tally.cases_passed} of {tally.cases_total} cases passed, "
        f"ratio {ratio(tally.ratio)}",
        *_result_parts(links, entry, result),
        _attempts(season, left),
        "Keep this signed ledger line. It is your receipt, which `platonik audit --receipt FILE` "
        "checks against the repository.",
        # The line is one JSON object, so nothing in it can end the fence.
        f"```text\n{result.receipt}\n```",
        verdict_block(verdict),
    )


def refused_comment(
    links: Links, season: Season | None, account: int, refusal: Refusal, sighting: Sighting | None
) -> str:
    """With no `sighting`, the pull request is a draft, and stays open."""
    left = season.attempts_left(account) if season else None
    earlier: list[str] = []
    result = None
    if season and isinstance(refusal, Duplicate):
        result = entry_result(links, season, refusal.earlier)
        earlier = _result_parts(links, refusal.earlier, result)
    verdict = Verdict.refusing(refusal, season.id if season else None, left, result)
    title = "Not scored" if sighting else "This draft could not be scored"
    return paragraphs(
        screen_marker(sighting),
        f"### {title}: [`{refusal.code}`]({links.refusal(refusal.code)})",
        # A refusal's message is our own text. Whatever the entrant wrote is in its faults.
        refusal.message,
        "\n".join(f"- {code(line)}" for line in refusal.fault_lines()),
        *earlier,
        f"**What to change:** {refusal.fix}",
        "This cost no attempt. " + (_attempts(season, left or 0) if season else ""),
        verdict_block(verdict) if sighting else None,
    )


def already_scored_comment(season: Season, entry: Entry) -> str:
    return paragraphs(
        screen_marker(None),
        "### This pull request has been scored",
        f"Commit {entry.scored.head} was scored as entry {entry.scored.entry}. A pull request is "
        "scored once, so later commits need a new one, from a new branch.",
        _attempts(season, season.attempts_left(entry.scored.account)),
    )


def entry_result(links: Links, season: Season, entry: Entry) -> Result:
    scored, standings = entry.scored, live_standings(season)
    rows, overall = standings.challenges[scored.challenge], standings.overall
    return Result(
        entrant=scored.entrant,
        entry=scored.entry,
        challenge=challenge_id(scored.challenge),
        cases=scored.cases,
        cases_passed=entry.tally.cases_passed,
        total_work=entry.tally.work,
        par=entry.tally.par,
        ratio=entry.tally.ratio,
        rank=next((row.rank for row in rows if row.entrant == scored.entrant), None),
        overall_rank=next((row.rank for row in overall if row.entrant == scored.entrant), None),
        result_url=links.file(entry.result_path),
        receipt=entry.text.decode(),
    )


def _result_parts(links: Links, entry: Entry, result: Result) -> list[str]:
    numbers = range(1, len(result.cases) + 1)
    labels = [f"[eval-{number}]({links.replay(entry, number)})" for number in numbers]
    rank = (
        f"Your best entries give you provisional rank **{result.rank}** on this challenge and "
        f"**{result.overall_rank}** overall."
        if result.rank
        else "You have no rank on this challenge, as your entries for it are void."
    )
    return [
        f"{name(result.entrant)} · {entry.line.season} · {result.challenge} · entry {result.entry}",
        _case_table(result.cases, labels),
        f"Total work is **{result.total_work:,}** and par is {result.par:,}. With a failed case "
        f"counted at par, the ratio to par is **{ratio(result.ratio)}**; lower is better. {rank}",
        f"[Result]({result.result_url}) · [ledger line]({links.ledger_line(entry)}) · "
        f"[standings]({links.file(paths.STANDINGS_PAGE)}). Each case links to its replay, which "
        "appears when the site has been rebuilt.",
    ]


def _case_table(cases: Sequence[CaseScore], labels: Sequence[str]) -> str:
    def outcome(case: CaseScore) -> str:
        return (
            "passed" if case.passed else "**failed**" + (f": {code(case.why)}" if case.why else "")
        )

    rows = [
        [label, f"{case.work:,}", f"{case.par:,}", outcome(case)]
        for label, case in zip(labels, cases, strict=True)
    ]
    return table(["case", ">work", ">par", "outcome"], rows)


def _attempts(season: Season, left: int) -> str:
    return f"You have **{counted(left, 'attempt')} left** of {season.allowance} in {season.id}."
