"""make kernel-times: times the test kernels on this GPU, and keeps the times in data/prediction."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

from kernels import PARTS, record_file


def write_record(part: str, gpu: str, hardware: str, printed: str) -> None:
    """`hardware` is nvidia-smi's line, and `printed` what the part's program prints with --time."""
    lines = [line.split() for line in printed.splitlines()]
    if wrong := [words[0] for words in lines if words[-1] == "disagrees"]:
        raise SystemExit(f"These differ in result from their job's first version: {wrong}")
    name, driver, clock = hardware.strip().split(", ")
    record = {
        "gpu": name,
        "driver": driver,
        "highest_clock": clock,
        "command": f"make kernel-times GPU={gpu}",
        "microseconds": {version: float(time) for version, time in lines},
    }
    record_file(part, gpu).write_text(json.dumps(record, indent=2) + "\n")


def main() -> None:
    programs, gpu = sys.argv[1:]
    query = ["--query-gpu=name,driver_version,clocks.max.sm", "--format=csv,noheader", "--id=0"]
    hardware = subprocess.check_output(["nvidia-smi", *query], text=True)
    if gpu.lower() not in hardware.lower().replace(" ", ""):
        raise SystemExit(f"This GPU is no {gpu}, but: {hardware.strip()}. Name it with GPU=.")
    for part in PARTS:
        printed = subprocess.check_output([Path(programs) / part, "--time"], text=True)
        write_record(part, gpu, hardware, printed)


if __name__ == "__main__":
    main()
