"""Draws the JSON of `make compare`: three ways to count time, and where the largest run's goes."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from results import CONTESTS, MEASURES, Report, label

STYLES = [("#555555", "s"), ("#009e73", "o"), ("#d55e00", "^")]
PHASES = {"start_up_ms": "#0072b2", "transfers_ms": "#e69f00", "kernel_ms": "#cc79a7"}


def draw_contest(axes: Axes, report: Report, key: str) -> None:
    notes = []
    for series, (colour, marker) in zip(report["series"], STYLES):
        times = {point["size"]: point[key] for point in series["points"]}
        line = ":" if series["kind"] == "simulator" else "-"
        axes.loglog(
            list(times),
            list(times.values()),
            line,
            color=colour,
            marker=marker,
            markersize=4,
            label=label(series),
        )
        if series["beats_cpu_from"]:
            size = series["beats_cpu_from"][key]
            notes.append(f"{series['name']} " + (f"pays from {size:,}" if size else "does not pay"))
            if size:
                axes.plot(size, times[size], "o", markersize=13, fillstyle="none", color=colour)
    axes.set_title(
        f"{MEASURES[key].capitalize()}\n{'; '.join(notes) or 'no GPU ran'}", fontsize="medium"
    )
    axes.set(xlabel="elements", ylabel="milliseconds")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.grid(alpha=0.25)


def draw_split(axes: Axes, report: Report) -> None:
    names = [
        series["name"]
        + {"gpu": "", "cpu": "\n(no GPU)", "simulator": "\n(simulated)"}[series["kind"]]
        for series in report["series"]
    ]
    points = [series["points"][-1] for series in report["series"]]
    height = 0.8 / len(PHASES)
    for index, (key, colour) in enumerate(PHASES.items()):
        rows = [row + (index - 1) * height for row in range(len(points))]
        times = [point[key] for point in points]
        bars = axes.barh(rows, times, height, color=colour, label=MEASURES[key])
        axes.bar_label(bars, [f"{time:.2f}" for time in times], padding=3, fontsize="small")
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()
    axes.margins(x=0.18)
    axes.set_title(f"Where the time goes\nat {points[0]['size']:,} elements", fontsize="medium")
    axes.set_xlabel("milliseconds")
    axes.legend(frameon=False, loc="upper right")


def draw(report: Report) -> Figure:
    figure = Figure(figsize=(10, 8), layout="constrained")
    *contests, split = figure.subplots(2, 2).flat
    for axes, key in zip(contests, CONTESTS):
        draw_contest(axes, report, key)
    draw_split(split, report)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(f"Vector add: the best of {report['runs']} runs")
    # An empty label keeps the room for the legend.
    figure.supxlabel("\n" * len(report["series"]))
    figure.legend(*contests[0].get_legend_handles_labels(), loc="lower center", frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="the JSON of `make compare`")
    parser.add_argument("picture", type=Path, help="the file to draw, such as compare.png")
    options = parser.parse_args()
    draw(json.loads(options.report.read_text())).savefig(options.picture, dpi=100)


if __name__ == "__main__":
    main()
