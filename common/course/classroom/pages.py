"""The pages. Each is one file with no script in it, and all that students wrote is escaped."""

from __future__ import annotations

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import jinja2

from classroom.gradebook import ABSENT
from classroom.part import Part
from classroom.rows import Row, days, number

MAX_SOURCE_LINES = 2000
BARS = 11  # a tenth of the points each, and full marks


def printable(value: object) -> object:
    """Without control characters, or those that turn the direction of the text around them."""
    controls = "[\0-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]"
    return re.sub(controls, "\ufffd", value) if type(value) is str else value


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=printable,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["number"] = number
TEMPLATES.filters["days"] = days


def render(template: str, **values: object) -> bytes:
    return str(TEMPLATES.get_template(template).render(values)).encode(errors="replace")


def feedback_page(title: str, row: Row, file: str, parts: Sequence[Part] = ()) -> bytes:
    row = replace(row, result=row.whole_result())
    lines = row.choice.files.get(file, b"").decode(errors="replace").rstrip().split("\n")
    findings = row.result.report["findings"] if row.result.report else []
    return render(
        "feedback.html",
        title=title,
        row=row,
        notes=["Nothing was handed in." if x == ABSENT else x for x in row.choice.notes],
        lines=lines[:MAX_SOURCE_LINES] if row.choice.files else [],
        is_cut=len(lines) > MAX_SOURCE_LINES,
        findings=findings[:50],
        blamed={finding["line"] for finding in row.errors if finding["file"] == file},
        file=file,
        parts=[(part, row.marks[part.name]) for part in parts if part.name in row.marks],
    )


@dataclass
class Mistake:
    kind: str
    rows: list[Row]
    example: str


def commonest_mistakes(rows: list[Row]) -> list[Mistake]:
    """Each student counts once for each kind of error."""
    mistakes: dict[str, Mistake] = {}
    for row in rows:
        for kind, error in {each["kind"]: each for each in reversed(row.errors)}.items():
            mistakes.setdefault(kind, Mistake(kind, [], error["message"])).rows.append(row)
    return sorted(mistakes.values(), key=lambda each: (-len(each.rows), each.kind))


def distribution(scores: list[float], max_score: float) -> list[tuple[str, int]]:
    counts = Counter(int(10 * score / max_score + 1e-9) if max_score else 10 for score in scores)
    return [(number(max_score * bar / 10), counts[bar]) for bar in range(BARS)]


def class_page(
    title: str,
    rows: list[Row],
    seed: str = "",
    files: Sequence[str] = (),
    notes: Sequence[str] = (),
    parts: Sequence[Part] = (),
) -> bytes:
    """It links to `files`. The `notes` concern no one row."""
    graded = [row for row in rows if row.status == "graded"]
    scores = [row.score or 0 for row in graded]
    reports = [row.result.report for row in graded if row.result.report]
    return render(
        "class.html",
        title=title,
        rows=rows,
        statuses=Counter(row.status for row in rows).most_common(),
        passed=sum(report["passed"] for report in reports),
        median=statistics.median(scores) if scores else None,
        bars=distribution(scores, rows[0].max_score),
        mistakes=commonest_mistakes(graded),
        parts=[
            (same[0], statistics.mean(part["score"] for part in same))
            for same in zip(*(report["parts"] for report in reports))
        ],
        flagged=sorted((row for row in rows if row.concerns), key=lambda x: x.score is not None),
        seed=seed,
        files=files,
        notes=notes,
        extras=[part for part in parts if any(part.name in row.marks for row in rows)],
    )
