"""A value that fits no member of a union has errors for every member. This keeps what helps."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pydantic_core import ErrorDetails

from evaluator.documents.faults import expected_names, locate, not_one_of
from evaluator.errors import Fault

_PLAIN_TYPES = {"bool", "bytes", "float", "int", "none", "str"}


class _Position(NamedTuple):
    """A place in the document. `forks` has each union on the way to it, and the member taken."""

    place: str
    node: object
    forks: tuple[tuple[str, str], ...]

    def after(self, step: str | int, ending: ErrorDetails | None = None) -> "_Position":
        """pydantic's paths mix the document's keys with the names of members."""
        place, node, forks = self
        if isinstance(step, int):
            item = node[step] if isinstance(node, list) and step < len(node) else None
            return _Position(f"{place}[{step}]", item, forks)
        if _is_field(step, node, ending):
            field = node.get(step) if isinstance(node, dict) else None
            return _Position(f"{place}.{step}" if place else step, field, forks)
        return _Position(place, node, (*forks, (place, step)))


class _Lead(NamedTuple):
    error: ErrorDetails
    fault: Fault
    forks: tuple[tuple[str, str], ...]


def best_faults(errors: Sequence[ErrorDetails], document: object) -> list[Fault]:
    # Thousands of errors can share most of a long path, so each goes on from the one before.
    trail, walked, leads = [_Position("", document, ())], list[str | int](), []
    for error in errors:
        path = list(error["loc"])
        while walked and (len(walked) >= len(path) or walked != path[: len(walked)]):
            del trail[-1], walked[-1]
        for step in path[len(walked) : -1]:
            trail.append(trail[-1].after(step))
            walked.append(step)
        end = trail[-1].after(path[-1], error) if path else trail[-1]
        leads.append(_Lead(error, locate(error, end.place), end.forks))
    return [lead.fault for lead in _narrow(leads, 0)]


def _is_field(step: str, node: object, ending: ErrorDetails | None) -> bool:
    if ending and ending["type"] == "missing":
        return True
    if isinstance(node, dict):
        return step in node and not (ending and ending["input"] is node)
    # A record that was written as a list has no keys to go by.
    return step.isidentifier() and step.islower() and step not in _PLAIN_TYPES


def _narrow(leads: list[_Lead], level: int) -> list[_Lead]:
    """Leads that share their first `level` forks, with one member left for each later union."""
    unions: dict[str | int, dict[str, list[_Lead]]] = defaultdict(lambda: defaultdict(list))
    for position, lead in enumerate(leads):
        place, member = lead.forks[level] if level < len(lead.forks) else (position, "")
        unions[place][member].append(lead)
    kept = []
    for place, members in unions.items():
        if isinstance(place, int):
            kept += members[""]
        else:
            kept += _choose(place, [_narrow(it, level + 1) for it in members.values()])
    return kept


def _choose(place: str, members: list[list[_Lead]]) -> list[_Lead]:
    """The member that the value comes closest to, or all that are equally far from it."""
    distances = [_distance(place, leads) for leads in members]
    least = min(distances)
    closest = [leads for leads, it in zip(members, distances, strict=True) if it == least]
    rivals = [lead for leads in closest for lead in leads]
    is_one_slip = len(rivals) == len(closest) > 1 and len({it.fault.place for it in rivals}) == 1
    if is_one_slip and all(map(_is_misfit, rivals)):
        return [rivals[0]._replace(fault=_either(rivals))]
    return closest[0]


def _distance(place: str, leads: list[_Lead]) -> tuple[bool, int, int]:
    """Whether the value is of another kind altogether; its own wrong fields; all its faults."""
    places = [lead.fault.place for lead in leads]
    own_fields = sum(max(it.rfind("."), it.rfind("[")) <= len(place) for it in places)
    is_other_kind = all(lead.fault.place == place and _is_misfit(lead) for lead in leads)
    return is_other_kind, own_fields, len(leads)


def _is_misfit(lead: _Lead) -> bool:
    """As against a value of the right kind that is out of range."""
    kind = lead.error["type"]
    is_kind = kind.endswith("_type") or kind in ("literal_error", "enum", "value_error")
    return is_kind and lead.fault.problem.startswith("should be ")


def _either(leads: list[_Lead]) -> Fault:
    """One fault that says all that the value could have been."""
    faults = [lead.fault for lead in leads if not expected_names(lead.error)]
    if names := dict.fromkeys(name for lead in leads for name in expected_names(lead.error)):
        faults.append(not_one_of(leads[0].fault.place, leads[0].error["input"], list(names)))
    kinds = (it.problem.removeprefix("should be ").partition(", without")[0] for it in faults)
    nearest = next((fault.nearest for fault in faults if fault.nearest), None)
    problem = "should be " + " or ".join(dict.fromkeys(kinds))
    return replace(faults[0], problem=problem, nearest=nearest)
