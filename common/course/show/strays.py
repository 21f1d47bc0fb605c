"""Accesses beyond the ends of an array."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from show.events import LOAD, VERBS, WRITES
from show.shapes import drawn_shape
from show.sheet import FAINT, INK, PALE, RED, Grid, Picture, Sheet, draw_grids, folded
from show.trace import Launch, Region, Touches
from show.words import counted, spans

ROWS_INSIDE = 24  # that are drawn of a long array, at the end that is overrun
ROWS_OUTSIDE = 24


def draw(region: Region, touches: Touches) -> bytes:
    height, width = drawn_shape(region)
    if not region.width:
        height, width = -(-region.length // 32), 32
    low, high = int(touches.element.min()) // width, int(touches.element.max()) // width
    if low < 0:
        first, end = max(low, -ROWS_OUTSIDE), min(height, ROWS_INSIDE)
    else:
        first, end = max(height - ROWS_INSIDE, 0), min(high + 1, height + ROWS_OUTSIDE)
    elements = np.arange(first * width, end * width)
    inside = (elements >= 0) & (elements < region.length)
    touched = np.isin(elements, touches.element)
    cells = np.select([inside & touched, inside, touched], [1, 0, 2], -1)
    grid = Grid(region.name, folded(cells, width), bool(region.width), first)
    sheet = Sheet()
    (axes,) = draw_grids(sheet, [grid], [FAINT, PALE, RED])
    row, column = divmod(0 if low < 0 else region.length, width)
    edge = np.array([(0, row + 1), (column, row + 1), (column, row), (width, row)])
    axes.plot(
        *(edge[0 if column else 2 :] - (0.5, first + 0.5)).T,
        color=INK,
        lw=2,
        scalex=False,
        scaley=False,
    )
    sheet.key(PALE, "touched, in the array", 1 in cells)
    sheet.key(FAINT, "not touched", 0 in cells)
    sheet.key(RED, "touched, outside the array")
    return sheet.png()


def draw_strays(launch: Launch) -> Iterator[Picture]:
    """An array that is written comes first, since a stray write does the most harm."""
    written = launch.column("region")[np.isin(launch.column("type"), WRITES)]
    for region in sorted(launch.regions, key=lambda each: (each.number not in written, each.name)):
        touches = launch.touches(region, (LOAD, *WRITES))
        outside = (touches.element < 0) | (touches.element >= region.length)
        if not outside.any():
            continue
        block = int(touches.block[outside].min())
        event, thread, element = next(
            (event, thread, element)
            for event in launch.events_of(block)
            if event.region == region.number
            for thread, elements in launch.elements(event).items()
            for element in elements
            if not 0 <= element < region.length
        )
        threads = len(np.unique(touches.thread[outside & (touches.block == block)]))
        yield Picture(
            draw(region, touches),
            f"The array {region.name} has {counted(region.length, 'element')}, but the kernel "
            f"also touches {spans('element', np.unique(touches.element[outside]).tolist())}. "
            f"In block {launch.block_name(block)}, that is the work of "
            f"{counted(threads, 'thread')}. The first is thread {launch.thread_name(thread)}, "
            f"which {VERBS[event.type]} {region.subscript(element)} at "
            f"{launch.line_name(event.site)}.",
            [launch.sites[event.site]],
        )
