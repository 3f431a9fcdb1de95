"""Small, crowded, valid experiments, in which every rule of the habitat soon comes up."""

import random

from tests.habitat.oracle import HEADINGS, RELATIVES, adjacent, compact

FLAGS = ["carrying", "at_source", "at_depot", "at_beacon", "at_receiver"]


def at(x, y):
    return {"x": x, "y": y}


def rule(action, *when, remember=None):
    return {"when": list(when), "action": action, "remember": remember}


class Maker(random.Random):
    def flag(self, odds=0.5):
        return self.random() < odds

    def index(self):
        return self.choice([0, 0, 0, 1, 2, 3])

    def write(self):
        return {"slot": self.index(), "value": self.choice([0, 1, 255])}

    def condition(self):
        return self.choice(
            [
                {"kind": self.choice(FLAGS), "value": self.flag()},
                {"kind": "blocked", "direction": self.choice(RELATIVES), "value": self.flag()},
                {"kind": "has_message", "port": self.index(), "value": self.flag()},
                {"kind": "message_bit", "port": self.index(), "value": self.flag()},
                {"kind": "memory", **self.write()},
                {"kind": "heading", "direction": self.choice(HEADINGS)},
            ]
        )

    def action(self):
        bit = self.choice(
            [
                {"kind": "constant", "value": self.flag()},
                {"kind": "memory", "slot": self.index()},
                {"kind": "message", "port": self.index()},
            ]
        )
        return self.choice(
            [
                {"kind": self.choice(["wait", "pickup", "drop"])},
                {"kind": self.choice(["move", "turn"]), "direction": self.choice(RELATIVES)},
                {"kind": "write_memory", **self.write()},
                {"kind": "take_message", "port": self.index(), "slot": self.index()},
                {"kind": "send", "port": self.index(), "bit": bit},
                {"kind": "route", "valve": 0, "bit": bit},
            ]
        )

    def program(self):
        rules = [
            rule(
                self.action(),
                *(self.condition() for _ in range(self.choice([0, 1, 1, 2, 3]))),
                remember=self.write() if self.flag(0.3) else None,
            )
            for _ in range(self.randint(1, 5))
        ]
        if self.flag():
            take = {"kind": "take_message", "port": 0, "slot": 0}
            rules.insert(0, rule(take, {"kind": "has_message", "port": 0, "value": True}))
        return rules

    def porter(self):
        def yes(kind, value=True):
            return {"kind": kind, "value": value}

        return [
            rule({"kind": "pickup"}, yes("at_source"), yes("carrying", self.flag(0.1))),
            rule({"kind": "drop"}, yes("at_receiver", self.flag(0.9)), yes("carrying")),
            *(
                rule({"kind": "move", "direction": way}, {"kind": "blocked"} | free)
                for way in self.sample(RELATIVES, 4)
                for free in [{"direction": way, "value": False}]
            ),
        ]

    def cell(self, number, position, rules):
        return {
            "id": number,
            "position": position,
            "heading": self.choice(HEADINGS),
            "mobile": self.flag(0.8),
            "memory": [self.choice([0, 1, 255]) for _ in range(4)],
            "program": {"rules": rules},
        }

    def beacon(self, number, position):
        return {
            "id": number,
            "position": position,
            "accepts": bool(number),
            "initial_charge": self.randint(1, 40),
            "drain_every": self.randint(1, 6),
            "drain_amount": self.randint(1, 3),
            "spark_charge": self.randint(1, 5),
            "required_deliveries": self.choice([0, 0, 1]),
        }

    def links(self, cells, depot, count, delays):
        senders = [({"kind": "depot", "id": 0}, depot)]
        senders += [
            ({"kind": "cell", "id": it["id"], "port": self.index()}, it["position"]) for it in cells
        ]
        ends = [(a, b["id"]) for a, p in senders for b in cells if adjacent(p, b["position"])]
        return [
            {"id": number, "from": sender, "to_cell": recipient, "to_port": self.index()}
            | {"delay": self.choice(delays), "enabled": self.flag(0.9)}
            for number, (sender, recipient) in enumerate(
                self.choices(ends, k=count) if ends else []
            )
        ]

    def event(self, floor, cells, links):
        a, b = self.choice(
            [
                (a, b)
                for a in floor
                for b in floor
                if b["x"] + b["y"] > a["x"] + a["y"]
                if adjacent(a, b)
            ]
        )
        return self.choice(
            [
                {"kind": "edge_blocked", "edge": {"a": a, "b": b}, "blocked": self.flag(0.7)},
                {"kind": "valve_enabled", "id": 0, "enabled": self.flag()},
                {"kind": "clear_memory", "cell": self.choice(cells)["id"]},
                *(
                    {"kind": "link_enabled", "id": link["id"], "enabled": self.flag()}
                    for link in links[:2]
                ),
            ]
        )


def random_experiment(seed):
    maker = Maker(seed)
    width, height, ticks = maker.randint(3, 4), maker.randint(3, 4), maker.randint(1, 24)
    source, depot = at(0, 0), at(1, 0)
    walls = [it for it in (at(2, 2), at(0, 2)) if maker.flag(0.3)]
    floor = [at(x, y) for x in range(width) for y in range(height) if at(x, y) not in walls]
    numbers = maker.sample([0, 1, 2, 10, 65535], maker.randint(1, 5))
    places = [source, *maker.sample(floor[1:], 4)]
    cells = [
        maker.cell(n, place, maker.program()) for n, place in zip(numbers, places, strict=False)
    ]
    if maker.flag(0.7):
        cells[0]["program"]["rules"] = maker.porter()
    flood = maker.flag(0.08)
    links = maker.links(
        cells, depot, 32 if flood else maker.randint(0, 6), [16] if flood else [1, 1, 2, 3]
    )
    for cell in cells[maker.randint(0, 1) :] if flood else []:
        send = {"kind": "send", "port": 0, "bit": {"kind": "constant", "value": True}}
        cell["program"]["rules"] = [rule(send)]
    events = [
        {"tick": maker.randint(1, ticks), "event": maker.event(floor, cells, links)}
        for _ in range(maker.randint(0, 8))
    ]
    sparks = [{"id": number, "bit": maker.flag()} for number in range(maker.randint(0, 4))]
    valve = {"id": 0, "position": at(1, 1), "depot": 0, "beacon_zero": 0, "beacon_one": 1}
    experiment = {
        "version": 2,
        "seed": maker.getrandbits(64),
        "width": width,
        "height": height,
        "walls": walls,
        "sources": [{"id": 0, "position": source, "sparks": sparks}],
        "depots": [{"id": 0, "position": depot, "capacity": maker.randint(1, 2)}],
        "beacons": [maker.beacon(1, at(2, 1)), maker.beacon(0, at(0, 1))],
        "valves": [{**valve, "enabled": maker.flag(0.8)}],
        "cells": cells,
        "links": links,
        "events": events,
        "ticks": ticks,
        "fuel": 2_000_000,
        "activation_fuel": maker.choice([1024, maker.randint(1, 24)]),
    }
    if maker.flag(0.4):
        experiment["fuel"] = len(compact(experiment)) + maker.randint(-20, 40 * ticks)
    return experiment
