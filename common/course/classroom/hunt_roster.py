"""Reads the class list for make deal, and finds a student in it again."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from classroom import RefusalError
from classroom.canvas import NAMES, is_canvas
from classroom.download import Student, plain
from classroom.export import OTHER_NAMES, letters, names_of
from classroom.moodle import IDENTIFIER, STATUS
from classroom.table_file import Table, read_id, read_table
from classroom.text_file import read_text

MAX_STUDENTS = 5000
HEADINGS = {"student", "students", "name", "full name", "id", "login", "email", "e-mail"}


def student_of(table: Table, cells: list[str]) -> Student | None:
    logins = [text for heading in OTHER_NAMES if (text := table.cell(cells, heading))]
    if is_canvas(table):
        name = ", ".join(filter(None, (table.cell(cells, heading) for heading in NAMES)))
        lms_id = read_id(table.cell(cells, "id"))
        return Student(name, lms_id, lms="canvas", aliases=logins) if lms_id else None
    if not (identifier := IDENTIFIER.fullmatch(cells[0].strip())):
        raise RefusalError(
            f'The roster has "{cells[0][:80]}" for a participant. Download it again.'
        )
    name = cells[0] if table.find(*STATUS) == 1 else html.unescape(re.sub("<[^>]*>", "", cells[1]))
    return Student(name.strip(), str(int(identifier[1])), lms="moodle", aliases=logins)


def is_tabular(line: str) -> bool:
    """Whether it has several cells. One comma may be a name's own, as in "Doe, Jo"."""
    cells = re.split("[,;\t]", line.strip(",;"))
    is_name = "," in line and not any("@" in x or plain(x) in HEADINGS for x in cells[1:])
    return len(cells) > 2 or (len(cells) == 2 and not is_name)


def read_roster(path: Path) -> list[Student]:
    """Canvas's exported gradebook, Moodle's grading worksheet, or a name or login on each line."""
    lines = [line.strip() for line in read_text(path).splitlines() if line.strip(" \t,;")]
    if any(is_tabular(line) for line in lines[:5] if not line.startswith("#")):
        table = read_table(path).from_heading("student", "lastname", "identifier")
        if not is_canvas(table) and not (table.rows[1:] and table.find(*STATUS)):
            raise RefusalError(
                f"{path} is neither Canvas's gradebook nor Moodle's grading worksheet. Give one of "
                "those, or a file with one login or name on each line."
            )
        students = list(filter(None, (student_of(table, cells) for cells in table.rows[1:])))
    else:
        names = [line.strip(",;").strip('"').strip() for line in lines if not line.startswith("#")]
        students = [Student(name) for name in names if plain(name) not in HEADINGS]
    if not 1 <= len(students) <= MAX_STUDENTS:
        raise RefusalError(f"{path} has {len(students)} students. It may have 1 to {MAX_STUDENTS}.")
    ((key, count),) = Counter(plain(each.id or each.name) for each in students).most_common(1)
    if count > 1:
        raise RefusalError(f'{path} has "{key}" {count} times. Give each student one line.')
    return students


def lasting_names(student: Student) -> set[str]:
    """Moodle numbers its participants anew in each assignment, so that id is not one of them."""
    names = names_of(student) | {letters(student.name), plain(student.name).partition("@")[0]}
    return names - {"", student.id if student.lms == "moodle" else ""}


class Roster:
    def __init__(self, students: Sequence[Student]) -> None:
        self.students = students
        self.places: dict[str, list[int]] = {}
        for place, student in enumerate(students):
            for name in lasting_names(student):
                self.places.setdefault(name, []).append(place)

    def find(self, student: Student) -> int | None:
        """The place of whoever has the most names in common with them, if one alone has."""
        votes = Counter(x for name in lasting_names(student) for x in self.places.get(name, []))
        for place in list(votes):
            known = self.students[place]
            if student.id and student.id == known.id:
                votes[place] += 1
            elif student.lms == known.lms == "canvas":
                del votes[place]
        best = votes.most_common(2)
        return best[0][0] if best and (len(best) == 1 or best[0][1] > best[1][1]) else None
