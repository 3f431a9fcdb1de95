"""The meter: eleven cost counters, and the two limits that stop a charge part of the way.

All the counters live side by side in one integer, with their sum, the work, on top. So
`3 * CHECKING` is a charge of three units, any number of charges is paid with one addition, and a
limit is tested with one comparison. Only a bill that does not fit is gone through item by item.
"""

import struct
from typing import NoReturn

CATEGORIES = (
    "loading",
    "scheduling",
    "conditions",
    "sensors",
    "memory_reads",
    "memory_writes",
    "actions",
    "messages",
    "transfers",
    "checking",
    "draining",
)
WORK = 32 * len(CATEGORIES)
"""`amount >> WORK` is the number of units in an amount."""
(
    LOADING,
    SCHEDULING,
    CONDITIONS,
    SENSORS,
    MEMORY_READS,
    MEMORY_WRITES,
    ACTIONS,
    MESSAGES,
    TRANSFERS,
    CHECKING,
    DRAINING,
) = (1 << WORK | 1 << shift for shift in range(0, WORK, 32))

_COUNTERS = struct.Struct(f"<{len(CATEGORIES)}I4x")


def counters(amount: int) -> tuple[int, ...]:
    """The units of each category in an amount."""
    return _COUNTERS.unpack(amount.to_bytes(_COUNTERS.size, "little"))


class Bill:
    """Charges in the order they are taken, each of one category."""

    __slots__ = ("items", "total")

    def __init__(self, *items: int) -> None:
        self.items = items
        self.total = sum(items)


FREE = Bill()


class OutOfFuelError(Exception):
    status = "fuel_exhausted"


class ActivationLimitError(Exception):
    status = "activation_limit"


class Meter:
    __slots__ = ("activation_ceiling", "ceiling", "spent")

    def __init__(self, fuel: int, activation_fuel: int) -> None:
        self.spent = 0
        # The least amounts that are too much.
        self.ceiling = fuel + 1 << WORK
        self.activation_ceiling = activation_fuel + 1 << WORK

    @property
    def work(self) -> int:
        return self.spent >> WORK

    def charge(self, bill: Bill) -> None:
        """Pay a bill outside any activation."""
        spent = self.spent + bill.total
        if spent >= self.ceiling:
            self._stop(bill.items, self.ceiling)
        self.spent = spent

    def charge_activation(self, choosing: Bill, acting: Bill, remembering: Bill) -> None:
        """Pay for the whole of one activation."""
        total = choosing.total + acting.total + remembering.total
        spent = self.spent + total
        if spent >= self.ceiling or total >= self.activation_ceiling:
            self._stop(choosing.items + acting.items + remembering.items, self.activation_ceiling)
        self.spent = spent

    def _stop(self, items: tuple[int, ...], ceiling: int) -> NoReturn:
        """Take the units that fit, and raise for the limit that bit. Fuel wins a tie."""
        fuel = (self.ceiling >> WORK) - 1 - self.work
        allowance = (ceiling >> WORK) - 1
        room = min(fuel, allowance)
        for item in filter(None, items):
            units = item >> WORK
            taken = min(units, room)
            self.spent += item // units * taken
            room -= taken
        raise OutOfFuelError if fuel <= allowance else ActivationLimitError
