"""Canonical JSON, and what strict parsing accepts and refuses."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import Field

from evaluator.documents import U8, U64, Record, canonical, is_absent, load, parse, pretty
from evaluator.errors import EvaluatorError

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2**64 - 1) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


class Sample(Record):
    small: U8
    large: U64 = 0
    flag: bool = False
    note: str | None = Field(default=None, exclude_if=is_absent)


@given(VALUES)
def test_both_forms_are_those_of_the_standard_library(value):
    assert canonical(value) == json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
    assert pretty(value) == json.dumps(value, ensure_ascii=False, indent=2).encode() + b"\n"
    assert load(canonical(value)) == load(pretty(value)) == value


@given(st.binary(max_size=40) | VALUES.map(canonical))
def test_any_bytes_are_a_record_or_a_located_error(data):
    try:
        outcome = isinstance(parse(Sample, data), Sample)
    except EvaluatorError as error:
        outcome = error.code == "invalid_json" and error.faults
    assert outcome


@pytest.mark.parametrize(
    "data",
    [
        b' {\r\n"flag":false,\t"small":1}\n',
        b'{"small":1,"note":null}',
        b"[1,0,false]",
        b"[1,0,false,null]",
        *('{"small":1}'.encode(encoding) for encoding in ("utf-8-sig", "utf-16")),
    ],
)
def test_accepted_spellings_have_one_canonical_form(data):
    assert canonical(parse(Sample, data)) == b'{"small":1,"large":0,"flag":false}'


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (b"", "is empty"),
        (b"{}", "small: is missing"),
        (b"[1,0]", "should be an object"),
        (b'{"small":1,"smal":1}', 'nearest valid: "small"'),
        (b'{"small":1,"small":1}', '"small" twice'),
        (b'{"small":256}', "nearest valid: 255"),
        (b'{"small":-1}', "nearest valid: 0"),
        *((b'{"small":%b}' % it, "whole number") for it in b'null true "1" -0 1.0 1e0'.split()),
        (b'{"small":NaN}', "NaN"),
        (b'{"small":%b}' % (b"9" * 5000), "whole number"),
        (b'{"small":1,"large":18446744073709551616}', "large"),
        (b'{"small":1,"flag":1}', "nearest valid: true"),
        (b'{"small":1,"note":"\xff"}', "not Unicode"),
        (b'{"small":1,"note":"\\ud800"}', "surrogate"),
        (b'{"small":1,"\\ud800":1}', "surrogate"),
        (b'{"small":1,"note":"\xed\xa0\x80"}', "surrogate"),
        (b'{"small":1} 2', "column 13"),
        (b'{"small":1,}', "comma too many"),
        (b"[" * 128 + b"]" * 128, "nested"),
        (b"[" * 60_000, "nested"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_refusal_names_its_cause(data, told):
    with pytest.raises(EvaluatorError) as refusal:
        parse(Sample, data)
    assert refusal.value.code == "invalid_json"
    assert told in str(refusal.value)
