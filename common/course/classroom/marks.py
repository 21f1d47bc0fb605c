"""The marker's sheets: marks.csv, and any other marks*.csv beside it. None is ever changed.

Students who come later, or a question that gains points later, get a further sheet. So a sheet may
stay open in a spreadsheet while `make class` runs, and several markers may have one each.
"""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path

from classroom import RefusalError
from classroom.download import Student, plain
from classroom.rows import Row, csv_of, number
from classroom.table_file import Table, plain_heading, read_id, read_number, read_table

HEADING = re.compile(r"q(?:uestion)? ?(\d+)(?: (comments?)| ?\((?:out )?of (.*)\))?")
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


@dataclass
class Marked:
    """One student's answer to one question."""

    points: float | None = None
    comments: list[str] = field(default_factory=list)


def key_of(cell: str) -> str:
    """Whether or not a spreadsheet has dropped an apostrophe or zeros from its start."""
    return read_id(plain(cell)).lstrip("'").lstrip("0") or plain(cell)


def unguarded(comment: str) -> str:
    return re.sub(r"^'(?=[=+@-])", "", comment.strip())


class Sheets:
    def __init__(
        self, folder: Path, points: dict[int, float], rows: list[Row], known: list[str]
    ) -> None:
        """`points` is the most for each question that has any. `known` has the names and ids of
        all who were ever in the class.
        """
        self.folder, self.points = folder, points
        self.marks: dict[tuple[Row, int], Marked] = {}  # for each cell that some sheet has
        self.faults: list[str] = []
        self.by_id: dict[str, list[Row]] = {}
        self.by_name: dict[str, list[Row]] = {}
        for row in rows:
            self.by_id.setdefault(key_of(row.student.id), []).append(row)
            self.by_name.setdefault(key_of(row.student.name), []).append(row)
        self.gone = {*map(key_of, known)} - {*self.by_id, *self.by_name}
        for path in sorted(folder.glob("[Mm]arks*")):
            if path.suffix.lower() == ".csv":
                self.read(path)
            elif path.suffix.lower() in WORKBOOKS:
                self.check_is_saved_as_csv(path)
        if self.faults:
            more = [f"And {len(self.faults) - 10} more."] if len(self.faults) > 10 else []
            raise RefusalError("\n".join(self.faults[:10] + more))

    def check_is_saved_as_csv(self, workbook: Path) -> None:
        sheet = workbook.with_suffix(".csv")
        if not sheet.exists() or sheet.stat().st_mtime + 60 < workbook.stat().st_mtime:
            self.faults.append(
                f"{workbook} may have marks that {sheet.name} lacks. Save it under that name as "
                "CSV UTF-8, or move it away."
            )

    def read(self, path: Path) -> None:
        table = read_table(path).from_heading("student", "id")
        headings = (
            [HEADING.fullmatch(plain_heading(each)) for each in table.rows[0]] if table.rows else []
        )
        columns = {index: match for index, match in enumerate(headings) if match}
        if table.find("student", "id") is None or not columns:
            raise RefusalError(
                f"{path} lacks the headings student, id, Q1 and so on. Put them back, or give the "
                "file a name that does not start with marks."
            )
        for match in columns.values():
            most = self.points.get(int(match[1]))
            if most and match[3] and read_number(match[3]) != most:
                self.faults.append(
                    f"{path} has Q{match[1]} out of {match[3]}, and the settings give it "
                    f"{number(most)}. Change the marks and the heading, or the settings."
                )
        for cells in table.rows[1:]:
            row = self.row_of(table, cells)
            who = table.cell(cells, "student") or table.cell(cells, "id")
            names = {key_of(table.cell(cells, heading)) for heading in ("student", "id")} - {""}
            if not row and names - self.gone and any(cells[index].strip() for index in columns):
                self.faults.append(
                    f'{path} has marks for "{who}", who is not one student of this class. Write '
                    "the name and the id as grades.csv has them, or take the line out."
                )
            for index, match in columns.items():
                if row and (question := int(match[1])) in self.points:
                    marked = self.marks.setdefault((row, question), Marked())
                    text = cells[index].strip()
                    if text and not match[2]:
                        self.take(marked, text, question, f"{path}: Q{question} of {who}")
                    elif text and unguarded(text) not in marked.comments:
                        marked.comments.append(unguarded(text))

    def row_of(self, table: Table, cells: list[str]) -> Row | None:
        lms_id, name = key_of(table.cell(cells, "id")), key_of(table.cell(cells, "student"))
        named = self.by_name.get(name, [])
        fits = self.by_id.get(lms_id, []) if lms_id else named
        # Sorting one column alone parts the names from the ids, and neither can then be trusted.
        fits = [row for row in fits if row in named] if named else fits
        return fits[0] if len(fits) == 1 else None

    def take(self, marked: Marked, text: str, question: int, where: str) -> None:
        points, most = read_number(text), self.points[question]
        if points is None or points > most:
            self.faults.append(
                f'{where} is "{text[:40]}". It must be a number from 0 to {number(most)}, or empty.'
            )
        elif marked.points not in (None, points):
            self.faults.append(
                f"{where} is {text}, and elsewhere {number(marked.points)}. Keep one of them."
            )
        else:
            marked.points = points

    def mark_of(self, row: Row, question: int) -> Marked:
        """A member of a group has the group's mark, unless a line gives them one of their own."""
        own = self.marks.get((row, question), Marked())
        if own.points is None and row.submitter:
            shared = self.mark_of(row.submitter, question)
            return Marked(shared.points, shared.comments + own.comments)
        return own

    def lay_out(self, rows: list[Row]) -> Path | None:
        """Writes a new sheet for those of the rows that lack a place for some mark."""
        students: list[Student] = [
            row.student for row in rows if any((row, x) not in self.marks for x in self.points)
        ]
        if not students:
            return None
        headings = ["student", "id"]
        for question, most in self.points.items():
            headings += [f"Q{question} (of {number(most)})", f"Q{question} comment"]
        lines = [[each.name, each.id] + [""] * (len(headings) - 2) for each in students]
        names = itertools.chain(["marks.csv"], (f"marks-{n}.csv" for n in itertools.count(2)))
        path = next(x for x in map(self.folder.joinpath, names) if not x.exists())
        with path.open("xb") as file:
            file.write(csv_of([headings, *lines]).encode("utf-8-sig"))
        return path
