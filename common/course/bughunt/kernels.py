"""The working kernels, as hunts/harness/kernels.ini lists them."""

from __future__ import annotations

import configparser
import re
from dataclasses import dataclass
from pathlib import Path

CATALOGUE = Path("hunts/harness/kernels.ini")
SOURCES = Path("solutions/hunts/kernels")


@dataclass
class Kernel:
    name: str
    number: int
    first_lab: int
    is_practice: bool
    hidden: list[tuple[int, int]]
    confused: list[list[str]]

    @property
    def function(self) -> str:
        return "launch" + self.name.title().replace("_", "")

    @property
    def students_path(self) -> Path:
        """Where the students' copy keeps a kernel for practice. It has no other."""
        return Path("hunts/originals/practice", f"{self.name}.txt")

    def source(self) -> str:
        path = SOURCES / f"{self.name}.cu" if SOURCES.is_dir() else self.students_path
        return path.read_text(encoding="utf-8-sig")


def read_kernels() -> list[Kernel]:
    parser = configparser.ConfigParser()
    parser.read_string(CATALOGUE.read_text(encoding="utf-8-sig"), str(CATALOGUE))
    return [
        Kernel(
            name=name,
            number=int(parser[name]["number"]),
            first_lab=parser[name].getint("first_lab", 0),
            is_practice=parser[name].getboolean("practice", False),
            hidden=[
                (int(a), int(b)) for a, b in re.findall(r"(\d+)-(\d+)", parser[name]["hidden"])
            ],
            confused=[group.split() for group in parser[name].get("confused", "").split(",")],
        )
        for name in parser.sections()
    ]


def kernel_in(text: str) -> Kernel | None:
    """The one whose launch function a file defines."""
    defined = re.findall(r"\bvoid\s+(launch\w+)\s*\(", text)
    return next((kernel for kernel in read_kernels() if kernel.function in defined), None)
