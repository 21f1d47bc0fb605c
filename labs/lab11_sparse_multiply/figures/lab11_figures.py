"""Draws the figures of lab 11's handout, for `make figures`."""

from __future__ import annotations

from itertools import accumulate

from drawing import COLOURS, GREY, RED, WHITE, Card, card

# For each row, its columns and values.
ROWS = [{0: 3, 3: 1}, {}, {0: 2, 1: 7, 2: 4, 4: 1, 5: 6}, {4: 5}]
WIDTH = 6
STARTS = [0, *accumulate(map(len, ROWS))]
NONZEROS = [(r, column, value) for r, row in enumerate(ROWS) for column, value in row.items()]

with card(__file__, "csr", 29, 8.6) as c:
    c.title(0.5, 0.8, "The matrix")
    for column in range(WIDTH):
        c.text(3.5 + column, 2, column)
    for r, row in enumerate(ROWS):
        c.text(2.6, 3 + r, f"row {r}", "right")
        c.row(3, 2.5 + r, [(COLOURS[r], row[j]) if j in row else (WHITE, "") for j in range(WIDTH)])
    c.title(11.5, 0.8, "What is stored")
    for y, name in ((2.5, "rowStarts"), (5.2, "i"), (6.2, "columns"), (7.4, "values")):
        c.text(15, y, name, "right")
    c.row(15.5, 2, list(zip([*COLOURS, GREY], STARTS)), 1.4)
    for r, start in enumerate(STARTS):
        c.arrow((16.2 + 1.4 * r, 3), (16.2 + 1.4 * start, 4.8))
    for i in range(len(NONZEROS) + 1):
        c.text(16.2 + 1.4 * i, 5.2, i)
    c.row(15.5, 5.7, [(COLOURS[r], column) for r, column, _ in NONZEROS], 1.4)
    c.row(15.5, 6.9, [(COLOURS[r], value) for r, _, value in NONZEROS], 1.4)


def draw_rounds(c: Card, x: float, title: str, rounds: list[list[int | None]]) -> None:
    """Each round has, for each lane, the nonzero that it reads."""
    c.title(x, 2.2, title)
    for lane in range(len(rounds[0])):
        c.text(x + 4.1 + 2.2 * lane, 3.3, f"lane {lane}")
    for number, reads in enumerate(rounds):
        c.text(x + 2.7, 4.3 + number, f"round {number + 1}", "right")
        cells = [(GREY, "") if i is None else (COLOURS[NONZEROS[i][0]], i) for i in reads]
        c.row(x + 3, 3.8 + number, cells, 2.2)


with card(__file__, "lanes", 28, 9.5) as c:
    c.text(
        0.5, 0.8, "The nonzero i that each lane reads, if a warp had four. Grey is idle.", "left"
    )
    spans = list(zip(STARTS, STARTS[1:]))
    by_thread = [[s + j if s + j < e else None for s, e in spans] for j in range(5)]
    draw_rounds(c, 0.5, "A thread for each row", by_thread)
    by_warp = [
        [i if i < e else None for i in range(first, first + 4)]
        for s, e in spans
        for first in range(s, max(e, s + 1), 4)
    ]
    draw_rounds(c, 15, "A warp for each row", by_warp)

with card(__file__, "merge_path", 29, 8.4) as c:
    steps: list[tuple[str, object]] = []
    for r in range(len(ROWS)):
        steps += [(COLOURS[r], f"add {i}") for i in range(STARTS[r], STARTS[r + 1])]
        steps.append((WHITE, f"y[{r}]"))
    c.title(0.5, 0.8, "The path: each row's nonzeros, and then a step that stores its sum")
    c.text(2.2, 2, "step", "right")
    for step in range(len(steps)):
        c.text(3.55 + 2.1 * step, 2, step)
    c.row(2.5, 2.5, steps, 2.1)
    for thread, first in enumerate(range(0, len(steps), 4)):
        left = 2.5 + 2.1 * first
        done = sum(STARTS[r + 1] + r < first for r in range(len(ROWS)))
        c.frame(left, 2.5, 8.4, 1)
        c.span(left, left + 8.4, 4.2, f"thread {thread}")
        c.text(left + 4.2, 5.7, f"starts in row {done}, at nonzero {first - done}")
    c.text(2.5, 7.4, "Threads 1 and 2 share row 2, so their sums must be added.", "left", RED)

with card(__file__, "segmented_scan", 25, 7.6) as c:
    values = [value for _, _, value in NONZEROS]
    sums = [total for row in ROWS for total in accumulate(row.values())]
    colours = [COLOURS[r] for r, _, _ in NONZEROS]
    for y, name in ((1.2, "products"), (2.5, "starts a row"), (3.8, "running sums"), (6.6, "y")):
        c.text(5, y, name, "right")
    c.row(5.5, 0.7, list(zip(colours, values)), 2.2)
    c.row(5.5, 2, [(GREY, 1) if i in STARTS else (WHITE, 0) for i in range(len(values))], 2.2)
    c.row(5.5, 3.3, list(zip(colours, sums)), 2.2)
    c.row(9.9, 6.1, [(COLOURS[r], sum(row.values())) for r, row in enumerate(ROWS)], 2.2)
    for r, row in enumerate(ROWS):
        if row:
            c.arrow((4.4 + 2.2 * STARTS[r + 1], 4.3), (11 + 2.2 * r, 6.1))
