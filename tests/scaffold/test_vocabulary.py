import re
from contextlib import suppress
from typing import Annotated, Literal

import pytest
from pydantic import Field, TypeAdapter

from evaluator.documents import Record, canonical, convert, load
from evaluator.errors import EvaluatorError
from evaluator.rehearsal.track_check.vocabulary import Vocabulary
from evaluator.track import find_track
from tests.support.outside import ROOT


def legal_mutants(kind, programs):
    found = b""
    for mutant, _, _ in Vocabulary(kind).changes(load(canonical(programs)), "programs"):
        with suppress(EvaluatorError):
            found += canonical(convert(kind, mutant))
    return found.decode()


def names_in(schema):
    if isinstance(schema, dict):
        yield from [schema["const"]] if "const" in schema else schema.get("enum", ())
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from names_in(part)


def the_guides_union():
    (source,) = re.findall(
        r"```python\n(class Sum.*?)```", (ROOT / "docs/tracks.md").read_text(), re.S
    )
    names = {"Record": Record, "Literal": Literal, "Annotated": Annotated, "Field": Field}
    exec(source, names)
    for record in "Sum", "Negation":
        names[record].model_rebuild(_types_namespace=names)
    return names["Sum"], {"op": "add", "args": [1, 2]}


def the_habitat():
    track = find_track("platonik")
    return track.programs_type, track.control(track.challenges[0])


@pytest.mark.parametrize("sample", [the_guides_union, the_habitat])
def test_every_name_of_a_type_is_in_some_well_typed_mutant(sample):
    kind, programs = sample()
    names, mutants = set(names_in(TypeAdapter(kind).json_schema())), legal_mutants(kind, programs)
    assert len(names) > 4
    assert [name for name in names if f'"{name}"' not in mutants] == []
