"""One lab in a run, and the hooks by which something beside the kernel takes part in it."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from classroom.gradebook import Gradebook, read_gradebook
from classroom.grading import Grader
from classroom.lab import Lab
from classroom.rows import Row
from classroom.settings import Settings
from classroom.store import Staged, Store


@dataclass(eq=False)
class LabRun:
    lab: Lab
    options: Namespace  # The lab's own options are None unless LAB= names it.
    settings: Settings
    store: Store
    title: str = ""
    rows: list[Row] = field(default_factory=list)
    group_rows: list[Row] = field(default_factory=list)  # submissions under a group's own name
    book: Gradebook | None = None
    reference: dict[str, Any] = field(default_factory=dict)  # the report on the solution
    seed: str = ""
    notes: list[str] = field(default_factory=list)  # for the instructor, and on no one row
    is_frozen: bool = False  # An older release graded it, and left only its grades.csv to go by.

    @property
    def is_named(self) -> bool:
        return self.options.lab is not None

    def read_gradebook(self, path: Path, column: str) -> Gradebook:
        deadline = self.settings.deadline
        zone = self.settings.zone or (deadline.tzinfo if deadline else None)
        return read_gradebook(path, column, self.lab.number, zone)


class Part:
    """`collect` and `grade` are called when there is a download, and the others on every run."""

    name = ""  # of its column, and its key in a row's facts and marks
    title = ""
    template = ""  # is included in the feedback page, with `row` and `mark`
    is_personal = False  # A group's members do not share its facts.
    own_files: tuple[str, ...] = ()  # glob patterns in the lab's folder, which the instructor edits

    def is_on(self, run: LabRun) -> bool:
        return True

    def collect(self, run: LabRun, row: Row) -> None:
        """Reads the student's entries into the row's facts. Files go to the store's `keep`."""

    def grade(self, run: LabRun, grader: Grader, scratch: Path) -> None:
        """Adds to the rows' facts what only the grader can say."""

    def mark(self, run: LabRun) -> None:
        """Gives each row its Mark."""

    def publish(self, run: LabRun, out: Staged) -> None:
        """Adds files to the lab's folder. The feedback pages are in `out` already."""
