"""Reads Canvas's exported gradebook. Its lib/gradebook_exporter.rb writes one."""

from __future__ import annotations

import re
from pathlib import Path

from classroom import RefusalError
from classroom.download import Student, plain
from classroom.export import Export, Line, checked_points
from classroom.table_file import Table, read_number

ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.S)
NAMES = ("student", "lastname", "firstname")
KEPT = {"EX": "Is excused in the gradebook", "N/A": "Is not given this assignment in the gradebook"}
ANONYMOUS = (
    "The submissions are graded anonymously. Until the grades are posted, Canvas does not say "
    "whose they are, and imports no grade for them. Leave out GRADEBOOK=, re-upload feedback.zip, "
    "and enter the scores in SpeedGrader. Or post the grades, which ends the anonymity, and "
    "then download the submissions and the gradebook again."
)


def is_canvas(table: Table) -> bool:
    return bool(table.find("id")) and table.find("student", "lastname") == 0


def read_canvas_number(text: str) -> float | None:
    """Canvas writes two decimals, as in 1,000.00 or 1.000,00. A bare 1,000 could be either."""
    if re.fullmatch(r"\s*[1-9]\d{0,2}[.,]\d{3}\s*", text):
        return None
    return read_number(re.sub(r"(?<=\d)[.,'\u2019\s](?=\d{3}(\D|$))", "", text))


def choose_column(headings: list[str], path: Path, wanted: str, lab: int) -> int:
    titles = {
        index: match[1]
        for index, heading in enumerate(headings)
        if (match := ASSIGNMENT.fullmatch(heading.strip()))
    }
    if wanted:
        fits = [i for i in titles if plain(wanted) in (plain(titles[i]), plain(headings[i]))]
    else:
        pattern = rf"(?<![a-z-])lab[\W_]*0*{lab}(?![.]?\d)"
        fits = [i for i in titles if re.search(pattern, titles[i], re.I)]
    if len(fits) != 1:
        choices = "; ".join(headings[i] for i in fits or titles) or "it has none"
        raise RefusalError(
            f"{path} has {len(fits) or 'no'} columns for {wanted or f'lab {lab}'}. "
            f"Add COLUMN= with one of: {choices}."
        )
    return fits[0]


def read_canvas(table: Table, path: Path, wanted: str, lab: int) -> Export:
    column = choose_column(table.rows[0], path, wanted, lab)
    names = {index for heading in NAMES if (index := table.find(heading)) is not None}
    export = Export(table, column, is_moodle=False, students_text=names)
    possible = [cells[column] for cells in table.rows if plain(cells[0]) == "points possible"]
    if not possible:
        raise RefusalError(f'{path} has no line "Points Possible". Export it from Canvas again.')
    points = checked_points(read_canvas_number(possible[0]), possible[0], str(path))
    for cells in table.rows[1:]:
        if lms_id := table.cell(cells, "id"):
            name = ", ".join(filter(None, (table.cell(cells, heading) for heading in NAMES)))
            student = Student(name, lms_id, lms="canvas", aliases=[*export.logins(cells), name])
            keeps = KEPT.get(cells[column].strip().upper(), "")
            export.lines.append(Line(cells, student, points, keeps))
    return export
