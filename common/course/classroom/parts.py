"""All that a lab can have beside its kernel, in the order of their columns."""

from __future__ import annotations

from classroom.feedback_zip import FeedbackZip
from classroom.hunt_part import HuntPart
from classroom.part import LabRun, Part
from classroom.quizzes import Quizzes
from classroom.written import Unread, Written

PARTS: list[Part] = [HuntPart(), Quizzes()]
# These come last: they take the files that no other part read, and send back what all have said.
PARTS += [Written(), Unread(), FeedbackZip(PARTS)]


def parts_of(run: LabRun) -> list[Part]:
    return [part for part in PARTS if part.is_on(run)]
