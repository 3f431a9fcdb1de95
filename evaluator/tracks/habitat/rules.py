"""The rules as entrants read them. The words are in `text/`."""

import json
from pathlib import Path
from string import Template

from evaluator.track import Challenge
from evaluator.tracks.habitat.bands import band_facts
from evaluator.tracks.habitat.families import FAMILIES

_TEXT = Path(__file__).with_name("text")


def rules_text(challenge: Challenge) -> str:
    return _text("rules").substitute(
        id=challenge.id,
        family=challenge.family,
        band=challenge.band,
        summary=challenge.summary,
        cell=FAMILIES[challenge.family].editable_cell,
        world=_text(challenge.family).substitute(band_facts(challenge)),
        example=_example(challenge),
    )


def _text(name: str) -> Template:
    return Template((_TEXT / f"{name}.md").read_text("utf-8"))


def _example(challenge: Challenge) -> str:
    """The witness as a submission, with a line for each rule."""
    family = FAMILIES[challenge.family]
    rules = ",\n".join(f"    {json.dumps(rule)}" for rule in json.loads(family.witness)["rules"])
    return f"""{{
  "schema": "platonik-challenge-submission-v1",
  "challenge": "{challenge.id}",
  "programs": {{"{family.editable_cell}": {{"rules": [
{rules}
  ]}}}},
  "agent": {{"name": "your name"}}
}}"""
