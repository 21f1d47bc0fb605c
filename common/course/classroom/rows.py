"""One row a student: the grade, what lateness takes from it, and grades.csv."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from classroom.choice import Choice
from classroom.download import Student, plain
from classroom.grading import Result
from classroom.override import Override
from classroom.settings import Settings


@dataclass
class Mark:
    """What a student has for a part beside the kernel, such as the written questions."""

    points: float | None  # None until it is marked, which holds the final score back
    max_points: float
    details: dict[str, Any] = field(default_factory=dict)  # for the part's template


@dataclass(eq=False)
class Row:
    student: Student
    choice: Choice
    result: Result = field(default_factory=Result)  # Its report is cut down to what tables need.
    result_file: Path | None = None  # has all of it
    max_score: float = 0
    status: str = ""
    score: float | None = None
    days_late: float | None = None  # None where the LMS does not say
    free_days: float = 0  # how many of them the term's allowance covers
    free_days_left: float | None = None  # after this lab, where there is an allowance
    late_percent: float = 0
    late_note: str = ""  # tells the student of a grace period or an extension
    speed: float | None = None  # as a multiple of the reference's
    speed_bonus: float | None = None
    facts: dict[str, Any] = field(default_factory=dict)  # of each part, kept between runs as JSON
    marks: dict[str, Mark] = field(default_factory=dict)  # by part
    override: Override | None = None
    is_exempt: bool = False  # Canvas has them excused, or does not give them this lab.
    submitter: Row | None = None  # the other member of the group, whose submission this is
    given: dict[str, str] = field(default_factory=dict)  # the settings' line for it, by section
    concerns: list[str] = field(default_factory=list)  # why the instructor should look
    page: str = ""

    @property
    def out_of(self) -> float:
        return self.max_score + sum(mark.max_points for mark in self.marks.values())

    @property
    def earned(self) -> float | None:
        """Before lateness."""
        points = [self.score, self.speed_bonus or 0, *(x.points for x in self.marks.values())]
        return None if None in points else sum(filter(None, points))

    @property
    def late_penalty(self) -> float | None:
        return None if self.earned is None else round(self.earned * self.late_percent / 100, 2)

    @property
    def computed_score(self) -> float | None:
        return None if self.earned is None else round(self.earned - (self.late_penalty or 0), 2)

    @property
    def final_score(self) -> float | None:
        computed = self.computed_score
        return self.override.applied_to(computed) if self.override else computed

    @property
    def is_excused(self) -> bool:
        return self.override is not None and self.override.score is None

    def whole_result(self) -> Result:
        if not self.result_file or not self.result_file.exists():
            return self.result
        return Result(**json.loads(self.result_file.read_bytes()))

    @property
    def errors(self) -> list[dict[str, Any]]:
        findings = self.result.report["findings"] if self.result.report else []
        return [finding for finding in findings if finding["severity"] == "error"]

    def settle(self, reference: dict[str, Any], settings: Settings) -> None:
        """Works out the status and the score, given the report on the reference solution."""
        self.max_score = reference["max_score"]
        report = self.result.report
        if self.choice.status:
            self.status = self.choice.status
            self.concerns += self.choice.notes
            if self.status == "missing" and settings.text("course", "missing") == "zero":
                self.score = 0
        elif self.status == "ungraded":
            pass  # It could not be timed, and has the reason.
        elif report and self.result.is_graded:
            self.status, self.score = "graded", report["score"]
            self.concerns += self.choice.notes
            self.concerns += [note for note in report["notes"] if note not in reference["notes"]]
            if any(error["kind"] == "timeout" for error in self.errors):
                self.concerns.append("It runs out of time, so the larger cases are not run.")
            if {case["status"] for case in report["cases"]} == {"not-run"} and any(
                error["kind"] == "compile-error" for error in self.errors
            ):
                self.concerns.append("It does not compile.")
        elif report:
            self.leave_ungraded("Some cases cannot run here. Grade it with LAB_DEVICE=gpu.")
        else:
            self.leave_ungraded(self.result.failure)

    def leave_ungraded(self, reason: str) -> None:
        self.status, self.score = "ungraded", None
        self.concerns.append(reason)


def name_pages(rows: list[Row]) -> None:
    taken: set[str] = set()
    for row in rows:
        name = re.sub(r"\W+", "-", plain(row.student.name))[:50]
        stem = "-".join(filter(None, [name.strip("-"), plain(row.student.id)[:20]])) or "student"
        stem = re.sub(r"[^\w-]", "-", stem)
        while stem in taken:
            stem += "_"
        taken.add(stem)
        row.page = f"feedback/{stem}.html"


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def days(count: float) -> str:
    return f"{number(count)} day{'' if count == 1 else 's'}"


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    is_formula = re.match(r"\s*[=+@-]|[\t\r]", cell) and not re.fullmatch(r"-[\d.,]*", cell)
    return f"'{cell}" if is_formula else cell


def csv_of(table: Iterable[Sequence[str]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([as_text(cell.replace("\0", "")) for cell in row] for row in table)
    return out.getvalue()


def optional_columns(row: Row) -> dict[str, str]:
    columns = {}
    for name, mark in row.marks.items():
        columns.update({name: number(mark.points), f"{name}_max": number(mark.max_points)})
    if row.marks:
        columns["out_of"] = number(row.out_of)
    if row.student.group:
        handed_in_by = (row.submitter or row).student.name if row.choice.files else ""
        columns.update(group=row.student.group, handed_in_by=handed_in_by)
    if row.free_days_left is not None:
        columns.update(free_days=number(row.free_days), free_days_left=number(row.free_days_left))
    if row.override:
        columns.update(computed_score=number(row.computed_score), override=row.override.reason)
    return columns


def grades_csv(rows: list[Row]) -> bytes:
    """A column that the course has no use for is left out."""
    records = [
        {
            "student": row.student.name,
            "id": row.student.id,
            "status": row.status,
            "score": number(row.score),
            "max_score": number(row.max_score),
            "late": "yes" if row.student.is_late else "no",
            "days_late": number(row.days_late),
            "late_penalty": number(row.late_penalty),
            "speed": number(row.speed),
            "speed_bonus": number(row.speed_bonus),
            "final_score": number(row.final_score),
            "errors": " ".join(dict.fromkeys(error["kind"] for error in row.errors)),
            "file": row.choice.path,
            "feedback": row.page,
            "note": " ".join(" ".join(row.concerns).split()),
            **optional_columns(row),
        }
        for row in rows
    ]
    columns = list(dict.fromkeys(name for record in records for name in record))
    return csv_of([columns, *([each.get(x, "") for x in columns] for each in records)]).encode()
