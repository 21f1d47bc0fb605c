"""Runs the hunts' grader, which is the labs' grader with other specs, on a file that is trusted."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bughunt import HuntError
from bughunt.hunt import Hunt

# A bug must show as none of these. A hang on the host would make every check of it slow.
SYMPTOMS_TO_AVOID = {"compile-error", "timeout", "not-implemented", "no-kernel", "serial", "leak"}
COMPILER_WARNING = re.compile(r"warning #|\[-W")


def rubric_for(number: int, hidden: list[list[int]], secret_seed: int | None = None) -> bytes:
    part = {"points": 1, "hidden": [{"sizes": sizes} for sizes in hidden]}
    rubric = {"format": 1, "lab": number, "secret_seed": secret_seed, "parts": {"fix": part}}
    return json.dumps(rubric).encode()


def findings_in(text: str) -> str:
    """What the grader prints, without a lab's heading and points."""
    start = text.partition("\n\n")[2]
    return re.split(r"(?m)^  The fix  |^(?:PASSED|FAILED), with", start)[0].strip()


@dataclass
class Checker:
    tools: Path
    seed: int = 0  # of the inputs on which hunts are proved

    def grade(self, path: Path, rubric: bytes, *options: str) -> tuple[dict[str, Any], str]:
        """The grader's report, and its text. Only the simulator runs a hunt."""
        with tempfile.TemporaryDirectory() as scratch:
            report, rubric_file = Path(scratch, "report.json"), Path(scratch, "rubric.json")
            rubric_file.write_bytes(rubric)
            operands = [str(json.loads(rubric)["lab"]), str(rubric_file), str(path)]
            ended = subprocess.run(
                [str(self.tools / "grader"), "--json", str(report), *options, *operands],
                env={**os.environ, "LAB_DEVICE": "sim"},
                capture_output=True,
                text=True,
                errors="replace",
                check=False,
            )
            if ended.returncode not in (0, 1, 3):
                raise HuntError(ended.stderr.strip() or "The grader was stopped.")
            return json.loads(report.read_bytes()), ended.stdout

    def prove_working(self, hunt: Hunt, hidden: list[list[int]]) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, f"{hunt.kernel}.cu")
            path.write_text(hunt.working, encoding="utf-8")
            report, text = self.grade(path, rubric_for(hunt.number, hidden, self.seed))
        if not report["passed"]:
            raise HuntError(
                f"{findings_in(text)}\n\nThe kernel {hunt.kernel} does not pass without a bug, so "
                "no hunt is made of it. Fix what is said above."
            )

    def prove_bug(self, hunt: Hunt) -> Hunt | None:
        """The hunt with its symptom, if it compiles without a warning and fails.

        It must fail on three sets of inputs, since the student's own check draws others. The first
        is the set on which make class judges the fix, so the bug cannot pass there.
        """
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "hunt.cu")
            path.write_text(hunt.file("", "", ""), encoding="utf-8")
            for seed in range(self.seed, self.seed + 3):
                rubric = rubric_for(hunt.number, [], seed)
                report, text = self.grade(path, rubric, "--builds", scratch)
                errors = [each for each in report["findings"] if each["severity"] == "error"]
                if (
                    not errors
                    or report["status"] != "graded"
                    or COMPILER_WARNING.search(text)
                    or any(error["kind"] in SYMPTOMS_TO_AVOID for error in errors)
                ):
                    return None
        error = errors[0]
        place = f" at line {error['line']}" if error["line"] else ""
        # The student's file will have another name.
        message = re.sub(r"\bhunt\.cu:(?=\d)", "line ", error["message"])
        return replace(hunt, symptom=f"It showed as {error['kind']}{place}: {message}")
