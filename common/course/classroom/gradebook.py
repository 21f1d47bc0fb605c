"""Pairs the submissions with the lines of the LMS's gradebook, and fills in a copy of that."""

from __future__ import annotations

import csv
import html
import io
import re
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from pathlib import Path

from classroom import RefusalError
from classroom.canvas import ANONYMOUS, is_canvas, read_canvas, read_canvas_number
from classroom.choice import Choice
from classroom.download import Student, plain
from classroom.export import Export, Line, letters, names_of
from classroom.moodle import is_moodle, read_moodle
from classroom.rows import Row, as_text, number
from classroom.table_file import read_number, read_table

ABSENT = "Is in the gradebook, but not in the download."
DRAFT = "Is a draft in Moodle, which the student has not submitted for grading."


@dataclass
class Gradebook:
    export: Export
    rows: dict[Line, Row] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # who did not match, and what was replaced
    # Each comment that any run has written, with the part of it that was the instructor's.
    our_comments: dict[str, str] = field(default_factory=dict)

    def remark(self, row: Row, text: str) -> None:
        self.remarks.append(f"{row.student.name}: {text}")
        if text not in row.concerns:
            row.concerns.append(text)

    def __post_init__(self) -> None:
        self.by_name: dict[str, list[Line]] = {}
        self.by_group: dict[str, list[Line]] = {}
        self.full_names = {letters(line.student.name) for line in self.export.lines}
        for line in self.export.lines:
            for name in names_of(line.student):
                self.by_name.setdefault(name, []).append(line)
            if group := letters(line.student.group):
                self.by_group.setdefault(group, []).append(line)

    def lines_of(self, student: Student) -> list[Line]:
        lines = self.by_name.get(plain(student.id or student.name), [])
        return [line for line in lines if not student.id or self.has_id(student, line)]

    def has_id(self, student: Student, line: Line) -> bool:
        if student.id != line.student.id:
            return False
        if not self.export.is_moodle:
            return True
        # The numbers of two assignments' worksheets overlap, and so do those of groups.
        ours, theirs = (set(re.findall(r"\w+", plain(x.name))) for x in (student, line.student))
        names = (line.student.name, line.cells[0].rstrip("0123456789"))
        is_alike = bool(ours & theirs) and letters(student.name) not in self.full_names
        return is_alike or letters(student.name) in map(letters, names)

    def members_of(self, student: Student) -> list[Line]:
        """Moodle names a group's folder after the group, with the group's own number."""
        lines = [] if student.aliases else self.by_group.get(letters(student.name), [])
        exact = [x for x in lines if plain(x.student.group) == plain(student.name)]
        return exact or (lines if len({x.student.group for x in lines}) == 1 else [])

    def match(self, rows: list[Row]) -> list[Row]:
        """Pairs rows with lines. Returns a new row for each student who has none."""
        if any(row.student.id.startswith("anon_") for row in rows):
            raise RefusalError(ANONYMOUS)
        self.rows, self.remarks = {}, list(self.export.remarks)
        claims: dict[Line, list[Row]] = {line: [] for line in self.export.lines}
        in_doubt: set[Line] = set()
        in_groups: set[Line] = set()
        for row in rows:
            if members := self.members_of(row.student):
                in_groups.update(members)
                # An extension may be for one member only, whose own line then says so.
                self.learn(row, replace(members[0].student, aliases=[]))
                row.student.is_group, row.student.name = True, row.student.group
                continue
            fits = self.lines_of(row.student)
            if len(fits) == 1:
                claims[fits[0]].append(row)
            else:
                in_doubt.update(fits)
                self.remark(row, f"Fits {'several lines' if fits else 'no line'} of the gradebook.")
        if not in_groups and not any(claims.values()):
            raise RefusalError(
                "No submission fits a line of the gradebook. Check that both are of the same "
                "assignment, or name each student's folder after their login or their full name."
            )
        absent = []
        for line, claimants in claims.items():
            name = line.student.name
            if len(claimants) > 1:
                for row in claimants:
                    self.remark(row, f"Is one of {len(claimants)} that fit the line of {name}.")
            elif claimants or line not in in_doubt:
                if not claimants:
                    claimants.append(Row(replace(line.student), Choice("missing", notes=[ABSENT])))
                    absent += claimants
                self.rows[line] = row = claimants[0]
                self.learn(row, line.student)
                row.is_exempt = bool(line.keeps) and not self.export.is_moodle
                if ABSENT in row.choice.notes and line not in in_groups:
                    self.remarks.append(f"{name}: {ABSENT}")
        return absent

    def learn(self, row: Row, known: Student) -> None:
        """Adds to a row's student what only the gradebook says."""
        student = row.student
        student.aliases, student.group = known.aliases, known.group or student.group
        if self.export.is_moodle:
            student.submitted_at, student.late_seconds = known.submitted_at, known.late_seconds
            student.is_extended = known.is_extended
            student.is_late, student.is_draft = known.is_late, known.is_draft
        if student.is_draft and row.choice.path:
            self.remark(row, DRAFT)

    def new_grade(self, row: Row, line: Line, score: float) -> str:
        grade = number(score * line.points / row.out_of if row.out_of else 0)
        if self.export.is_moodle and float(grade) > line.points:
            if score > row.out_of:
                most = number(line.points)
                self.remark(row, f"Has {grade}, but Moodle takes at most {most}, as in the copy.")
            return f"{line.points:.5f}".rstrip("0").rstrip(".")
        return grade

    def write_grades(self) -> None:
        """Whoever has no score keeps the cell that they had."""
        column, comments = self.export.column, self.export.comments
        read = read_number if self.export.is_moodle else read_canvas_number
        for line, row in self.rows.items():
            if row.is_excused and not line.keeps and not self.export.is_moodle:
                line.cells[column] = "EX"
            elif row.is_excused and not line.keeps:
                self.remark(
                    row, "Is excused, which the worksheet cannot say. Exclude it in Moodle."
                )
            if row.final_score is None:
                continue
            if line.keeps:
                self.remark(row, f"{line.keeps}, so that is left as it is.")
                continue
            old, new = line.cells[column].strip(), self.new_grade(row, line, row.final_score)
            if old and read(old) != float(new):
                if row.status != "graded" and not row.override:
                    self.remark(row, f"Has {old} in the gradebook, which stays, and {new} here.")
                    continue
                self.remark(row, f"Had {old} in the gradebook, and has {new} in the copy.")
            # Both systems read a decimal point in every language.
            line.cells[column] = new
            if comments is not None:
                line.cells[comments] = self.renewed(line.cells[comments], row)

    def renewed(self, old: str, row: Row) -> str:
        """A comment of ours comes back in the next worksheet, and may tell of an earlier score."""
        theirs = self.our_comments.get(words_of(old), old)
        comment = comment_on(row, theirs)
        if comment != theirs:
            self.our_comments[words_of(comment)] = theirs
        return comment

    def fill(self) -> bytes:
        return fill_all([self])


