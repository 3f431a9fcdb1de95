"""A track as a newcomer writes one: a recursive plain union, and a division that can raise."""

import operator
import sys
from typing import Literal

from pydantic import Field

from evaluator.documents import Record
from evaluator.track import Challenge, Dice, Failure, Receipt, Run, Track

OPERATIONS = {"add": operator.add, "sub": operator.sub, "div": operator.floordiv}


class Op(Record):
    op: Literal["add", "sub", "div"]
    args: "list[Op | int | Literal['length', 'weight']]" = Field(min_length=2, max_length=2)


class Programs(Record):
    formula: Op


def value(node, case):
    if isinstance(node, Op):
        return OPERATIONS[node.op](*(value(it, case) for it in node.args))
    return case.get(node, node)


class Task(Track[Programs, dict]):
    name = "formula"
    title = "Formula"
    programs_type = Programs
    challenges = (Challenge(1, "sums"),)
    practice_size = 32

    def draw(self, challenge, seed):
        dice = Dice(seed)
        return {"length": 1 + dice.below(10**9), "weight": 1 + dice.below(16)}

    def run(self, case, programs, *, receipt=False):
        answer = value(programs.formula, case)
        failure = None if answer > 0 else Failure("too_low", f"It came to {answer}.")
        evidence = Receipt.of("v1", {"case": case, "programs": programs}, {"answer": answer})
        return Run(not failure, max(answer, 0), failure, evidence if receipt else None)

    def witness(self, challenge):
        return Programs(formula=Op(op="add", args=["weight", 0]))

    def control(self, challenge):
        return Programs(formula=Op(op="sub", args=[0, "weight"]))

    def rules(self, challenge):
        return "Write a formula that comes to a small positive number."


class Unlucky(Task):
    """A rehearsal's worlds are not known ahead, so this raises in the finals and nowhere else."""

    def run(self, case, programs, *, receipt=False):
        if programs.formula.args == [7, 7] and "playoff" in sys._getframe(1).f_code.co_filename:
            raise ValueError("a rare world")
        return super().run(case, programs, receipt=receipt)
