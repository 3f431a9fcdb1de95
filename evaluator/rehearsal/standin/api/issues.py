"""Comments and labels."""

import re
from collections.abc import Iterable
from datetime import datetime

from evaluator.rehearsal.standin import events, shapes
from evaluator.rehearsal.standin.api.pulls import pull_of
from evaluator.rehearsal.standin.api.routing import Call, found, route
from evaluator.rehearsal.standin.exchange import RefusedError, invalid
from evaluator.rehearsal.standin.model import Comment, Json, Label, timestamp

PULLS = "pull-requests"


def _comments(call: Call, comments: Iterable[Comment]) -> list[Json]:
    try:
        since = timestamp(datetime.fromisoformat(call.query.get("since", "2000-01-01T00:00:00Z")))
    except ValueError:
        raise invalid("IssueComment", "Not a time.", "invalid", field="since") from None
    recent = [comment for comment in comments if comment.updated_at >= since]
    return [shapes.comment(call.state, comment) for comment in call.page(recent)]


def _comment(call: Call) -> Comment:
    return found(call.state.comments, int(call.path["id"]))


@route("GET ~/issues/{number#}/comments", "issues/list-comments", job=PULLS)
def list_comments(call: Call) -> list[Json]:
    return _comments(call, pull_of(call).comments)


@route("GET ~/issues/comments", "issues/list-comments-for-repo", job=PULLS)
def list_all_comments(call: Call) -> list[Json]:
    comments = list(call.state.comments.values())
    if call.query.get("sort") == "updated":
        comments.sort(key=lambda comment: comment.updated_at)
    # GitHub ignores a direction without a sort.
    if "sort" in call.query and call.query.get("direction") == "desc":
        comments.reverse()
    return _comments(call, comments)


@route("POST ~/issues/{number#}/comments", "issues/create-comment", job=PULLS, status=201)
def create_comment(call: Call) -> Json:
    comment = events.add_comment(call.state, pull_of(call), call.actor, call.required("body", str))
    return shapes.comment(call.state, comment)


@route("GET ~/issues/comments/{id#}", "issues/get-comment", job=PULLS)
def get_comment(call: Call) -> Json:
    return shapes.comment(call.state, _comment(call))


@route("PATCH ~/issues/comments/{id#}", "issues/update-comment", job=PULLS)
def update_comment(call: Call) -> Json:
    comment = _comment(call)
    call.require_role("write", unless=comment.author)
    comment.body = events.checked_body(call.required("body", str))
    comment.updated_at = comment.pull.updated_at = call.state.clock.stamp()
    return shapes.comment(call.state, comment)


@route("DELETE ~/issues/comments/{id#}", "issues/delete-comment", job=PULLS, status=204)
def delete_comment(call: Call) -> None:
    comment = _comment(call)
    call.require_role("write", unless=comment.author)
    del call.state.comments[comment.id]
    comment.pull.comments.remove(comment)
    comment.pull.updated_at = call.state.clock.stamp()


def _labels(call: Call, labels: Iterable[Label]) -> list[Json]:
    return [shapes.label(call.state, label) for label in labels]


def _label(call: Call) -> Label:
    return found(call.state.labels, call.path["name"].lower())


@route("GET ~/issues/{number#}/labels", "issues/list-labels-on-issue", job=PULLS)
def list_pull_labels(call: Call) -> list[Json]:
    return _labels(call, call.page(pull_of(call).labels))


@route("POST ~/issues/{number#}/labels", "issues/add-labels", job=PULLS, role="write")
def add_labels(call: Call) -> list[Json]:
    state, pull, body = call.state, pull_of(call), call.exchange.body
    items = body if isinstance(body, list) else call.required("labels", list)
    names = [str(item.get("name") if isinstance(item, dict) else item) for item in items]
    if any(name.lower() not in state.labels for name in names):
        call.permit("issues", "write")
    for name in names:
        label = state.labels.setdefault(name.lower(), Label(state.new_id(), name))
        if label not in pull.labels:
            pull.labels.append(label)
            pull.updated_at = state.clock.stamp()
    return _labels(call, pull.labels)


@route("DELETE ~/issues/{number#}/labels/{name}", "issues/remove-label", job=PULLS, role="write")
def remove_label(call: Call) -> list[Json]:
    pull, label = pull_of(call), call.state.labels.get(call.path["name"].lower())
    if label is None or label not in pull.labels:
        raise RefusedError(404, "Label does not exist")
    pull.labels.remove(label)
    pull.updated_at = call.state.clock.stamp()
    return _labels(call, pull.labels)


@route("GET ~/labels", "issues/list-labels-for-repo")
def list_labels(call: Call) -> list[Json]:
    return _labels(call, call.page([label for _, label in sorted(call.state.labels.items())]))


@route("GET ~/labels/{name}", "issues/get-label")
def get_label(call: Call) -> Json:
    return shapes.label(call.state, _label(call))


def _describe(call: Call, label: Label) -> Json:
    color = call.optional("color", str) or label.color
    description = call.optional("description", str) or label.description
    if not re.fullmatch("[0-9a-fA-F]{6}", color):
        raise invalid("Label", "Six hex digits, without a #.", "invalid", field="color")
    if len(description or "") > 100:
        raise invalid("Label", "At most 100 characters.", field="description")
    label.color, label.description = color, description
    call.state.labels[label.name.lower()] = label
    return shapes.label(call.state, label)


@route("POST ~/labels", "issues/create-label", job="issues", role="write", status=201)
def create_label(call: Call) -> Json:
    name = call.required("name", str)
    if name.lower() in call.state.labels:
        raise invalid("Label", "The name is taken.", "already_exists", field="name")
    return _describe(call, Label(call.state.new_id(), name))


@route("PATCH ~/labels/{name}", "issues/update-label", job="issues", role="write")
def update_label(call: Call) -> Json:
    return _describe(call, _label(call))
