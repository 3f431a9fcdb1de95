"""A value that a repeated key hides is still part of the text."""

import pytest

from evaluator.documents import NESTING_LIMIT, load
from evaluator.errors import EvaluatorError


def nested(depth):
    return b"[" * depth + b"]" * depth


@pytest.mark.parametrize(
    ("hidden", "cause"),
    [
        (rb'"\ud800"', "surrogate"),
        (rb'[{"y": {"\ud800": 1}, "y": 1}]', "surrogate"),
        (nested(NESTING_LIMIT), "nested"),
    ],
    ids=["string", "hidden twice", "deep"],
)
def test_a_hidden_fault_is_refused(hidden, cause):
    with pytest.raises(EvaluatorError, match=cause):
        load(b'{"x": %b, "x": 1}' % hidden)


def test_a_hidden_value_may_reach_the_limit():
    assert load(b'{"x": %b, "x": 1}' % nested(NESTING_LIMIT - 1)) == {"x": 1}
