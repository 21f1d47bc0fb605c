"""Times the three programs of `make compare`, and writes compare.json and compare.txt."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from results import MEASURES, Series, break_even, summary

RUNS = 5
MAX_SIZE = 2**28
GPU_SIZES = [4**power for power in range(5, 14)]
SIMULATOR_SIZES = GPU_SIZES[:7]
PROGRAMS = {"cpu": "CPU loop", "cuda": "CUDA", "opencl": "OpenCL"}


def parse_sizes(text: str) -> list[int]:
    words = text.split()
    for word in words:
        if not (
            word.isascii() and word.isdigit() and len(word) < 20 and 1 <= int(word) <= MAX_SIZE
        ):
            sys.exit(
                f'SIZES has "{word}". Give whole numbers from 1 to {MAX_SIZE}, with spaces between '
                "them, as in SIZES='1000 1000000'."
            )
    return sorted(set(map(int, words)))


def run_once(program: Path, size: int) -> dict[str, Any]:
    start = time.perf_counter()
    result = subprocess.run([str(program), str(size)], capture_output=True, text=True, check=False)
    process_ms = 1000 * (time.perf_counter() - start)
    if result.returncode != 0:
        cause = result.stderr.strip() or f"It ended with status {result.returncode}."
        sys.exit(f"{PROGRAMS[program.name]} failed at {size} elements:\n{cause}")
    run: dict[str, Any] = json.loads(result.stdout.splitlines()[-1])
    run["process_ms"] = process_ms
    run["transfers_and_kernel_ms"] = run["transfers_ms"] + run["kernel_ms"]
    return run


def measure(folder: Path, sizes: list[int]) -> list[Series]:
    # This first run is not timed. It names the device, and fills the caches of compiled kernels.
    series = {}
    for program, name in PROGRAMS.items():
        run = run_once(folder / program, 1)
        series[program] = {"name": name, "device": run["device"], "kind": run["kind"], "points": []}
    has_simulator = any(each["kind"] == "simulator" for each in series.values())
    for size in sizes or (SIMULATOR_SIZES if has_simulator else GPU_SIZES):
        print(f"  time     {size} elements", file=sys.stderr, flush=True)
        # In turns, so that a busy spell on the machine falls on all three.
        rounds = [{each: run_once(folder / each, size) for each in PROGRAMS} for _ in range(RUNS)]
        for program, each in series.items():
            runs = [one[program] for one in rounds]
            if any(run["device"] != each["device"] for run in runs):
                sys.exit(f"{each['name']} left {each['device']} at {size} elements. Try again.")
            best = {key: round(min(run[key] for run in runs), 6) for key in MEASURES}
            each["points"].append({"size": size, **best})
    return list(series.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the programs, and takes the results")
    parser.add_argument("--sizes", default="", help="numbers of elements, with spaces between")
    options = parser.parse_args()
    series = measure(options.folder, parse_sizes(options.sizes))
    for each in series:
        each["beats_cpu_from"] = break_even(each, series[0])
    report = {"format": 1, "runs": RUNS, "series": series}
    (options.folder / "compare.json").write_text(json.dumps(report, indent=1) + "\n")
    (options.folder / "compare.txt").write_text(summary(report))
    print(f"\n{summary(report)}\nWritten: {options.folder}/compare.txt and compare.json")


if __name__ == "__main__":
    main()
