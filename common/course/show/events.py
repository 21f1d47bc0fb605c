"""The events of a trace, for any reader of one. This needs no numpy."""

from __future__ import annotations

from typing import NamedTuple

WARP = 32
LOAD, STORE, ATOMIC, COPY, BARRIER, WARP_BARRIER, SHUFFLE = range(7)
WRITES = (STORE, ATOMIC, COPY)
VERBS = {LOAD: "reads", STORE: "writes", ATOMIC: "atomically updates", COPY: "writes"}


class Event(NamedTuple):
    """Something that one warp did, or a barrier that a whole block passed."""

    type: int
    block: int
    warp: int
    site: int
    region: int
    size: int
    first: int
    pattern: int
    is_part: int


def coordinates(index: int, extent: list[int]) -> str:
    """As the simulator's findings give them: "5", "(5, 2)" or "(5, 2, 0)"."""
    x, y, z = index % extent[0], index // extent[0] % extent[1], index // extent[0] // extent[1]
    if extent[2] > 1:
        return f"({x}, {y}, {z})"
    return f"({x}, {y})" if extent[1] > 1 else str(x)
