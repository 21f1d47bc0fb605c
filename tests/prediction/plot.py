"""Draws predicted against measured times, from the JSON that accuracy.py writes for each part."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure
from scores import CLOSE_FACTOR, Timing

STYLES = {
    "tuning": ("kernels used in tuning", {"marker": "o", "s": 14, "color": "#afb8c1"}),
    "rungs": ("rungs of the ladders", {"marker": "^", "s": 22, "color": "#0072b2"}),
    "held_out": ("kernels put aside", {"marker": "o", "s": 26, "color": "#d55e00"}),
}
TICKS = {1e1: "10 µs", 1e2: "100 µs", 1e3: "1 ms", 1e4: "10 ms", 1e5: "100 ms", 1e6: "1 s"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds a PART.json for each part")
    parser.add_argument("picture", type=Path)
    options = parser.parse_args()

    figure = Figure(figsize=(6.8, 6.4))
    axes = figure.add_subplot(xscale="log", yscale="log", aspect="equal")
    times = []
    for part, (label, style) in STYLES.items():
        result = json.loads((options.folder / f"{part}.json").read_text())
        timings = [Timing(**each) for each in result["timings"]]
        measured = [timing.measured for timing in timings]
        predicted = [timing.predicted for timing in timings]
        axes.scatter(measured, predicted, label=label, linewidths=0, alpha=0.85, **style)
        times += measured + predicted

    ends = [min(times) / 2, max(times) * 2]
    axes.fill_between(
        ends,
        [end / CLOSE_FACTOR for end in ends],
        [end * CLOSE_FACTOR for end in ends],
        color="#eaeef2",
        zorder=0,
        label=f"within a factor of {CLOSE_FACTOR}",
    )
    axes.plot(ends, ends, color="#57606a", linewidth=0.6, zorder=0.5)
    axes.set_xticks(list(TICKS), list(TICKS.values()))
    axes.set_yticks(list(TICKS), list(TICKS.values()))
    axes.set(xlim=ends, ylim=ends, xlabel="measured on an H100", ylabel="predicted with no GPU")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(options.picture, dpi=110, facecolor="white", bbox_inches="tight")


if __name__ == "__main__":
    main()
