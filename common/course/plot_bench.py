"""Draws a benchmark's JSON: each file's speed as a share of the peer's, a panel for each size."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

Report = dict[str, Any]

PEER_COLOUR = "#999999"
SOLUTION_COLOUR = "#0072b2"
STUDENT_COLOUR = "#e69f00"


def draw_size(axes: Axes, report: Report, index: int) -> None:
    results = [result for result in report["results"] if result["timings"]]
    timings = [result["timings"][index] for result in results]
    colours = {report["peer"]["name"]: PEER_COLOUR, "yours": STUDENT_COLOUR}
    bars = axes.barh(
        [result["name"] for result in results],
        [timing["share_of_peer"] for timing in timings],
        color=[colours.get(result["name"], SOLUTION_COLOUR) for result in results],
    )
    axes.bar_label(bars, [f"{timing['throughput']:.1f}" for timing in timings], padding=3)
    axes.set_title(timings[0]["size"])
    axes.margins(x=0.17)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)


def draw(report: Report) -> Figure:
    size_count = len(report["results"][0]["timings"])
    height = 1.3 + 0.35 * len(report["results"])
    figure = Figure(figsize=(1.5 + 3 * size_count, height), layout="constrained")
    panels = figure.subplots(1, size_count, sharex=True, sharey=True, squeeze=False)[0]
    for index, axes in enumerate(panels):
        draw_size(axes, report, index)
    panels[0].invert_yaxis()
    figure.suptitle(f"Lab {report['lab']}, {report['title']}, on {report['hardware']['gpu']}")
    figure.supxlabel(
        f"Share of the speed of {report['peer']['name']}; labels in {report['unit']}",
        fontsize="medium",
    )
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="the JSON of `make bench`")
    parser.add_argument("picture", type=Path, help="the file to draw, such as lab3.png")
    options = parser.parse_args()
    draw(json.loads(options.report.read_text())).savefig(options.picture, dpi=120)


if __name__ == "__main__":
    main()
