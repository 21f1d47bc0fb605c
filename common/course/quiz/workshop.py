"""Has the quiz's grader take the steps that common/grader/quiz/main.cpp describes."""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quiz import QuizError

MAX_TRACE_BYTES = 64 << 20


@dataclass
class Workshop:
    grader: Path
    lab: int
    rubric: Path
    gpu: Path  # its file in data/gpus/
    file: Path  # the student's
    edits: Path  # an empty folder that the compiler can see, for edited copies of that
    scratch: Path
    environment: dict[str, str]
    workers: int = 2
    sandbox: Path | None = None  # the file that describes it

    def write_edit(self, number: int, text: str) -> Path:
        path = self.edits / f"edit{number}.cu"
        path.write_bytes(text.encode(errors="surrogateescape"))
        return path

    def run(self, draw: int, steps: Sequence[tuple[str, Path]]) -> list[Any]:
        """Each step's result, with the launches that it traced as "launches"."""
        (self.scratch / "builds").mkdir(exist_ok=True)
        with ThreadPoolExecutor(self.workers) as pool:
            return list(pool.map(lambda each: self._take(draw, *each), steps))

    def _take(self, draw: int, step: str, file: Path) -> Any:
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            request, trace = Path(folder, "request.json"), Path(folder, "trace.jsonl")
            paths = {
                "file": file,
                "rubric": self.rubric,
                "gpu": self.gpu,
                "sandbox": self.sandbox or "",
                "builds": self.scratch / "builds",
                "folder": folder,
            }
            asked = {"step": step, "lab": self.lab, "draw": draw, **paths}
            request.write_text(json.dumps(asked, default=str))
            ended = subprocess.run(
                [self.grader, request],
                # An edited copy must find what the file includes from beside itself.
                env={**self.environment, "CPATH": self._include_path()},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=False,
            )
            if ended.returncode != 0:
                said = ended.stderr.decode(errors="replace").strip()
                raise QuizError(said or f"The grader ended with status {ended.returncode}.")
            result = json.loads(Path(folder, "result.json").read_bytes())
            if trace.exists() and trace.stat().st_size > MAX_TRACE_BYTES:
                raise QuizError("The file's trace is over 64 MB, which is too much to ask about.")
            # A crash may cut the last line short.
            lines = trace.read_bytes().split(b"\n")[:-1] if trace.exists() else []
            result["launches"] = [x for x in map(json.loads, lines) if "launch" in x]
            return result

    def _include_path(self) -> str:
        others = self.environment.get("CPATH", "")
        return ":".join(filter(None, [others, str(self.file.parent.absolute())]))
