"""The handout's written questions as a part of the lab: their points, and their marks."""

from __future__ import annotations

import re

from classroom import RefusalError
from classroom.answers import read_answers
from classroom.choice import listed
from classroom.marking_page import html_of, write_marking_page
from classroom.marks import Marked, Sheets
from classroom.part import LabRun, Part
from classroom.rows import Mark, Row
from classroom.settings import check_number
from classroom.store import Staged
from written_questions import numbered_questions


def questions_of(run: LabRun) -> list[str]:
    return numbered_questions(run.lab.folder / "README.md")


def points_of(run: LabRun) -> dict[int, float]:
    """By question, for those that carry any."""
    words = re.findall(r"[^\s,;]+", run.settings.text("written", "points"))
    count = len(questions_of(run)) if words else 0
    where = f"{run.settings.file}: points in [written]"
    for word in words:
        check_number(where, word, 0, 1000)
    if len(words) > 1 and len(words) != count:
        raise RefusalError(
            f"{where} has {len(words)} numbers, and lab {run.lab.number} has {count} questions. "
            f"Give one for them all, or one for each under [lab {run.lab.number} written]."
        )
    each = map(float, words * count if len(words) == 1 else words)
    return {question: most for question, most in enumerate(each, 1) if most}


class Written(Part):
    name = "written"
    title = "Written questions"
    template = "written_feedback.html"
    own_files = ("[Mm]arks*",)

    def collect(self, run: LabRun, row: Row) -> None:
        points_of(run)  # A slip in the settings shows before the grading.
        if files := read_answers(row, run.lab):
            row.facts[self.name] = run.store.keep(files)

    def submissions(self, run: LabRun) -> list[Row]:
        """A group's answers are marked once."""
        rows = [x for x in run.rows if x.status != "missing" or self.name in x.facts]
        return list(dict.fromkeys(row.submitter or row for row in rows))

    def mark(self, run: LabRun) -> None:
        for row in run.rows:  # One member may hand in the code, and another the answers.
            if row.submitter and self.name in row.facts:
                row.submitter.facts.setdefault(self.name, row.facts[self.name])
        points = points_of(run)
        if not points:
            for row in (each for each in self.submissions(run) if self.name in each.facts):
                row.choice.notes.append("Your instructor has your written answers.")
            if (run.store.folder / "marks.csv").exists():
                run.notes.append(
                    "marks.csv does not count, as no settings give the questions points. If it "
                    "should, add SETTINGS= with [written] points."
                )
            return
        known = run.store.state.get("known", [])
        sheets = Sheets(run.store.folder, points, [*run.rows, *run.group_rows], known)
        if path := sheets.lay_out(self.submissions(run)):
            run.notes.append(f"The marks for the written answers go into the new {path}.")
        texts = [html_of(question) for question in questions_of(run)]
        expected = set(self.submissions(run))
        for row in run.rows:
            marks = {x: sheets.mark_of(row, x) for x in points}
            given = [each.points for each in marks.values()]
            is_open = None in given and (row.submitter or row) in expected
            lines = [(x, texts[x - 1], marks[x], most) for x, most in points.items()]
            details = {"lines": lines, "has_answers": self.name in row.facts, "is_open": is_open}
            total = None if is_open else sum(filter(None, given))
            row.marks[self.name] = Mark(total, sum(points.values()), details)
            if is_open and self.name not in row.facts:
                row.concerns.append("No written answers were found. Mark them 0 if that is so.")
            self.review(run, row, list(marks.values()))
        if names := [x.student.name for x in run.rows if x.marks[self.name].points is None]:
            run.notes.append(
                f"Until their written answers are marked, {len(names)} have no final score: "
                f"{listed(names)}. Read written.html, fill in marks.csv, and run this again."
            )

    def review(self, run: LabRun, row: Row, marks: list[Marked]) -> None:
        """Marks outlast new answers, which is said until a mark or a comment is edited."""
        seen = run.store.state.setdefault("marked", {})
        key, answers = row.student.id or row.student.name, row.facts.get(self.name, "")
        given = [[each.points, each.comments] for each in marks]
        if key not in seen or seen[key][0] != given or all(x.points is None for x in marks):
            seen[key] = [given, answers]
        elif seen[key][1] != answers:
            row.concerns.append(
                "The written answers have changed since they were marked. The marks still count: "
                "change one, or a comment, to confirm them."
            )

    def publish(self, run: LabRun, out: Staged) -> None:
        rows, points = self.submissions(run), points_of(run)
        answers = {
            row: run.store.kept(row.facts[self.name]) for row in rows if self.name in row.facts
        }
        if answers or points:
            write_marking_page(run, out, points, {row: answers.get(row, {}) for row in rows})


class Unread(Part):
    """Names each file that nothing has read. It comes after every part that reads any."""

    def collect(self, run: LabRun, row: Row) -> None:
        if row.choice.unread:
            row.choice.notes.append(f"Handed in, but not read: {listed(row.choice.unread)}.")
        row.choice.unread = []  # It may be long, and is kept with the row.
