"""The parts of our comments that programs read: markers, the screen's memory and the verdict."""

import re
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from evaluator.contest.records import CaseScore, Count, GitId, Hash, Stored
from evaluator.contest.refusals import Refusal
from evaluator.documents import canonical, pretty
from evaluator.errors import inert
from evaluator.publish.markdown import json_block

# Anyone can copy a marker, so it counts only at the very start of a comment by the Actions bot.
SCREEN_MARKER = "<!-- season-evaluator:screen "
VERDICT_MARKER = "<!-- season-evaluator:verdict -->"


class Admitted(Stored):
    """Enough to admit an entry again without reading it again."""

    blob: GitId
    season: str
    challenge: Count
    submission_hash: Hash


class Sighting(Stored):
    """What the screen saw of one head. `run` is the run that asked for its approval."""

    head: GitId
    submitted: AwareDatetime
    run: Count | None = None
    admitted: Admitted | None = None


class Result(BaseModel):
    """A scored entry. `receipt` is its signed ledger line."""

    entrant: str
    entry: int
    challenge: str
    cases: list[CaseScore]
    cases_passed: int
    total_work: int
    par: int
    ratio: int
    rank: int | None
    overall_rank: int | None
    result_url: str
    receipt: str


class Verdict(BaseModel):
    """The JSON in every closing comment. A duplicate is refused, with the earlier `result`."""

    model_config = ConfigDict(serialize_by_alias=True)

    schema_: Literal["season-verdict-v1"] = Field(default="season-verdict-v1", alias="schema")
    outcome: Literal["scored", "refused"]
    season: str | None
    attempts_left: int | None
    code: str | None = None
    message: str | None = None
    faults: list[str] = []
    fix: str | None = None
    result: Result | None = None

    @classmethod
    def refusing(
        cls,
        refusal: Refusal,
        season: str | None = None,
        attempts_left: int | None = None,
        earlier: Result | None = None,
    ) -> "Verdict":
        return cls(
            outcome="refused",
            season=season,
            attempts_left=attempts_left,
            code=refusal.code,
            message=inert(refusal.message),
            faults=refusal.fault_lines(),
            fix=refusal.fix,
            result=earlier,
        )


def screen_marker(sighting: Sighting | None) -> str:
    return f"{SCREEN_MARKER}{canonical(sighting).decode()} -->"


def read_sighting(body: str) -> Sighting | None:
    text = body.removeprefix(SCREEN_MARKER).partition(" -->")[0]
    try:
        return Sighting.model_validate_json(text)
    except ValidationError:
        return None


def verdict_block(verdict: Verdict) -> str:
    block = json_block(pretty(verdict).decode().rstrip())
    return f"<details><summary>The verdict as JSON</summary>\n\n{block}\n\n</details>"


def read_verdict(body: str) -> Verdict | None:
    """The verdict in one of our comments, if it closed the pull request."""
    blocks = re.findall(r"^```json\r?\n([^`]*)^```", body, re.MULTILINE)
    try:
        return Verdict.model_validate_json(blocks[-1]) if blocks else None
    except ValidationError:
        return None
