"""The files in a folder or an archive, within bounds.

Nothing is ever unpacked under its own name, so no name can lead outside a folder. Links are not
followed, since one could point at the solutions or at another student's work.
"""

from __future__ import annotations

import bz2
import gzip
import lzma
import os
import re
import stat
import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

MAX_BYTES = 512 << 20  # unpacked, for one student
MAX_FILES = 50_000
MAX_DEPTH = 3
MAX_PATH = 4096

TAR_OPENERS: dict[str, Callable[..., Any]] = {
    ".tar": lambda stream: stream,
    ".tar.gz": gzip.open,
    ".tgz": gzip.open,
    ".tar.bz2": bz2.open,
    ".tar.xz": lzma.open,
}
ARCHIVE_SUFFIXES = (".zip", ".7z", ".rar", *TAR_OPENERS)
# Someone with one name may have a full stop for the other, so ". " starts no hidden file.
LITTER = re.compile(r"\.(?! ).*|__macosx|thumbs\.db|desktop\.ini", re.I | re.S)


class UnreadableError(Exception):
    """One student's files cannot be read. Its message says why."""


# What the libraries raise for a damaged file. zipfile has RuntimeError for a password.
DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    OverflowError,
    MemoryError,
    struct.error,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
)


@dataclass(frozen=True)
class Entry:
    """A file, or with `open` None a folder. A folder with `unlisted` has yet to be looked into."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None
    unlisted: Path | None = None

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_litter(self) -> bool:
        return any(map(LITTER.fullmatch, self.parts))


def parts_of(name: str) -> tuple[str, ...]:
    text = os.fsencode(name[-MAX_PATH:]).decode(errors="replace").replace("\\", "/")
    return tuple(part for part in text.split("/") if part not in ("", ".", ".."))


def refuse(reason: str) -> IO[bytes]:
    raise UnreadableError(reason)


LINK = partial(refuse, "it is a link or a device, and those are not followed")


def open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def list_folder(root: Path, levels: int, parts: tuple[str, ...] = ()) -> Iterator[Entry]:
    """Only so many levels, so that no list of a whole class's files is ever held."""
    try:
        paths = sorted(root.iterdir())
    except OSError as error:
        if not parts:
            raise
        # Under a source file's name, so that it is not passed over.
        yield Entry((*parts, "*.cu"), partial(refuse, str(error)))
        return
    for path in paths:
        entry = Entry((*parts, *parts_of(path.name)), None)
        mode = path.lstat().st_mode
        if entry.is_litter:
            continue
        if not stat.S_ISDIR(mode):
            yield Entry(entry.parts, partial(open_file, path) if stat.S_ISREG(mode) else LINK)
        elif levels == 1:
            yield Entry(entry.parts, None, path)
        else:
            yield entry
            yield from list_folder(path, levels - 1, entry.parts)


def list_zip(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & 0x800:  # macOS and Linux write UTF-8 without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        opener: Callable[[], IO[bytes]] | None = partial(archive.open, member)
        if name.endswith(("/", "\\")):
            opener = None
        elif stat.S_ISLNK(member.external_attr >> 16):
            opener = LINK
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile unpacks the other methods without bound.
            opener = partial(refuse, "it is packed by another method than Deflate")
        yield Entry(parts_of(name), opener)


class Unpacker(ExitStack):
    """Reads one student's files, and stops at the bounds."""

    def __init__(self) -> None:
        super().__init__()
        self.bytes_left = MAX_BYTES
        self.files_left = MAX_FILES
        self.problems: list[str] = []

    def read(self, entry: Entry, limit: int) -> bytes | None:
        """The start of a file. None if it cannot be read, which is added to the problems."""
        assert entry.open
        try:
            with entry.open() as stream:
                return self.take(stream, limit)
        except (UnreadableError, *DAMAGE) as error:
            self.complain(entry, error)
            return None

    def expand(self, entries: list[Entry], depth: int = 0) -> Iterator[Entry]:
        """The files, with each archive replaced by those in it."""
        for entry in entries:
            if entry.unlisted:
                try:
                    inner = list(list_folder(entry.unlisted, MAX_PATH, entry.parts))
                except (OSError, RecursionError) as error:
                    self.complain(entry, error)
                else:
                    yield from self.expand(inner, depth)
            if not entry.open or entry.is_litter:
                continue
            if not entry.path.lower().endswith(ARCHIVE_SUFFIXES):
                yield entry
                continue
            try:
                if depth == MAX_DEPTH:
                    raise UnreadableError(f"it lies inside {MAX_DEPTH} other archives")
                inner = [Entry(entry.parts + each.parts, each.open) for each in self.look_in(entry)]
            except (UnreadableError, *DAMAGE) as error:
                self.complain(entry, error)
            else:
                yield from self.expand(inner, depth + 1)

    def complain(self, entry: Entry, error: BaseException) -> None:
        reason = "it has a password" if "password required" in str(error) else error
        self.problems.append(f"{entry.path} cannot be read: {reason}.")

    def take(self, stream: IO[bytes], limit: int) -> bytes:
        data = stream.read(min(limit, max(self.bytes_left, 0) + 1))
        self.bytes_left -= len(data)
        if self.bytes_left < 0:
            raise UnreadableError(f"the submission unpacks to over {MAX_BYTES >> 20} MB")
        return data

    def count(self, files: int) -> None:
        self.files_left -= files
        if self.files_left < 0:
            raise UnreadableError(f"the submission holds over {MAX_FILES} files")

    def look_in(self, entry: Entry) -> Iterator[Entry]:
        assert entry.open
        suffix = next(each for each in ARCHIVE_SUFFIXES if entry.path.lower().endswith(each))
        if suffix not in (".zip", *TAR_OPENERS):
            raise UnreadableError("only zip and tar archives are opened")
        copy = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        with entry.open() as packed:
            stream = TAR_OPENERS.get(suffix, TAR_OPENERS[".tar"])(packed)
            while chunk := self.take(stream, 1 << 20):
                # zipfile reads its whole list of files at once, so they are counted before.
                self.count(chunk.count(b"PK\1\2") if suffix == ".zip" else 0)
                copy.write(chunk)
        copy.seek(0)
        if suffix == ".zip":
            yield from list_zip(self.enter_context(zipfile.ZipFile(copy)))
            return
        archive = self.enter_context(tarfile.open(fileobj=copy, mode="r:"))  # noqa: SIM115
        for member in archive:
            self.count(1)
            if not member.isdir():
                opener: Any = partial(archive.extractfile, member) if member.isfile() else LINK
                yield Entry(parts_of(member.name), opener)
