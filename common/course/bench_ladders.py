"""Sets the predicted times of `make bench` beside those that were recorded on a GPU.

The library is compiled already, so it cannot be predicted, and its time always comes from a record.
So do the rungs' times in a copy of the course that has no solutions.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench_report import YOURS, Report, is_peer, load, measured, rungs


@dataclass
class Row:
    name: str
    microseconds: float
    recorded_on: str = ""  # the GPU, or nothing for a prediction
    prediction: Any = None


@dataclass
class Ladder:
    """All that is known of one size."""

    size: str
    least_bytes: float
    flops: float
    unit: str
    rows: list[Row]
    libraries: list[Row]
    own_work: float = 0  # of one run, where the unit is the lab's own, such as tokens/s

    def throughput(self, microseconds: float) -> float:
        work = {"TFLOP/s": self.flops / 1e6, "GB/s": self.least_bytes / 1e3}
        return work.get(self.unit, 1e6 * self.own_work) / microseconds


def is_same_size(predicted: Any, recorded: Any) -> bool:
    """A case 4096-back is recorded as "4096 back", and some labs record fewer sides."""
    sides, *words = predicted["size"].split("-")
    their_sides, *their_words = re.split("[ -]", recorded["size"])
    return (
        predicted["bytes"] == recorded["bytes"]
        and not recorded.get("cached")
        and (sides == their_sides or sides.count("x") != their_sides.count("x"))
        and set(words) <= set(their_words)
    )


def records_of(report: Report, folder: Path | None) -> list[Report]:
    """The lab's timed runs, with those of the predicted GPU first. Sweeps are left out."""
    paths = sorted(folder.rglob(f"lab{report['lab']}_*.json")) if folder else []
    timed = [each for each in map(load, paths) if each["device"] == "gpu" and not each.get("seed")]
    return sorted(timed, key=lambda each: each["hardware"]["gpu"] != report["gpu"].get("name"))


def ladder_at(report: Report, index: int, records: list[Report]) -> Ladder:
    size = report["sizes"][index]
    predictions = [(result["name"], result["predictions"][index]) for result in measured(report)]
    rows = [
        Row(name, prediction["microseconds"], prediction=prediction)
        for name, prediction in predictions
        if "unavailable" not in prediction
    ]
    unit = records[0]["unit"] if records and size["flops"] else "GB/s"
    ladder = Ladder(size["size"], size["bytes"], size["flops"], unit, rows, [])
    places = (
        (record, place)
        for record in records
        for place, theirs in enumerate(record["sizes"])
        if is_same_size(size, theirs)
    )
    record, place = next(places, (None, 0))
    if record is None:
        return ladder

    def recorded(results: list[Any]) -> list[Row]:
        gpu = record["hardware"]["gpu"]
        return [Row(x["name"], 1000 * x["timings"][place]["median_ms"], gpu) for x in results]

    ladder.flops, ladder.unit = record["sizes"][place]["flops"], record["unit"]
    if ladder.unit not in ("TFLOP/s", "GB/s"):
        timing = record["results"][0]["timings"][place]
        ladder.own_work = timing["throughput"] * timing["median_ms"] / 1000
    ladder.libraries = recorded(list(filter(is_peer, measured(record))))
    if all(result["name"] == YOURS for result in report["results"]):
        ladder.rows = recorded(rungs(record)) + rows
    return ladder


def ladders_of(report: Report, folder: Path | None) -> list[Ladder]:
    """One for each size at which anything was predicted."""
    if not report.get("sizes"):
        return []
    records = records_of(report, folder)
    every = [ladder_at(report, index, records) for index in range(len(report["sizes"]))]
    return [ladder for ladder in every if any(row.prediction for row in ladder.rows)]
