"""Prints the predicted times of `make bench`, and says where the student's file stands."""

from __future__ import annotations

import argparse
import textwrap
from pathlib import Path
from statistics import geometric_mean

from bench_ladders import Ladder, Row, ladders_of
from bench_report import YOURS, Report, figure_text, load, measured
from bench_tables import place_among, print_table
from prediction_words import duration_text, gpu_text, limit_text


def cells_of(row: Row, ladder: Ladder, library: Row | None) -> list[str]:
    cells = [
        f"  {row.name}",
        duration_text(row.microseconds)
        + ("*" if row.prediction and row.prediction["sampled"] else " "),
        figure_text(ladder.throughput(row.microseconds)),
        *([f"{library.microseconds / row.microseconds:.2f}"] if library else []),
    ]
    if not row.prediction:
        return [*cells, "", f"not predicted: recorded on {row.recorded_on}"]
    return [*cells, f"{row.prediction['occupancy']:.0%}", limit_text(row.prediction["bound"])]


def print_ladder(ladder: Ladder, gpu: str) -> None:
    """A share is given only of a library that was timed on the same GPU."""
    library = next((row for row in ladder.libraries if row.recorded_on == gpu), None)
    share = ["share"] if library else []
    rows = [[ladder.size, "predicted ", ladder.unit, *share, "occupancy", "limited by"]]
    rows += [cells_of(row, ladder, library) for row in ladder.libraries + ladder.rows]
    width = max(len(row[-1]) for row in rows)
    print()
    print_table([[*row[:-1], row[-1].ljust(width)] for row in rows])


def place_yours(ladders: list[Ladder], gpu: str) -> str:
    """By the sizes at which the student's file was predicted, among rungs of the same GPU."""
    times = [
        {row.name: row.microseconds for row in ladder.rows if row.recorded_on in ("", gpu)}
        for ladder in ladders
    ]
    times = [each for each in times if YOURS in each and len(each) > 1]
    if not times:
        return ""
    speeds = {
        name: 1 / geometric_mean(each[name] for each in times)
        for name in times[0]
        if all(name in each for each in times)
    }
    steps = [(name, speed) for name, speed in speeds.items() if name[0].isdigit()]
    return f"Predicted: {place_among(speeds[YOURS], steps)}" if steps else ""


def print_reasons(report: Report) -> None:
    for result in measured(report):
        sizes_by_reason: dict[str, list[str]] = {}
        for prediction in result["predictions"]:
            if "unavailable" in prediction:
                sizes_by_reason.setdefault(prediction["unavailable"], []).append(prediction["size"])
        for reason, sizes in sizes_by_reason.items():
            text = f"{result['name']} cannot be predicted at {' or '.join(sizes)}. {reason}"
            print(textwrap.fill(text, 100, subsequent_indent="    "))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="the JSON of `make bench` with no GPU")
    parser.add_argument("--recorded", type=Path, help="a folder of reports from GPUs")
    options = parser.parse_args()
    report = load(options.report)
    if not report.get("sizes") or "gpu" not in report:
        print("No file was run for a prediction, so there are no predicted times.")
        return
    ladders = ladders_of(report, options.recorded)
    gpu = report["gpu"].get("name", "")
    print(f"\nPredicted times on {gpu_text(report['gpu'])}. No GPU ran these files.")
    for ladder in ladders:
        print_ladder(ladder, gpu)
    print()
    if any(row.prediction and row.prediction["sampled"] for x in ladders for row in x.rows):
        print("* is predicted from a sample of the blocks, whose values are not checked.")
    print_reasons(report)
    if place := place_yours(ladders, gpu):
        print(place)


if __name__ == "__main__":
    main()
