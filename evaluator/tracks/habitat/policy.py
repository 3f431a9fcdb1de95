"""Rule selection: what a program decides in a view, and what deciding costs.

A decision depends on the program and the view alone, so it is worked out once and kept, across
ticks and across worlds. It settles the actions that touch only the cell; `actions` has the rest.
"""

import json
from functools import lru_cache
from typing import Any

from evaluator.tracks.habitat import view as sense
from evaluator.tracks.habitat.meter import (
    ACTIONS,
    CHECKING,
    CONDITIONS,
    FREE,
    MEMORY_READS,
    MEMORY_WRITES,
    SCHEDULING,
    SENSORS,
    TRANSFERS,
    WORK,
    Bill,
)
from evaluator.tracks.habitat.world import HEADINGS, RELATIVES, STEPS

Fields = dict[str, Any]

_NO_RULE: Fields = {"when": [], "action": {"kind": "wait"}, "remember": None}
_KEPT_DECISIONS = 8192
_FLAGS = {
    "carrying": sense.CARRYING,
    "at_source": sense.AT_SOURCE,
    "at_depot": sense.AT_DEPOT,
    "at_beacon": sense.AT_BEACON,
    "at_receiver": sense.AT_DEPOT | sense.AT_BEACON,
}
_READING = {"constant": CHECKING, "memory": MEMORY_READS, "message": SENSORS}


class Decision:
    """The rule that fires in one view, with as much of its outcome as the view settles."""

    __slots__ = (
        *("action", "bit", "choosing", "error", "interaction", "keep", "put", "remembering"),
        *("rule", "selection_work", "step", "written"),
    )

    def __init__(self, index: int | None, rule: Fields, view: int, selection: list[int]) -> None:
        self.rule = index
        self.action: Fields = rule["action"]
        self.selection_work = sum(selection) >> WORK
        self.interaction: str | None = None  # the action's kind, if the world has a say in it
        self.error: str | None = None
        self.bit = False  # what a send or a route read
        self.step = 0
        self.keep, self.put = -1, 0  # the cell's bits become `bits & keep | put`
        self.written: list[int] = []  # memory slots that lose their evidence
        self.choosing = Bill(*selection, ACTIONS, *self._act(view))
        self.remembering = FREE
        if rule["remember"]:
            self.remembering = Bill(MEMORY_WRITES)
            self._write(rule["remember"])

    def _act(self, view: int) -> list[int]:
        """Settle what the view can of the action, and return those charges."""
        action = self.action
        match action["kind"]:
            case "move":
                looking = [CHECKING, _closed_edges(view) * CHECKING]
                heading = _turned(view, action["direction"])
                if view & sense.BLOCKED[heading] or not view & sense.MOBILE:
                    self.error = "movement_blocked"
                    return looking
                self.step = STEPS[heading]
                self._set(sense.HEADING, heading)
                return [*looking, TRANSFERS]
            case "turn":
                self._set(sense.HEADING, _turned(view, action["direction"]))
                return [TRANSFERS]
            case "write_memory":
                self._write(action)
                return [MEMORY_WRITES]
            case "send" | "route":
                bit = _read(view, action["bit"])
                if bit is None:
                    self.error = "no_message"
                else:
                    self.bit, self.interaction = bit, action["kind"]
                return [_READING[action["bit"]["kind"]]]
            case "pickup" | "drop" | "take_message":
                self.interaction = action["kind"]
        return []

    def _write(self, write: Fields) -> None:
        shift = sense.SLOTS[write["slot"]]
        self._set(0xFF << shift, write["value"] << shift)
        self.written.append(write["slot"])

    def _set(self, mask: int, bits: int) -> None:
        self.keep &= ~mask
        self.put = self.put & ~mask | bits


UNDECIDED = Decision(None, _NO_RULE, 0, [])
"""What is recorded of an activation that was stopped before it had chosen."""


class Policy:
    """A program, and the decisions that it has made so far."""

    __slots__ = ("decisions", "rules")

    def __init__(self, program: str) -> None:
        self.rules: list[Fields] = json.loads(program)["rules"]
        self.decisions: dict[int, Decision] = {}

    def decide(self, view: int) -> Decision:
        if len(self.decisions) >= _KEPT_DECISIONS:
            self.decisions.clear()
        decision = self.decisions[view] = self._select(view)
        return decision

    def _select(self, view: int) -> Decision:
        charges = [SCHEDULING]
        for index, rule in enumerate(self.rules):
            charges.append(CHECKING)
            for condition in rule["when"]:
                charges += CONDITIONS, MEMORY_READS if condition["kind"] == "memory" else SENSORS
                if condition["kind"] == "blocked":
                    charges.append(_closed_edges(view) * CHECKING)
                if not _holds(condition, view):
                    break
            else:
                return Decision(index, rule, view, charges)
        return Decision(None, _NO_RULE, view, charges)


policy_of = lru_cache(maxsize=16)(Policy)


def _holds(condition: Fields, view: int) -> bool:
    found: object
    match condition["kind"]:
        case "heading":
            return bool(HEADINGS[view & sense.HEADING] == condition["direction"])
        case "blocked":
            found = bool(view & sense.BLOCKED[_turned(view, condition["direction"])])
        case "has_message":
            found = _message(view, condition["port"]) is not None
        case "message_bit":
            found = _message(view, condition["port"])
        case "memory":
            found = sense.recall(view, condition["slot"])
        case flag:
            found = bool(view & _FLAGS[flag])
    return bool(found == condition["value"])


def _read(view: int, source: Fields) -> bool | None:
    if source["kind"] == "constant":
        return bool(source["value"])
    if source["kind"] == "memory":
        return sense.recall(view, source["slot"]) != 0
    return _message(view, source["port"])


def _message(view: int, port: int) -> bool | None:
    return bool(view & sense.MESSAGE_BIT[port]) if view & sense.HAS_MESSAGE[port] else None


def _turned(view: int, relative: str) -> int:
    return ((view & sense.HEADING) + RELATIVES.index(relative)) % 4


def _closed_edges(view: int) -> int:
    return view >> sense.CLOSED_EDGES & 0xFF
