"""The two written forms of a value, and its hash. Fields keep the order they are given in."""

import hashlib

from pydantic_core import to_json


def canonical(value: object) -> bytes:
    """UTF-8 JSON without whitespace, from records, dataclasses or plain values."""
    return to_json(value)


def pretty(value: object) -> bytes:
    return to_json(value, indent=2) + b"\n"


def sha256(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def digest(value: object) -> str:
    return sha256(canonical(value))
