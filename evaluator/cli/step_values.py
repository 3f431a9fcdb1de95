"""What a step's options mean. The terminal checks them here, and the admin job reads them here."""

import re
from argparse import Namespace
from datetime import UTC, datetime

from evaluator.cli.files import read_file
from evaluator.contest.admission import utc
from evaluator.contest.manifest import ALLOWANCE_LIMIT, FINALS_LIMIT, parse_number, parse_window
from evaluator.contest.records import LOGIN_PATTERN, TEXT_LIMIT, Account, Amended, Ruling, Terms
from evaluator.contest.terms import DEFAULT_ALLOWANCE, new_terms, parse_deadline
from evaluator.errors import EvaluatorError
from evaluator.hosting.accounts import look_up
from evaluator.hosting.api import Api
from evaluator.hosting.roster import read_roster
from evaluator.track import DEFAULT_TRACK, AnyTrack, added_track_names, find_track

ROSTER_LIMIT = 1_048_576
ENROL_LIMIT = 1000  # so many logins and ids always fit in a workflow's inputs


def track_of(step: Namespace) -> AnyTrack:
    """An opened season cannot be taken back, so its track is never a guess."""
    if step.track is None and (own := added_track_names()):
        choices = " or ".join([*own, DEFAULT_TRACK])
        raise EvaluatorError("usage", f"Say which track is meant: --track {choices}.")
    return find_track(step.track or DEFAULT_TRACK)


def terms_of(step: Namespace, api: Api) -> Terms:
    deadline = _deadline(step.deadline)
    if deadline and deadline <= datetime.now(UTC):
        raise EvaluatorError("not_allowed", f"The deadline, {utc(deadline)}, has passed.")
    return new_terms(
        track_of(step),
        None if step.challenges is None else parse_window(step.challenges),
        _number(step.allowance, "The allowance", ALLOWANCE_LIMIT) or DEFAULT_ALLOWANCE,
        deadline,
        step.approval,
        accounts_of(step, api),
        _number(step.finals_size, "The size of the finals", FINALS_LIMIT),
    )


def amendment_of(step: Namespace, api: Api) -> Amended:
    if step.account is not None and (step.deadline is None or step.allowance is not None):
        message = "--account goes with --deadline only. The allowance is the same for everyone."
        raise EvaluatorError("usage", message)
    if all(it is None for it in (step.deadline, step.allowance, step.roster, step.enrol)):
        raise EvaluatorError("usage", "Give --deadline, --allowance, --roster or --enrol.")
    return Amended(
        deadline=_deadline(step.deadline),
        account=None if step.account is None else look_up(api, [step.account])[0],
        allowance=_number(step.allowance, "The allowance", ALLOWANCE_LIMIT),
        enrolled=accounts_of(step, api) or [],
    )


def ruling_of(step: Namespace) -> Ruling:
    found = re.fullmatch(rf"(?:github:|@)?({LOGIN_PATTERN}(\.[0-9]+)?)", step.entrant)
    if not found:
        raise EvaluatorError("usage", f'"{step.entrant}" is not the name of an entrant.')
    if not (0 < len(step.reason.strip()) <= TEXT_LIMIT and step.reason.isprintable()):
        raise EvaluatorError("usage", f"The reason is one line of 1 to {TEXT_LIMIT} characters.")
    return Ruling(
        kind="voided" if step.command == "void" else "restored",
        entrant=f"github:{found[1].lower()}",
        entry=_number(step.entry, "The entry", ALLOWANCE_LIMIT),
        reason=step.reason.strip(),
    )


def accounts_of(step: Namespace, api: Api) -> list[Account] | None:
    if step.roster is None and step.enrol is None:
        return None
    names = (step.enrol or "").replace(",", " ").split()
    if step.roster is not None:
        names += read_roster(read_file(step.roster, ROSTER_LIMIT))
    if not names:
        raise EvaluatorError("usage", "The roster names nobody.")
    if len(names) > ENROL_LIMIT:
        message = f"One step enrols at most {ENROL_LIMIT:,}. Enrol the rest with `host amend`."
        raise EvaluatorError("input_limit", message)
    return look_up(api, names)


def _deadline(text: str | None) -> datetime | None:
    return None if text is None else parse_deadline(text)


def _number(text: str | None, what: str, highest: int) -> int | None:
    return None if text is None else parse_number(text, what, highest)
