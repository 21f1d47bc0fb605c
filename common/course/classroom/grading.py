"""Runs the grader on submissions, and keeps each result under all that it depends on."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Generator, Mapping
from dataclasses import asdict, dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from classroom import RefusalError
from classroom.lab import Lab
from classroom.sandbox import Sandbox
from classroom.store import write_whole


@dataclass
class Result:
    report: dict[str, Any] | None = None  # the grader's
    text: str = ""  # what the grader shows a student
    failure: str = ""  # of ours, when there is no report
    format: int = 1

    @property
    def is_graded(self) -> bool:
        return self.report is not None and self.report["status"] == "graded"


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)


@dataclass
class Grader:
    lab: Lab
    tools: Path  # the folder of the grader's programs
    rubric: bytes
    seed: str  # empty where the rubric has a secret one
    device: str
    sandbox: Sandbox
    reference: bytes
    results: Path = Path()

    @property
    def workers(self) -> int:
        return 1 if self.device == "gpu" else default_workers(self.sandbox.memory_mb)

    def fingerprint(self, build: Path, visible: str) -> str:
        """Changes with anything but the submission that could change a grade."""
        sandbox = self.sandbox
        limits = (bool(sandbox.bwrap), sandbox.memory_mb, sandbox.processes, sandbox.disk_mb)
        oclgrind = shutil.which("oclgrind", path=sandbox.environment("", Path())["PATH"])
        digest = hashlib.sha256(
            repr((self.rubric, self.seed, self.device, limits, oclgrind, visible)).encode()
        )
        paths = [
            self.tools / "grader",
            build / "toolchain.mk",
            *sandbox.for_build,
            *sandbox.for_run,
        ]
        for path in [*paths, *sorted(Path("common").rglob("*.h"))]:
            digest.update(hashlib.sha256(path.read_bytes()).digest() if path.is_file() else b"")
        return digest.hexdigest()[:32]

    def stored(self, key: str) -> Result | None:
        try:
            return Result(**json.loads((self.results / f"{key}.json").read_bytes()))
        except (FileNotFoundError, ValueError):  # A power cut can leave a file empty.
            return None

    def forget(self, key: str) -> None:
        (self.results / f"{key}.json").unlink(missing_ok=True)

    def grade(self, files: Mapping[str, bytes], scratch: Path) -> Result:
        with tempfile.TemporaryDirectory(dir=scratch) as name:
            folder = Path(name)
            source = folder / "source"
            write_files(source, files)
            (folder / "rubric.json").write_bytes(self.rubric)
            (folder / "sandbox.json").write_text(json.dumps(self.describe_sandbox(folder, source)))
            command = [str(self.tools / "grader"), "--sandbox", str(folder / "sandbox.json")]
            options = ["--seed", self.seed, "--again", f"make grade LAB={self.lab.number}"]
            options += ["--json", str(folder / "report.json"), str(self.lab.number)]
            ended = subprocess.run(
                [*command, *options, folder / "rubric.json", source / self.lab.file],
                env=self.sandbox.environment(self.device, folder),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=False,
            )

            def tidy(data: bytes) -> str:
                text = data.decode(errors="replace")
                return text.replace(f"{source}/", "").replace(f"{folder}/", "")

            if ended.returncode not in (0, 1, 3):
                said = tidy(ended.stderr).strip()[:2000]
                return Result(failure=said or f"The grader ended with status {ended.returncode}.")
            return Result(
                json.loads(tidy((folder / "report.json").read_bytes())), tidy(ended.stdout)
            )

    def describe_sandbox(self, scratch: Path, source: Path) -> dict[str, object]:
        sandbox = self.sandbox
        return {
            "for_build": sandbox.walls([*sandbox.for_build, source]),
            "for_run": sandbox.walls([*sandbox.for_run, source], self.device == "gpu"),
            "warden": str(self.tools / "warden"),
            "scratch": str(scratch),
            "memory_mb": sandbox.memory_mb,
            "threads": sandbox.processes,
            "file_mb": sandbox.disk_mb,
        }

    def prove(self, scratch: Path) -> dict[str, Any]:
        """Grades the reference. If that fails here, then a student's failure would mean nothing."""
        self.sandbox.prove()
        result = self.grade({self.lab.file: self.reference}, scratch)
        if result.failure.startswith("rubric.json"):  # the name of its copy
            raise RefusalError("The rubric" + result.failure[len("rubric.json") :])
        if result.report is None or not result.report["passed"]:
            raise RefusalError(
                "The reference solution does not pass here, so nothing is graded:\n"
                f"{result.failure or result.text}\nCheck the rubric and the settings' [limits]. If "
                "a file is not found, add its folder to the settings' [sandbox] visible."
            )
        return result.report


@dataclass
class Job:
    grader: Grader
    key: str
    files: Mapping[str, bytes]

    def do(self, scratch: Path) -> str:
        """Stores the result, and returns its key."""
        try:
            result = self.grader.grade(self.files, scratch)
        except (OSError, ValueError) as error:
            result = Result(failure=f"The grader could not be run: {error}")
        write_whole(self.grader.results / f"{self.key}.json", json.dumps(asdict(result)).encode())
        return self.key


def do_jobs(jobs: list[Job], workers: int, scratch: Path) -> Generator[str, None, None]:
    with ThreadPool(workers) as pool:
        yield from pool.imap_unordered(lambda job: job.do(scratch), jobs)


def default_workers(memory_mb: int) -> int:
    """Two more than the cores, since submissions may sleep, and no more than memory holds."""
    all_mb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") >> 20
    return max(1, min(len(os.sched_getaffinity(0)) + 2, all_mb // memory_mb - 1, 32))
