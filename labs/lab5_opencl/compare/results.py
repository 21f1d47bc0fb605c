"""What the timings of `make compare` mean: the series' names, and where a GPU starts to pay."""

from __future__ import annotations

from typing import Any, Dict

Series = Dict[str, Any]
Report = Dict[str, Any]

MEASURES = {
    "process_ms": "whole process",
    "start_up_ms": "start-up",
    "transfers_ms": "transfers",
    "kernel_ms": "kernel alone",
    "transfers_and_kernel_ms": "transfers and kernel",
}
# The three ways to count a GPU's cost, the fullest first.
CONTESTS = ["process_ms", "transfers_and_kernel_ms", "kernel_ms"]


def label(series: Series) -> str:
    remark = {"gpu": "", "cpu": " (no GPU)", "simulator": " (simulated: not GPU time)"}
    return f"{series['name']} on {series['device']}{remark[series['kind']]}"


def break_even(series: Series, cpu: Series) -> dict[str, int | None] | None:
    """For each contest, the size from which the GPU wins at every size. None for what is no GPU."""
    if series["kind"] != "gpu":
        return None
    sizes: dict[str, int | None] = dict.fromkeys(CONTESTS)
    for key in CONTESTS:
        for own, loop in reversed(list(zip(series["points"], cpu["points"]))):
            if own[key] >= loop[key]:
                break
            sizes[key] = own["size"]
    return sizes


def table(series: Series) -> list[str]:
    columns = list(MEASURES)[:4]
    lines = [
        label(series),
        f"{'elements':>12}" + "".join(f"{MEASURES[key]:>15}" for key in columns),
    ]
    for point in series["points"]:
        lines.append(f"{point['size']:>12,}" + "".join(f"{point[key]:>15.4f}" for key in columns))
    return [*lines, ""]


def summary(report: Report) -> str:
    lines = [f"Vector add, in milliseconds. Each figure is the best of {report['runs']} runs.", ""]
    for series in report["series"]:
        lines += table(series)
    gpus = [series for series in report["series"] if series["beats_cpu_from"]]
    for series in gpus:
        lines.append(f"{label(series)} beats the CPU loop")
        for key, size in series["beats_cpu_from"].items():
            largest = series["points"][-1]["size"]
            verdict = f"from {size:,} elements on" if size else f"not yet at {largest:,} elements"
            lines.append(f"  {MEASURES[key] + ':':22}{verdict}")
    if not gpus:
        lines.append("No GPU ran, so this says nothing on where one starts to pay.")
    return "\n".join(lines) + "\n"
