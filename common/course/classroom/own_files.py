"""Tells what a student made from what came with the course."""

from __future__ import annotations

import re

from classroom.archives import Entry
from classroom.lab import Lab
from classroom.versions import packed_as

# In a copy of the whole repository, these are the course's and never the student's.
COURSE_FOLDERS = re.compile(r"(^|/)(solutions/lab\d+_|build/(obj|skeletons|lint)/)", re.I)
LAB_FOLDER = re.compile(r"lab\d+_\w+")
# The rest of such a copy, with what the course's commands write in it.
COURSE_TOP = re.compile(
    r"(docs|data|hunts|mk|backups|solutions)/.*|labs/[^/]+/(figures|harness|compare)/.*|lab\d+"
    r"|Makefile|README\.md|colab\.ipynb|pyproject\.toml|compile_commands\.json|[MNPT]\.txt"
    r"|(out|counts)\.png"
)


def repositories_in(entries: list[Entry]) -> list[tuple[str, ...]]:
    return [each.parts[:-2] for each in entries if each.parts[-2:] == ("mk", "base.mk")]


def without_course_files(entries: list[Entry], labs: list[Lab]) -> list[Entry]:
    roots = repositories_in(entries)
    theirs = [(*root, folder) for root in roots for folder in ("common", "tests", "build")]
    own = {
        (at, name)
        for lab in labs
        for at in (lab.folder.name, "harness")
        for name in lab.own_files
        if not name.lower().startswith("answer")  # The instructor may have tried `make answers`.
    }
    return [
        entry
        for entry in entries
        if not COURSE_FOLDERS.search(entry.path)
        and not any(entry.parts[: len(folder)] == folder for folder in theirs)
        and own.isdisjoint(zip(entry.parts, entry.parts[1:]))
    ]


def own_files(entries: list[Entry], lab: Lab, labs: list[Lab]) -> list[Entry]:
    """What the student made for this lab, but for copies in an earlier zip of `make submit`."""
    roots = repositories_in(entries)
    newest: dict[str, tuple[int, int]] = {}
    found = []
    for entry in without_course_files(entries, labs):
        inside = ["/".join(entry.parts[len(x) :]) for x in roots if entry.parts[: len(x)] == x]
        packed, name = packed_as(entry), entry.parts[-1]
        is_courses = any(map(COURSE_TOP.fullmatch, inside)) or (packed and name == "report.json")
        folders = set(filter(LAB_FOLDER.fullmatch, entry.parts[:-1])) - {lab.folder.name}
        is_other_labs = folders or (packed and packed[0] != lab.number)
        if not is_courses and not (inside and is_other_labs):
            found.append(entry)
            if packed and packed[0] == lab.number:
                newest[name] = max(packed, newest.get(name, packed))
    return [
        entry
        for entry in found
        if not (packed := packed_as(entry))
        or packed[0] != lab.number
        or packed == newest[entry.parts[-1]]
    ]
