"""Small scenarios of one idea each."""

from dataclasses import dataclass
from itertools import cycle

from evaluator.tracks.lattice.scenario import Scenario
from evaluator.tracks.lattice.sketch import Feed, Fields, Sketch, assemble, transposed


@dataclass(frozen=True)
class Lesson:
    idea: str
    sketch: Sketch
    ticks: int = 120
    tiers: tuple[str, ...] = ("fast",)
    """The belts' tiers in reading order, repeated as needed."""

    def scenario(self) -> Scenario:
        return self._over(self._entities(), self.sketch.width, self.sketch.height, self.ticks)

    def variant(self) -> Scenario:
        """The same idea with other answers: turned on its side, and run for longer."""
        entities = [transposed(entity) for entity in self._entities()]
        return self._over(entities, self.sketch.height, self.sketch.width, 2 * self.ticks + 11)

    def _entities(self) -> list[Fields]:
        return list(self.sketch.entities((0, 0), cycle(self.tiers)))

    @staticmethod
    def _over(entities: list[Fields], width: int, height: int, ticks: int) -> Scenario:
        return assemble(entities, width, height, [ticks // 12, ticks // 3, ticks // 2 + 1, ticks])


_ORE = (Feed("iron-ore", 3),)
_ORE_AND_COAL = (*_ORE, Feed("coal", 5))

LESSONS = {
    "belt-transport": Lesson("Items ride a belt from a source to a sink.", Sketch("E>>>>o", _ORE)),
    "belt-jam": Lesson(
        "Items queue 64 apart at a dead end, and the source's later items are lost.",
        Sketch("E>>>>", (Feed("coal", 5, "left"),)),
    ),
    "belt-tiers": Lesson(
        "An item moves at the speed of the tile that it starts the tick on.",
        Sketch("E>>>>>>o", (Feed("coal", 2),)),
        tiers=("express", "slow", "fast"),
    ),
    "curve": Lesson(
        "A corner with one feeder is part of the run, and keeps each lane.",
        Sketch("E>>v ...v o<<<", (Feed("coal", 3, "left"),)),
    ),
    "side-load": Lesson(
        "Both lanes of a belt join the near lane of another, at 64 and at 192.",
        Sketch("..S ..v E>>>>o", _ORE_AND_COAL),
    ),
    "double-side-load": Lesson(
        "A corner with two feeders is no curve: each fills one lane.",
        Sketch("S v >>>o ^ N", _ORE_AND_COAL),
    ),
    "broken-curve": Lesson(
        "An inserter that points at a corner makes it a side-load.",
        Sketch("..s E>v ..v ..o", _ORE),
    ),
    "head-on": Lesson(
        "Belts that face each other trade items at 128, on the right lane.",
        Sketch("E>><<W", (Feed("iron-ore", 17), Feed("coal", 29, "left"))),
    ),
    "splitter": Lesson(
        "Each lane alternates between the two outputs.", Sketch("E>Y>>o ...>>o", _ORE)
    ),
    "splitter-merge": Lesson(
        "Two inputs take turns to go first, into one slow output.",
        Sketch("E>Y>>o E>", (Feed("iron-ore", 1), Feed("coal", 2))),
        tiers=("express", "slow", "slow"),
    ),
    "splitter-blocked": Lesson(
        "Once one output is full, everything takes the other.", Sketch("E>Y>>o ...>", _ORE)
    ),
    "lane-splitter": Lesson(
        "The left lane goes to output 0 and the right lane to output 1; input 1 is unused.",
        Sketch("E>L>>o E>.>>o", _ORE_AND_COAL),
    ),
    "inserter-belt-belt": Lesson(
        "An inserter moves one item in 17 ticks, between the lanes on its own side.",
        Sketch("E>>>o ..s o<<<", _ORE),
    ),
    "inserter-in-line": Lesson(
        "In line with its belts, an inserter favours the left lane and delivers to the right.",
        Sketch("E>>e>>o", _ORE),
    ),
    "inserter-order": Lesson(
        "Of two inserters that want one item, the one placed first gets it.",
        Sketch("..o ..n E>> ..s ..o", (Feed("coal", 23, "left"),)),
    ),
    "furnace-single": Lesson(
        "A furnace turns ore and coal into plates. Inserters can take from sources.",
        Sketch("EeM.eo Ee", _ORE_AND_COAL, ("iron-plate",)),
        ticks=300,
    ),
    "furnace-mixed-belt": Lesson(
        "An inserter gives a furnace coal before ore, until it holds 8.",
        Sketch(
            "E>>eM.eo .N", (Feed("iron-ore", 3, "left"), Feed("coal", 5, "right")), ("iron-plate",)
        ),
        ticks=600,
    ),
    "assembler-two-input": Lesson(
        "Of two ingredients on a belt, an inserter takes the one that the machine has less of.",
        Sketch(
            "E>>eM..eo .N .",
            (Feed("iron-plate", 3, "left"), Feed("copper-cable", 5, "right")),
            ("circuit",),
        ),
        ticks=600,
    ),
    "output-cap": Lesson(
        "A machine that nothing empties stops at 8 products, and then fills its inputs.",
        Sketch("EeM.. . .", (Feed("copper-plate", 1),), ("copper-cable",)),
        ticks=400,
    ),
    "craft-chain": Lesson(
        "One machine's product is the next one's ingredient.",
        Sketch("EeM.eM..e>>o Ee .", _ORE_AND_COAL, ("iron-plate", "iron-gear")),
        ticks=600,
    ),
    "long-cycle": Lesson(
        "A factory that repeats can be skipped ahead, as long as its sinks are credited.",
        Sketch("E>>>>>o ..s.n ..M . .", (Feed("iron-plate", 4),), ("iron-gear",)),
        ticks=40_000,
    ),
}
