"""Finds a student's written answers among their files, and keeps them for the marker."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

from classroom.archives import Entry, Unpacker
from classroom.choice import SOURCE, clean
from classroom.lab import Lab
from classroom.own_files import own_files
from classroom.page_text import text_of_page
from classroom.rows import Row
from written_questions import (
    ANSWER_SUFFIXES,
    PAGE_SUFFIXES,
    TEXT_SUFFIXES,
    numbered_questions,
    split_answers,
)

MAX_FILES = 10
MAX_BYTES = 25 << 20
MAX_TEXT_BYTES = 1 << 20
NOT_ANSWERS = re.compile(r"cmakelists\.txt|skeleton\.txt|hints\.md|[mnpt]\.txt", re.I)
NAMED_AS_ANSWERS = re.compile(r"answer|question|report|write.?up", re.I)


def suffix_of(entry: Entry) -> str:
    return PurePosixPath(entry.parts[-1]).suffix.lower()


def documents_in(entries: list[Entry], lab: Lab) -> list[Entry]:
    """Whatever may hold answers, under any name. The likeliest come first."""
    found = [
        entry
        for entry in own_files(entries, lab, [lab])
        if suffix_of(entry) in ANSWER_SUFFIXES
        and not SOURCE.search(entry.path)
        and not NOT_ANSWERS.fullmatch(entry.parts[-1])
    ]
    return sorted(found, key=lambda entry: not NAMED_AS_ANSWERS.search(entry.parts[-1]))


def as_text(data: bytes, suffix: str) -> bytes:
    text = clean(data).decode(errors="replace")
    return (text_of_page(text) if suffix in PAGE_SUFFIXES else text).encode()


def read_answers(row: Row, lab: Lab) -> dict[str, bytes]:
    """By a name that is safe to write, in which all text is .txt, so that no browser runs it."""
    questions = numbered_questions(lab.folder / "README.md")
    files: dict[str, bytes] = {}
    with Unpacker() as unpacker:
        entries = documents_in(list(unpacker.expand(row.student.entries)), lab)
        for entry in entries:
            # Where a file was chosen, the rest is listed, and another part may have taken this.
            if len(files) == MAX_FILES or (row.choice.path and entry.path not in row.choice.unread):
                continue
            suffix = suffix_of(entry)
            is_text = suffix in TEXT_SUFFIXES + PAGE_SUFFIXES
            limit = MAX_TEXT_BYTES if is_text else MAX_BYTES
            data = unpacker.read(entry, limit + 1)
            if data is None or len(data) > limit:
                if data:
                    row.choice.notes.append(f"{entry.path} is over {limit >> 20} MB.")
                continue
            row.choice.claim(entry.path)
            data = as_text(data, suffix) if is_text else data
            is_blank = is_text and not split_answers(data.decode(), lab.number, questions)
            if data and not is_blank and data not in files.values():
                stem = re.sub(r"[^\w.]+", "-", PurePosixPath(entry.parts[-1]).stem)[:40]
                name = stem.lstrip(".") + (".txt" if is_text else suffix)
                files[f"{len(files) + 1}-{name}" if name in files else name] = data
    return files
