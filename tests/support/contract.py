"""Holds a stand-in's log, requests and answers alike, to GitHub's description of its API."""

import json
import os
import warnings
from functools import cache

from jsonschema import Draft4Validator, ValidationError
from jsonschema.validators import extend
from openapi_schema_validator import OAS30Validator

from tests.support.outside import VECTORS, vectors

DESCRIPTION = "github-api.json"


def check_contract(log):
    """Fail on any API request, or answer, that GitHub's description does not allow.

    An injected answer is not checked, since a fault may be anything; its request still is.
    """
    if not (VECTORS / DESCRIPTION).exists() and not os.environ.get("REQUIRE_EVERYTHING"):
        warnings.warn(f"API contract not checked: no ../shared/vectors/{DESCRIPTION}", stacklevel=1)
        return
    breaches = [
        f"{exchange.method} {exchange.path}: {breach}"
        for exchange in list(log)
        if exchange.kind == "api"
        for breach in _breaches(exchange)
    ]
    assert not breaches, "\n".join(dict.fromkeys(breaches))


def _breaches(exchange):
    operation = _operations().get(exchange.operation)
    if operation is None:
        yield "no such operation"
        return
    yield from _query_breaches(operation, exchange.query)
    yield from _body_breaches(operation, exchange)
    if exchange.status and not exchange.injected:
        yield from _answer_breaches(operation, exchange)


def _query_breaches(operation, query):
    parameters = map(_follow, operation.get("parameters", []))
    declared = {
        each["name"]: _follow(each["schema"]) for each in parameters if each["in"] == "query"
    }
    for name, value in query.items():
        if name not in declared:
            yield f"no such parameter: {name}"
        elif value not in declared[name].get("enum", [value]):
            yield f"{name} cannot be {value}"


def _body_breaches(operation, exchange):
    body, declared = exchange.body, operation.get("requestBody", {})
    if exchange.operation == "issues/add-labels" and isinstance(body, list):
        body = {"labels": body}  # allowed by the description's text, though not by its schema
    if isinstance(body, bytes):
        yield "the request is not JSON"
    elif body is None:
        if declared.get("required"):
            yield "the request has no body"
    elif declared:
        yield from (f"request {fault}" for fault in _faults(_schema(declared), body))
    elif body:
        yield "the request takes no body"


def _answer_breaches(operation, exchange):
    declared = _follow(operation["responses"].get(str(exchange.status), {}))
    if exchange.status >= 400:
        # Any operation can fail for its token or its path, and few of them declare so.
        schema = _schema(declared) or vectors(DESCRIPTION)["components"]["schemas"]["basic-error"]
    elif str(exchange.status) not in operation["responses"]:
        yield f"undeclared status {exchange.status}"
        return
    else:
        schema = _schema(declared)
    if schema:
        answer = _allowing_known_departures(exchange)
        yield from (f"answer {fault}" for fault in _faults(schema, answer))
    elif exchange.answer is not None:
        yield "the answer takes no body"


def _allowing_known_departures(exchange):
    """A deleted fork is null, and API version 2026-03-10 has two fields fewer."""
    is_newer = exchange.headers.get("x-github-api-version") == "2026-03-10"

    def as_described(pull):
        if "head" not in pull:
            return pull
        head = pull["head"] | {"repo": pull["head"]["repo"] or pull["base"]["repo"]}
        dropped = {"merge_commit_sha": None, "assignee": None} if is_newer else {}
        return dropped | pull | {"head": head}

    if not exchange.operation.startswith("pulls/"):
        return exchange.answer
    if isinstance(exchange.answer, list):
        return [as_described(pull) for pull in exchange.answer]
    return as_described(exchange.answer)


@cache
def _operations():
    return {
        operation["operationId"]: operation
        for methods in vectors(DESCRIPTION)["paths"].values()
        for operation in methods.values()
    }


def _follow(node):
    if "$ref" not in node:
        return node
    _, _, kind, name = node["$ref"].split("/")
    return vectors(DESCRIPTION)["components"][kind][name]


def _schema(declared):
    return declared.get("content", {}).get("application/json", {}).get("schema")


_validators = {}
_verdicts = {}


def _faults(schema, value):
    """Remembered by content: the same users and repositories recur in nearly every answer."""
    schema = _follow(schema)
    key = id(schema), json.dumps(value)
    if key not in _verdicts:
        if id(schema) not in _validators:
            _validators[id(schema)] = _Validator(schema)
        _verdicts[key] = [
            f"{error.json_path}: {error.message[:300]}"
            for error in _validators[id(schema)].iter_errors(value)
        ]
    return _verdicts[key]


def _reference(validator, reference, value, schema):
    yield from map(ValidationError, _faults(schema, value))


def _unless_null(keyword):
    """GitHub puts `nullable` beside these keywords too, where the validator would overlook it."""

    def check(validator, wanted, value, schema):
        if value is not None or not schema.get("nullable"):
            yield from Draft4Validator.VALIDATORS[keyword](validator, wanted, value, schema)

    return check


_NULLABLE = {keyword: _unless_null(keyword) for keyword in ("allOf", "anyOf", "oneOf", "enum")}
_Validator = extend(OAS30Validator, {"$ref": _reference, **_NULLABLE})
