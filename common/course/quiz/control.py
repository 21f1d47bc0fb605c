"""Questions on who runs what, and how often: blocks, idle threads, divergence, loops, barriers."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from quiz import wording
from quiz.accesses import Access
from quiz.question import Question, warps_text
from quiz.turns import draw_turn, draw_warp
from quiz.wording import VERBS, Material, array_name, ranges, series, table
from show.events import WARP
from show.words import counted, extent
from student.identity import Draws

ASKS_THE_DEVICE = r"cudaDeviceGetAttribute|cudaGetDeviceProperties|cudaOccupancy"


def blocks(material: Material, draws: Draws) -> Question | None:
    if not material.kernels or material.source.has(ASKS_THE_DEVICE):
        return None
    kernel = draws.choice(material.kernels)
    count = math.prod(kernel.grid)
    launch = "the launch" if material.is_one_launch else "the first launch"
    why = (
        f"The grid is {extent(kernel.grid, 'block')} of {counted(kernel.threads, 'thread')}, so "
        f"{count * kernel.threads:,} threads in all."
    )
    text = f"How many blocks in all does {launch} of {kernel.name} have?"
    name = re.escape(kernel.name.partition("<")[0])
    places = material.source.statements_with(rf"\b{name}\s*(<[^;]*>\s*)?<<<")
    code = material.source.numbered(places[0]) if len(places) == 1 else []
    return Question("blocks", text, str(count), [why], code, subject=kernel.name)


def draw_block(material: Material, draws: Draws) -> tuple[Access, int, list[list[int]]] | None:
    """An access that some threads of a block never make, and the lanes of each warp that do."""
    if not material.accesses:
        return None
    access = draws.choice(material.accesses)
    block, _ = draw_warp(access, draws)
    touched = [access.footprint(block, warp) for warp in range(access.kernel.warps)]
    lanes = [sorted(each or ()) for each in touched]
    if None in touched or sum(map(len, lanes)) == access.kernel.threads:
        return None
    return access, block, lanes


def lane_working(access: Access, lanes: list[list[int]]) -> list[str]:
    alike: dict[str, list[int]] = {}
    for warp, each in enumerate(lanes):
        alike.setdefault(ranges(each) or "none", []).append(warp)
    rows = [[ranges(warps), text] for text, warps in alike.items()]
    return table([["warps", f"lanes that {VERBS[access.type]} there"], *rows])


def idle(material: Material, draws: Draws) -> Question | None:
    if not (drawn := draw_block(material, draws)):
        return None
    access, block, lanes = drawn
    threads, busy = access.kernel.threads, sum(map(len, lanes))
    text = (
        f"How many threads of {wording.block_name(access.kernel, block)} never "
        f"{VERBS[access.type]} {array_name(access)} {material.place(access)}?"
    )
    why = [*lane_working(access, lanes), f"That leaves {threads} - {busy} = {threads - busy}."]
    return material.ask(access, block, "idle", text, threads - busy, why)


def divergence(material: Material, draws: Draws) -> Question | None:
    if not (drawn := draw_block(material, draws)):
        return None
    access, block, lanes = drawn
    split = [
        warp
        for warp, each in enumerate(lanes)
        if 0 < len(each) < min(WARP, access.kernel.threads - warp * WARP)
    ]
    text = (
        f"Which warps of {wording.block_name(access.kernel, block)} diverge, in that some of their "
        f"threads {VERBS[access.type]} {array_name(access)} {material.place(access)} and others "
        "never do?"
    )
    why = [*lane_working(access, lanes), "A warp does not diverge if all its lanes do, or none."]
    return replace(
        material.ask(access, block, "divergence", text, warps_text(split), why), form="warps"
    )


def trips(material: Material, draws: Draws) -> Question | None:
    turn = draw_turn(material, draws, lambda _: True)
    if not turn or not turn.which:
        return None
    access, lane = turn.access, draws.choice(list(turn.visits))
    offsets = turn.visits[lane]
    who = wording.thread_name(access.kernel, turn.block, turn.warp * WARP + lane)
    text = (
        f"How many times in all does {who} {VERBS[access.type]} {array_name(access)} "
        f"{material.place(access)}?"
    )
    why = f"It does so {counted(len(offsets), 'time')}, at byte{'s' * (len(set(offsets)) > 1)}"
    return material.ask(
        access, turn.block, "trips", text, len(offsets), [f"{why} {series(offsets)}."]
    )


def barrier(material: Material, draws: Draws) -> Question | None:
    source = material.source
    found = [
        (kernel, statement)
        for kernel in material.kernels
        for statement, count in kernel.barriers.items()
        if count > 1
        and len(re.findall(r"__syncthreads|\bsync\s*\(", source.code_of(statement))) == 1
    ]
    if not found:
        return None
    kernel, statement = draws.choice(found)
    text = (
        f"{material.within(kernel)}How many times does {wording.block_name(kernel, 0)} pass the "
        f"barrier at {source.name_of(statement)}?"
    )
    rows = [[source.name_of(each), str(count)] for each, count in kernel.barriers.items()]
    why = [
        "The block's threads pass a barrier together, once each time that the loops and calls "
        "round it lead there.",
        *table([["barrier", "times"], *rows], len(rows)),
    ]
    return Question(
        "barrier", text, str(kernel.barriers[statement]), why, source.numbered(statement)
    )
