"""Draws the figures of lab 7's handout, and its sample picture, for `make figures`."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon, Rectangle

from drawing import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, WHITE, card

IMAGE = [[3, 1, 4, 1, 5], [9, 2, 6, 5, 3], [5, 8, 9, 7, 9], [3, 2, 3, 8, 4]]
FILTER = [[1, 2, 0], [0, 1, 0], [0, 0, 3]]


def pixel(row: int, column: int) -> int:
    return IMAGE[row][column] if 0 <= row < 4 and 0 <= column < 5 else 0


def filtered(row: int, column: int) -> int:
    return sum(
        FILTER[i][j] * pixel(row - 1 + i, column - 1 + j) for i in range(3) for j in range(3)
    )


def under_filter(row: int, column: int) -> str:
    if 1 <= row <= 3 and 2 <= column <= 4:
        return BLUE
    return WHITE if 0 <= row < 4 and 0 <= column < 5 else GREY


with card(__file__, "window", 25, 11.2) as c:
    c.title(1, 0.9, "image, with zeros outside")
    c.title(11, 0.9, "filter, radius 1")
    c.title(18, 0.9, "out")
    c.grid(1, 1.7, 6, 7, lambda r, k: (under_filter(r - 1, k - 1), pixel(r - 1, k - 1)))
    c.frame(2, 2.7, 5, 4)
    c.frame(1, 1.7, 3, 3, RED)
    c.grid(11, 3.2, 3, 3, lambda r, k: (ORANGE, FILTER[r][k]))
    c.grid(18, 2.7, 4, 5, lambda r, k: (BLUE if (r, k) == (2, 3) else WHITE, filtered(r, k)))
    c.frame(18, 2.7, 1, 1, RED)
    c.arrow((8.4, 4.7), (10.6, 4.7))
    c.arrow((14.4, 4.7), (17.6, 4.7))
    c.notes(
        9,
        [
            "Blue: out[2][3] = 1 * 6 + 2 * 5 + 1 * 7 + 3 * 4 = 35.",
            "Red: at out[0][0], five of the nine pixels are outside.",
        ],
    )

with card(__file__, "halo", 32, 14.4) as c:
    c.title(1, 0.9, "The image, in tiles of 4 by 6")
    c.title(21, 0.9, "The block's shared tile, radius 2")

    def loaded(row: int, column: int) -> str:
        if 4 <= row < 8 and 0 <= column < 6:
            return BLUE
        if 2 <= row < 10 and column < 8:
            return ORANGE if column >= 0 else GREY
        return WHITE

    c.grid(3, 1.7, 10, 15, lambda r, k: (loaded(r, k), ""))
    c.grid(1, 3.7, 8, 2, lambda r, k: (GREY, 0))
    for top in (0, 4, 8):
        for left in (0, 6, 12):
            c.frame(3 + left, 1.7 + top, min(6, 15 - left), min(4, 10 - top))
    c.grid(21, 3.7, 8, 10, lambda r, k: (loaded(r + 2, k - 2), 0 if k < 2 else ""))
    c.frame(21, 3.7, 5, 5, RED)
    c.text(23.5, 6.2, "t")
    c.text(21, 2.6, "tile[0][0]", "left")
    c.arrow((21.5, 3), (21.5, 3.65))
    c.notes(
        12.7,
        [
            "Blue: what the block computes. Orange: its halo. Grey: halo outside the image.",
            "Thread (0, 0) computes the pixel t, from the red square.",
        ],
    )

with card(__file__, "strip", 27, 11.4) as c:
    c.title(1, 0.9, "A strip of 4 pixels, and one column of a filter of radius 1")
    for y in range(6):
        c.box(1, 2.7 + y, 4, 1, BLUE, f"pixel {y}")
        for s in range(4):
            is_used = 0 <= y - s <= 2
            c.box(
                8 + 4 * s,
                2.7 + y,
                4,
                1,
                ORANGE if is_used else WHITE,
                f"weight {y - s}" if is_used else "",
            )
        c.arrow((5.3, 3.2 + y), (7.7, 3.2 + y))
    c.text(3, 2.1, "read once")
    for s in range(4):
        c.text(10 + 4 * s, 2.1, f"sums[{s}]")
    c.notes(9.8, ["Each orange cell is a multiply-add: 12 of them, from 6 reads of the tile."])

with card(__file__, "stencil", 28, 10.6) as c:
    c.title(1, 0.9, "A block marches along z. One thread's seven cells:")

    def in_plane(row: int, column: int) -> str:
        distance = abs(row - 2) + abs(column - 2)
        return {0: BLUE, 1: ORANGE}.get(distance, GREY)

    for x, words, fill in ((1, "plane z - 1: below", GREEN), (19, "plane z + 1: above", PURPLE)):
        c.grid(x + 1, 1.9, 5, 5, lambda r, k: (WHITE, ""))
        c.box(x + 3, 3.9, 1, 1, fill)
        c.text(x + 3.5, 7.6, words)
        c.text(x + 3.5, 8.4, "in a register")
    c.grid(11, 1.9, 5, 5, lambda r, k: (in_plane(r, k), ""))
    c.text(13.5, 7.6, "plane z: own")
    c.text(13.5, 8.4, "in shared memory")
    c.arrow((19.6, 4.4), (16.4, 4.4))
    c.arrow((10.6, 4.4), (7.4, 4.4))
    c.notes(
        9.7,
        ["The arrows are the step to the next z, after which only the new cell above is loaded."],
    )

# A scene of 160 by 240 pixels, with edges in every direction.
scene = Figure(figsize=(2.4, 1.6), dpi=100, facecolor="#8ec9f0")
axes = scene.add_axes((0, 0, 1, 1), xlim=(0, 240), ylim=(160, 0))
axes.set_axis_off()
axes.add_patch(Circle((200, 34), 19, color="#ffd23f"))
axes.add_patch(Polygon([(70, 120), (140, 40), (175, 85), (195, 68), (240, 120)], color="#6b7a8f"))
axes.add_patch(Rectangle((0, 115), 240, 45, color="#4c9f50"))
axes.add_patch(Rectangle((25, 85), 60, 48, color="#f4e9d8"))
axes.add_patch(Polygon([(17, 85), (55, 52), (93, 85)], color="#b5382d"))
axes.add_patch(Rectangle((35, 103), 14, 30, color="#5a3825"))
axes.add_patch(Rectangle((60, 98), 16, 16, color="#27496d"))
for post in range(100, 236, 8):
    axes.add_patch(Rectangle((post, 126), 2, 20, color="#ffffff"))
axes.text(10, 26, "halo", size=15, weight="bold", color="#1f2328")
scene.savefig(Path(__file__).with_name("sample.png"), metadata={"Software": None})
