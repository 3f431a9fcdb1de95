"""The rules as entrants read them. The words are in `text/`."""

import json
from pathlib import Path
from string import Template

from evaluator.track import Challenge
from evaluator.tracks.habitat.families import FAMILIES

_TEXT = Path(__file__).with_name("text")


def rules_text(challenge: Challenge) -> str:
    return Template((_TEXT / "rules.md").read_text("utf-8")).substitute(
        id=challenge.id,
        family=challenge.family,
        band=challenge.band,
        summary=challenge.summary,
        cell=FAMILIES[challenge.family].editable_cell,
        world=(_TEXT / f"{challenge.family}.md").read_text("utf-8"),
        example=_example(challenge),
    )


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
