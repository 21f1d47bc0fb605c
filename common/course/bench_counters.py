"""`make bench` without a GPU: grades each file, and keeps its counters and predicted times."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from bench_report import Report, Result

MOST_JOBS = 8  # to spare a shared login node
GPU_FIELDS = ("gpu", "name", "measured", "peak_gflops", "peak_gbytes_per_second")


def grade(options: argparse.Namespace, file: str) -> Report:
    """The grader's report, and with a GPU's name also the fields of its report on predictions."""
    print(f"  {'predict' if options.gpu else 'count':8} {file}\n", end="", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        path, predicted = Path(folder, "grade.json"), Path(folder, "predictions.json")
        command = [options.grader, "--json", path, "--seed", "1", "--builds", options.builds]
        if options.gpu:
            command += ["--gpu", options.gpu, "--predict", predicted, "--sizes", options.sizes]
        command += [options.lab, options.rubric, file]
        run = subprocess.run(
            command, env={**os.environ, "LAB_DEVICE": "sim"}, capture_output=True, check=False
        )
        report: Report = {}
        for each in [path, predicted] if options.gpu else [path]:
            if not each.exists() or not each.read_bytes():
                sys.exit(run.stderr.decode(errors="replace"))
            report.update(json.loads(each.read_bytes()))
    return report


def prediction_of(call: Report) -> Result:
    """Registers and occupancy are those of the kernel that takes longest."""
    if "unavailable" in call:
        return {"size": call["case"], "unavailable": call["unavailable"]}
    kernels = [launch["prediction"] for launch in call["launches"]]
    longest: Report = max(kernels, key=lambda kernel: kernel["microseconds"], default={})
    return {
        "size": call["case"],
        **{field: call[field] for field in ("gpu", "microseconds", "bound", "sampled")},
        **{field: longest.get(field, 0) for field in ("registers", "occupancy")},
    }


def add_predictions(report: Report, graded: list[Report]) -> None:
    for result, each in zip(report["results"], graded):
        result["predictions"] = list(map(prediction_of, each["predictions"]))
    calls = [call for each in graded for call in each["predictions"]]
    fullest: Report = max(calls, key=lambda call: "name" in call, default={})
    report["title"] = graded[0]["title"]
    report["gpu"] = {field: fullest[field] for field in GPU_FIELDS if field in fullest}
    report["sizes"] = [
        {"size": call["case"], "bytes": call["least_bytes"], "flops": call["least_flops"]}
        for call in max((each["predictions"] for each in graded), key=len)
    ]


def result_of(name: str, file: str, graded: Report) -> Result:
    errors = [finding["kind"] for finding in graded["findings"] if finding["severity"] == "error"]
    skipped = None
    if "not-implemented" in errors:
        skipped = "it writes no result yet. Fill in its TODOs first."
    elif errors:
        skipped = f"it fails the grader with {errors[0]}. `make grade` says where."
    elif graded["counters"] is None or not graded["passed"]:
        skipped = "the simulator cannot run it."
    counters = None if skipped else graded["counters"]
    return {"name": name, "file": file, "skipped": skipped, "counters": counters}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grader", required=True)
    parser.add_argument("--json", type=Path, required=True)
    parser.add_argument("--gpu", default="", help="to predict times for; by default none")
    parser.add_argument("--sizes", default="", help="in place of the lab's predicted sizes")
    parser.add_argument("--builds", default="", help="a folder that keeps what is compiled")
    parser.add_argument("lab")
    parser.add_argument("rubric")
    parser.add_argument("entries", nargs="+", metavar="NAME FILE")
    options = parser.parse_args()
    names, files = options.entries[::2], options.entries[1::2]
    with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), MOST_JOBS)) as pool:
        graded = list(pool.map(partial(grade, options), files))
    results = list(map(result_of, names, files, graded))
    report = {"format": 1, "lab": int(options.lab), "device": "sim", "results": results}
    if options.gpu:
        add_predictions(report, graded)
    options.json.write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
