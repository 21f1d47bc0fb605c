"""An instructor's own word on a grade, as a line of [lab 3 overrides] gives it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from classroom import RefusalError

LINE = re.compile(r"(excused|[+-]?[0-9]{1,6}(?:\.[0-9]+)?)(?:\s*[:;]|\s*,(?![0-9])|\s)(.*)", re.I)


@dataclass
class Override:
    score: float | None  # None excuses the student from the lab.
    is_change: bool  # The score is added to the computed one, and does not replace it.
    reason: str

    def applied_to(self, computed: float | None) -> float | None:
        if not self.is_change or self.score is None:
            return self.score
        return None if computed is None else max(0, round(computed + self.score, 2))

    def __str__(self) -> str:
        if self.score is None:
            return "excused"
        return f"{self.score:+g}" if self.is_change else f"{self.score:g}"


def read_override(text: str, where: str) -> Override:
    match = LINE.fullmatch(text)
    # What follows "18 / 20" or "85 %" is no reason, and the number is not in points.
    if not match or not re.match(r"(?!\s*([/%]|(out )?of \d)).*\w", match[2]):
        raise RefusalError(
            f'{where} is "{text}". Write the points (85), a change (+5) or excused, and then the '
            'reason, which the student will read: "+5, the handout was unclear".'
        )
    score = None if match[1].lower() == "excused" else float(match[1])
    return Override(score, match[1][0] in "+-", match[2].strip(" \t-"))
