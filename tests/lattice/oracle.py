"""The rules read word for word, on plain dictionaries, with no thought for speed."""

from collections import Counter

from evaluator.tracks.lattice.prototypes import RECIPES

STEP = {"E": (1, 0), "W": (-1, 0), "S": (0, 1), "N": (0, -1)}
SPEED = {"slow": 32, "fast": 64, "express": 96}
CRAFTERS = ("assembler", "furnace")
SPLITTERS = ("splitter", "lane-splitter")


def near(belt, actor):
    return 0 if belt + actor in ("NE", "ES", "SW", "WN") else 1


def moved(tile, way, times=1):
    return tile[0] + STEP[way][0] * times, tile[1] + STEP[way][1] * times


def has_room(lane, at):
    return all(abs(pos - at) >= 64 for pos, _ in lane)


def place(lane, at, item):
    if not has_room(lane, at):
        return False
    lane.append((at, item))
    lane.sort()
    return True


def at_edge(lane):
    return bool(lane) and lane[0][0] == 0


def cross(giver, taker, at):
    return at_edge(giver) and place(taker, at, giver[0][1]) and bool(giver.pop(0))


class Thing:
    dir = None

    def __init__(self, fields):
        self.__dict__.update(fields)
        self.tile = x, y = self.x, self.y
        self.tiles = [self.tile]
        if self.type in SPLITTERS:
            self.tiles.append((x, y + 1) if self.dir in "EW" else (x + 1, y))
        if self.type in CRAFTERS:
            side = range(3 if self.type == "assembler" else 2)
            self.tiles = [(x + dx, y + dy) for dx in side for dy in side]
        self.lanes, self.pref, self.counts = ([], []), [0, 0], Counter()
        self.held, self.timer, self.output, self.in_first = None, 0, 0, 0


NOBODY = Thing({"type": None, "x": 0, "y": 0})


