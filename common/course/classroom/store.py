"""The folder of results. A file appears in it whole or not at all, and nobody's edits are lost."""

from __future__ import annotations

import fcntl
import hashlib
import io
import itertools
import json
import os
import secrets
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Mapping

from classroom import RefusalError

FORMAT = 1
PRIVATE = ".class"
TERM = ".term"


def write_whole(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        partial.write_bytes(data)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def digest_of_file(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()[:32]


@dataclass(eq=False)
class KeptFiles(Mapping[str, bytes]):
    """Files by name, which are read from the disk only when they are asked for."""

    path: Path

    def __getitem__(self, name: str) -> bytes:
        with zipfile.ZipFile(self.path) as archive:
            return archive.read(name)

    def __iter__(self) -> Iterator[str]:
        with zipfile.ZipFile(self.path) as archive:
            return iter(archive.namelist())

    def __len__(self) -> int:
        return sum(1 for _ in self)


@dataclass
class Staged:
    """A run's files, which wait on the disk until all of them are made."""

    folder: Path
    names: set[str] = field(default_factory=set)

    def path(self, name: str) -> Path:
        """Where to write the file of that name, or to read it."""
        self.names.add(name)
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def add(self, name: str, data: bytes) -> None:
        self.path(name).write_bytes(data)


class Store:
    def __init__(self, folder: Path, lab: int | None) -> None:
        """With no lab, it holds what concerns the whole term."""
        if folder.exists() and not folder.is_dir():
            raise RefusalError(f"DEST={folder} is a file. Name a folder.")
        self.folder, self.made_folder = folder, not folder.exists()
        self.private = folder.resolve() / (TERM if lab is None else PRIVATE)
        self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.lock = (self.private / "lock").open("w")
        try:
            fcntl.lockf(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError) as error:
            raise RefusalError(f"Another make class is using {folder}. Wait for it.") from error

        self.is_new = not self.path.exists()
        self.state: dict[str, Any] = {
            "format": FORMAT,
            "lab": lab,
            "seed": secrets.randbits(63),
            "written": {},
        }
        if self.path.exists():
            try:
                self.state = json.loads(self.path.read_bytes())
            except ValueError as error:
                raise RefusalError(f"{self.path} is damaged. Delete it to grade anew.") from error
        if self.state["format"] != FORMAT:
            raise RefusalError(f"{folder} is from a newer release. Give another DEST.")
        if self.state["lab"] != lab:
            raise RefusalError(f"{folder} holds lab {self.state['lab']}. Give another DEST.")
        self.save()

    @property
    def path(self) -> Path:
        return self.private / "state.json"

    def close(self) -> None:
        """A run that was refused leaves no trace of a lab that it has not begun to grade."""
        is_unused = {each.name for each in self.private.iterdir()} <= {
            "lock",
            "state.json",
            "files",
        }
        if self.is_new and is_unused and not self.state["written"]:
            shutil.rmtree(self.private)
            if not any(self.folder.iterdir()) and self.made_folder:
                self.folder.rmdir()
        self.lock.close()

    def save(self) -> None:
        write_whole(self.path, json.dumps(self.state, indent=1).encode())

    def keep(self, files: Mapping[str, bytes]) -> str:
        """Puts students' files by for later runs. Returns the key for `kept`."""
        key = digest_of(repr(sorted(files.items())).encode())
        if not zipfile.is_zipfile(self.kept(key).path):
            data = io.BytesIO()
            with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
                for name, content in files.items():
                    archive.writestr(name, content)
            write_whole(self.kept(key).path, data.getvalue())
        return key

    def kept(self, key: str) -> KeptFiles:
        return KeptFiles(self.private / "files" / f"{key}.zip")

    def stage(self) -> Staged:
        shutil.rmtree(self.private / "staged", ignore_errors=True)
        return Staged(self.private / "staged")

    def publish(self, staged: Staged) -> list[Path]:
        """Replaces the last run's files. Returns where those that someone had edited are now."""
        made = sorted(name for name in staged.names if (staged.folder / name).exists())
        new = {name: digest_of_file(staged.folder / name) for name in made}
        written: dict[str, list[str]] = self.state["written"]
        # Noted first, so that after a kill both the old files and the new ones are known as ours.
        for name, digest in new.items():
            written.setdefault(name, []).append(digest)
        self.save()

        kept = []
        for name, digests in written.items():
            path = self.folder / name
            if path.exists() and digest_of_file(path) not in digests:
                names = (f"{path.stem}.edited-{n}{path.suffix}" for n in itertools.count(1))
                kept.append(next(x for x in map(path.with_name, names) if not x.exists()))
                path.rename(kept[-1])
            if name in new:
                path.parent.mkdir(parents=True, exist_ok=True)
                os.replace(staged.folder / name, path)
            else:
                path.unlink(missing_ok=True)
        self.state["written"] = {name: [digest] for name, digest in new.items()}
        self.save()
        shutil.rmtree(staged.folder, ignore_errors=True)
        return kept
