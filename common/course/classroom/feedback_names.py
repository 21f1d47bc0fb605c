"""The name and the form under which each LMS takes a student's feedback back.

Canvas finds the student and one of their attachments by the two numbers in a file's name. It then
shows the file under that attachment's name, so what comes back for lab3-1.zip must be a zip, and
for a .cu it must be text. Moodle reads the number after the first underscore, and keeps our name.
"""

from __future__ import annotations

import gzip
import io
import re
import tarfile
import zipfile
from collections.abc import Callable

from classroom.download import CANVAS, MOODLE, Student
from classroom.page_text import text_of_page

PAGE = "feedback.html"


class NoWayBackError(Exception):
    """The LMS can take no file for this submission. The message says why."""


def add_to_zip(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    """With no date, so that the same feedback makes the same zip."""
    member = zipfile.ZipInfo(name)
    member.external_attr = 0o100644 << 16
    archive.writestr(member, data, zipfile.ZIP_DEFLATED)


def as_zip(page: bytes) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        add_to_zip(archive, PAGE, page)
    return out.getvalue()


def as_tar(page: bytes) -> bytes:
    out = io.BytesIO()
    member = tarfile.TarInfo(PAGE)
    member.size = len(page)
    with tarfile.open(fileobj=out, mode="w") as archive:
        archive.addfile(member, io.BytesIO(page))
    return out.getvalue()


# By how an attachment's name ends, the most readable first. Canvas's -1 goes before the last dot.
FORMS: list[tuple[str, Callable[[bytes], bytes]]] = [
    (r"\.html?", bytes),
    (r"\.zip", as_zip),
    (r"\.(cuh?|cpp|cc|cxx|c|h|hpp|cl|txt|md)", lambda page: text_of_page(page.decode()).encode()),
    (r"\.tar(-\d+)?\.gz|\.tgz", lambda page: gzip.compress(as_tar(page), mtime=0)),
    (r"\.tar", as_tar),
]


def for_canvas(student: Student, page: bytes) -> tuple[str, bytes]:
    uploads = [x for x in map(CANVAS.fullmatch, student.downloads) if x and x["upload"]]
    for ending, convert in FORMS:
        for upload in uploads:
            if re.search(rf"({ending})$", upload["file"], re.I):
                # The importer would take a number in the name for the student's id, and passes
                # over a file whose name's last part starts with "link".
                name = upload["name"] or ""
                if any(map(str.isdigit, name.split("_"))):
                    name = "group" + name.replace("_", "")
                file = re.sub(r"(^|_)link", r"\1Link", upload["file"])
                numbers = upload.string[upload.end("name") if name else 0 : upload.start("file")]
                return name + numbers + file, convert(page)
    if uploads:
        raise NoWayBackError(f"Canvas would name it {uploads[0]['file']}, which would not open")
    raise NoWayBackError("Canvas takes one only for a student who uploaded a file")


def for_moodle(student: Student, page: bytes) -> tuple[str, bytes]:
    download = MOODLE.fullmatch(student.downloads[0])
    if not download or not download["id"]:
        raise NoWayBackError("Moodle takes none for the default group")
    # The importer splits at underscores, and passes over what starts with a dot or a tilde.
    name = download["name"].replace("_", " ").lstrip(".~ ") or "student"
    numbers = download.string[download.end("name") :]
    if download["file"]:
        return name + numbers[: -len(download["file"])] + PAGE, page
    return f"{name}{numbers}/{PAGE}", page
