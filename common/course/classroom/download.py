"""Who handed in which files: in a Canvas or Moodle download, or in a plain folder."""

from __future__ import annotations

import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from classroom import RefusalError
from classroom.archives import ARCHIVE_SUFFIXES, DAMAGE, LITTER, Entry, list_folder, list_zip

# The group of those who are in none has no id.
MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.S
)
# With anonymous grading there is no name, and the id is anon_ and a code. A group may be called 7
# or team_7, so a short number before two longer ones belongs to the name.
CANVAS = re.compile(
    r"(?:(?P<name>.*?)_)??(?!\d\d?_\d{3,}_\d{3,}_)(?P<late>LATE_|late_)?(?P<id>\d+|anon_[a-zA-Z0-9]+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)",
    re.S,
)


@dataclass
class Student:
    name: str
    id: str = ""  # the LMS's
    is_late: bool = False
    entries: list[Entry] = field(default_factory=list)
    uploads: dict[str, int] = field(default_factory=dict)  # Canvas numbers each file as it comes.
    lms: str = ""  # canvas or moodle
    downloads: list[str] = field(default_factory=list)  # the LMS's names for the files or folders
    # The rest is from the gradebook, or the list of groups.
    submitted_at: float | None = None  # in seconds since 1970
    late_seconds: float | None = None  # by the LMS's own deadline
    is_extended: bool = False  # The LMS has given them a later deadline.
    is_draft: bool = False
    group: str = ""
    is_group: bool = False  # It is no person, but the group of this name.
    aliases: list[str] = field(default_factory=list)  # what is the same in every assignment


def plain(name: str) -> str:
    """A name as it is compared: in any letter case, and however its accents are encoded."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def stem_of(name: str) -> str:
    for suffix in (*ARCHIVE_SUFFIXES, ".cu.txt", ".cpp.txt"):
        if name.lower().endswith(suffix):
            return name[: -len(suffix)]
    return Path(name).stem


def lms_match(entry: Entry) -> re.Match[str] | None:
    is_flat = len(entry.parts) == 1 and entry.open
    return MOODLE.fullmatch(entry.parts[0]) or (
        CANVAS.fullmatch(entry.parts[0]) if is_flat else None
    )


def top_level(entries: list[Entry]) -> list[Entry]:
    """Litter further down stays for now: it may be all that shows that a student is there."""
    return [entry for entry in entries if entry.parts and not LITTER.fullmatch(entry.parts[0])]


def unwrap(entries: list[Entry], is_zip: bool) -> list[Entry]:
    """Takes off a folder around the whole class, as zipping or unzipping it again adds one."""
    inner = top_level([replace(entry, parts=entry.parts[1:]) for entry in entries])
    if not inner or len({entry.parts[0] for entry in entries}) > 1 or lms_match(entries[0]):
        return entries
    names = {entry.parts[0] for entry in inner}
    holds_a_class = is_zip and len(names) > 1 and "Makefile" not in names
    return inner if holds_a_class or any(map(lms_match, inner)) else entries


def group(entries: list[Entry]) -> list[Student]:
    students: dict[tuple[str, str], Student] = {}
    for entry in entries:
        first, rest = entry.parts[0], entry.parts[1:]
        if match := lms_match(entry):
            fields = match.groupdict("")
            name = fields["name"] or fields["id"]
            student = students.setdefault((name, fields["id"]), Student(name, fields["id"]))
            student.lms = "moodle" if match.re is MOODLE else "canvas"
            if first not in student.downloads:
                student.downloads.append(first)
            student.is_late |= bool(fields.get("late"))
            rest = rest or (fields["file"] or first,)
            student.uploads[rest[0]] = int(fields.get("upload") or 0)
        else:
            name = stem_of(first) if entry.open and not rest else first
            student = students.setdefault((name, ""), Student(name))
        if entry.open:
            student.entries.append(Entry(rest or (first,), entry.open))
        elif entry.unlisted:
            student.entries.append(replace(entry, parts=entry.parts[1:]))
    return sorted(students.values(), key=lambda each: (plain(each.name), each.name, each.id))


@contextmanager
def open_download(path: Path, not_students: list[Path]) -> Iterator[list[Student]]:
    """The students' files can be read while it is open."""
    if path.is_dir():
        others = {each.name for each in not_students if each.resolve().parent == path.resolve()}
        entries = [entry for entry in list_folder(path, 2) if entry.parts[0] not in others]
        yield students_in(path, entries)
        return
    if not path.is_file():
        raise RefusalError(f"SUBMISSIONS={path} is not there. Name the LMS's zip, or a folder.")
    try:
        archive = zipfile.ZipFile(path)
    except DAMAGE as error:
        raise RefusalError(
            f"{path} cannot be read as a zip: {error}. Download it again, or unpack it and name "
            "the folder."
        ) from error
    with archive:
        yield students_in(path, list(list_zip(archive)))


def students_in(path: Path, entries: list[Entry]) -> list[Student]:
    students = group(unwrap(top_level(entries), path.is_file()))
    if not students:
        raise RefusalError(f"{path} holds no submissions. It needs a folder or a file a student.")
    return students
