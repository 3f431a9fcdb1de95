"""Tells an entrant the outcome, exactly once: the comment, then the label, and closing last.

Every step is safe to repeat, and an open pull request is what tells a batch to repeat them.
"""

from itertools import count

from evaluator.contest import paths
from evaluator.contest.refusals import Refusal
from evaluator.contest.season import Entry, Season
from evaluator.errors import EvaluatorError
from evaluator.hosting.api import TRIES, ApiError
from evaluator.hosting.desk import Desk
from evaluator.hosting.job import log
from evaluator.hosting.models import Comment, Pull
from evaluator.hosting.names import REFUSED_LABEL, SCORED_LABEL
from evaluator.hosting.waiting import wait
from evaluator.publish.comments import already_scored_comment, refused_comment, scored_comment
from evaluator.publish.verdict import SCREEN_MARKER, VERDICT_MARKER, Sighting


def report_scored(desk: Desk, entry: Entry, pull: Pull | None, just_landed: bool = False) -> None:
    """`pull` is the pull request, if the caller has read it."""
    number, season = entry.scored.pull, desk.archive.contest.seasons[entry.line.season]
    comments = [] if just_landed else desk.github.comments(number)
    if not _ours(comments, VERDICT_MARKER):
        _post(desk, number, VERDICT_MARKER, scored_comment(desk.job.links, season, entry))
        # Two runs can both find no verdict. The later to post then sees both, and mends it.
        comments = desk.github.comments(number)
    for extra in _ours(comments, VERDICT_MARKER)[1:]:
        desk.github.delete_comment(extra)
    if pull and pull.head.sha != entry.scored.head:
        keep_screen_comment(desk, number, comments, already_scored_comment(season, entry))
    _label_and_close(desk, number, pull, SCORED_LABEL)
    log(f"#{number}: scored as {entry.name} in {season.id}, and closed.")


def check_board(desk: Desk, season_id: str) -> None:
    path = paths.board(season_id)
    landed = desk.archive.tip.read([path]).get(path)
    if landed != desk.archive.contest.seasons[season_id].board_file():
        message = f"{path} does not follow from the ledger. Run `platonik audit`."
        raise EvaluatorError("invalid_board", message)


def report_refused(
    desk: Desk,
    pull: Pull,
    comments: list[Comment],
    season: Season | None,
    refusal: Refusal,
    sighting: Sighting,
) -> None:
    account = pull.user.id if pull.user else 0
    body = refused_comment(
        desk.job.links, season, account, refusal, None if pull.draft else sighting
    )
    keep_screen_comment(desk, pull.number, comments, body)
    if not pull.draft:
        _label_and_close(desk, pull.number, pull, REFUSED_LABEL)
    log(f"#{pull.number}: refused, at no cost: {refusal.code}.")


def keep_screen_comment(desk: Desk, pull: int, comments: list[Comment], body: str) -> None:
    ours = _ours(comments, SCREEN_MARKER)
    if not ours:
        _post(desk, pull, SCREEN_MARKER, body)
    elif ours[0].body != body:
        desk.github.edit_comment(ours[0], body)
    for extra in ours[1:]:
        desk.github.delete_comment(extra)


def _post(desk: Desk, pull: int, marker: str, body: str) -> None:
    """GitHub may have taken a comment that it did not acknowledge, so look before a retry."""
    for attempt in count(1):
        try:
            return desk.github.post_comment(pull, body)
        except ApiError as error:
            if not error.may_have_applied or attempt == TRIES:
                raise
        wait(2 ** (attempt - 1))
        if _ours(desk.github.comments(pull), marker):
            break
    return None


def _label_and_close(desk: Desk, number: int, pull: Pull | None, label: str) -> None:
    names = pull.label_names if pull else []
    try:
        if label == SCORED_LABEL and REFUSED_LABEL in names:
            desk.github.remove_label(number, REFUSED_LABEL)
        if label not in names:
            desk.github.add_label(number, label)
    except ApiError as error:
        if error.may_have_applied or error.code == "rate_limited":
            raise
        # No retry would help, and a missing label must not keep a pull request open for ever.
        log(f"#{number}: not labelled; `platonik host setup` makes the labels. {error.message}")
    if not pull or pull.state == "open":
        desk.github.close(number)


def _ours(comments: list[Comment], marker: str) -> list[Comment]:
    return sorted((it for it in comments if it.is_ours(marker)), key=lambda it: it.id)
