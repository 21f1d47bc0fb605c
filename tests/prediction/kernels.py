"""The test kernels' times: as recorded on a GPU, and as the simulator predicts them."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from pathlib import Path

from scores import Timing

ROOT = Path(__file__).resolve().parents[2]
PARTS = ("tuning", "held_out")


def record_file(part: str, gpu: str) -> Path:
    return ROOT / "data" / "prediction" / f"{part}_{gpu}.json"


def predict_kernels(build: Path, part: str, gpu: str, names: list[str]) -> list[Timing]:
    """Predicts the named jobs or versions of a part, or with no names all of it."""
    measured = json.loads(record_file(part, gpu).read_text())["microseconds"]
    known = {*measured, *(name.partition("/")[0] for name in measured)}
    if unknown := sorted(set(names) - known):
        raise SystemExit(f"{record_file(part, gpu)} has no job or version {', '.join(unknown)}.")

    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        simrun = [build / "sim" / "simrun", "--sample", "--gpu", gpu, "--json", report]
        run = subprocess.run(
            [*simrun, build / "accuracy" / part, *names],
            env={**os.environ, "LAB_SIM_UNCHECKED": "1"},
            capture_output=True,
            text=True,
            check=False,
        )
        if run.returncode != 0:
            raise SystemExit(f"The kernels failed on the simulator:\n{run.stderr}")
        launches = json.loads(report.read_text())["launches"]

    launched = run.stdout.split()
    if len(launched) != len(launches) or not (
        set(launched) <= set(measured) if names else set(launched) == set(measured)
    ):
        raise SystemExit(f"The kernels differ from {record_file(part, gpu)}. Try make kernel-times")
    timings = []
    for name, launch in zip(launched, launches):
        prediction = launch["prediction"]
        if "unavailable" in prediction:
            raise SystemExit(f"{name} has no prediction. {prediction['unavailable']}")
        job, _, version = name.partition("/")
        timings.append(
            Timing(job, version, measured[name], prediction["microseconds"], prediction["bound"])
        )
    return timings
