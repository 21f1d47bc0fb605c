"""Draws the figures of lab 9's handout, for `make figures`."""

from __future__ import annotations

from itertools import accumulate

from drawing import BLUE, COLOURS, GREEN, GREY, ORANGE, WHITE, Card, card

VALUES = [3, 1, 4, 1, 5, 9, 2, 6]
LEFT = 6
WIDTH = 1.6
STEP = 2.6


def middle(slot: float, left: float = LEFT) -> float:
    return left + (slot + 0.5) * WIDTH


def network(c: Card, steps: list[tuple[str, int, range]]) -> None:
    """In each step, each of its slots adds in the one that is a stride to its left."""
    values = list(VALUES)
    final = list(accumulate(VALUES))
    for slot in range(8):
        c.text(middle(slot), 0.9, slot)
    c.text(LEFT - 0.6, 0.9, "slot", "right")
    c.row(LEFT, 1.5, [(BLUE, value) for value in values], WIDTH)
    for number, (name, stride, slots) in enumerate(steps, start=1):
        y = 1.5 + number * STEP
        values = [
            value + (values[i - stride] if i in slots else 0) for i, value in enumerate(values)
        ]
        for slot in slots:
            c.arrow((middle(slot - stride), y - STEP + 1), (middle(slot) - 0.2, y))
        fills = [GREEN if values[i] == final[i] else BLUE if i in slots else GREY for i in range(8)]
        c.row(LEFT, y, zip(fills, values), WIDTH)
        c.text(LEFT - 0.6, y + 0.5, f"{name}stride {stride}", "right")
    additions = sum(len(slots) for _, _, slots in steps)
    c.text(
        middle(3.5) - 2,
        3.5 + len(steps) * STEP,
        f"An arrow is an addition: {additions} in all. A green slot is finished.",
    )


with card(__file__, "kogge_stone", 20, 12.2) as c:
    network(c, [("", stride, range(stride, 8)) for stride in (1, 2, 4)])

with card(__file__, "brent_kung", 20, 17.4) as c:
    up = [("up, ", stride, range(2 * stride - 1, 8, 2 * stride)) for stride in (1, 2, 4)]
    down = [("down, ", stride, range(3 * stride - 1, 8, 2 * stride)) for stride in (2, 1)]
    network(c, up + down)

with card(__file__, "levels", 31, 14.5) as c:
    tiles = [VALUES[:4], VALUES[4:], [5, 3, 5, 8]]
    totals = [sum(tile) for tile in tiles]
    scanned = list(accumulate(totals))
    rows = ["in", "each tile scanned", "totals", "totals scanned", "offsets added"]
    for number, name in enumerate(rows):
        c.text(7.4, 1.5 + 2.8 * number, name, "right")
    for t, tile in enumerate(tiles):
        left = 8 + 7.5 * t
        offset = scanned[t - 1] if t > 0 else 0
        c.row(left, 1, [(COLOURS[t], value) for value in tile], WIDTH)
        c.arrow((middle(1.5, left), 2), (middle(1.5, left), 3.8))
        c.row(left, 3.8, [(COLOURS[t], value) for value in accumulate(tile)], WIDTH)
        for y, value in ((6.6, totals[t]), (9.4, scanned[t])):
            c.arrow((middle(3, left), y - 1.8), (middle(3, left), y))
            c.box(left + 3 * WIDTH, y, WIDTH, 1, COLOURS[t], value)
        if t > 0:
            c.arrow((middle(3, left - 7.5) + 0.8, 9.9), (middle(2.5, left), 9.9))
            c.arrow((middle(3, left - 7.5), 10.4), (middle(1.5, left), 12.2))
            c.text(middle(1.5, left) + 0.2, 11.4, f"+{offset}", "left")
        c.row(left, 12.2, [(COLOURS[t], offset + value) for value in accumulate(tile)], WIDTH)

with card(__file__, "look_back", 31, 8.5) as c:
    c.title(0.5, 0.9, "Tile 5, whose own total is 7, looks back")
    published = [
        (GREEN, "prefix 11"),
        (GREEN, "prefix 14"),
        (ORANGE, "aggregate 9"),
        (ORANGE, "aggregate 5"),
        (WHITE, "nothing yet"),
        (BLUE, "aggregate 7"),
    ]
    c.row(0.5, 2.8, published, 5)
    notes = ["is not needed", "add it and stop", "add it", "add it", "wait; it gives 6", ""]
    for t, note in enumerate(notes):
        c.text(3 + 5 * t, 2.2, f"tile {t}")
        c.text(3 + 5 * t, 5.3, note)
    c.arrow((28, 4.4), (8, 4.4))
    c.text(
        0.5, 7.3, "Its offset is 6 + 5 + 9 + 14 = 34, and it then publishes the prefix 41.", "left"
    )
