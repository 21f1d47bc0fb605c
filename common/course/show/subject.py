"""What a page is about: runs the grader or a whole program, and gathers what that leaves."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from show.shapes import guess_shapes, take_lab_shapes
from show.trace import Trace, read_trace
from show.words import counted, listed

MAX_SOURCE_BYTES = 1 << 20
MAX_PRINTED_BYTES = 20_000
# What is said of one case with each status, and of several.
OUTCOMES = {
    "passed": ("passes", "pass"),
    "failed": ("fails", "fail"),
    "left-out": ("needs the host-side function", "need the host-side function"),
    "ungraded": ("cannot run on the simulator",) * 2,
    "not-run": ("was not run", "were not run"),
}


@dataclass
class Subject:
    title: str
    path: Path
    source: list[str]
    findings: list[Any]
    verdict: str = ""
    notes: list[str] = field(default_factory=list)
    lines: list[Any] = field(default_factory=list)  # the counters, with `file` and `line`
    printed: str = ""
    trace: Trace = field(default_factory=Trace)
    case: Any = None  # what the grader says of the case that is drawn
    report: Any = None  # and of them all
    predictions: list[Any] = field(default_factory=list)  # as show/predictions.py says

    @property
    def file(self) -> str:
        """The name that the compiler knows it by. mk/compile_any_name.sh says why it differs."""
        return self.path.name.translate(str.maketrans('"$`\\,', "_____"))

    def is_own(self, placed: Any) -> bool:
        return placed["file"] in ("", self.file, self.path.name)

    def has(self, kind: str, severity: str = "error") -> bool:
        return any((each["kind"], each["severity"]) == (kind, severity) for each in self.findings)


def source_lines(path: Path) -> list[str]:
    """Split where the compiler splits, and nowhere else."""
    with path.open("rb") as file:
        text = file.read(MAX_SOURCE_BYTES).decode("utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").rstrip().split("\n")


def run_lab(grader: list[str], path: Path) -> Subject:
    source = source_lines(path)
    with tempfile.TemporaryDirectory() as scratch:
        status = subprocess.call([grader[0], "--show", scratch, *grader[1:]])
        if status != 0:
            sys.exit(status)  # The grader has said why.
        report = json.loads(Path(scratch, "report.json").read_bytes())
        subject = Subject(f"Lab {report['lab']}", path, source, report["findings"], report=report)
        subject.trace = read_trace(Path(scratch, "trace.jsonl"), subject.file)
        if (predicted := Path(scratch, "predictions.json")).exists():
            subject.predictions = json.loads(predicted.read_bytes())["predictions"]
        if Path(scratch, "case.json").exists():
            take_case(subject, json.loads(Path(scratch, "case.json").read_bytes()))
        else:
            subject.verdict = "The file does not compile, so nothing ran."
    return subject


def take_case(subject: Subject, case: Any) -> None:
    """Its own findings come first, since the pictures are of those."""
    report = subject.report
    subject.case, subject.lines, subject.printed = case, case["lines"], case["printed"]
    told = {(finding["kind"], finding["line"]) for finding in case["findings"]}
    subject.findings = case["findings"] + [
        {**finding, "message": f"In case {finding['case']}: {finding['message']}"}
        for finding in report["findings"]
        if (finding["kind"], finding["line"]) not in told
    ]
    for launch in subject.trace.launches:
        take_lab_shapes(launch, case)

    statuses = {each["name"]: each["status"] for each in report["cases"]}
    subject.verdict = (
        f"Case {case['name']} ({case['sizes']}) {OUTCOMES[statuses[case['name']]][0]}."
    )
    if len(statuses) > 1:
        counts = Counter(statuses.values())
        tally = [f"{counts[x]} {said[counts[x] > 1]}" for x, said in OUTCOMES.items() if counts[x]]
        subject.verdict += f" Of the {len(statuses)} cases, {listed(tally)}."
    subject.notes += filter(None, [report["pattern"], *report["notes"]])
    if len(statuses) > 1 and report["passed"]:
        subject.notes += [
            f"{part['title']}: {part['remark']}. {part['advice']}"
            for part in report["parts"]
            if part["advice"]
        ]
    if case["calls"] > 1:
        subject.notes.append(
            f"This case makes {case['calls']} calls. The pictures are of the last, and the "
            "counters beside the source are of them all."
        )


def run_program(simrun: list[str], path: Path) -> Subject:
    source = source_lines(path)
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as output:
        report_file, trace_file = Path(scratch, "report.json"), Path(scratch, "trace.jsonl")
        status = subprocess.call(
            [simrun[0], "--json", str(report_file), *simrun[1:]],
            stdout=output,
            env={**os.environ, "LAB_SIM_TRACE": str(trace_file)},
        )
        if not report_file.exists() or not report_file.read_bytes():
            sys.exit(status)  # simrun has said why.
        report = json.loads(report_file.read_bytes())
        subject = Subject("A program", path, source, report["findings"])
        subject.trace = read_trace(trace_file, subject.file)
        output.seek(0)
        subject.printed = output.read(MAX_PRINTED_BYTES).decode(errors="replace")
        subject.printed += "\n[It is cut off here.]" if output.read(1) else ""
    subject.lines = [line for launch in report["launches"] for line in launch["lines"]]
    for launch in subject.trace.launches:
        guess_shapes(launch)
    errors = sum(finding["severity"] == "error" for finding in subject.findings)
    if "prediction" in report and not errors:  # Speed can wait until it is right.
        subject.predictions = [{**report["prediction"], "launches": report["launches"]}]
    if report.get("sampled"):
        subject.notes.append(
            "This run was sampled, so its values are wrong and the skipped work is not checked."
        )
    launches = counted(len(report["launches"]), "launch", "launches")
    subject.verdict = f"The program makes {launches}, and has {counted(errors, 'error')}."
    if status != 0 and not errors and not subject.has("unsupported", "warning"):
        subject.verdict += f" It exits with status {status}."
    return subject
