"""Draws the figures of lab 8's handout, for `make figures`."""

from __future__ import annotations

from drawing import COLOURS, GREY, RED, WHITE, Card, card

BYTES = [2, 0, 2, 2, 1, 2, 0, 3, 2, 2, 1, 2]
BINS = 4


def draw_bytes(c: Card, x: float, y: float, values: list[int], width: float = 1.3) -> None:
    c.row(x, y, [(COLOURS[value], value) for value in values], width)


def draw_bins(c: Card, x: float, y: float, values: list[int], width: float = 1.3) -> None:
    c.row(x, y, [(COLOURS[b], values.count(b)) for b in range(BINS)], width)


with card(__file__, "contention", 27, 8.2) as c:
    c.title(0.5, 0.9, "Twelve threads count bytes that have four values")
    c.text(3.5, 2.5, "bytes", "right")
    draw_bytes(c, 4, 2, BYTES)
    c.text(7.3, 6.3, "counts", "right")
    draw_bins(c, 7.8, 5.8, BYTES, 2)
    for i, value in enumerate(BYTES):
        end = 8.8 + 2 * value + (i - 5.5) * 0.12
        c.arrow((4.65 + 1.3 * i, 3), (end, 5.8), *([RED] if value == 2 else []))
    for value in range(BINS):
        c.text(8.8 + 2 * value, 7.4, f"bin {value}")
    c.text(17, 6.3, "Seven atomics take turns at bin 2.", "left", RED)

with card(__file__, "privatisation", 33, 11.2) as c:
    for block in range(2):
        left, values = 4.5 + 10 * block, BYTES[6 * block : 6 * block + 6]
        c.title(left, 0.8, f"block {block}")
        c.frame(left - 0.4, 1.4, 8.6, 5.2)
        draw_bytes(c, left, 1.8, values)
        draw_bins(c, left + 1.3, 5.2, values)
        for i, value in enumerate(values):
            c.arrow((left + 0.65 + 1.3 * i, 2.8), (left + 1.7 + 1.3 * value + 0.1 * i, 5.2))
        for value in set(values):
            c.arrow((left + 1.95 + 1.3 * value, 6.2), (11.25 + 1.3 * value + 0.4 * block, 9.4))
    draw_bins(c, 10.8, 9.4, BYTES)
    for y, words in ((2.3, "bytes"), (5.7, "bins"), (9.9, "counts")):
        c.text(3.6, y, words, "right")
    c.text(23.4, 4, "an atomic in shared memory\nfor each byte", "left")
    c.text(23.4, 8, "an atomic in global memory\nfor each bin that is in use", "left")

with card(__file__, "aggregation", 27, 7.6) as c:
    lanes = BYTES[:8]
    for y, words in ((1, "lane"), (2.1, "its byte"), (3.6, "lanes alike"), (6.3, "adds")):
        c.text(4.6, y, words, "right")
    draw_bytes(c, 5, 1.6, lanes, 2.6)
    for lane, value in enumerate(lanes):
        x, is_first = 5 + 2.6 * lane, lanes.index(value) == lane
        c.text(x + 1.3, 1, lane)
        c.box(x, 3.1, 2.6, 1, WHITE, ",".join(str(i) for i, v in enumerate(lanes) if v == value))
        if is_first:
            c.arrow((x + 1.3, 4.1), (x + 1.3, 5.8))
        added = lanes.count(value) if is_first else ""
        c.box(x, 5.8, 2.6, 1, COLOURS[value] if is_first else GREY, added)

with card(__file__, "copies", 31, 10.2) as c:
    values = [1, 5, 2, 5]
    c.text(0.5, 0.8, "Four lanes hold the bytes 1, 5, 2 and 5. Imagine four banks.", "left")
    c.title(0.5, 2.2, "One copy: bins 1 and 5 share a bank")
    c.title(17, 2.2, "A copy for each lane: no conflict")
    for bank in range(4):
        c.text(2 + 3 * bank, 3.3, f"bank {bank}")
        c.text(20.8 + 2.6 * bank, 3.3, f"bank {bank}")
    for row in range(2):
        bins = range(4 * row, 4 * row + 4)
        cells = [(COLOURS[0] if b in values else WHITE, f"bin {b}") for b in bins]
        c.row(0.5, 3.8 + row, cells, 3)
    c.frame(3.5, 3.8, 3, 2, RED)
    c.text(5, 6.5, "two turns", colour=RED)
    for row in range(6):
        c.text(19.2, 4.3 + row, f"bin {row}", "right")
        cells = [
            (COLOURS[0], f"lane {i}") if v == row else (WHITE, "") for i, v in enumerate(values)
        ]
        c.row(19.5, 3.8 + row, cells, 2.6)
