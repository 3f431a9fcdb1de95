"""JSON documents: canonical bytes and hashes, strict parsing, and located faults."""

from evaluator.documents.canonical import canonical, digest, pretty, sha256
from evaluator.documents.faults import nearest_name, quote
from evaluator.documents.parsing import (
    NESTING_LIMIT,
    RepeatedKeys,
    convert,
    load,
    load_result,
    parse,
)
from evaluator.documents.records import U8, U16, U32, U64, Record, bare_name, is_absent

__all__ = [
    "NESTING_LIMIT",
    "U8",
    "U16",
    "U32",
    "U64",
    "Record",
    "RepeatedKeys",
    "bare_name",
    "canonical",
    "convert",
    "digest",
    "is_absent",
    "load",
    "load_result",
    "nearest_name",
    "parse",
    "pretty",
    "quote",
    "sha256",
]
