"""What the handouts' figures are drawn with: cells, boxes and arrows on a white card.

A unit is the side of one cell. x runs to the right and y runs down, as in a matrix.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Rectangle

Point = tuple[float, float]

INCHES_PER_UNIT = 0.3
INK = "#1f2328"
LINE = "#8c959f"
WHITE = "#ffffff"
GREY = "#eaeef2"
BLUE = "#a9d3f5"
ORANGE = "#ffcf8f"
GREEN = "#a8e0c5"
PURPLE = "#ddc3f0"
RED = "#cf222e"
COLOURS = [BLUE, ORANGE, GREEN, PURPLE]

# With a fixed salt and no date, drawing a figure again gives the same file.
matplotlib.rcParams["svg.hashsalt"] = "figures"


class Card:
    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure(figsize=(width * INCHES_PER_UNIT, height * INCHES_PER_UNIT))
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        self.axes.set_axis_off()

    def text(
        self, x: float, y: float, words: object, align: str = "center", colour: str = INK
    ) -> None:
        self.axes.text(x, y, str(words), ha=align, va="center", size=9.5, color=colour)

    def title(self, x: float, y: float, words: str) -> None:
        self.axes.text(x, y, words, va="center", size=10, weight="bold", color=INK)

    def box(
        self, x: float, y: float, width: float, height: float, fill: str, words: object = ""
    ) -> None:
        self.axes.add_patch(Rectangle((x, y), width, height, fc=fill, ec=LINE, lw=0.6))
        self.text(x + width / 2, y + height / 2, words)

    def frame(self, x: float, y: float, width: float, height: float, colour: str = INK) -> None:
        self.axes.add_patch(Rectangle((x, y), width, height, fill=False, ec=colour, lw=1.5))

    def row(
        self, x: float, y: float, cells: Iterable[tuple[str, object]], width: float = 1
    ) -> None:
        """Each cell is its colour and its words."""
        for i, (fill, words) in enumerate(cells):
            self.box(x + i * width, y, width, 1, fill, words)

    def grid(
        self,
        x: float,
        y: float,
        height: int,
        width: int,
        cell: Callable[[int, int], tuple[str, object]],
    ) -> None:
        """`cell` gives the colour and the words for a row and a column."""
        for row in range(height):
            self.row(x, y + row, [cell(row, column) for column in range(width)])

    def notes(self, y: float, lines: Iterable[str]) -> None:
        for i, line in enumerate(lines):
            self.text(1, y + 0.8 * i, line, "left")

    def arrow(self, start: Point, end: Point, colour: str = INK, style: str = "-|>") -> None:
        self.axes.add_patch(
            FancyArrowPatch(
                start, end, arrowstyle=style, mutation_scale=9, color=colour, shrinkA=0, shrinkB=0
            )
        )

    def span(self, left: float, right: float, y: float, words: str) -> None:
        """A measuring line, with words under it."""
        self.arrow((left + 0.05, y), (right - 0.05, y), style="<|-|>")
        self.text((left + right) / 2, y + 0.55, words)


@contextmanager
def card(script: str, name: str, width: float, height: float) -> Iterator[Card]:
    """Writes name.svg beside the script. Its white ground makes it clear on a dark page too."""
    drawn = Card(width, height)
    yield drawn
    path = Path(script).with_name(f"{name}.svg")
    drawn.figure.savefig(path, facecolor=WHITE, metadata={"Date": None, "Creator": None})
