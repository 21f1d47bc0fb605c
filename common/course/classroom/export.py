"""What is common to Canvas's exported gradebook and Moodle's grading worksheet."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from classroom import RefusalError
from classroom.download import Student, plain
from classroom.table_file import Table

OTHER_NAMES = ["sis user id", "sis login id", "id number", "email address", "username"]


def letters(name: str) -> str:
    """What is left of a name in both systems' file names."""
    return re.sub(r"[\W_]", "", plain(name))


def names_of(student: Student) -> set[str]:
    """All that a folder of theirs, or a list of groups, may call them."""
    last, _, first = student.name.partition(",")
    names = [student.name, f"{first} {last}", re.sub(r"\W", "", student.name), student.id]
    names += [*student.aliases, *(each.partition("@")[0] for each in student.aliases)]
    return set(map(plain, names)) - {""}


@dataclass(eq=False)
class Line:
    """A student's line of the file."""

    cells: list[str]
    student: Student  # with all that the line says of them
    points: float
    keeps: str = ""  # why the LMS takes no grade for this student


@dataclass
class Export:
    table: Table
    column: int  # of the grade
    is_moodle: bool
    students_text: set[int]  # the columns that students write, and that the import passes over
    comments: int | None = None  # the column of the feedback
    lines: list[Line] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def logins(self, cells: list[str]) -> list[str]:
        return [text for heading in OTHER_NAMES if (text := self.table.cell(cells, heading))]


def checked_points(points: float | None, text: str, where: str) -> float:
    if not points:
        raise RefusalError(
            f'{where} gives "{text[:80]}" as the most points. Set the assignment to be graded in '
            "points, and give the file as it was exported."
        )
    return points
