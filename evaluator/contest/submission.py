"""The envelope that every track's entries share."""

from typing import Any, Generic

from pydantic import Field

from evaluator.documents import U64, Record, is_absent
from evaluator.track import AnyTrack, Challenge, Programs, track_names

SCHEMA_SUFFIX = "-challenge-submission-v1"


class Agent(Record):
    """Who or what wrote an entry. A hosted season replaces `name` with the entrant."""

    name: str
    tokens: U64 | None = Field(default=None, exclude_if=is_absent)
    notes: str | None = Field(default=None, exclude_if=is_absent)


class Submission(Record, Generic[Programs]):
    schema_: str = Field(alias="schema")
    challenge: str
    programs: Programs
    agent: Agent | None = Field(default=None, exclude_if=is_absent)

    def bound_to(self, entrant: str) -> "Submission[Programs]":
        """This submission under `entrant`'s name, whatever name it claimed."""
        agent = (self.agent or Agent(name=entrant)).model_copy(update={"name": entrant})
        return self.model_copy(update={"agent": agent})


def track_names_by_schema() -> dict[str, str]:
    return {name + SCHEMA_SUFFIX: name for name in track_names()}


def submission_type(track: AnyTrack) -> type[Submission[Any]]:
    return Submission[track.programs_type]  # type: ignore[name-defined]


def new_submission(
    track: AnyTrack, challenge: Challenge, programs: object, agent: Agent | None = None
) -> Submission[Any]:
    schema = track.name + SCHEMA_SUFFIX
    return Submission(schema=schema, challenge=challenge.id, programs=programs, agent=agent)
