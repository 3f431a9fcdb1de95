"""What makes a well-typed program illegal."""

from collections.abc import Collection, Iterator, Sized

from evaluator.documents import Record, quote
from evaluator.errors import Fault
from evaluator.tracks.habitat.program import Program, Programs, Route, Send

RULE_LIMIT = 32
CONDITION_LIMIT = 8
_VALVELESS_ACTIONS = "wait, move, turn, pickup, drop, write_memory, take_message, send"


def entry_faults(programs: Programs, cell: int, valves: Collection[int]) -> Iterator[Fault]:
    """The faults of an entry in a family with this editable cell and these valves.

    The largest legal program is under 20,000 bytes, so none can make its world too large.
    """
    if not programs.root:
        yield Fault(f"programs.{cell}", "is missing")
    for key, program in programs.root.items():
        if key != str(cell):
            problem = f"only cell {cell} takes a program in this challenge"
            yield Fault(f"programs.{key}", problem, quote(key), quote(str(cell)))
        yield from program_faults(f"programs.{key}", program, valves)


def program_faults(place: str, program: Program, valves: Collection[int]) -> Iterator[Fault]:
    yield from count_faults(f"{place}.rules", program.rules, 1, RULE_LIMIT)
    for number, rule in enumerate(program.rules):
        here, action = f"{place}.rules[{number}]", rule.action
        yield from count_faults(f"{here}.when", rule.when, 0, CONDITION_LIMIT)
        for position, condition in enumerate(rule.when):
            yield from index_faults(f"{here}.when[{position}]", condition)
        yield from index_faults(f"{here}.action", action)
        if isinstance(action, Send | Route):
            yield from index_faults(f"{here}.action.bit", action.bit)
        if isinstance(action, Route) and not valves:
            problem = f"should be one of {_VALVELESS_ACTIONS}, as there is no valve here"
            yield Fault(f"{here}.action.kind", problem, quote("route"))
        elif isinstance(action, Route) and action.valve not in valves:
            nearest = min((abs(valve - action.valve), valve) for valve in valves)[1]
            problem = f"should be a valve's id ({', '.join(map(str, valves))})"
            yield Fault(f"{here}.action.valve", problem, str(action.valve), str(nearest))
        if rule.remember:
            yield from index_faults(f"{here}.remember", rule.remember)


def index_faults(place: str, record: Record) -> Iterator[Fault]:
    """A cell has four memory slots and four ports."""
    for name, value in vars(record).items():
        if name in ("slot", "port", "to_port"):
            yield from range_faults(f"{place}.{name}", value, 0, 3)


def range_faults(place: str, value: int, low: int, high: int) -> Iterator[Fault]:
    if not low <= value <= high:
        nearest = min(max(value, low), high)
        yield Fault(place, f"should be from {low} to {high:,}", str(value), str(nearest))


def count_faults(place: str, items: Sized, low: int, high: int) -> Iterator[Fault]:
    if not low <= len(items) <= high:
        nearest = min(max(len(items), low), high)
        yield Fault(place, f"should have {low} to {high} items", str(len(items)), str(nearest))
