"""Reads a table as an LMS exports it, or as a spreadsheet saves it again."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from classroom import RefusalError
from classroom.download import plain
from classroom.text_file import read_text

DECIMAL = re.compile(r"(?=.*\d)(\d*)(?:[.,\u066b](\d*))?(e[+-]?\d\d?)?", re.I)


def read_number(text: str) -> float | None:
    """In any script's digits, with a decimal point or comma, and no mark between thousands."""
    match = DECIMAL.fullmatch(unicodedata.normalize("NFKC", text).strip())
    return float(f"0{match[1]}.{match[2] or 0}{match[3] or ''}") if match else None


@lru_cache(maxsize=1024)
def plain_heading(cell: str) -> str:
    return plain(unicodedata.normalize("NFKC", cell).replace("_", " "))


def read_id(cell: str) -> str:
    """Without the decimals that a spreadsheet may have given a whole number."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)


@dataclass
class Table:
    rows: list[list[str]]  # of one length, with the headings first
    delimiter: str = ","

    def find(self, *headings: str) -> int | None:
        """The column of the first of these headings that is there."""
        ours = [plain_heading(each) for each in self.rows[0]] if self.rows else []
        return next((ours.index(x) for x in map(plain_heading, headings) if x in ours), None)

    def cell(self, cells: list[str], *headings: str) -> str:
        column = self.find(*headings)
        return "" if column is None else cells[column].strip()

    def from_heading(self, *headings: str) -> Table:
        """Without any title lines above the first row that has one of these headings."""
        wanted = set(map(plain_heading, headings))
        starts = (i for i, row in enumerate(self.rows) if wanted & set(map(plain_heading, row)))
        return Table(self.rows[next(starts, 0) :], self.delimiter)


def read_table(path: Path) -> Table:
    text = read_text(path).lstrip(" \r\n")
    start = re.sub(r'"[^"]*"', "", text[:20_000]).splitlines()[:4]
    delimiter = max(",;\t", key=lambda each: sum(line.count(each) for line in start))
    csv.field_size_limit(max(len(text), csv.field_size_limit()))  # Moodle puts whole essays in.
    try:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        rows = [cells for cells in reader if "".join(cells).strip()]
    except csv.Error as error:
        raise RefusalError(f"{path} is not CSV: {error}. Export or save it again.") from error
    width = max(map(len, rows), default=0)
    return Table([cells + [""] * (width - len(cells)) for cells in rows], delimiter)