def fill_all(books: list[Gradebook]) -> bytes:
    """One copy of an export that was read once for each of several labs."""
    first = books[0].export
    for book in books:
        book.write_grades()
        for cells, filled in zip(first.table.rows, book.export.table.rows):
            cells[book.export.column] = filled[book.export.column]
    # An apostrophe against formulas would be imported, so it goes only where the import ignores it.
    out = io.StringIO()
    csv.writer(out).writerows(
        [as_text(cell) if index in first.students_text else cell for index, cell in enumerate(row)]
        for row in first.table.rows
    )
    return out.getvalue().encode("utf-8-sig")


def words_of(comment: str) -> str:
    """Whatever markup Moodle has put around them."""
    return " ".join(html.unescape(re.sub(r"</?(p|br|div)\b[^<>]*>", " ", comment)).split())


def comment_on(row: Row, old: str) -> str:
    """A comment that is there may be the instructor's, so an override's reason goes after it."""
    comment = old if old.strip() else html.escape(summary_of(row), quote=False)
    if row.override:
        said = f"Your instructor made it {number(row.final_score)}: {row.override.reason}"
        if said not in html.unescape(comment):
            comment = f"{comment} {html.escape(said, quote=False)}".lstrip()
    return comment


def summary_of(row: Row) -> str:
    if row.score is None:
        return ""
    text = f"Scored {number(row.score)} of {number(row.max_score)}."
    for name, mark in row.marks.items():
        if mark.points is not None:
            text += f" {name.capitalize()}: {number(mark.points)} of {number(mark.max_points)}."
    if row.speed_bonus:
        text += f" Speed adds {number(row.speed_bonus)}."
    if row.late_penalty:
        text += f" Lateness takes {number(row.late_penalty)}."
    for error in row.errors[:1]:
        place = f" at line {error['line']}" if error["line"] else ""
        text += f" First error{place}: {error['message'][:500]}"
    return text.replace("\0", "")


def read_gradebook(path: Path, column: str, lab: int, zone: tzinfo | None = None) -> Gradebook:
    """`zone` is that of the worksheet's times, if it is not this machine's."""
    table = read_table(path)
    has_lines = len(table.rows) > 1 and len(table.rows[0]) > 2
    if has_lines and is_canvas(table):
        return Gradebook(read_canvas(table, path, column, lab))
    if has_lines and is_moodle(table):
        return Gradebook(read_moodle(table, path, column, zone))
    raise RefusalError(
        f"{path} does not start as Canvas's gradebook does (Student, ID) or as Moodle's "
        "grading worksheet (Identifier, Full name). Give the file as it was exported."
    )
