"""All that a cell's rules can depend on, as the bits of one integer: the cell's view.

The cell keeps the bits that are its own, and the ground that it stands on supplies the rest.
"""

HEADING = 0b11
BLOCKED = (1 << 2, 1 << 3, 1 << 4, 1 << 5)
"""By heading."""
ON_FLOOR = 1 << 6
AT_SOURCE = 1 << 7
AT_DEPOT = 1 << 8
AT_BEACON = 1 << 9
CARRYING = 1 << 10
MOBILE = 1 << 11
HAS_MESSAGE = (1 << 12, 1 << 13, 1 << 14, 1 << 15)
"""By port, as is the next."""
MESSAGE_BIT = (1 << 16, 1 << 17, 1 << 18, 1 << 19)
PORT = tuple(held | bit for held, bit in zip(HAS_MESSAGE, MESSAGE_BIT, strict=True))
INBOX = sum(PORT)
CLOSED_EDGES = 20
"""Where the byte that counts the closed edges starts."""
SLOTS = (28, 36, 44, 52)
"""Where the byte of each memory slot starts."""
MEMORY = 0xFFFF_FFFF << 28


def recall(view: int, slot: int) -> int:
    return view >> SLOTS[slot] & 0xFF
