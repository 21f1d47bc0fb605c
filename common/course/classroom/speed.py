"""The speed score, from the program behind `make bench`. One submission has the GPU at a time.

The reference is timed in a process of its own, so that no submission sees it. Every process also
times the vendor's library, and speeds are taken relative to that, so a drifting clock cancels out.
"""

from __future__ import annotations

import json
import statistics
import struct
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from classroom import RefusalError
from classroom.grading import Grader, write_files
from classroom.rows import Row
from classroom.settings import Settings
from classroom.store import digest_of, write_whole

COMPILE_SECONDS = 300
LEAST_MEMORY_MB = 8192  # The driver and cuBLAS alone take over a gigabyte.
# As WardenReport::End in common/grader/warden/report.h.
ENDS = ["no start", "", "the limit on time", "the limit on memory", "the limit on processes"]


class TimingError(Exception):
    """A failure of ours, and not of the submission."""


@dataclass
class Run:
    limit: str  # that ended it, or nothing
    fault: str  # whatever went wrong, or nothing


@dataclass
class Timing:
    shares: dict[str, float]  # of the vendor library's speed, by size
    fault: str = ""  # of the submission, when there are none
    gpu: str = ""


@dataclass
class Timer:
    grader: Grader
    program: Path
    script: Path  # builds a submission as a shared library
    settings: Settings
    scratch: Path

    def confine(self, command: list[str], shown: list[Path], output: Path, is_build: bool) -> Run:
        """Runs it under the warden."""
        sandbox = self.grader.sandbox
        sandbox = replace(sandbox, memory_mb=max(sandbox.memory_mb, LEAST_MEMORY_MB))
        warden = self.grader.tools / "warden"
        walls = sandbox.walls([warden, *shown], has_gpu=not is_build)
        if walls:
            walls += ["--bind", str(output), str(output), "--remount-ro", "/", "--"]
        seconds = COMPILE_SECONDS if is_build else self.settings.number("speed", "seconds")
        with tempfile.TemporaryFile() as report, tempfile.TemporaryFile() as printed:
            limits = [seconds, sandbox.memory_mb, sandbox.processes, sandbox.disk_mb]
            subprocess.run(
                [*walls, str(warden), *map(str, [report.fileno(), *limits, -1]), *command],
                env=sandbox.environment("gpu", self.scratch),
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=printed,
                pass_fds=[report.fileno()],
                check=False,
            )
            report.seek(0)
            printed.seek(0)
            end, status = struct.unpack("Bi", report.read(8).ljust(8, b"\0"))
            said = printed.read(1000).decode(errors="replace")
        if end == 0:
            raise TimingError(f"The sandbox did not start: {said}")
        limit = f"it was ended at {ENDS[end]}." if ENDS[end] else ""
        return Run(limit, limit or (f"it failed: {said}" if status else ""))

    def time(self, files: Mapping[str, bytes]) -> Timing:
        with tempfile.TemporaryDirectory(dir=self.scratch) as name:
            source, built, results = (Path(name, each) for each in ("source", "built", "out.json"))
            write_files(source, files)
            built.mkdir()
            results.touch()
            file = self.grader.lab.file
            command = ["sh", str(self.script), str(source / file), str(built)]
            shown = [*self.grader.sandbox.for_build, self.script, source]
            if fault := self.confine(command, shown, built, is_build=True).fault:
                raise TimingError(f"It could not be built for timing: {fault}")

            sizes = self.settings.text("speed", "sizes")
            command = [str(self.program), "--json", str(results), "--sizes", sizes]
            command += ["submission", file, str(built / "library.so")]
            shown = [self.program, built, *Path(".tools").glob("cublas1?")]
            run = self.confine(command, shown, results, is_build=False)
            try:
                return read_timing(json.loads(results.read_bytes()), run.limit)
            except (ValueError, LookupError, TypeError) as error:
                # The program writes the file before it loads the submission.
                raise TimingError(f"The benchmark gave no result: {run.fault or error}") from error

    def time_reference(self) -> Timing:
        try:
            timing = self.time({self.grader.lab.file: self.grader.reference})
        except TimingError as error:
            timing = Timing({}, str(error))
        if not timing.shares:
            raise RefusalError(
                f"The reference cannot be timed here, so nothing is graded. {timing.fault}\n"
                "Check the GPU and the settings' [speed], or leave out SPEED=1."
            )
        return timing

    def speed_of(self, row: Row, reference: Timing, folder: Path) -> tuple[float | None, str]:
        """The geometric mean over the sizes, or why there is none."""
        path = folder / f"{row.choice.digest}.json"
        if path.exists() and path.stat().st_size:
            return json.loads(path.read_bytes())["speed"], ""
        timing = self.time(row.choice.files)
        if not timing.shares:
            return None, timing.fault
        if timing.shares.keys() != reference.shares.keys():
            raise TimingError("The GPU had too little free memory for some of the sizes.")
        ratios = [share / reference.shares[size] for size, share in timing.shares.items()]
        speed = statistics.geometric_mean(ratios)
        write_whole(path, json.dumps({"format": 1, "speed": speed}).encode())
        return speed, ""

    def score(self, rows: list[Row], reference: Timing) -> None:
        """Only work that passes is timed."""
        inputs = (self.settings.text("speed", "sizes"), self.grader.reference, reference.gpu)
        folder = self.grader.results / digest_of(repr(inputs).encode() + self.program.read_bytes())
        points, target = (self.settings.number("speed", name) for name in ("points", "target"))
        passed = [row for row in rows if row.result.report and row.result.report["passed"]]
        for row in tqdm(passed, desc="Timing", unit="file"):
            try:
                row.speed, fault = self.speed_of(row, reference, folder)
            except (TimingError, OSError) as error:
                row.result = replace(row.result, failure=f"It could not be timed. {error}")
                if points:
                    row.leave_ungraded(row.result.failure)
                else:
                    row.concerns.append(row.result.failure)
                continue
            row.speed_bonus = round(points * min(1, (row.speed or 0) / target), 2)
            if fault:
                row.concerns.append(f"It passes, but has no speed: {fault}")


def read_timing(report: dict[str, Any], limit: str) -> Timing:
    entry = report["results"][-1]
    counted = {size["size"] for size in report["sizes"] if size["in_tables"]}
    shares = {x["size"]: x["share_of_peer"] for x in entry["timings"] if x["size"] in counted}
    if not all(0 < share < 1e6 for share in shares.values()):
        raise ValueError("a speed is out of range")
    return Timing(
        shares, "" if shares else limit or str(entry["skipped"])[:500], report["hardware"]["gpu"]
    )
