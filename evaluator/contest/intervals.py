"""95% intervals for what practice measures, from sums that do not grow with the worlds."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf, sqrt

Z = 1.959964
FEWEST_WORLDS = 10
"""Fewer say too little about the spread of a ratio."""


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` are None when the worlds give no measure of the spread."""

    value: float
    low: float | None = None
    high: float | None = None

    def within(self, least: float, most: float) -> "Estimate":
        if self.low is None or self.high is None:
            return self
        return Estimate(self.value, max(self.low, least), min(self.high, most))


def proportion(hits: int, trials: int, power: int = 1) -> Estimate:
    """Wilson's interval for the chance of `power` hits in a row."""
    centre = hits + Z**2 / 2
    reach = Z * sqrt(hits * (trials - hits) / trials + Z**2 / 4)
    low = (centre - reach) / (trials + Z**2) if hits else 0.0
    high = (centre + reach) / (trials + Z**2) if hits < trials else 1.0
    return Estimate((hits / trials) ** power, low**power, high**power)


@dataclass(slots=True)
class RatioSums:
    """Estimates the sum of some amount over the sum of par. The sums are exact integers."""

    worlds: int = 0
    amount: int = 0
    par: int = 0
    amount_squared: int = 0
    par_squared: int = 0
    product: int = 0
    least: float = inf
    most: float = -inf

    def add(self, amount: int, par: int) -> None:
        self.worlds += 1
        self.amount += amount
        self.par += par
        self.amount_squared += amount * amount
        self.par_squared += par * par
        self.product += amount * par
        self.least = min(self.least, amount / par)
        self.most = max(self.most, amount / par)

    @property
    def ratio(self) -> float:
        return self.amount / self.par

    def estimate(self, possible: Iterable[float] = ()) -> Estimate:
        """The delta method, widened as if Z² more worlds lay at the furthest extreme.

        Unwidened, it covers badly when a few rare worlds move the ratio, as failures do.
        `possible` are ratios that one world could have, even if none of these did.
        """
        extremes = (self.least, self.most, *possible)
        furthest = max(abs(it - self.ratio) for it in extremes) / self.worlds
        # The sum of (amount - ratio * par)², scaled so that it stays an integer.
        residuals = (
            self.amount_squared * self.par**2
            - 2 * self.product * self.amount * self.par
            + self.par_squared * self.amount**2
        )
        reach = Z * sqrt(residuals / self.par**4 + (Z * furthest) ** 2)
        if self.worlds < FEWEST_WORLDS or not reach:
            return Estimate(self.ratio)
        return Estimate(self.ratio, self.ratio - reach, self.ratio + reach)
