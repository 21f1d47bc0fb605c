"""What a kernel did, as far as a reader of its source could work it out.

The compiler unrolls, merges, hoists and reorders accesses, so a trace of the usual build does not
say which read of a line came "second". A trace of the nvcc -G build does, since that keeps one
instruction for each access in the source. A fact counts only if both traces have it. They are on
different inputs, and whatever loaded values may steer is left out too.

For example, `sum += a[i] * x[columns[i]]` gives three accesses. Those to `a` and `columns` are
kept, unless the loop's bounds were loaded. That to `x` never is.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from quiz.source import Source, Statement
from show.events import ATOMIC, BARRIER, LOAD, STORE, WARP, Event

MAX_STATEMENT_LINES = 6
MAX_LANE_BYTES, MAX_BLOCK_THREADS = 16, 1024
# The accesses of such a statement are a library's, and the source does not show them.
OPAQUE = re.compile(r"\b(cub|wmma|cg|cooperative_groups)::|\basm\b|memcpy|\.(Load|Store)\w*\(")
PLAIN_FUNCTION = re.compile(r"\b(atomic\w+|__ld\w+|__st\w\w)\s*\(")


class Request(NamedTuple):
    size: int  # in bytes a lane
    first: int
    pattern: tuple[int | None, ...]

    @property
    def offsets(self) -> dict[int, int]:
        """By lane, in bytes from the array's start."""
        return {lane: self.first + x for lane, x in enumerate(self.pattern) if x is not None}


@dataclass
class Log:
    """One build's requests for one access, by block and warp, in the order in which they ran."""

    region: Any
    requests: dict[tuple[int, int], list[Request]] = field(default_factory=dict)
    origins: set[int] = field(default_factory=set)
    is_odd: bool = False  # It is a bulk copy, spans two arrays, or is of two that have one name.

    def visits(self, block: int, warp: int) -> dict[int, list[tuple[int, int]]]:
        """Each lane's offsets, with their sizes."""
        visits = defaultdict(list)
        for request in self.requests.get((block, warp), []):
            for lane, offset in request.offsets.items():
                visits[lane].append((offset, request.size))
        return dict(visits)

    def footprint(self, block: int, warp: int) -> dict[int, set[int]]:
        return {
            lane: {offset + byte for offset, size in visits for byte in range(size)}
            for lane, visits in self.visits(block, warp).items()
        }


@dataclass
class Access:
    """The loads, the stores or the atomics of one statement on one array.

    A method gives None where the two builds disagree, or the access is out of bounds.
    """

    kernel: Kernel
    statement: Statement
    callers: list[Statement]
    type: int
    written: Log  # as nvcc -G builds it
    built: Log
    warps: list[tuple[int, int]]  # that make it, among the blocks whose log is whole

    @property
    def region(self) -> Any:
        return self.built.region

    @property
    def is_shared(self) -> bool:
        return bool(self.region["space"] == "shared")

    @property
    def is_single(self) -> bool:
        """Unlike the loads of `a[i] + a[j]`, whose order the language leaves open."""
        return len(self.written.origins) == 1

    @property
    def size(self) -> int:
        return self.written.requests[self.warps[0]][0].size

    def footprint(self, block: int, warp: int) -> dict[int, set[int]] | None:
        """The bytes that each lane ever touches."""
        touched = self.written.footprint(block, warp)
        is_inside = all(min(x) >= 0 and max(x) < self.region["bytes"] for x in touched.values())
        return touched if is_inside and touched == self.built.footprint(block, warp) else None

    def visits(self, block: int, warp: int) -> dict[int, list[int]] | None:
        """Each lane's offsets, in the source's order."""
        written, built = self.written.visits(block, warp), self.built.visits(block, warp)
        if not self.is_single or self.footprint(block, warp) is None:
            return None
        if any(sorted(written[lane]) != sorted(built[lane]) for lane in written):
            return None
        return {lane: [offset for offset, _ in written[lane]] for lane in sorted(written)}

    def request(self, block: int, warp: int, turn: int) -> dict[int, int] | None:
        """The offsets of every lane's access number `turn`, from 0, if they are one request."""
        visits = self.visits(block, warp) or {}
        offsets = {lane: each[turn] for lane, each in visits.items() if turn < len(each)}
        is_in_both = offsets and all(
            any(request.offsets == offsets for request in log.requests[block, warp])
            for log in (self.written, self.built)
        )
        return offsets if is_in_both else None


