"""Reads the simulator's trace. docs/maintainer/trace.md describes the file."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from show.events import WARP, Event, coordinates

Numbers = Any  # a numpy array


class Place(NamedTuple):
    file: str
    line: int


@dataclass
class Region:
    """A buffer or a shared array. It is one row of elements unless its shape is known."""

    number: int
    name: str
    description: str
    is_shared: bool
    size: int
    alignment: int
    element_bytes: int
    width: int = 0  # of a matrix

    @property
    def length(self) -> int:
        return -(-self.size // self.element_bytes)

    def subscript(self, element: int) -> str:
        if self.width:
            return f"{self.name}[{element // self.width}][{element % self.width}]"
        return f"{self.name}[{element}]"


class Touches(NamedTuple):
    """An entry for each time that a thread touched an element, which may be out of bounds."""

    block: Numbers
    thread: Numbers
    element: Numbers


class Launch:
    def __init__(self, record: Any, own_file: str) -> None:
        self.record = record
        self.own_file = own_file
        self.number: int = record["launch"]
        self.kernel: str = record["instance"]
        self.threads: int = math.prod(record["block"])
        self.is_cut = bool(record["cut"])
        self.is_stopped = bool(record["stopped"])
        self.whole_blocks = {each["block"]: bool(each["cut"]) for each in record["whole_blocks"]}
        self.sites = [Place(each["file"], each["line"]) for each in record["sites"]]
        self.regions = [
            Region(
                number,
                each["name"] or each["description"],
                each["description"],
                each["space"] == "shared",
                each["bytes"],
                each["alignment"],
                each["element_bytes"],
            )
            for number, each in enumerate(record["regions"])
        ]
        self.patterns: list[list[int | None]] = record["patterns"]
        self.table = np.array(record.pop("deeds"), dtype=np.int64).reshape(-1, len(Event._fields))
        steps = np.array(self.patterns, dtype=float).reshape(-1, WARP)
        self._is_active = ~np.isnan(steps)
        self._steps = np.nan_to_num(steps).astype(np.int64)

    def column(self, name: str) -> Numbers:
        return self.table[:, Event._fields.index(name)]

    def events_of(self, block: int) -> list[Event]:
        """In the order in which they ran."""
        return [Event(*row) for row in self.table[self.column("block") == block].tolist()]

    def lanes(self, event: Event) -> dict[int, int]:
        """Each active lane's offset in bytes or, in a shuffle, the lane that it hears from."""
        pattern = self.patterns[event.pattern]
        return {lane: event.first + step for lane, step in enumerate(pattern) if step is not None}

    def elements(self, event: Event) -> dict[int, range]:
        """By thread."""
        each = self.regions[event.region].element_bytes
        return {
            event.warp * WARP + lane: range(offset // each, (offset + event.size - 1) // each + 1)
            for lane, offset in self.lanes(event).items()
        }

    def touches(self, region: Region, types: tuple[int, ...]) -> Touches:
        chosen = (self.column("region") == region.number) & np.isin(self.column("type"), types)
        parts = [Touches(*np.zeros((3, 0), dtype=np.int64))]
        for size in np.unique(self.column("size")[chosen]):
            events = Event(*self.table[chosen & (self.column("size") == size)].T)
            columns: Any = events
            row, lane = np.nonzero(self._is_active[events.pattern])
            offsets = columns.first[row] + self._steps[columns.pattern[row], lane]
            parts += [
                Touches(
                    columns.block[row],
                    columns.warp[row] * WARP + lane,
                    (offsets + byte) // region.element_bytes,
                )
                for byte in range(0, size, region.element_bytes)
            ]
        return Touches(*map(np.concatenate, zip(*parts)))

    def counters(self, site: int) -> dict[str, int]:
        """The simulator's own, for that line in this launch."""
        lines = self.record["lines"]
        return next(each for each in lines if (each["file"], each["line"]) == self.sites[site])

    def thread_name(self, thread: int) -> str:
        return coordinates(thread, self.record["block"])

    def block_name(self, block: int) -> str:
        return coordinates(block, self.record["grid"])

    def line_name(self, site: int) -> str:
        return line_name(self.sites[site], self.own_file)


def line_name(place: Place, own_file: str) -> str:
    if not place.line:
        return "an unknown line"
    return f"line {place.line}" if place.file == own_file else f"{place.file}:{place.line}"


@dataclass
class Trace:
    launches: list[Launch] = field(default_factory=list)  # those that have a log
    kernels: list[str] = field(default_factory=list)  # of every launch
    races: list[Any] = field(default_factory=list)


def read_trace(path: Path, own_file: str) -> Trace:
    """A program that never reached the simulator leaves no file, and a crash may cut a line."""
    trace = Trace()
    for line in path.read_bytes().split(b"\n")[:-1] if path.exists() else []:
        record = json.loads(line)
        if "race" in record:
            trace.races.append(record)
            continue
        trace.kernels.append(record["instance"])
        if "deeds" in record:
            trace.launches.append(Launch(record, own_file))
    return trace
