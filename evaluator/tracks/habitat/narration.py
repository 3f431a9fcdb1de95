"""A receipt as a short text replay."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from evaluator.errors import inert
from evaluator.tracks.habitat.breakdown import Fields, breakdown
from evaluator.tracks.habitat.switchboard import KEEPER_CELL, ROLES

Names = Mapping[int, str]

_MARKS = {"sources": "S", "depots": "D", "valves": "V"}
_LONGEST_CYCLE = 32


def narrate(receipt: Fields) -> str:
    world, result = receipt["experiment"], receipt["result"]
    names = _names(world)
    ticks = [list(_happenings(world, names, *pair)) for pair in pairwise(result["frames"])]
    parts = (
        _map(world, names),
        _cast(world, names),
        ["   tick  what happened (a program's first rule is rule 0)", *_folded(ticks)],
        _ending(world, result),
        breakdown(world, result, names),
    )
    return "\n\n".join("\n".join(map(inert, lines)) for lines in parts)


def _names(world: Fields) -> Names:
    """What the rules call each cell."""
    cells = [cell["id"] for cell in world["cells"]]
    if world["valves"] and set(cells) == set(ROLES):
        return ROLES
    return {cell: f"cell {cell}" for cell in cells}


def _map(world: Fields, names: Names) -> Iterator[str]:
    things = [(wall, "#", "wall") for wall in world["walls"]]
    for it in world["cells"]:
        name = names[it["id"]]
        things.append((it["position"], name[0], name.split()[0]))
    for kind, mark in _MARKS.items():
        things += [(it["position"], mark, kind.removesuffix("s")) for it in world[kind]]
    for it in world["beacons"]:
        bit = f"{it['accepts']:d}"
        sign = (bit, f"beacon for {bit}s") if world["valves"] else ("B", "beacon")
        things.append((it["position"], *sign))
    shown = {_at(position): (mark, meaning) for position, mark, meaning in things}
    columns = range(min(world["width"], 32))
    yield "   " + " ".join(str(x % 10) for x in columns)
    for y in range(min(world["height"], 32)):
        yield f"{y:>2} " + " ".join(shown.get(_at({"x": x, "y": y}), ".")[0] for x in columns)
    key = ", ".join(map(" ".join, dict.fromkeys(shown.values())))
    yield f"{key}; places are (x,y), north is up"


def _cast(world: Fields, names: Names) -> Iterator[str]:
    for it in world["cells"]:
        role = f" ({names[it['id']]})" if names is ROLES else ""
        yield f"cell {it['id']}{role} starts at {_at(it['position'])} facing {it['heading']}"
    for it in world["sources"]:
        bits = " ".join(str(int(spark["bit"])) for spark in it["sparks"])
        yield f"source {it['id']} at {_at(it['position'])} holds sparks with the bits {bits}"
    for it in world["beacons"]:
        yield (
            f"beacon {it['id']} at {_at(it['position'])} needs {it['required_deliveries']} with "
            f"bit {it['accepts']:d}; charge {it['initial_charge']}, +{it['spark_charge']} a spark, "
            f"-{it['drain_amount']} every {it['drain_every']} ticks"
        )
    for it in world["valves"]:
        yield f"valve {it['id']} at {_at(it['position'])} starts {'on' if it['enabled'] else 'off'}"
    for it in world["links"]:
        yield f"{_link(it, names)} reaches port {it['to_port']} with a delay of {it['delay']}"


def _happenings(world: Fields, names: Names, before: Fields, frame: Fields) -> Iterator[str]:
    for event in frame["events"]:
        yield _event(world, names, event)
    for it in frame["signals"]:
        signal = it["signal"]
        if it["outcome"] == "delivered":
            yield f"{signal['bit']:d} reaches {names[signal['to_cell']]}"
        elif it["outcome"] == "disabled":
            yield f"{signal['bit']:d} is lost on link {signal['link']}"
    for it in sorted(frame["activations"], key=lambda activation: activation["cell"]):
        if names is not ROLES or it["cell"] == KEEPER_CELL:
            rule = "no rule" if it["rule"] is None else f"rule {it['rule']}"
            yield f"{names[it['cell']]} {rule}: {_deed(it, before, frame)}"
        elif it["action"]["kind"] != "wait":  # the rules of the other two are not the entrant's
            yield f"{names[it['cell']]}: {_deed(it, before, frame)}"
    for was, beacon in zip(before["state"]["beacons"], frame["state"]["beacons"], strict=True):
        if beacon["delivered"] > was["delivered"]:
            late = ", too late" if was["exhausted"] else ""
            yield f"beacon {beacon['id']} has spark {beacon['delivered']}{late}"
        if beacon["exhausted"] and not was["exhausted"]:
            yield f"BEACON {beacon['id']} RAN OUT"


def _deed(activation: Fields, before: Fields, frame: Fields) -> str:
    action = activation["action"]
    words = [action["kind"], action.get("direction")]
    if "bit" in action:
        words.append(_bit(action["bit"], activation["cell"], before, frame))
    if activation["position_after"] != activation["position_before"]:
        words.append(f"to {_at(activation['position_after'])}")
    if activation["error"]:
        words.append(f"({activation['error']})")
    return " ".join(filter(None, words))


def _bit(source: Fields, cell: int, before: Fields, frame: Fields) -> str | None:
    """What a send or a route read: memory as the tick found it, or a message that it left there."""
    if source["kind"] == "constant":
        return f"{source['value']:d}"
    if source["kind"] == "message":
        message = _with_id(frame["state"]["cells"], cell)["inbox"][source["port"]]
        return f"{message['bit']:d}" if message else None
    if {"kind": "clear_memory", "cell": cell} in frame["events"]:
        return "0"
    return "1" if _with_id(before["state"]["cells"], cell)["memory"][source["slot"]] else "0"


def _event(world: Fields, names: Names, event: Fields) -> str:
    if event["kind"] == "clear_memory":
        return f"{names[event['cell']]} loses its memory"
    if event["kind"] == "edge_blocked":
        change = "closes" if event["blocked"] else "opens"
        return f"edge {_at(event['edge']['a'])}-{_at(event['edge']['b'])} {change}"
    part = f"valve {event['id']}"
    if event["kind"] == "link_enabled":
        part = _link(_with_id(world["links"], event["id"]), names)
    return f"{part} goes {'on' if event['enabled'] else 'off'}"


def _link(link: Fields, names: Names) -> str:
    sender = "depot" if link["from"]["kind"] == "depot" else names[link["from"]["id"]]
    return f"link {link['id']} ({sender} to {names[link['to_cell']]})"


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
    final = result["final_state"]
    for plan, it in zip(world["beacons"], final["beacons"], strict=True):
        got = f"Beacon {it['id']} got {it['delivered']} of {plan['required_deliveries']} sparks"
        ran_out = troubles.get(f"beacon {it['id']} ran out", final["tick"])
        ticks = [gift["tick"] for gift in final["delivered"] if gift["beacon"] == it["id"]]
        if late := [tick for tick in ticks if tick > ran_out]:
            got += f", but {len(late)} came too late: it had run out before tick {late[0]}"
        yield got + "."


def _with_id(things: Sequence[Fields], number: int) -> Fields:
    return next(it for it in things if it["id"] == number)


def _at(position: Fields) -> str:
    return f"({position['x']},{position['y']})"