class Oracle:
    def __init__(self, entities):
        self.things = [Thing(fields) for fields in entities]
        self.owners = {tile: thing for thing in self.things for tile in thing.tiles}
        self.tick = 0
        self.curves = [belt for belt in self.all("belt") if self.is_curve(belt)]
        self.runs, taken = [], []
        for belt in self.all("belt"):
            behind = self.beside(belt.tile, belt.dir, -1)
            if belt in self.curves or (behind.type == "belt" and behind.dir == belt.dir):
                continue
            self.runs.append([])
            while belt and belt not in taken:
                self.runs[-1].insert(0, belt)
                taken.append(belt)
                ahead = self.beside(belt.tile, belt.dir)
                goes_on = ahead.type == "belt" and (ahead.dir == belt.dir or ahead in self.curves)
                belt = ahead if goes_on else None
        self.runs += [[belt] for belt in self.all("belt") if belt not in taken]

    def all(self, *types):
        return [thing for thing in self.things if thing.type in types]

    def beside(self, tile, way, times=1):
        return self.owners.get(moved(tile, way, times), NOBODY)

    def facing_into(self, tile):
        return [thing for way in STEP if (thing := self.beside(tile, way, -1)).dir == way]

    def is_curve(self, belt):
        feeders = [thing for thing in self.facing_into(belt.tile) if thing.type != "sink"]
        return len(feeders) == 1 and feeders[0].type == "belt" and feeders[0].dir != belt.dir

    def port(self, splitter, half, times):
        belt = self.beside(splitter.tiles[half], splitter.dir, times)
        return belt if belt.type == "belt" and belt.dir == splitter.dir else None

    def step(self):
        self.tick += 1
        for source in self.all("source"):
            belt = self.beside(source.tile, source.dir)
            for side, name in enumerate(["left", "right"]):
                due = self.tick % source.period == 0 and source.lane in (name, "both")
                if due and belt.type == "belt":
                    place(belt.lanes[side], 192, source.item)
        for inserter in self.all("inserter"):
            self.swing(inserter)
        for run in self.runs:
            self.move(run, 0)
            self.move(run, 1)
        for belt in self.all("belt"):
            self.side_load(belt, self.beside(belt.tile, belt.dir))
        for splitter in self.all("splitter"):
            self.split(splitter)
        for splitter in self.all("lane-splitter"):
            for side in 0, 1:
                giver, taker = self.port(splitter, 0, -1), self.port(splitter, side, 1)
                if giver and taker:
                    cross(giver.lanes[side], taker.lanes[side], 192)
        for crafter in self.all(*CRAFTERS):
            self.craft(crafter, RECIPES[crafter.recipe])
        for sink in self.all("sink"):
            for belt in self.facing_into(sink.tile):
                for lane in filter(at_edge, belt.lanes):
                    sink.counts[lane.pop(0)[1]] += 1

    def accepts(self, inserter, target, item):
        if target.type == "belt":
            return has_room(target.lanes[near(target.dir, inserter.dir)], 192)
        if target.type in CRAFTERS:
            return item in RECIPES[target.recipe].ingredients and target.counts[item] < 8
        return target.type == "sink"

    def swing(self, inserter):
        target = self.beside(inserter.tile, inserter.dir)
        if inserter.timer > (1 if inserter.held else 0):
            inserter.timer -= 1
        elif not inserter.held:
            inserter.held = self.pick_up(inserter, target)
            inserter.timer = 8 if inserter.held else 0
        elif self.accepts(inserter, target, inserter.held):
            if target.type == "belt":
                place(target.lanes[near(target.dir, inserter.dir)], 192, inserter.held)
            else:
                target.counts[inserter.held] += 1
            inserter.held, inserter.timer = None, 8

    def pick_up(self, inserter, target):
        origin = self.beside(inserter.tile, inserter.dir, -1)
        if origin.type == "source" and self.accepts(inserter, target, origin.item):
            return origin.item
        if origin.output and self.accepts(inserter, target, origin.recipe):
            origin.output -= 1
            return origin.recipe
        if origin.type == "belt":
            side = near(origin.dir, inserter.dir)
            lanes = [lane for lane in (origin.lanes[1 - side], origin.lanes[side]) if lane]
            if target.type in CRAFTERS:
                lanes = [lane for lane in lanes if self.accepts(inserter, target, lane[0][1])]
                lanes.sort(key=lambda lane: (lane[0][1] != "coal", target.counts[lane[0][1]]))
            if lanes and self.accepts(inserter, target, lanes[0][0][1]):
                return lanes[0].pop(0)[1]
        return None

    def move(self, run, side):
        track = [(256 * i + p, item) for i, belt in enumerate(run) for p, item in belt.lanes[side]]
        for belt in run:
            belt.lanes[side].clear()
        floor = 0
        for g, item in track:
            g = max(g - SPEED[run[g // 256].tier], floor)
            run[g // 256].lanes[side].append((g % 256, item))
            floor = g + 64

    def side_load(self, giver, taker):
        if taker.type == "belt" and taker.dir != giver.dir and taker not in self.curves:
            lane = near(taker.dir, giver.dir)
            head_on = moved(taker.tile, taker.dir) == giver.tile
            for side in 0, 1:
                at = 128 if head_on else 64 if side == lane else 192
                cross(giver.lanes[side], taker.lanes[lane], at)

    def split(self, splitter):
        for side in 0, 1:
            for half in splitter.in_first, 1 - splitter.in_first:
                giver = self.port(splitter, half, -1)
                for out in splitter.pref[side], 1 - splitter.pref[side]:
                    taker = self.port(splitter, out, 1)
                    if giver and taker and cross(giver.lanes[side], taker.lanes[side], 192):
                        splitter.pref[side] = 1 - out
                        break
        splitter.in_first ^= 1

    def craft(self, crafter, recipe):
        if crafter.timer > 1:
            crafter.timer -= 1
            return
        if crafter.timer == 1:
            crafter.output, crafter.timer = crafter.output + recipe.amount, 0
        if crafter.counts >= Counter(recipe.ingredients) and crafter.output + recipe.amount <= 8:
            crafter.counts -= Counter(recipe.ingredients)
            crafter.timer = recipe.time

    def state(self, thing):
        counts = dict(+thing.counts)
        match thing.type:
            case "belt":
                left, right = ([{"pos": p, "item": i} for p, i in lane] for lane in thing.lanes)
                return {"left": left, "right": right}
            case "splitter":
                return {"out_pref": thing.pref[0] + 2 * thing.pref[1], "in_first": thing.in_first}
            case "inserter" if thing.held:
                return {"phase": "swing", "held": thing.held, "swing_left": thing.timer}
            case "inserter":
                return {"phase": "return" if thing.timer else "idle", "swing_left": thing.timer}
            case "assembler" | "furnace":
                output = {thing.recipe: thing.output} if thing.output else {}
                return {"inputs": counts, "output": output, "craft_left": thing.timer}
            case "source":
                return {"emit_phase": self.tick % thing.period}
            case "sink":
                return {"consumed": counts}
        return {}


def oracle_states(document):
    """The `entities` of each snapshot of a scenario document."""
    oracle, states = Oracle(document["entities"]), []
    for tick in document["snapshots"]:
        while oracle.tick < tick:
            oracle.step()
        states.append([{it.type.replace("-", ""): oracle.state(it)} for it in oracle.things])
    return states
