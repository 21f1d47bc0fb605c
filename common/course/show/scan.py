"""The steps of a scan in shared memory.

It follows which of the first values each slot has taken in. If slot 3 holds {2, 3} and adds slot 1,
which holds {0, 1}, it then holds {0, 1, 2, 3} and is finished. Steps are a scan when values move
only towards higher slots, and most slots end with more than their own.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from show.reduction import Step, draw, steps_of
from show.sheet import Picture
from show.trace import Launch, Region
from show.words import spans

LEAST_STEPS = 3
MAX_STEPS = 22  # Brent-Kung's for 2,048 slots


def first_scan(steps: list[Step]) -> list[Step]:
    """One step for all the stores that fill the slots, and those that add earlier slots."""
    filling = list(takewhile(lambda step: not any(step.sources.values()), steps))
    if not filling:
        return []
    filled: dict[int, set[int]] = {slot: set() for step in filling for slot in step.sources}

    def adds_earlier_slots(step: Step) -> bool:
        return any(step.sources.values()) and all(
            slot in filled and all(source in filled and source <= slot for source in sources)
            for slot, sources in step.sources.items()
        )

    adding = takewhile(adds_earlier_slots, steps[len(filling) :])
    return [replace(filling[0], sources=filled, carried=filled), *adding]


def holdings(scan: list[Step]) -> dict[int, int]:
    """For each slot at the end, a bit for each slot whose first value it has taken in."""
    held = {slot: 1 << slot for slot in scan[0].sources}
    for step in scan[1:]:
        before = dict(held)
        for slot, sources in step.sources.items():
            held[slot] = 0
            for source in sources | (step.carried[slot] & {slot}):
                held[slot] |= before[source]
    return held


def describe(region: Region, scan: list[Step], unfinished: set[int]) -> str:
    slots = len(scan[0].sources)
    additions = sum(
        len(sources - {slot}) for step in scan for slot, sources in step.sources.items()
    )
    text = (
        f"Block 0 scans {slots:,} slots of the array {region.name} in {len(scan) - 1} steps. That "
        f"takes {additions:,} additions, where a loop would make {slots - 1:,}."
    )
    if unfinished:
        text += f" At the end, some earlier value has not reached {spans('slot', unfinished)}."
    return text


def draw_scans(launch: Launch) -> Iterator[Picture]:
    if launch.is_stopped or launch.whole_blocks.get(0, True):
        return
    for region in launch.regions:
        scan = first_scan(steps_of(launch, region)[0]) if region.is_shared else []
        if not LEAST_STEPS < len(scan) <= MAX_STEPS + 1:
            continue
        held = holdings(scan)
        # A tree that sums into the last slot changes only half of them.
        if 4 * sum(bits != 1 << slot for slot, bits in held.items()) < 3 * len(held):
            continue
        every = sum(1 << slot for slot in held)
        unfinished = {slot for slot, bits in held.items() if bits != every % (2 << slot)}
        marked: list[set[int]] = [set() for _ in scan[1:]] + [unfinished]
        picture = draw(launch, region, scan, marked, "lacks some earlier value")
        lines = list(dict.fromkeys(launch.sites[step.site] for step in scan))
        yield Picture(picture, describe(region, scan, unfinished), lines)
        return
