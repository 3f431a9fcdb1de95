"""Factories from a seed. Seasons are audited against these, so the output must never change.

A factory is rows. Each is one long belt of mixed items that ends in a sink, so it never stops.
Below it hang chains of machines, which take what they need and put their product back, and
junctions. Every row starts with sources whose prime periods do not line up within the run.
In `lines` the rows are separate. In `bus` they feed one another, and sources give only ore and
coal.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import repeat
from math import prod
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from evaluator.documents import Record
from evaluator.errors import EvaluatorError
from evaluator.track import Dice
from evaluator.tracks.lattice.prototypes import ITEMS, RECIPES, SPEEDS, Tile
from evaluator.tracks.lattice.scenario import Lanes, Scenario
from evaluator.tracks.lattice.sketch import Feed, Fields, Sketch, assemble, mirrored, transposed

T = TypeVar("T")

LAYOUTS = "lines", "bus"
LARGEST_SIDE = 512
_WARM_UP = 1250, 2500
_RAW = "coal", "iron-ore", "copper-ore"
_LANES: tuple[Lanes, ...] = "left", "right", "both"
_PRIMES = [n for n in range(7, 200) if all(n % divisor for divisor in range(2, n))]

# In each picture the first line is the row's own belt, which enters at the left.
_JUNCTIONS = [
    Sketch(">v.> .>>^"),  # curves
    Sketch(">v.> v<.^ >>>^"),  # curves both ways
    Sketch(">Y>>Y> ..>>"),  # split, then merge
    Sketch(">Y>Y>> ..>.>^"),  # two to two, then a side-load
    Sketch(">Y>>v>> ..>v>^ ...>^"),  # side-loads from both sides
    Sketch(">L>> ..>^"),  # the lanes part and meet again
    Sketch(">Y>>>> ..>v.n ...>>>"),  # a queue that an inserter returns to the row
    Sketch(">Y>> ..>o"),  # half of the row to a sink
    Sketch(">Y>>>> ..>>eo"),  # a queue to a sink
    Sketch(">Y>> ..>< ...s ...o"),  # belts head on
    Sketch(">> ss vv o<"),  # inserters that compete, and a sink fed from two sides
]
# These reach the next row, from their last column.
_BRIDGE_DOWN = Sketch("> s v v v v")
_BRIDGE_UP = Sketch("> ^ ^ ^ ^ n")
_BRANCH_DOWN = Sketch(">Y>> ..>v ...v ...v ...v ...v")
_PITCH = {"lines": 5, "bus": 6}


class Order(Record):
    """The arguments of `generate`. The seed is in hex, as JavaScript would round a number."""

    seed: Annotated[str, Field(pattern="^0x[0-9a-f]{1,16}$")]
    width: int
    height: int
    ticks: int
    layout: Literal["lines", "bus"]

    def generate(self) -> Scenario:
        return generate(int(self.seed, 16), self.width, self.height, self.ticks, self.layout)

    def flags(self) -> str:
        grid = f"{self.width}x{self.height}"
        return f"--seed {self.seed} --grid {grid} --ticks {self.ticks} --layout {self.layout}"


def generate(seed: int, width: int, height: int, ticks: int, layout: str) -> Scenario:
    if not (3 <= width <= LARGEST_SIDE and 1 <= height <= LARGEST_SIDE):
        largest = f"{LARGEST_SIDE}x{LARGEST_SIDE}"
        raise EvaluatorError("invalid_input", f"The grid must be from 3x1 to {largest}.")
    if ticks < 1:
        raise EvaluatorError("invalid_input", "A scenario needs at least 1 tick.")
    dice = Dice(seed)
    if min(width, height) >= 48 and dice.chance(1, 2):
        entities = [*map(transposed, _Planner(dice, height, width, ticks, layout).factory())]
    else:
        entities = _Planner(dice, width, height, ticks, layout).factory()
    snapshots = [ticks // 4, ticks // 2, ticks, *(tick for tick in _WARM_UP if tick < ticks)]
    return assemble(entities, width, height, snapshots)


class _Planner:
    def __init__(self, dice: Dice, width: int, height: int, ticks: int, layout: str) -> None:
        self.dice, self.width, self.height, self.ticks = dice, width, height, ticks
        self.pitch, self.is_bus = _PITCH[layout], layout == "bus"
        self.uses: Counter[str | Sketch] = Counter()
        self.landings: set[Tile] = set()
        """The belts that the row above may reach down to."""

    def factory(self) -> list[Fields]:
        entities: list[Fields] = []
        westward = self.dice.chance(1, 2)
        # A last row with no space below it could have only one source, and would soon repeat.
        for y in reversed(range(0, max(self.height - 1, 1), self.pitch)):
            row = list(self.row(y))
            if self.is_bus:
                belts = [each for each in row if each["type"] == "belt" and each["dir"] == "E"]
                self.landings = {(belt["x"], belt["y"]) for belt in belts}
            else:
                westward = self.dice.chance(1, 2)
            entities += [mirrored(each, self.width) for each in row] if westward else row
        return self.shuffled(entities)

    def row(self, y: int) -> Iterator[Fields]:
        depth = min(self.pitch, self.height - y)
        tier, x = self.pick(list(SPEEDS)), 0
        for sketch in self.plan(y, depth):
            if self.dice.chance(1, 4):
                tier = self.pick(list(SPEEDS))
            yield from sketch.entities((x, y), repeat(tier))
            x += sketch.width

    def plan(self, y: int, depth: int) -> list[Sketch]:
        """A row from its first source to its sink."""
        row = self.head(depth)

        def x() -> int:
            return sum(sketch.width for sketch in row)

        def add_one_of(choices: Sequence[Sketch]) -> None:
            fitting = [each for each in self.least_used(choices) if self.fits(each, x(), y, depth)]
            row.append(fitting[0] if fitting else Sketch(">"))
            self.uses[row[-1]] += 1

        while self.landings and row[-1] != _BRIDGE_DOWN and x() < self.width - 1:
            add_one_of([_BRIDGE_DOWN])
        while x() < self.width - 1:
            row += self.best_chain(x(), y, depth)
            for _ in range(1 + self.dice.below(2)):
                # More than one branch a row would flood the rows below.
                branch = [] if _BRANCH_DOWN in row else [_BRANCH_DOWN]
                if x() < self.width - 1:
                    add_one_of([*_JUNCTIONS, _BRIDGE_DOWN, _BRIDGE_UP, *branch])
        return [*row, Sketch("o")]

    def fits(self, sketch: Sketch, x: int, y: int, depth: int) -> bool:
        lands = sketch.height < 6 or (x + sketch.width - 1, y + 6) in self.landings
        return lands and sketch.height <= depth and x + sketch.width < self.width

    def head(self, depth: int) -> list[Sketch]:
        periods = self.shuffled(_PRIMES[:12])
        room = self.width - 2 if depth > 1 else 1
        count = next((n for n in range(3, 12) if prod(periods[:n]) > self.ticks), 12)
        items = self.shuffled(_RAW) * 4 if self.is_bus else self.shuffled(ITEMS)
        feeds = [Feed(items[n], periods[n], self.pick(_LANES)) for n in range(min(count, room))]
        return [Sketch("E>", (feeds[0],)), *(Sketch("> N", (feed,)) for feed in feeds[1:])]

    def best_chain(self, x: int, y: int, depth: int) -> list[Sketch]:
        """Inlets and machines for one recipe: the deepest that the factory lacks, or any."""
        lacking = [recipe for recipe in reversed(RECIPES) if not self.uses[recipe]]
        for goal in lacking + self.shuffled(list(RECIPES)):
            demand: Counter[str] = Counter()
            stations = self.stations(goal, demand)
            # A lone machine may go short. In a chain, the last would get nothing at all.
            least = 50 if len(stations) == 1 else 110
            percent = least + self.dice.below(160 - least)
            chain = [self.inlet(item, rate * percent // 100) for item, rate in demand.items()]
            chain += stations
            end = x + sum(sketch.width for sketch in chain)
            if len(chain[-1].recipes) == 1 and RECIPES[goal].machine == "assembler":
                outlet = self.pick([">>> ss M . . ..s", ">>>>> ss M..eo . .", chain[-1].picture])
                if self.fits(last := Sketch(outlet, (), (goal,)), end - 3, y, depth):
                    chain[-1] = last
            if end < self.width and all(sketch.height <= depth for sketch in chain):
                self.uses.update(recipe for sketch in chain for recipe in sketch.recipes)
                return chain
        return []

    def stations(self, product: str, demand: Counter[str]) -> list[Sketch]:
        """The machines that make a product. What they need from sources is added to `demand`."""
        recipe = RECIPES[product]
        ingredients = recipe.ingredients
        if recipe.machine == "furnace" and self.dice.chance(1, 8):  # fed straight from sources
            feeds = tuple(Feed(item, self.pick(_PRIMES)) for item in ingredients)
            return [Sketch(">>>> ..n EeM Ee", feeds, (product,))]
        if recipe.machine == "furnace":
            last = Sketch(">> sn M .", (), (product,))
        elif len(ingredients) == 1 and self.dice.chance(1, 3):  # fed straight from a furnace
            [plate] = ingredients
            ingredients, recipe = RECIPES[plate].ingredients, RECIPES[plate]
            last = Sketch(">>>>>> s....n M.eM . .", (), (plate, product))
        else:
            last = Sketch(self.pick([">>> s.n M . .", ">>> ssn M . ."]), (), (product,))
        earlier: list[Sketch] = []
        # Plates are made last, or the machines for the other ingredient would take them.
        for item, quantity in reversed(ingredients.items()):
            if item in RECIPES and (self.is_bus or self.dice.chance(1, 3)):
                earlier += self.stations(item, demand)
            else:
                demand[item] += 1000 * quantity // recipe.time
        return [*earlier, last]

    def inlet(self, item: str, per_thousand_ticks: int) -> Sketch:
        lane = self.pick(_LANES)
        ideal = (2000 if lane == "both" else 1000) // per_thousand_ticks
        period = max(prime for prime in _PRIMES if prime <= max(ideal, _PRIMES[0]))
        return Sketch("> N", (Feed(item, period, lane),))

    def least_used(self, choices: Sequence[Sketch]) -> list[Sketch]:
        return sorted(self.shuffled(choices), key=self.uses.__getitem__)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.dice.below(len(choices))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self.dice.next())
