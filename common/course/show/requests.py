"""Sorts a launch's requests by their look, and picks one to stand for each line and array."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from show.events import LOAD, STORE, Event
from show.trace import Launch, Region
from show.words import counted, listed

PERIOD = 128  # Sectors and banks both repeat after this many bytes.


@dataclass
class Request:
    """One load or store by one warp."""

    event: Event
    region: Region
    addresses: dict[int, int]  # by lane; they are true up to a multiple of PERIOD
    count: int  # of the requests in the trace that are just like it

    @property
    def noun(self) -> str:
        return "load" if self.event.type == LOAD else "store"

    @property
    def preposition(self) -> str:
        return "from" if self.event.type == LOAD else "to"

    @property
    def target(self) -> str:
        return f"{self.preposition} {self.region.name}"


def requests_of(launch: Launch, is_shared: bool) -> Iterator[Request]:
    regions = [region.number for region in launch.regions if region.is_shared == is_shared]
    table = launch.table[
        np.isin(launch.column("region"), regions)
        & np.isin(launch.column("type"), (LOAD, STORE))
        & (launch.column("is_part") == 0)
    ]
    if not len(table):
        return
    looks = table.copy()
    looks[:, [Event._fields.index("block"), Event._fields.index("warp")]] = 0
    looks[:, Event._fields.index("first")] %= PERIOD
    _, firsts, counts = np.unique(looks, axis=0, return_index=True, return_counts=True)
    for first, count in sorted(zip(firsts.tolist(), counts.tolist())):
        event = Event(*table[first].tolist())
        region = launch.regions[event.region]
        lanes = {lane: offset + region.alignment for lane, offset in launch.lanes(event).items()}
        yield Request(event, region, lanes, count)


def examples(
    requests: Iterator[Request],
    waste: Callable[[Request], int],
    look: Callable[[Request], Hashable],
) -> list[list[Request]]:
    """For each line and array, a request of the kind that wastes the most in all, or else that
    serves the most lanes. The worst come first, and those with one look share a list."""
    kinds: dict[Hashable, dict[Hashable, list[Request]]] = {}
    for request in requests:
        event, lanes = request.event, len(request.addresses)
        if lanes > 1:
            line = kinds.setdefault((event.site, event.type, event.region), {})
            line.setdefault((lanes, event.size, waste(request)), []).append(request)

    def weight(kind: list[Request]) -> tuple[int, int]:
        count = sum(request.count for request in kind)
        return count * waste(kind[0]), count * len(kind[0].addresses)

    chosen = [max(line.values(), key=weight) for line in kinds.values()]
    alike: dict[Hashable, list[Request]] = {}
    for first, *_ in sorted(chosen, key=weight, reverse=True):
        alike.setdefault((first.event.size, look(first)), []).append(first)
    return list(alike.values())


def introduce(launch: Launch, request: Request) -> str:
    event = request.event
    return (
        f"At {launch.line_name(event.site)}, {len(request.addresses)} lanes of warp {event.warp} "
        f"of block {launch.block_name(event.block)} each {request.noun} "
        f"{counted(event.size, 'byte')} {request.target}."
    )


def name_others(launch: Launch, others: list[Request]) -> str:
    names = [f"a {x.noun} {x.target} at {launch.line_name(x.event.site)}" for x in others[:3]]
    return f" The picture is the same for {listed(names)}." if others else ""


def line_total(launch: Launch, request: Request, counter: str, noun: str, plural: str = "") -> str:
    """The simulator's count for the request's line, where other arrays may have a share."""
    event, space = request.event, "shared" if request.region.is_shared else "global"
    counters = launch.counters(event.site)
    requests, cost = (counters[f"{space}_{request.noun}_{x}"] for x in ("requests", counter))
    alike = (launch.column("site") == event.site) & (launch.column("type") == event.type)
    regions = [launch.regions[number] for number in np.unique(launch.column("region")[alike])]
    names = sorted(x.name for x in regions if x.is_shared == request.region.is_shared)
    which = f" {request.preposition} {listed(names)}" if 1 < len(names) <= 4 else ""
    return (
        f" Over the launch, this line's {request.noun}s{which} take {counted(cost, noun, plural)} "
        f"in {counted(requests, 'request')}."
    )
