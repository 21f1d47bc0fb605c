"""Plots 256 counts for ./lab8: `plot_counts.py FORMAT FILE_NAME <counts >picture`."""

from __future__ import annotations

import os
import sys

import matplotlib
from matplotlib.figure import Figure

# Beyond this ratio of the largest count to the median, a linear axis would show a single bar.
MOST_FOR_LINEAR_AXIS = 100


def draw(counts: list[int], name: str) -> Figure:
    figure = Figure(figsize=(10, 4), layout="constrained")
    axes = figure.subplots()
    used = sorted(filter(None, counts))
    is_skewed = used[-1] > MOST_FOR_LINEAR_AXIS * used[len(used) // 2]
    axes.bar(range(len(counts)), counts, width=1, color="#0072b2", log=is_skewed)
    axes.set_title(f"The {sum(counts):,} bytes of {name}", parse_math=False)
    axes.set(xlabel="value", ylabel="count", xlim=(-2, 257), xticks=[*range(0, 256, 32), 255])
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def main() -> None:
    kind, path = sys.argv[1:]
    name = os.fsencode(os.path.basename(path)).decode(errors="replace")
    # With a fixed salt and no date, the same counts give the same file.
    matplotlib.rcParams["svg.hashsalt"] = "counts"
    figure = draw([int(line) for line in sys.stdin], name)
    figure.savefig(sys.stdout.buffer, format=kind, dpi=100, metadata={"Date": None})


if __name__ == "__main__":
    main()
