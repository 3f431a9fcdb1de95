"""One slip inside a union is one fault, at its own place."""

from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import Field

from evaluator.documents import U8, Record, canonical, convert, load_result
from evaluator.documents.parsing import RESULT_NESTING_LIMIT
from evaluator.errors import EvaluatorError


class Sum(Record):
    op: Literal["add", "sub"]
    args: "list[Term]"


class Negation(Record):
    op: Literal["neg"]
    arg: "Term"


class Constant(Record):
    int: U8


Term = Sum | Negation | Constant | Annotated[int, Field(le=99)] | Literal["age", "weight"]


def faults(*args):
    with pytest.raises(EvaluatorError) as refusal:
        convert(Sum, {"op": "add", "args": list(args)})
    return [str(fault) for fault in refusal.value.faults]


ANY = "should be an object or a whole number or one of age, weight"


@pytest.mark.parametrize(
    ("term", "told"),
    [
        ("wieght", f'args[0]: {ANY}; found "wieght"; nearest valid: "weight"'),
        ("2", f'args[0]: {ANY}; found "2"; nearest valid: 2'),
        (100, "args[0]: should be less than or equal to 99; found 100; nearest valid: 99"),
        ({"op": "neg", "arg": None}, f"args[0].arg: {ANY}; found null"),
        ({"op": "neg"}, "args[0].arg: is missing"),
        ({"int": -1}, "args[0].int: should be greater than or equal to 0; found -1"),
        ({"op": "ad", "args": []}, 'args[0].op: should be one of add, sub; found "ad"'),
    ],
)
def test_one_slip_is_one_fault(term, told):
    (fault,) = faults(term, 1)
    assert fault.startswith(told)


def test_slips_in_different_places_are_all_told():
    told = faults({"op": "sub", "args": ["aeg", 100]}, True)
    places = [it.partition(":")[0] for it in told]
    assert places == ["args[0].args[0]", "args[0].args[1]", "args[1]"]


@given(st.lists(st.booleans(), max_size=8))
def test_no_valid_parent_is_blamed(path):
    term, place = "wieght", ""
    for is_sum in path:
        term = {"op": "add", "args": [1, term]} if is_sum else {"op": "neg", "arg": term}
        place = (".args[1]" if is_sum else ".arg") + place
    (fault,) = faults(term)
    assert fault.startswith(f"args[0]{place}: {ANY}")


def test_a_result_is_read_and_written_again_up_to_its_own_limit():
    deepest = b"[" * RESULT_NESTING_LIMIT + b"]" * RESULT_NESTING_LIMIT
    assert canonical(load_result(deepest)) == deepest
    with pytest.raises(EvaluatorError, match="250 levels"):
        load_result(b"[%b]" % deepest)
