"""Draws the figures of lab 6's handout, for `make figures`."""

from drawing import BLUE, COLOURS, GREEN, GREY, ORANGE, WHITE, card

with card(__file__, "scatter", 24, 13.4) as c:
    c.title(1, 0.9, "in: the lanes load along a row")
    c.title(14, 0.9, "out: they store down a column")
    c.grid(1, 1.7, 8, 8, lambda r, k: (BLUE, k) if r == 2 else (WHITE, ""))
    c.grid(14, 1.7, 8, 8, lambda r, k: (BLUE, r) if k == 2 else (GREY if k < 4 else WHITE, ""))
    for i in range(8):
        c.frame(14, 1.7 + i, 4, 1)
    c.frame(1, 3.7, 4, 1)
    c.frame(5, 3.7, 4, 1)
    c.arrow((9.6, 5.7), (13.4, 5.7))
    c.text(5, 10.4, "2 sectors")
    c.text(18, 10.4, "8 sectors")
    c.notes(
        11.6,
        [
            "Drawn small: a warp of 8 lanes, and sectors of 4 floats, in frames.",
            "A number is a lane. Grey floats are in a sector that is touched, and are not used.",
        ],
    )

with card(__file__, "tile", 32, 16.6) as c:
    c.title(1, 0.9, "in: 8 rows of 12")
    c.title(15.5, 0.9, "the shared tile")
    c.title(23, 0.9, "out: 12 rows of 8")
    letters = "abcdefghijklmnop"
    c.grid(1, 1.7, 8, 12, lambda r, k: (WHITE, ""))
    c.grid(23, 1.7, 12, 8, lambda r, k: (WHITE, ""))
    c.grid(9, 1.7, 4, 4, lambda r, k: (BLUE if r == 0 else GREY, letters[4 * r + k]))
    c.grid(
        16,
        4.7,
        4,
        4,
        lambda r, k: (ORANGE if k == 1 else BLUE if r == 0 else GREY, letters[4 * r + k]),
    )
    c.grid(23, 9.7, 4, 4, lambda r, k: (ORANGE if r == 1 else GREY, letters[4 * k + r]))
    for x, y in ((9, 1.7), (16, 4.7), (23, 9.7)):
        c.frame(x, y, 4, 4)
    c.arrow((13.2, 2.2), (15.8, 5.2))
    c.arrow((17.5, 8.9), (22.8, 11.2))
    c.text(7, 10.4, "The tile starts at row 0, column 8 ...")
    c.text(22.4, 12.9, "... and lands at row 8, column 0.", "right")
    c.notes(
        14.8,
        [
            "Blue is one warp's load: a row of in, into a row of the tile.",
            "Orange is one warp's store: a column of the tile, into a row of out.",
        ],
    )

with card(__file__, "banks", 31, 12.6) as c:
    for x, title, words in (
        (1, "tile[8][8]", "one bank: 8 turns"),
        (11, "tile[8][9], padded", "8 banks: 1 turn"),
        (22, "tile[8][8], swizzled", "8 banks: 1 turn"),
    ):
        c.title(x, 0.9, title)
        c.text(x + 4, 10.4, words)
    c.grid(1, 1.7, 8, 8, lambda r, k: (ORANGE if k == 2 else WHITE, k))
    c.grid(
        11,
        1.7,
        8,
        9,
        lambda r, k: (ORANGE if k == 2 else GREY if k == 8 else WHITE, (9 * r + k) % 8),
    )
    c.grid(22, 1.7, 8, 8, lambda r, k: (ORANGE if k == 2 ^ r else WHITE, k))
    c.notes(
        11.6,
        ["Drawn with 8 banks. A number is a word's bank, and orange marks the floats of column 2."],
    )

with card(__file__, "patch", 27, 8.4) as c:
    c.title(1, 0.9, "four float4s from in")
    c.title(16, 0.9, "four float4s of out")
    for i in range(4):
        c.row(1, 1.7 + i, [(COLOURS[i], f"{'abcd'[i]}.{part}") for part in "xyzw"], 2)
        c.row(16, 1.7 + i, [(COLOURS[k], f"{'abcd'[k]}.{'xyzw'[i]}") for k in range(4)], 2)
        c.frame(1, 1.7 + i, 8, 1)
        c.frame(16, 1.7 + i, 8, 1)
    c.arrow((9.6, 3.7), (15.4, 3.7))
    c.text(12.5, 3, "in registers")
    c.notes(7, ["One thread's patch. Each frame is one load, or one store into the tile."])

with card(__file__, "sectors", 30, 12.6) as c:
    for x, title, shifts in (
        (1, "Straight edges", False),
        (16, "Edges moved back to a sector's start", True),
    ):
        c.title(x, 0.9, title)
        for row in range(6):
            start = 13 * row
            back = start % 4 if shifts else 0
            c.row(x, 1.7 + 1.2 * row, [([BLUE, GREEN][(k + back) // 8], "") for k in range(13)])
            for edge in range(-(start % 4), 13, 4):
                left, right = max(edge, 0), min(edge + 4, 13)
                c.frame(x + left, 1.7 + 1.2 * row, right - left, 1)
    c.notes(
        9.8,
        [
            "Rows of out that are 13 floats long, with tiles of 8 and sectors of 4, in frames.",
            "A colour is a block. On the left, most rows have a sector that two blocks share.",
            "On the right, none has one between its ends.",
        ],
    )
