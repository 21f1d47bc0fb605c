"""Draws the figures of lab 10's handout, for `make figures`."""

from __future__ import annotations

from itertools import accumulate

from drawing import BLUE, COLOURS, GREY, ORANGE, WHITE, Card, card

KEYS = [5, 2, 7, 4, 1, 6, 3, 0]
LEFT = 7
WIDTH = 2


def stable_order(digits: list[int]) -> list[int]:
    """For each place after a pass, the place that its key comes from."""
    return sorted(range(len(digits)), key=digits.__getitem__)


def moves(c: Card, order: list[int], top: float, bottom: float, width: float = WIDTH) -> None:
    for to, source in enumerate(order):
        c.arrow((LEFT + (source + 0.5) * width, top), (LEFT + (to + 0.5) * width, bottom))


def label(c: Card, y: float, words: str) -> None:
    c.text(LEFT - 0.5, y + 0.5, words, "right")


def by_bit(keys: list[int], bit: int) -> list[tuple[str, object]]:
    return [(ORANGE if key >> bit & 1 else BLUE, f"{key:03b}") for key in keys]


with card(__file__, "passes", 24, 14.6) as c:
    keys = KEYS
    label(c, 1, "in")
    c.row(LEFT, 1, [(GREY, f"{key:03b}") for key in keys], WIDTH)
    for bit in range(3):
        y = 4.6 + 3.6 * bit
        order = stable_order([key >> bit & 1 for key in keys])
        moves(c, order, y - 2.6, y)
        keys = [keys[source] for source in order]
        label(c, y, f"split by bit {bit}")
        c.row(LEFT, y, by_bit(keys, bit), WIDTH)
    c.text(12, 13.8, "Blue keys have a 0 in the bit. Arrows to one colour never cross.")

with card(__file__, "split", 24, 11.4) as c:
    zeros = [1 - key % 2 for key in KEYS]
    before = [0, *accumulate(zeros)][:-1]
    order = stable_order([key % 2 for key in KEYS])
    fills = [fill for fill, _ in by_bit(KEYS, 0)]
    table: dict[str, list[tuple[str, object]]] = {
        "i": [(WHITE, i) for i in range(8)],
        "key": by_bit(KEYS, 0),
        "zeros before": [(BLUE if zeros[i] else WHITE, before[i]) for i in range(8)],
        "ones before": [(WHITE if zeros[i] else ORANGE, i - before[i]) for i in range(8)],
        "its place": [(fills[i], order.index(i)) for i in range(8)],
    }
    for y, (name, cells) in enumerate(table.items()):
        label(c, 0.6 + y, name)
        c.row(LEFT, 0.6 + y, cells, WIDTH)
    moves(c, order, 5.6, 8.4)
    label(c, 8.4, "split by bit 0")
    c.row(LEFT, 8.4, by_bit([KEYS[source] for source in order], 0), WIDTH)
    c.text(12, 10.5, "There are 4 zeros, so a one goes to 4 plus the ones before it.")

TILES = [[2, 0, 3, 0, 2, 1, 0, 2], [1, 3, 3, 0, 1, 2, 3, 1], [0, 2, 2, 1, 0, 3, 2, 0]]

with card(__file__, "table", 31, 10.5) as c:
    for t, tile in enumerate(TILES):
        c.text(6 + 9.5 * t, 0.8, f"the digits of tile {t}")
        c.row(2 + 9.5 * t, 1.4, [(COLOURS[digit], digit) for digit in tile])
    counts = [tile.count(digit) for digit in range(4) for tile in TILES]
    for left, title, values in (
        (5, "counts", counts),
        (20, "where those keys start", [0, *accumulate(counts)]),
    ):
        c.title(left, 3.8, title)
        for t in range(3):
            c.text(left + 1.25 + 2.5 * t, 4.9, f"tile {t}")
        for digit in range(4):
            c.text(left - 0.4, 6 + digit, f"digit {digit}", "right")
            row = values[3 * digit : 3 * digit + 3]
            c.row(left, 5.5 + digit, [(COLOURS[digit], value) for value in row], 2.5)
    c.arrow((13.1, 7.5), (16.8, 7.5))
    c.text(14.9, 6.8, "scan")

with card(__file__, "staging", 32, 9.6) as c:
    tile = TILES[0]
    order = stable_order(tile)
    everything = sorted((digit, t) for t, digits in enumerate(TILES) for digit in digits)
    places = [place for place, (_, t) in enumerate(everything) if t == 0]
    label(c, 0.8, "tile 0")
    c.row(LEFT, 0.8, [(COLOURS[digit], digit) for digit in tile])
    moves(c, order, 1.8, 4.3, 1)
    label(c, 4.3, "shared memory")
    c.row(LEFT, 4.3, [(COLOURS[digit], digit) for digit in sorted(tile)])
    for slot, place in enumerate(places):
        c.arrow((LEFT + slot + 0.5, 5.3), (LEFT + place + 0.5, 7.8))
    label(c, 7.8, "global memory")
    c.row(LEFT, 7.8, [(COLOURS[d], d) if t == 0 else (WHITE, "") for d, t in everything])
    c.text(17, 4.8, "Neighbours here are mostly neighbours below.", "left")
