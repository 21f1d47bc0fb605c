"""Finds passages of the solutions in a copy of the course, such as code pasted into a tip."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from course_files import Files

# Any one line is common coin, like the index of a thread.
PASSAGE_LINES = 3
IGNORED = re.compile(r"^(#include|namespace|import |from \S+ import ).*|//.*|\s")


def passages(content: bytes) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each run of lines, whatever its spacing and comments, and where it starts."""
    lines = [
        (bare, number)
        for number, line in enumerate(content.decode(errors="replace").splitlines(), start=1)
        if len(bare := IGNORED.sub("", line)) > len("}else{")
    ]
    for start in range(len(lines) - PASSAGE_LINES + 1):
        yield tuple(bare for bare, _ in lines[start : start + PASSAGE_LINES]), lines[start][1]


def find_leaks(files: Files) -> Iterator[str]:
    """One message for each file that repeats what a solution has and no skeleton does."""
    secret = {
        passage: f"{path}:{line}"
        for path in sorted(filter(Path.is_file, Path("solutions").rglob("*")))
        for passage, line in passages(path.read_bytes())
    }
    for path, content in files.items():
        if path.name == "skeleton.txt" or Path("hunts/originals") in path.parents:
            for passage, _ in passages(content):
                secret.pop(passage, None)
    for path, content in files.items():
        for passage, line in passages(content):
            if passage in secret:
                yield f"{path}:{line} repeats {secret[passage]}. Students will see it."
                break
