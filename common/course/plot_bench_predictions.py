"""Draws the predicted times of `make bench`: the ladder at each size, and a roofline."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any, Dict

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bench_ladders import Ladder, Row, ladders_of
from bench_report import YOURS, Report, load
from plot_bench import REFERENCE_STYLE, YOUR_STYLE, draw_roof, rung_style
from prediction_words import duration_text, gpu_text, limit_text

Styles = Dict[str, Dict[str, Any]]  # by the name of a row

LIBRARY_STYLES = [{"color": "black", "marker": "x"}, {"color": "#777777", "marker": "+"}]


def styles_of(names: list[str]) -> Styles:
    steps = [name for name in names if name[0].isdigit()]
    styles = {name: YOUR_STYLE if name == YOURS else REFERENCE_STYLE for name in names}
    return {**styles, **{name: rung_style(i, len(steps)) for i, name in enumerate(steps)}}


def library_label(row: Row) -> str:
    return f"{row.name}, recorded on {row.recorded_on}"


def bar_label(row: Row) -> str:
    if not row.prediction:
        return f"{duration_text(row.microseconds)}, recorded"
    return f"{duration_text(row.microseconds)}: {limit_text(row.prediction['bound'])}"


def draw_ladder(axes: Axes, ladder: Ladder, styles: Styles) -> None:
    rows = {row.name: row for row in ladder.rows}
    longest = max(ladder.throughput(row.microseconds) for row in ladder.rows + ladder.libraries)
    for place, (name, style) in enumerate(styles.items()):
        row = rows.get(name)
        speed = ladder.throughput(row.microseconds) if row else 0
        hatch = "//" if row and row.recorded_on else ""
        axes.barh(place, speed, color=style["color"], hatch=hatch, edgecolor="white")
        axes.text(
            speed + 0.015 * longest,
            place,
            bar_label(row) if row else "cannot be predicted",
            va="center",
            fontsize="small",
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 1},
        )
    for row, style in zip(ladder.libraries, LIBRARY_STYLES):
        speed = ladder.throughput(row.microseconds)
        axes.axvline(speed, color=style["color"], linestyle="--", linewidth=1.2, zorder=2)
    axes.set_yticks(range(len(styles)), list(styles))
    axes.set(xlim=(0, 1.75 * longest), ylim=(len(styles) - 0.4, -0.6))
    axes.set(xlabel=f"predicted {ladder.unit}")
    marks = [f"{row.name}: {duration_text(row.microseconds)}, recorded" for row in ladder.libraries]
    axes.set_title("\n".join([ladder.size, *marks[:1]]), fontsize="medium")


def draw_points(axes: Axes, ladder: Ladder, styles: Styles, place: float, work: float) -> None:
    """The height of each is the billions of `work` that it does in a second."""
    points = [(row, row.name, styles[row.name]) for row in ladder.rows]
    points += [(x, library_label(x), style) for x, style in zip(ladder.libraries, LIBRARY_STYLES)]
    labelled = axes.get_legend_handles_labels()[1]
    for row, label, style in points:
        axes.plot(
            place,
            work / row.microseconds / 1e3,
            **{"markersize": 6, **style, "linestyle": "none"},
            label="" if label in labelled else label,
        )


def draw_roofline(axes: Axes, ladders: list[Ladder], styles: Styles, gpu: Any) -> None:
    """As on a GPU, a size's place along the roof comes from the least bytes that it must move."""
    intensities = [ladder.flops / ladder.least_bytes for ladder in ladders]
    for ladder, intensity in zip(ladders, intensities):
        draw_points(axes, ladder, styles, intensity, ladder.flops)
    bandwidth, peak = gpu["peak_gbytes_per_second"], gpu["peak_gflops"]
    roof = f"roof: {bandwidth:,.0f} GB/s, and {peak / 1000:.1f} TFLOP/s in float"
    draw_roof(axes, intensities, bandwidth, peak, roof)
    axes.set(title="Predicted roofline", ylabel="predicted GFLOP/s")


def draw_memory_roof(axes: Axes, ladders: list[Ladder], styles: Styles, gpu: Any) -> None:
    """Work with no FLOPs lies under the roofline's memory side, so that is all that is drawn."""
    for place, ladder in enumerate(ladders):
        draw_points(axes, ladder, styles, place, ladder.least_bytes)
    bandwidth = gpu["peak_gbytes_per_second"]
    axes.axhline(bandwidth, color="#999999", label=f"roof: {bandwidth:,.0f} GB/s", zorder=0)
    axes.set_xticks(range(len(ladders)), [ladder.size for ladder in ladders])
    axes.set(xlim=(-0.5, len(ladders) - 0.5), yscale="log", ylabel="predicted GB/s")
    axes.set(title="Predicted roofline: with no FLOPs, only its memory side counts")


def draw(report: Report, ladders: list[Ladder]) -> Figure:
    predicted = [result["name"] for result in report["results"] if not result["skipped"]]
    recorded = [row.name for ladder in ladders for row in ladder.rows if row.recorded_on]
    styles = styles_of(list(dict.fromkeys(recorded + predicted)))
    heights = [1.3 + 0.27 * len(styles), max(3.4, 0.8 + 0.2 * len(styles))]
    width = max(10, 1.8 + 4.8 * len(ladders))
    figure = Figure(figsize=(width, 0.6 + sum(heights)), layout="constrained")
    is_sampled = any(
        row.prediction and row.prediction["sampled"] for x in ladders for row in x.rows
    )
    figure.suptitle(
        f"Lab {report['lab']}, {report['title']}: predicted for {gpu_text(report['gpu'])}"
        + (", from samples of the blocks" if is_sampled else "")
    )
    upper, lower = figure.subfigures(2, 1, height_ratios=heights, squeeze=False)[:, 0]
    panels = upper.subplots(1, len(ladders), sharey=True, squeeze=False)[0]
    for axes, ladder in zip(panels, ladders):
        draw_ladder(axes, ladder, styles)
    key: dict[str, Any] = {
        library_label(row): Line2D([], [], color=style["color"], linestyle="--")
        for ladder in ladders
        for row, style in zip(ladder.libraries, LIBRARY_STYLES)
    }
    for row in (row for ladder in ladders for row in ladder.rows if row.recorded_on):
        hatched = Patch(facecolor="#999999", edgecolor="white", hatch="//")
        key[f"a rung, recorded on {row.recorded_on}"] = hatched
    if key:
        upper.legend(key.values(), key, loc="outside lower center", ncols=2, frameon=False)
    draw_lower = draw_roofline if all(ladder.flops for ladder in ladders) else draw_memory_roof
    axes = lower.add_subplot()
    draw_lower(axes, ladders, styles, report["gpu"])
    axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5), frameon=False, fontsize="small")
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="the JSON of `make bench` with no GPU")
    parser.add_argument("picture", type=Path, help="the file to draw, such as lab3.png")
    parser.add_argument("--recorded", type=Path, help="a folder of reports from GPUs")
    options = parser.parse_args()
    report = load(options.report)
    if report["device"] != "sim":
        parser.error(f"{options.report} holds times from a GPU. plot_bench.py draws those.")
    if ladders := ladders_of(report, options.recorded):
        draw(report, ladders).savefig(options.picture, dpi=100)
    else:
        print("Nothing was predicted, so no picture is drawn.")


if __name__ == "__main__":
    main()