class Kernel:
    """A kernel's first launch."""

    def __init__(self, source: Source, written: Any, built: Any) -> None:
        self.name: str = built["instance"]
        self.grid: list[int] = built["grid"]
        self.block: list[int] = built["block"]
        self.threads = math.prod(self.block)
        self.warps = -(-self.threads // WARP)
        self.shared_bytes: int = built["shared_bytes"]
        self.accesses: list[Access] = []
        self.barriers: dict[Statement, int] = {}  # how often block 0 passes each

        is_first_whole = all({"block": 0, "cut": 0} in x["whole_blocks"] for x in (written, built))
        is_all_whole = not written["cut"] and not built["cut"]
        logs, others = logs_of(source, written), logs_of(source, built)
        for key in sorted(logs.keys() & others.keys()):
            (statement, type_, _), log, other = key, logs[key], others[key]
            if any(built["origins"][each]["on_data"] for each in other.origins):
                continue
            if type_ == BARRIER:
                count = len(log.requests.get((0, 0), []))
                if is_first_whole and count == len(other.requests.get((0, 0), [])):
                    self.barriers[statement] = count
                continue
            is_global = log.region["space"] == "global"
            warps = [
                (block, warp)
                for block, warp in sorted(log.requests)
                if (is_first_whole if block == 0 else is_global and is_all_whole)
            ]
            callers = callers_of(source, written, statement, log)
            if warps and callers is not None and not log.is_odd and not other.is_odd:
                self.accesses.append(Access(self, statement, callers, type_, log, other, warps))


def statements_in(source: Source, launch: Any) -> list[Statement | None]:
    return [source.statement_at(site["file"], site["line"]) for site in launch["sites"]]


def logs_of(source: Source, launch: Any) -> dict[tuple[Statement, int, str], Log]:
    statements = statements_in(source, launch)
    patterns = [tuple(pattern) for pattern in launch["patterns"]]
    logs: dict[tuple[Statement, int, str], Log] = {}
    for event, origin in zip(map(Event._make, launch["deeds"]), launch["origin_of"]):
        statement = statements[event.site]
        if statement is None or event.type not in (LOAD, STORE, ATOMIC, BARRIER):
            continue
        region = launch["regions"][event.region] if event.type != BARRIER else None
        key = (statement, event.type, region["description"] if region else "")
        log = logs.get(key) or logs.setdefault(key, Log(region))
        log.origins.add(origin)
        if event.is_part or event.size > MAX_LANE_BYTES or region is not log.region:
            log.is_odd = True
        log.requests.setdefault((event.block, event.warp), []).append(
            Request(event.size, event.first, patterns[event.pattern])
        )
    return logs


def callers_of(source: Source, launch: Any, own: Statement, log: Log) -> list[Statement] | None:
    """The calls that lead to the statement. None if its accesses cannot be read off it."""
    code = source.code_of(own)
    statements = statements_in(source, launch)
    chains = [[statements[x] for x in launch["origins"][each]["sites"]] for each in log.origins]
    is_plain = PLAIN_FUNCTION.search(code) or (
        all(chain[0] == own for chain in chains) and re.search(r"[\[*]|->", code)
    )
    if not is_plain or OPAQUE.search(code) or own.last - own.first >= MAX_STATEMENT_LINES:
        return None
    return sorted({each for chain in chains for each in chain if each and each != own})


def first_launches(launches: list[Any]) -> dict[str, Any]:
    """Of each kernel that has a log of it, is the student's own, and ran to its end."""
    firsts: dict[str, Any] = {}
    for launch in launches:
        firsts.setdefault(launch["instance"], launch)
    return {
        name: launch
        for name, launch in firsts.items()
        if "deeds" in launch
        and not (launch["stopped"] or "library_call_line" in launch)
        and math.prod(launch["block"]) <= MAX_BLOCK_THREADS
    }


def kernels_of(source: Source, written: list[Any], built: list[Any]) -> list[Kernel]:
    """Those that both runs launch alike."""
    twins = first_launches(written)
    return [
        Kernel(source, twins[name], launch)
        for name, launch in first_launches(built).items()
        if name in twins and all(launch[x] == twins[name][x] for x in ("launch", "grid", "block"))
    ]
