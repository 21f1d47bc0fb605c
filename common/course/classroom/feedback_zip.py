"""feedback.zip, which Canvas's Re-Upload Submissions and Moodle's upload of feedback files take."""

from __future__ import annotations

import zipfile
from dataclasses import replace

from classroom.choice import listed
from classroom.download import Student
from classroom.feedback_names import NoWayBackError, add_to_zip, for_canvas, for_moodle
from classroom.pages import feedback_page
from classroom.part import LabRun, Part
from classroom.rows import Row
from classroom.store import Staged

SHARED = "This is the group's feedback. Your own final score is in the gradebook."


class GroupRow(Row):
    @property
    def final_score(self) -> None:
        return None


def page_for_group(run: LabRun, members: list[Row], parts: list[Part]) -> bytes:
    """Every member gets the same file, so it holds nothing that concerns only one of them."""
    first = members[0]
    shared = [part for part in parts if not part.is_personal]
    shared = [
        x for x in shared if all(y.marks.get(x.name) == first.marks.get(x.name) for y in members)
    ]
    row = GroupRow(
        Student(first.student.group, group=first.student.group),
        replace(first.choice, notes=[*first.choice.notes, SHARED]),
        first.result,
        first.result_file,
        max_score=first.max_score,
        status=first.status,
        score=first.score,
        speed=first.speed,
        speed_bonus=first.speed_bonus,
        facts=first.facts,
        marks=first.marks,
    )
    return feedback_page(run.title, row, run.lab.file, shared)


def recipient_of(row: Row) -> Student:
    """Moodle also takes a file for someone whose partner handed the work in as their own."""
    student, partner = row.student, row.submitter
    if (
        student.lms == "moodle"
        and not student.downloads
        and partner
        and not partner.student.is_group
    ):
        return replace(student, downloads=[f"student_{student.id}_assignsubmission_file_"])
    return student


class FeedbackZip(Part):
    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts

    def page_of(self, row: Row, run: LabRun, out: Staged) -> bytes:
        student = row.student
        # Canvas gives a comment to the whole group, even where it grades the members one by one.
        if not student.is_group and not (student.group and student.lms == "canvas"):
            return out.path(row.page).read_bytes()
        source = row.submitter or row
        members = [each for each in run.rows if source in (each, each.submitter)]
        if not members:
            raise NoWayBackError("the group's work is no member's yet")
        return page_for_group(run, members, self.parts)

    def publish(self, run: LabRun, out: Staged) -> None:
        rows = [row for row in [*run.rows, *run.group_rows] if recipient_of(row).downloads]
        if not rows:
            return
        left_out: dict[str, list[str]] = {}
        with zipfile.ZipFile(out.path("feedback.zip"), "w") as archive:
            for row in rows:
                student = recipient_of(row)
                pack = for_moodle if student.lms == "moodle" else for_canvas
                try:
                    add_to_zip(archive, *pack(student, self.page_of(row, run, out)))
                except NoWayBackError as error:
                    left_out.setdefault(str(error), []).append(student.name)
        for why, names in left_out.items():
            run.notes.append(
                f"feedback.zip has no file for {listed(names)}: {why}. Send the page in feedback/."
            )
