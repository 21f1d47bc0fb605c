"""Writes a compilation database from lines of the form `entry SOURCE COMPILER FLAG...`."""

from __future__ import annotations

import argparse
import json
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from configure import write_atomically
from system import run_main


def entries(lines: list[str]) -> Iterator[dict[str, object]]:
    for line in lines:
        if line.startswith("entry "):
            _, names, *command = shlex.split(line)
            # Files that are compiled as one share their flags.
            for source in sorted(names.split(":")):
                arguments = [*command, "-c", source]
                yield {"directory": os.getcwd(), "file": source, "arguments": arguments}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dry_run", type=Path, help="make's commands, with the entries among them")
    parser.add_argument("database", type=Path)
    options = parser.parse_args()
    found = list(entries(options.dry_run.read_text().splitlines()))
    write_atomically(options.database, json.dumps(found, indent=1) + "\n")


if __name__ == "__main__":
    run_main(main)
