"""A receipt's work in the terms of the rules: what each program costs, and what none can change."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from evaluator.documents import canonical

Fields = Mapping[str, Any]

_ACTIVATION = 2
# What an action costs if it succeeds and if it fails, before closed edges and links.
_PRICES = {
    "wait": (0, 0),
    "move": (2, 1),
    "turn": (1, 1),
    "pickup": (2, 1),
    "drop": (2, 1),
    "write_memory": (1, 1),
    "take_message": (3, 1),
    "send": (1, 1),
    "route": (3, 2),
}


@dataclass
class Share:
    """The work that one cell's program causes. `fired` counts activations by rule."""

    size: int
    rules: int = 0
    conditions: int = 0
    actions: int = 0
    stopped: int = 0
    fired: Counter[int | None] = field(default_factory=Counter)

    def parts(self) -> dict[str, int]:
        return {
            "program bytes": self.size,
            "rules tried": self.rules,
            "conditions tested": self.conditions,
            "actions and remember": self.actions,
            "stopped by a limit": self.stopped,
        }


def shares(world: Fields, result: Fields) -> dict[int, Share]:
    """By cell. An activation's conditions cost what is left of it after all that has a price."""
    programs = {cell["id"]: cell["program"] for cell in world["cells"]}
    unloaded = result["costs"]["loading"]  # less than the whole, if fuel ran out while loading
    found = {}
    for cell, program in programs.items():
        found[cell] = Share(min(unloaded, len(canonical(program))))
        unloaded -= found[cell].size
    for frame in result["frames"]:
        for it in frame["activations"]:
            share, rules, rule = found[it["cell"]], programs[it["cell"]]["rules"], it["rule"]
            work = it["work_after"] - it["work_before"]
            if it["error"] in ("activation_limit", "fuel_exhausted"):
                share.stopped += work
                continue
            tried, acting = len(rules), 0
            if rule is not None:
                tried, acting = rule + 1, _price(world, frame, it) + bool(rules[rule]["remember"])
            share.rules += tried
            share.actions += acting
            share.conditions += work - _ACTIVATION - tried - acting
            share.fired[rule] += 1
    return found


def breakdown(world: Fields, result: Fields, names: Mapping[int, str]) -> Iterator[str]:
    """A table with a column for each cell. Its figures add up to the run's work."""
    cells = shares(world, result)
    columns = [share.parts() for share in cells.values()]
    yield f"{'Where the work went':<24}" + "".join(f"{names[cell]:>9}" for cell in cells)
    for part in columns[0]:
        if any(figures := [column[part] for column in columns]):
            yield f"  {part:<22}" + "".join(f"{figure:>9,}" for figure in figures)
    overhead = sum(result["costs"].values()) - sum(sum(it.values()) for it in columns)
    scenery = result["costs"]["loading"] - sum(share.size for share in cells.values())
    yield (
        f"Overhead is the other {overhead:,}: {scenery:,} for the world's own bytes, and "
        f"{overhead - scenery:,} for its parts, ticks, activations, signals and events."
    )
    for cell, share in cells.items():
        rules = next(it["program"]["rules"] for it in world["cells"] if it["id"] == cell)
        counts = [f"rule {number}: {share.fired[number]}" for number in range(len(rules))]
        yield f"Times fired, {names[cell]}: {', '.join(counts)}, none: {share.fired[None]}"


def _price(world: Fields, frame: Fields, activation: Fields) -> int:
    action, error = activation["action"], activation["error"]
    if error == "no_message":
        return 1
    price, sender = _PRICES[action["kind"]][bool(error)], None
    if action["kind"] == "move":
        price += len(frame["state"].get("closed_edges", ()))
    elif action["kind"] == "send":
        sender = {"kind": "cell", "id": activation["cell"], "port": action["port"]}
    elif action["kind"] == "drop" and not error:
        here = [it for it in world["depots"] if it["position"] == activation["position_before"]]
        sender = {"kind": "depot", "id": here[0]["id"]} if here else None
    return price + 2 * sum(link["from"] == sender for link in world["links"])
