"""Which record may come next in a ledger. Writers ask before they sign; the audit asks after."""

from evaluator.contest.admission import admit, utc
from evaluator.contest.manifest import ALLOWANCE_LIMIT
from evaluator.contest.records import (
    Amended,
    Finalized,
    LedgerRecord,
    Revealed,
    Ruling,
    Scored,
    Sealed,
)
from evaluator.contest.season import Season, Void, entry_name, short_name
from evaluator.errors import EvaluatorError


def check_next(season: Season, record: LedgerRecord) -> None:
    match record:
        case Scored():
            _check_scored(season, record)
        case Amended():
            require_status(season, "open", "amended")
            _check_amended(season, record)
        case Ruling():
            _check_ruling(season, record)
        case Sealed():
            require_status(season, "open", "closed")
        case Revealed():
            require_status(season, "closed", "revealed")
        case Finalized():
            require_status(season, "revealed", "given finals")
        case _:
            _require(False, f"{season.id} has been opened already.")


def require_status(season: Season, status: str, verb: str) -> None:
    message = f"{season.id} is {season.status}; a season can be {verb} only while it is {status}."
    _require(season.status == status, message)


def _check_scored(season: Season, scored: Scored) -> None:
    admit(season, scored.account, scored.challenge, scored.submission_hash, scored.submitted)
    _require(scored.pull not in season.by_pull, f"Pull request {scored.pull} is charged twice.")
    number = season.next_entry(scored.account)
    _require(scored.entry == number, f"This is the account's entry {number}, not {scored.entry}.")
    entrant = season.entrant_of(scored.account, short_name(scored.entrant).partition(".")[0])
    _require(scored.entrant == entrant, f"The account enters as {entrant}, not {scored.entrant}.")


def _check_amended(season: Season, amended: Amended) -> None:
    _require(
        bool(amended.deadline or amended.allowance or amended.enrolled),
        "The amendment changes nothing.",
    )
    _require(
        not amended.account or bool(amended.deadline), "One account can be given only a deadline."
    )
    if amended.deadline:
        current = season.deadline_of(amended.account.id) if amended.account else season.deadline
        if current is None:
            _require(False, f"{season.id} has no deadline, and terms never tighten.")
        else:
            _require(amended.deadline > current, f"The deadline must be after {utc(current)}.")
    if amended.allowance:
        _require(
            season.allowance < amended.allowance <= ALLOWANCE_LIMIT,
            f"The allowance must be above {season.allowance}, and at most {ALLOWANCE_LIMIT}.",
        )
    if amended.enrolled:
        _require(season.roster is not None, f"{season.id} has no roster: anyone may enter.")


def _check_ruling(season: Season, ruling: Ruling) -> None:
    entries = season.entries_of(season.accounts.get(ruling.entrant, 0))
    name = entry_name(ruling.entrant, ruling.entry) if ruling.entry else short_name(ruling.entrant)
    _require(len(entries) >= (ruling.entry or 1), f"{season.id} has no entry of {name}.")
    _require(bool(ruling.reason.strip()), "A ruling needs a reason.")
    if ruling.kind == "voided":
        _require(Void(ruling.entrant, ruling.entry) not in season.voids, f"{name} is void already.")
    else:
        message = f"{name} was not voided under that name. Restore what was voided."
        _require(Void(ruling.entrant, ruling.entry) in season.voids, message)


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise EvaluatorError("not_allowed", message)
