"""Which of two different files for the same lab the student meant, if anything shows it.

A wrong guess costs a student their grade, and no guess costs the instructor a line in the settings.
So the lab's own file name proves nothing: matrix_multiply_fixed.cu may be the one.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from classroom.archives import Entry
from classroom.lab import Lab

# What the LMS or a browser adds to a second copy, as in name-1.cu and name (2).cu.
COPY_MARK = re.compile(r"(-\d+| ?\(\d+\))+(?=\.|$)")
# `make submit` numbers its zips. One may have been unpacked, or have a copy's mark as well.
PACKED = re.compile(r"lab(\d+)-(\d+)(?:-\d+| ?\(\d+\))*(?:\.zip)?", re.I)
SAYS_LATER = re.compile(
    r"fix(ed)?|final|new(er|est)?|correct(ed)?|late(r|st)|last|updated?|revis(ed|ion)|v|version"
    r"|resubmi\w+|working|good|real|done"
)
SAYS_SET_ASIDE = re.compile(
    r"old(er)?|backups?|bak|orig(inal)?|prev(ious)?|broken|wrong|buggy|draft|wip|scratch|te?mp|try"
    r"|unused|rung|skeleton|starter|template"
)


def packed_as(entry: Entry) -> tuple[int, int] | None:
    """The lab and the number of the zip from `make submit` that a file lies in."""
    matches = filter(None, map(PACKED.fullmatch, reversed(entry.parts[:-1])))
    return next(((int(match[1]), int(match[2])) for match in matches), None)


@dataclass
class Candidate:
    entry: Entry
    text: bytes
    upload: int = 0  # Canvas numbers each file as it comes.

    @property
    def name(self) -> str:
        return re.sub(r"\.txt$", "", COPY_MARK.sub("", self.entry.parts[-1].lower()))

    @property
    def words(self) -> set[str]:
        return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", self.entry.path)}

    def says(self, pattern: re.Pattern[str], other: Candidate) -> bool:
        """Whether its path has such a word, which the other's lacks."""
        return any(map(pattern.fullmatch, self.words - other.words))

    def is_in_place(self, lab: Lab) -> bool:
        """Whether it is the file that the student's own `make grade` took."""
        return self.entry.parts[-2:] == (lab.folder.name, lab.file)

    def replaces(self, other: Candidate, lab: Lab) -> bool:
        if self.says(SAYS_SET_ASIDE, other) or other.says(SAYS_LATER, self):
            return False
        if other.says(SAYS_SET_ASIDE, self):
            return True
        ours, theirs = packed_as(self.entry), packed_as(other.entry)
        if ours and theirs and ours[0] == theirs[0] and ours != theirs:
            return ours > theirs
        if self.upload != other.upload:
            return self.upload > other.upload and self.name in (other.name, lab.file)
        return self.is_in_place(lab) and not other.is_in_place(lab)


def latest(candidates: list[Candidate], lab: Lab) -> list[Candidate]:
    """Those that no other replaces, and of identical ones only one."""
    left = [
        each
        for each in candidates
        if not any(x.text != each.text and x.replaces(each, lab) for x in candidates)
    ]
    ranked = sorted(
        left or candidates,
        key=lambda x: (x.is_in_place(lab), packed_as(x.entry) or (0, 0), x.name == lab.file),
        reverse=True,
    )
    kept = {each.text: each for each in reversed(ranked)}
    return [each for each in candidates if kept.get(each.text) is each]
