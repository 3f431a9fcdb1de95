"""The habitat read literally and slowly: one unit of work at a time, and real rollbacks.

It shares no code with the simulator, which is tested against it.
"""

import json
import pickle

HEADINGS = ["north", "east", "south", "west"]
RELATIVES = ["forward", "right", "back", "left"]
COSTS = [
    *("loading", "scheduling", "conditions", "sensors", "memory_reads", "memory_writes"),
    *("actions", "messages", "transfers", "checking", "draining"),
]


class StopError(Exception):
    pass


class ActionError(Exception):
    pass


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def copy(value):
    return pickle.loads(pickle.dumps(value))


def mix(v):
    z = (v + 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB % 2**64
    return z ^ (z >> 31)


def named(items, number):
    return next(item for item in items if item["id"] == number)


def pair(point):
    return point["x"], point["y"]


def adjacent(a, b):
    return abs(a["x"] - b["x"]) + abs(a["y"] - b["y"]) == 1


def turned(cell, relative):
    return HEADINGS[(HEADINGS.index(cell["heading"]) + RELATIVES.index(relative)) % 4]


def ahead(cell, relative):
    steps = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
    dx, dy = steps[turned(cell, relative)]
    return {"x": cell["position"]["x"] + dx, "y": cell["position"]["y"] + dy}


def fail_if(condition, error):
    if condition:
        raise ActionError(error)


class Oracle:
    def __init__(self, world):
        self.world = world
        self.costs = dict.fromkeys(COSTS, 0)
        self.work, self.began, self.status = 0, None, "complete"
        self.sparks = sum(len(source["sparks"]) for source in world["sources"])
        self.state = {
            "tick": 0,
            "cells": [
                {key: copy(cell[key]) for key in ("id", "position", "heading", "memory")}
                | {"evidence": [None] * 4, "cargo": None, "inbox": [None] * 4}
                for cell in world["cells"]
            ],
            "sources": [{"id": it["id"], "sparks": copy(it["sparks"])} for it in world["sources"]],
            "depots": [{"id": it["id"], "sparks": []} for it in world["depots"]],
            "beacons": [
                {"id": it["id"], "charge": it["initial_charge"]}
                | {"delivered": 0, "drained": 0, "exhausted": False}
                for it in world["beacons"]
            ],
            "valves": [{"id": it["id"], "enabled": it["enabled"]} for it in world["valves"]],
            "links": [{"id": it["id"], "enabled": it["enabled"]} for it in world["links"]],
            "pending": [],
            "delivered": [],
            "next_signal": 1,
            "closed_edges": [],
        }

    def charge(self, category, units=1):
        for _ in range(units):
            if self.work >= self.world["fuel"]:
                raise StopError("fuel_exhausted")
            if self.began is not None and self.work - self.began >= self.world["activation_fuel"]:
                raise StopError("activation_limit")
            self.costs[category] += 1
            self.work += 1

    def result(self):
        frames = []
        for tick in range(self.world["ticks"] + 1):
            self.state["tick"] = tick
            self.frame = {"tick": tick, "complete": True}
            self.frame |= {"events": [], "signals": [], "activations": []}
            try:
                self.tick(tick) if tick else self.start()
            except StopError:
                self.frame["complete"], self.status = False, "fuel_exhausted"
            state = copy(self.state)
            if not state["closed_edges"]:
                del state["closed_edges"]
            frames.append({**self.frame, "state": state, "costs": dict(self.costs)})
            if not self.frame["complete"]:
                break
        beacons = list(zip(self.world["beacons"], state["beacons"], strict=True))
        held = sum(len(it["sparks"]) for it in state["sources"] + state["depots"])
        held += sum(cell["cargo"] is not None for cell in state["cells"]) + len(state["delivered"])
        outcome = {
            "all_beacons_positive": all(b["charge"] > 0 and not b["exhausted"] for _, b in beacons),
            "quotas_met": all(b["delivered"] >= a["required_deliveries"] for a, b in beacons),
            "conserved": held == self.sparks,
        }
        return {
            "protocol": f"platonik-habitat-v{self.world['version']}",
            "status": self.status,
            "ticks_completed": sum(frame["complete"] for frame in frames[1:]),
            "initial_sparks": self.sparks,
            "costs": self.costs,
            "outcome": {**outcome, "passed": self.status == "complete" and all(outcome.values())},
            "frames": frames,
            "final_state": state,
        }

    def start(self):
        self.charge("loading", len(compact(self.world)))
        parts = sum(len(value) for value in self.world.values() if isinstance(value, list))
        self.charge("checking", parts + self.sparks)

    def tick(self, tick):
        world = self.world
        self.charge("scheduling")
        for cell in self.state["cells"]:
            for port in range(4):
                if cell["inbox"][port]:
                    self.charge("messages")
                    self.log(cell["inbox"][port], "expired")
                    cell["inbox"][port] = None
        for event in world["events"]:
            if event["tick"] == tick:
                self.apply(event["event"])
        for signal in list(self.state["pending"]):
            if signal["deliver_tick"] <= tick:
                self.charge("messages")
                self.charge("checking")
                self.state["pending"].remove(signal)
                inbox = named(self.state["cells"], signal["to_cell"])["inbox"]
                outcome = self.obstacle(signal, inbox[signal["to_port"]])
                if not outcome:
                    inbox[signal["to_port"]] = signal
                self.log(signal, outcome or "delivered")
        for cell in sorted(world["cells"], key=lambda c: mix(world["seed"] ^ tick << 32 ^ c["id"])):
            self.activate(cell)
        for plan, beacon in zip(world["beacons"], self.state["beacons"], strict=True):
            self.charge("checking")
            if tick % plan["drain_every"] == 0:
                self.charge("draining")
                amount = min(beacon["charge"], plan["drain_amount"])
                beacon["charge"] -= amount
                beacon["drained"] += amount
                beacon["exhausted"] |= beacon["charge"] == 0
        self.charge("checking", len(world["cells"]) + len(world["beacons"]) + self.sparks)
        self.charge("checking", len(self.state["closed_edges"]))

    def apply(self, event):
        self.charge("checking")
        if event["kind"] == "clear_memory":
            self.charge("memory_writes", 4)
            named(self.state["cells"], event["cell"]).update(memory=[0] * 4, evidence=[None] * 4)
        elif event["kind"] == "edge_blocked":
            self.charge("checking", len(self.state["closed_edges"]))
            self.charge("actions")
            edges = [edge for edge in self.state["closed_edges"] if edge != event["edge"]]
            edges += [event["edge"]] * event["blocked"]
            self.state["closed_edges"] = sorted(edges, key=lambda e: (pair(e["a"]), pair(e["b"])))
        else:
            self.charge("actions")
            switches = self.state[event["kind"].replace("_enabled", "s")]
            named(switches, event["id"])["enabled"] = event["enabled"]
        self.frame["events"].append(event)

    def activate(self, plan):
        saved, logged = copy(self.state), len(self.frame["signals"])
        cell = named(self.state["cells"], plan["id"])
        position, before = cell["position"], self.work
        self.began = before
        index, rule, error = None, {"action": {"kind": "wait"}, "remember": None}, None
        try:
            self.charge("scheduling")
            for number, candidate in enumerate(plan["program"]["rules"]):
                self.charge("checking")
                if all(self.holds(cell, condition) for condition in candidate["when"]):
                    index, rule = number, candidate
                    break
            self.charge("actions")
            try:
                getattr(self, "do_" + rule["action"]["kind"])(cell, rule["action"])
            except ActionError as failure:
                error = str(failure)
            if rule["remember"]:
                self.do_write_memory(cell, rule["remember"])
        except StopError as stop:
            error = self.status = str(stop)
            self.state = saved
            del self.frame["signals"][logged:]
        self.began = None
        self.frame["activations"].append(
            {"cell": plan["id"], "rule": index, "action": rule["action"], "success": not error}
            | {"error": error, "position_before": position}
            | {"position_after": named(self.state["cells"], plan["id"])["position"]}
            | {"work_before": before, "work_after": self.work}
        )
        if error == "fuel_exhausted":
            raise StopError(error)

    def holds(self, cell, condition):
        kind, value = condition["kind"], condition.get("value")
        self.charge("conditions")
        self.charge("memory_reads" if kind == "memory" else "sensors")
        if kind == "blocked":
            self.charge("checking", len(self.state["closed_edges"]))
            return self.blocked(cell, condition["direction"]) == value
        if kind == "memory":
            return cell["memory"][condition["slot"]] == value
        if kind == "heading":
            return cell["heading"] == condition["direction"]
        if kind == "carrying":
            return (cell["cargo"] is not None) == value
        if kind == "at_receiver":
            return bool(self.under(cell, "depots") or self.under(cell, "beacons")) == value
        if kind.startswith("at_"):
            return bool(self.under(cell, kind[3:] + "s")) == value
        signal = cell["inbox"][condition["port"]]
        if kind == "has_message":
            return (signal is not None) == value
        return signal is not None and signal["bit"] == value

    def under(self, cell, kind):
        return next((it for it in self.world[kind] if it["position"] == cell["position"]), None)

    def blocked(self, cell, relative):
        there = ahead(cell, relative)
        a, b = sorted([cell["position"], there], key=pair)
        return (
            not (0 <= there["x"] < self.world["width"] and 0 <= there["y"] < self.world["height"])
            or there in self.world["walls"]
            or any(other["position"] == there for other in self.state["cells"])
            or {"a": a, "b": b} in self.state["closed_edges"]
        )

    def do_wait(self, cell, action):
        pass

    def do_move(self, cell, action):
        self.charge("checking", 1 + len(self.state["closed_edges"]))
        mobile, way = named(self.world["cells"], cell["id"])["mobile"], action["direction"]
        fail_if(not mobile or self.blocked(cell, way), "movement_blocked")
        self.charge("transfers")
        cell.update(position=ahead(cell, way), heading=turned(cell, way))

    def do_turn(self, cell, action):
        self.charge("transfers")
        cell["heading"] = turned(cell, action["direction"])

    def do_pickup(self, cell, action):
        self.charge("checking")
        fail_if(cell["cargo"], "cargo_full")
        fail_if(not self.under(cell, "sources"), "not_at_source")
        sparks = named(self.state["sources"], self.under(cell, "sources")["id"])["sparks"]
        fail_if(not sparks, "source_empty")
        self.charge("transfers")
        cell["cargo"] = sparks.pop(0)

    def do_drop(self, cell, action):
        self.charge("checking")
        spark = cell["cargo"]
        fail_if(not spark, "cargo_empty")
        if depot := self.under(cell, "depots"):
            sparks = named(self.state["depots"], depot["id"])["sparks"]
            fail_if(len(sparks) >= depot["capacity"], "depot_full")
            self.charge("transfers")
            sparks.append(spark)
            self.emit({"kind": "depot", "id": depot["id"]}, spark["bit"], spark["id"])
        else:
            fail_if(not self.under(cell, "beacons"), "not_at_receiver")
            self.credit(self.under(cell, "beacons"), spark)
        cell["cargo"] = None

    def do_write_memory(self, cell, write):
        self.charge("memory_writes")
        cell["memory"][write["slot"]], cell["evidence"][write["slot"]] = write["value"], None

    def do_take_message(self, cell, action):
        self.charge("sensors")
        signal = cell["inbox"][action["port"]]
        fail_if(not signal, "no_message")
        self.charge("memory_writes")
        self.charge("messages")
        cell["memory"][action["slot"]] = int(signal["bit"])
        cell["evidence"][action["slot"]] = signal["receipt_spark"]
        cell["inbox"][action["port"]] = None
        self.log(signal, "consumed")

    def do_send(self, cell, action):
        endpoint = {"kind": "cell", "id": cell["id"], "port": action["port"]}
        fail_if(not self.emit(endpoint, *self.read(cell, action["bit"])), "no_signal_queued")

    def do_route(self, cell, action):
        bit, _ = self.read(cell, action["bit"])
        self.charge("checking")
        valve = named(self.world["valves"], action["valve"])
        fail_if(not adjacent(cell["position"], valve["position"]), "valve_not_adjacent")
        fail_if(not named(self.state["valves"], valve["id"])["enabled"], "valve_disabled")
        sparks = named(self.state["depots"], valve["depot"])["sparks"]
        fail_if(not sparks, "depot_empty")
        target = valve["beacon_one" if bit else "beacon_zero"]
        self.credit(named(self.world["beacons"], target), sparks[0])
        del sparks[0]

    def credit(self, plan, spark):
        fail_if(plan["accepts"] != spark["bit"], "beacon_rejects_bit")
        self.charge("transfers")
        beacon = named(self.state["beacons"], plan["id"])
        beacon["charge"] += plan["spark_charge"]
        beacon["delivered"] += 1
        delivery = {"tick": self.state["tick"], "spark": spark, "beacon": plan["id"]}
        self.state["delivered"].append(delivery)

    def read(self, cell, source):
        if source["kind"] == "constant":
            self.charge("checking")
            return source["value"], None
        if source["kind"] == "memory":
            self.charge("memory_reads")
            return cell["memory"][source["slot"]] != 0, cell["evidence"][source["slot"]]
        self.charge("sensors")
        signal = cell["inbox"][source["port"]]
        fail_if(not signal, "no_message")
        return signal["bit"], signal["receipt_spark"]

    def emit(self, endpoint, bit, evidence):
        state, waiting = self.state, len(self.state["pending"])
        for link in self.world["links"]:
            if link["from"] == endpoint:
                self.charge("messages")
                self.charge("checking")
                signal = {"id": state["next_signal"], "link": link["id"]}
                signal |= {key: link[key] for key in ("from", "to_cell", "to_port")}
                signal |= {"bit": bit, "sent_tick": state["tick"]}
                signal |= {"deliver_tick": state["tick"] + link["delay"], "receipt_spark": evidence}
                state["next_signal"] += 1
                outcome = self.obstacle(signal, len(state["pending"]) >= 128)
                if not outcome:
                    state["pending"].append(signal)
                self.log(signal, outcome or "queued")
        return len(state["pending"]) > waiting

    def obstacle(self, signal, full):
        senders = self.state["cells"] if signal["from"]["kind"] == "cell" else self.world["depots"]
        sender = named(senders, signal["from"]["id"])
        recipient = named(self.state["cells"], signal["to_cell"])
        if not named(self.state["links"], signal["link"])["enabled"]:
            return "disabled"
        if not adjacent(sender["position"], recipient["position"]):
            return "not_adjacent"
        return "full" if full else None

    def log(self, signal, outcome):
        self.frame["signals"].append({"signal": signal, "outcome": outcome})
