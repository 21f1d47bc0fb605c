"""Which of a student's files is the one to grade. Where that is in doubt, none is."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from classroom.archives import Entry, Unpacker
from classroom.download import Student, plain
from classroom.lab import Lab
from classroom.own_files import own_files, without_course_files
from classroom.versions import COPY_MARK, Candidate, latest

MAX_SOURCE_BYTES = (1 << 20) + 1  # Enough for the grader to see that a file is past its limit.
MAX_HEADERS = 20
MAX_VERSIONS = 100
BUG_HUNT = re.compile(rb'#\s*include\s*"launches\.h"')  # It is handed in beside the lab's file.
SOURCE = re.compile(r"\.(cu|cpp|cc|cxx|c)(\.txt)?$", re.I)


@dataclass
class Choice:
    status: str = ""  # why there is nothing to grade
    path: str = ""  # as it was handed in
    files: Mapping[str, bytes] = field(default_factory=dict)  # the source, and its own headers
    notes: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # what else was handed in

    def claim(self, path: str) -> None:
        """Notes that something has read this file."""
        self.unread = [each for each in self.unread if each != path]

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(sorted(self.files.items())).encode()).hexdigest()[:32]


def clean(data: bytes) -> bytes:
    """The same source as Linux would have saved it."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) and len(data) < MAX_SOURCE_BYTES:
        data = data.decode("utf-16", errors="replace").encode()
    if len(data) < MAX_SOURCE_BYTES:
        data = re.sub(rb"\A\xef\xbb\xbf", b"", re.sub(rb"\r\n?", b"\n", data))
    return data


def listed(paths: list[str]) -> str:
    return ", ".join(paths[:6]) + (f" and {len(paths) - 6} more" if len(paths) > 6 else "")


@dataclass
class Chooser:
    lab: Lab
    labs: list[Lab]
    skeleton: bytes

    def choose(self, student: Student, wanted: str = "") -> Choice:
        """`wanted` is the instructor's own choice, as a path among the student's files."""
        with Unpacker() as unpacker:
            entries = list(unpacker.expand(student.entries))
            own = own_files(entries, self.lab, self.labs)
            if wanted:
                sources = [each for each in entries if plain(each.path) == plain(wanted)]
            else:
                entries = without_course_files(entries, self.labs)
                sources = [each for each in entries if SOURCE.search(each.path)]
            found = [
                Candidate(entry, clean(data), student.uploads.get(entry.parts[0], 0))
                for entry in sources
                if (data := unpacker.read(entry, MAX_SOURCE_BYTES)) and data.strip()
                if wanted or not BUG_HUNT.search(clean(data))
            ]
            best = found if wanted else self.best_of(found)
            if len(best) == 1 and not (unpacker.problems and self.is_skeleton(best[0])):
                choice = self.take(best[0], entries, own, unpacker)
                rivals = [each for each in found if self.is_rival(each, best[0])]
                if rivals:
                    choice.notes.append(f"Not graded: {listed([x.entry.path for x in rivals])}.")
                for each in found:
                    if each is best[0] or self.lab_of(each) == self.lab:
                        choice.claim(each.entry.path)
                choice.notes += unpacker.problems[:3]
                return choice
        if len(best) < 2 and unpacker.problems:
            return Choice("unreadable", notes=unpacker.problems[:3])
        if wanted:
            names = listed([each.path for each in entries]) or "none"
            return Choice(
                "ambiguous", notes=[f"The settings name {wanted}. The files are: {names}."]
            )
        return self.explain(best, found, entries)

    def is_skeleton(self, candidate: Candidate) -> bool:
        return candidate.text.split() == self.skeleton.split()

    def is_rival(self, other: Candidate, chosen: Candidate) -> bool:
        is_new = other.text != chosen.text and not self.is_skeleton(other)
        return is_new and self.lab_of(other) == self.lab

    def lab_of(self, candidate: Candidate) -> Lab | None:
        """By what it defines, or failing that by its name."""
        labs = [self.lab, *self.labs]
        by_text = [lab for lab in labs if lab.is_defined_in(candidate.text)]
        return next(iter(by_text or [lab for lab in labs if lab.file == candidate.name]), None)

    def best_of(self, found: list[Candidate]) -> list[Candidate]:
        labs = [self.lab_of(each) for each in found]
        best = [each for each, lab in zip(found, labs) if lab == self.lab]
        if not best and not any(labs):
            best = found  # The compiler will say what is wrong with it.
        best = [each for each in best if not self.is_skeleton(each)] or best
        return latest(best, self.lab) if len(best) <= MAX_VERSIONS else best

    def take(
        self, chosen: Candidate, entries: list[Entry], own: list[Entry], unpacker: Unpacker
    ) -> Choice:
        """With the headers of the student's own that lie beside it."""
        files = {self.lab.file: chosen.text}
        choice = Choice(path=chosen.entry.path, files=files, unread=[each.path for each in own])
        beside = {
            COPY_MARK.sub("", each.parts[-1].lower()): each
            for each in entries
            if each.parts[:-1] == chosen.entry.parts[:-1]
        }
        texts = [chosen.text]
        for text in texts:
            for included in re.findall(rb'#\s*include\s*"(\w[\w.-]{0,99})"', text):
                name = included.decode()
                is_new = name not in files and name not in self.lab.own_files
                if is_new and name.lower() in beside and len(texts) <= MAX_HEADERS:
                    data = unpacker.read(beside[name.lower()], MAX_SOURCE_BYTES)
                    files[name] = clean(data or b"")
                    texts.append(files[name])
                    choice.claim(beside[name.lower()].path)
        if self.is_skeleton(chosen):
            choice.notes.append("The file is the skeleton, unchanged.")
        return choice

    def explain(
        self, best: list[Candidate], found: list[Candidate], entries: list[Entry]
    ) -> Choice:
        if best:
            names = listed([each.entry.path for each in best])
            return Choice("ambiguous", notes=[f"Several different files could be meant: {names}."])
        others = [
            f"{x.entry.path} is for lab {lab.number}" for x in found if (lab := self.lab_of(x))
        ]
        if others:
            return Choice("wrong-lab", notes=[f"There is no {self.lab.file}; {listed(others)}."])
        if not entries:
            return Choice("missing", notes=["Nothing was handed in."])
        names = listed([each.path for each in entries])
        return Choice("missing", notes=[f"There is no source code in what was handed in: {names}."])
