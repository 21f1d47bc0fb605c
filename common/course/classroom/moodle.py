"""Reads Moodle's grading worksheet. Its mod/assign/gradingtable.php writes one.

The headings are in the teacher's language, but their order is fixed: the identifier, the name and
logins unless marking is anonymous, the status, any group and marker, the grade, and the maximum.
"""

from __future__ import annotations

import html
import re
from contextlib import suppress
from datetime import datetime, tzinfo
from pathlib import Path

from classroom import RefusalError
from classroom.download import Student, plain
from classroom.export import Export, Line, checked_points
from classroom.table_file import Table, read_number

IDENTIFIER = re.compile(r"\D+(\d+)")  # "Participant 12"
STATUS = ("status", "estado", "statut", "stato", "ステータス", "狀態", "状态", "الحالة")
GROUP = ("group", "gruppe", "groupe", "grupo", "groep", "gruppo", "グループ", "群組", "小组")
DRAFT = ("draft", "entwurf", "brouillon", "borrador", "kladwerk", "下書き", "草稿", "مسودة")
# What the group's column holds for those who cannot hand in, having no group or several.
NO_GROUP = ("not a member of any group", "member of more than one group")
SECONDS_IN = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
DATES = ("%A %d %B %Y", "%A %B %d %Y")
CLOCKS = ("%I:%M %p", "%H:%M")


def is_moodle(table: Table) -> bool:
    return bool(IDENTIFIER.fullmatch(table.rows[1][0].strip()))


def seconds_late(status: str) -> float | None:
    """From "Submitted for grading - 1 day 2 hours late". Moodle gives the two largest units."""
    late = re.search(r"((?:\d+ [a-z]+ )+)late\b", status)
    if not late:
        return None
    amounts = re.findall(rf"(\d+) ({'|'.join(SECONDS_IN)})", late[1])
    return sum(int(count) * SECONDS_IN[unit] for count, unit in amounts)


def time_of(text: str, zone: tzinfo | None) -> float | None:
    """From "Monday, 3 March 2025, 11:59 PM", which is by the clock of whoever downloaded it."""
    words = " ".join(text.replace(",", " ").split())
    for form in (f"{date} {clock}" for date in DATES for clock in CLOCKS):
        with suppress(ValueError):
            return datetime.strptime(words, form).replace(tzinfo=zone).timestamp()
    return None


def grade_column(table: Table, path: Path, wanted: str) -> int:
    """In any language it holds numbers or nothing, and the next holds one number throughout."""
    column = table.find(wanted or "grade")
    if column is None and not wanted:
        columns = [[cell.strip() for cell in each[1:]] for each in zip(*table.rows)]
        fits = [
            index
            for index, (grades, most) in enumerate(zip(columns, columns[1:]))
            if len(set(most)) == 1 and read_number(most[0])
            if all(read_number(each) is not None for each in grades if each)
        ]
        column = fits[0] if len(fits) == 1 else None
    if column is None or column + 1 == len(table.rows[0]):
        raise RefusalError(
            f'{path} has no column "{wanted or "Grade"}" with the maximum after it. Add COLUMN= '
            f"with the grade's heading, one of: {'; '.join(table.rows[0])}."
        )
    return column


def student_of(cells: list[str], export: Export, lms_id: str, zone: tzinfo | None) -> Student:
    table = export.table
    if table.find(*STATUS) == 1:
        student = Student(cells[0].strip(), lms_id)  # Marking is anonymous.
    else:
        # A suspended student's name comes inside HTML.
        name = html.unescape(re.sub(r"</?(span|img|i)\b[^>]*>", "", cells[1])).strip()
        student = Student(name, lms_id, aliases=[*export.logins(cells), name])
    student.lms = "moodle"
    status, group = table.cell(cells, *STATUS), table.cell(cells, *GROUP)
    student.group = "" if plain(group).startswith(NO_GROUP) else group
    student.is_draft = plain(status).startswith(DRAFT)
    student.is_extended = "extension granted" in plain(status)
    student.late_seconds = seconds_late(status)
    student.is_late = student.late_seconds is not None
    student.submitted_at = time_of(table.cell(cells, "last modified (submission)"), zone)
    return student


def read_moodle(table: Table, path: Path, wanted: str, zone: tzinfo | None) -> Export:
    column = grade_column(table, path, wanted)
    comments = table.find("feedback comments")
    texts = {*range(1, column), *filter(None, [table.find("online text")])}
    export = Export(table, column, is_moodle=True, students_text=texts, comments=comments)
    if table.find("status") is None or table.find("grade") is None:
        export.remarks.append("The worksheet has no Status in English, so it marks nobody as late.")
    maximum = table.find("maximum grade") or column + 1
    for cells in table.rows[1:]:
        identifier = IDENTIFIER.fullmatch(cells[0].strip())
        if not identifier:
            raise RefusalError(f'{path} has "{cells[0]}" for a participant. Download it again.')
        student = student_of(cells, export, str(int(identifier[1])), zone)
        # Moodle writes from none to five decimals, and no mark between thousands.
        where = f"{path}, for {student.name},"
        points = checked_points(read_number(cells[maximum]), cells[maximum], where)
        is_locked = table.cell(cells, "grade can be changed") == "No"
        keeps = "Is locked in the gradebook" if is_locked else ""
        export.lines.append(Line(cells, student, points, keeps))
    return export
