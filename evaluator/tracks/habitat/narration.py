"""A receipt as a short text replay."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from evaluator.errors import inert

Fields = Mapping[str, Any]

_MARKS = {"sources": "S", "depots": "D", "valves": "V", "beacons": "B"}
_LONGEST_CYCLE = 32


def narrate(receipt: Fields) -> str:
    world, result = receipt["experiment"], receipt["result"]
    frames = result["frames"]
    ticks = [list(_happenings(before, frame)) for before, frame in pairwise(frames)]
    lines = [*_map(world), "", *_cast(world), "", *_folded(ticks), "", *_ending(world, result)]
    return "\n".join(map(inert, lines))


def _map(world: Fields) -> Iterator[str]:
    marks = {_at(wall): "#" for wall in world["walls"]}
    marks |= {_at(cell["position"]): "c" for cell in world["cells"]}
    marks |= {_at(it["position"]): mark for kind, mark in _MARKS.items() for it in world[kind]}
    columns = range(min(world["width"], 32))
    yield "   " + " ".join(str(x % 10) for x in columns)
    for y in range(min(world["height"], 32)):
        yield f"{y:>2} " + " ".join(marks.get(_at({"x": x, "y": y}), ".") for x in columns)
    yield "# wall, S source, D depot, V valve, B beacon, c cell; places are (x,y), north is up"


def _cast(world: Fields) -> Iterator[str]:
    for it in world["cells"]:
        yield f"cell {it['id']} starts at {_at(it['position'])} facing {it['heading']}"
    for it in world["sources"]:
        bits = " ".join(str(int(spark["bit"])) for spark in it["sparks"])
        yield f"source {it['id']} at {_at(it['position'])} holds sparks with the bits {bits}"
    for it in world["beacons"]:
        yield (
            f"beacon {it['id']} at {_at(it['position'])} needs {it['required_deliveries']} with "
            f"bit {it['accepts']:d}; charge {it['initial_charge']}, +{it['spark_charge']} a spark, "
            f"-{it['drain_amount']} every {it['drain_every']} ticks"
        )


def _happenings(before: Fields, frame: Fields) -> Iterator[str]:
    for event in frame["events"]:
        yield _event(event)
    for it in sorted(frame["activations"], key=lambda activation: activation["cell"]):
        rule = "no rule" if it["rule"] is None else f"rule {it['rule']}"
        deed = f"cell {it['cell']} {rule}: {it['action']['kind']}"
        if direction := it["action"].get("direction"):
            deed += f" {direction}"
        if it["position_after"] != it["position_before"]:
            deed += f" to {_at(it['position_after'])}"
        yield f"{deed} ({it['error']})" if it["error"] else deed
    for was, beacon in zip(before["state"]["beacons"], frame["state"]["beacons"], strict=True):
        if beacon["delivered"] > was["delivered"]:
            yield f"beacon {beacon['id']} has spark {beacon['delivered']}"
        if beacon["exhausted"] and not was["exhausted"]:
            yield f"BEACON {beacon['id']} RAN OUT"


def _event(event: Fields) -> str:
    if event["kind"] == "clear_memory":
        return f"cell {event['cell']} loses its memory"
    if event["kind"] == "edge_blocked":
        change = "closes" if event["blocked"] else "opens"
        return f"edge {_at(event['edge']['a'])}-{_at(event['edge']['b'])} {change}"
    part = event["kind"].removesuffix("_enabled")
    return f"{part} {event['id']} goes {'on' if event['enabled'] else 'off'}"


def _folded(ticks: Sequence[list[str]]) -> Iterator[str]:
    """A line for each tick, except that ticks which repeat those just before them share one."""
    done = 0
    while done < len(ticks):
        periods = range(1, min(done, _LONGEST_CYCLE) + 1)
        repeats = {period: _repeated(ticks, done, period) for period in periods}
        period = max(repeats, key=repeats.__getitem__, default=0)
        if period and repeats[period] >= max(2, period):
            span = f"{done + 1}-{done + repeats[period]}"
            earlier = f"tick {done}" if period == 1 else f"ticks {done - period + 1}-{done}"
            yield f"{span:>7}  the same as {earlier}, over and over"
            done += repeats[period]
        else:
            yield f"{done + 1:>7}  {'; '.join(ticks[done])}"
            done += 1


def _repeated(ticks: Sequence[list[str]], start: int, period: int) -> int:
    end = start
    while end < len(ticks) and ticks[end] == ticks[end - period]:
        end += 1
    return end - start


def _ending(world: Fields, result: Fields) -> Iterator[str]:
    work = f"{sum(result['costs'].values()):,} work"
    yield f"Passed with {work}." if result["outcome"]["passed"] else f"Failed with {work}."
    troubles: dict[str, int] = {}
    for frame in result["frames"]:
        causes = [
            f"cell {it['cell']} reached the activation limit"
            for it in frame["activations"]
            if it["error"] == "activation_limit"
        ]
        beacons = frame["state"]["beacons"]
        causes += [f"beacon {it['id']} ran out" for it in beacons if it["exhausted"]]
        for cause in causes if frame["complete"] else [*causes, "fuel ran out"]:
            troubles.setdefault(cause, frame["tick"])
    for cause, tick in troubles.items():
        yield f"At tick {tick}, {cause}."
    for plan, it in zip(world["beacons"], result["final_state"]["beacons"], strict=True):
        yield f"Beacon {it['id']} got {it['delivered']} of {plan['required_deliveries']} sparks."


def _at(position: Fields) -> str:
    return f"({position['x']},{position['y']})"
