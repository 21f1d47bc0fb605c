"""Puts a skeleton back, and keeps the work that was there under a name that is new."""

from __future__ import annotations

import argparse
import itertools
import sys
from pathlib import Path


def keep(content: bytes, like: Path) -> Path:
    """Writes a file such as lab3-2.zip, with the number after the highest that is there."""
    like.parent.mkdir(exist_ok=True)
    endings = (each.stem.rpartition("-")[2] for each in like.parent.glob(f"{like.stem}-*"))
    number = max(itertools.chain([0], map(int, filter(str.isdecimal, endings)))) + 1
    path = like.with_name(f"{like.stem}-{number}{like.suffix}")
    with path.open("xb") as file:
        file.write(content)
    return path


def is_skeleton(path: Path, skeleton: bytes) -> bool:
    return path.read_bytes().splitlines() == skeleton.splitlines()


def reset(path: Path, skeleton: bytes) -> None:
    if path.exists() and not is_skeleton(path, skeleton):
        print(f"Your work is kept in {keep(path.read_bytes(), Path('backups', path.name))}.")
    path.write_bytes(skeleton)
    print(f"{path} is the skeleton again.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("skeleton", type=Path)
    options = parser.parse_args()
    try:
        reset(options.file, options.skeleton.read_bytes())
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
