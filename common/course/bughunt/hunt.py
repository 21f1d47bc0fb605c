"""One hunt: what is kept of it, the file that the student gets, and the bug's explanation."""

from __future__ import annotations

import re
from dataclasses import dataclass

from bughunt.kernels import Kernel
from bughunt.mutations import LESSONS, Mutation

HEADING = """\
// Bug hunt {code}, for {student}
// One line of this file is wrong, or is missing. Fix it, and put its number in place of the
// question mark. The numbers are at the right. For a missing line, give the one before or after.
// To check your fix: make hunt HUNT={name}
//
// Line with the bug: ?

"""
FIRST_LINE = HEADING.count("\n") + 1
CODE = re.compile(r"\bBug hunt ([0-9a-f]{10})\b")


def code_in(text: str) -> str:
    """What tells one student's hunt from another's. It says nothing of the bug."""
    match = CODE.search(text)
    return match[1] if match else ""


@dataclass
class Hunt:
    """It is stored as JSON, and holds all that grading needs, whatever becomes of the kernels."""

    kernel: str
    number: int  # of its spec
    working: str  # the kernel's file
    kind: str
    index: int
    wrong: str  # the line with the bug, or nothing if the bug is that it is missing
    symptom: str = ""  # what the grader found when the bug was proved
    first_line: int = FIRST_LINE  # where the kernel starts in the student's file

    @staticmethod
    def of(kernel: Kernel, source: str, mutation: Mutation) -> Hunt:
        return Hunt(
            kernel.name, kernel.number, source, mutation.kind, mutation.index, mutation.code
        )

    @property
    def bug(self) -> tuple[str, int, str]:
        """Two hunts are the same if this is."""
        return self.kernel, self.index, self.wrong

    @property
    def lines(self) -> dict[int, str]:
        """By their numbers in the student's file."""
        mutation = Mutation(self.kind, self.index, self.wrong)
        return dict(enumerate(mutation.apply(self.working), self.first_line))

    @property
    def line(self) -> int:
        """Of a missing line, the one after it."""
        return self.first_line + self.index

    @property
    def right(self) -> str:
        return self.working.splitlines()[self.index]

    def file(self, name: str, code: str, student: str) -> str:
        """Each line of code carries its number, so that no edit changes what a number means."""
        student = " ".join(re.sub(r"[^\w.,@'-]", " ", student).split())[:60]
        code_lines = {n: x for n, x in self.lines.items() if x and not x.startswith(("//", "#"))}
        # Not the longest line's width, which the bug may have changed.
        width = max(len(line) for line in self.working.splitlines() if not line.startswith("//"))
        body = [
            f"{line:{width + 10}}  // {number}" if number in code_lines else line
            for number, line in self.lines.items()
        ]
        return HEADING.format(code=code, student=student, name=name) + "\n".join(body) + "\n"

    def explanation(self) -> tuple[str, str, str]:
        """What was changed, what that kind of bug teaches, and how this one showed."""
        if self.wrong:
            change = f"Line {self.line} was\n    {self.wrong.strip()}\nand the working kernel has"
        else:
            change = f"Between lines {self.line - 1} and {self.line}, this line was missing:"
        return f"{change}\n    {self.right.strip()}", LESSONS.get(self.kind, ""), self.symptom
