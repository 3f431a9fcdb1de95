"""GitHub's known ways of going wrong, ready-made.

Each takes the stand-in and returns an Interception, whose `fired` tells whether it struck.
`match`, `nth` and `times` are those of `StandIn.intercept`.
"""

from collections.abc import Callable
from typing import TypedDict, Unpack

from evaluator.rehearsal.standin.exchange import (
    DROP,
    Answer,
    Exchange,
    Interception,
    Match,
    error,
)
from evaluator.rehearsal.standin.model import Pull
from evaluator.rehearsal.standin.objects import Files
from evaluator.rehearsal.standin.standin import StandIn
from evaluator.rehearsal.standin.state import RULE_VIOLATION
from evaluator.rehearsal.standin.transport import rejection

BAD_GATEWAY = Answer(502, b"<html><body><h1>502 Bad Gateway</h1></body></html>")


class When(TypedDict, total=False):
    nth: int
    times: int | None


def applied_but_502(github: StandIn, match: Match, **when: Unpack[When]) -> Interception:
    """With the match "push", this and the next are a push that lands though git fails."""
    return github.intercept(match, after=BAD_GATEWAY, **when)


def applied_but_dropped(github: StandIn, match: Match, **when: Unpack[When]) -> Interception:
    return github.intercept(match, after=DROP, **when)


def bad_gateway(github: StandIn, match: Match, **when: Unpack[When]) -> Interception:
    return github.intercept(match, before=BAD_GATEWAY, **when)


def dropped(github: StandIn, match: Match, **when: Unpack[When]) -> Interception:
    return github.intercept(match, before=DROP, **when)


def brief_404(github: StandIn, match: Match, **when: Unpack[When]) -> Interception:
    return github.intercept(match, before=error(404, "Not Found"), **when)


def rate_limited(
    github: StandIn,
    match: Match,
    status: int = 403,
    *,
    retry_after: int | None = None,
    reset_in: int | None = None,
    **when: Unpack[When],
) -> Interception:
    """A secondary limit, or with `reset_in` seconds the hourly one. `status` is 403 or 429."""

    def refuse(_: Exchange) -> Answer:
        if reset_in is None:
            answer = error(status, "You have exceeded a secondary rate limit.")
        else:
            answer = error(status, "API rate limit exceeded")
            reset = int(github.clock.now().timestamp()) + reset_in
            answer.headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(reset)}
        if retry_after is not None:
            answer.headers["retry-after"] = str(retry_after)
        return answer

    return github.intercept(match, before=refuse, **when)


def stale_ref(
    github: StandIn, sha: str, match: Match = "ls-refs", **when: Unpack[When]
) -> Interception:
    """A fetch, or with the match "git/get-ref" the API, takes `sha` for the tip."""

    def backdate(exchange: Exchange) -> Answer:
        true = Answer(exchange.status or 200, exchange.answer)
        content = true.content().replace(github.tip().encode(), sha.encode())
        headers = {"Content-Type": "application/json", **exchange.answer_headers}
        return Answer(true.status, content, headers)

    return github.intercept(match, after=backdate, **when)


def lost_race(
    github: StandIn,
    rival: Callable[[], object] | None = None,
    *,
    late: bool = False,
    **when: Unpack[When],
) -> Interception:
    """A rival commits just before a push; by default, to a file that matters to nobody.

    Git then says `[rejected]`. If `late`, it says `[remote rejected]`, and the commit that lost
    stays on the server.
    """

    def overtake(_: Exchange) -> object:
        return rival() if rival else github.commit({"rival.txt": github.tip()}, "Get in first")

    return github.intercept("push" if late else "advertise-push", before=overtake, **when)


def ruleset_refusal(github: StandIn, **when: Unpack[When]) -> Interception:
    """A push, or an update of a ref through the API, is refused though the tip has not moved."""

    def refuse(exchange: Exchange) -> Answer:
        if exchange.kind == "git":
            return rejection(exchange, RULE_VIOLATION)
        return error(github.behaviour.ruleset_status, RULE_VIOLATION)

    return github.intercept(
        lambda exchange: exchange.operation in ("push", "git/update-ref"), before=refuse, **when
    )


def push_between_reads(
    github: StandIn, pull: Pull, files: Files, match: Match = "pulls/get", **when: Unpack[When]
) -> Interception:
    """The author pushes right after the matching request was answered with the old head."""
    return github.intercept(match, after=lambda _: github.push(pull, files), **when)


def fork_deleted(
    github: StandIn, pull: Pull, match: Match = "pulls/get", **when: Unpack[When]
) -> Interception:
    """The author deletes the fork right after the matching request."""
    return github.intercept(match, after=lambda _: github.delete_fork(pull.author), **when)


def fill_first_page(github: StandIn, pull: Pull, body: str = "Any news?") -> None:
    """The author writes so many comments that the next is past the largest first page."""
    for _ in range(100):
        github.comment(pull, pull.author, body)
