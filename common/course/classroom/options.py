"""The command line, which mk/class.mk writes. The options in capitals are the instructor's.

Each --lab starts the options of one lab.
"""

from __future__ import annotations

import argparse
import os
import re
import shlex
import sys
from pathlib import Path

from classroom import RefusalError

PATHS = ["SUBMISSIONS", "DEST", "RUBRIC", "SETTINGS", "GRADEBOOK"]
# Each has the pattern that it must fit when it is given, and that in words.
WORDS = {
    "SEED": ("[0-9]{1,19}", "a whole number of up to 19 digits"),
    "COLUMN": ("(?s).*", ""),
    "WORKERS": ("[1-9][0-9]{0,2}", "a number from 1 to 999"),
    "SLURM": ("[1-9][0-9]{0,2}", "the number of tasks, from 1 to 999"),
    "SANDBOX": ("none", "none, or be left out"),
    "SIMILARITY": ("[01]", "1 or 0"),
    "SPEED": ("[01]", "1 or 0"),
}


def path_or_none(text: str) -> Path | None:
    return Path(os.path.expanduser(text)) if text else None


def read_options() -> tuple[argparse.Namespace, list[argparse.Namespace]]:
    """What holds for the whole run, and the same with each lab's own options added."""
    words = sys.argv[1:]
    starts = [index for index, word in enumerate(words) if word == "--lab"]
    shared, *own = (words[a:b] for a, b in zip([0, *starts], [*starts, len(words)]))
    return parse(shared), [parse(shared + each) for each in own]


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make class", description=__doc__)
    for name in PATHS:
        parser.add_argument(f"--{name}", dest=name.lower(), type=path_or_none)
    for name in WORDS:
        parser.add_argument(f"--{name}", dest=name.lower(), default="")
    parser.add_argument("--lab", type=int)
    parser.add_argument("--api")
    for name in (
        "reference",
        "skeleton",
        "build",
        "simulator",
        "toolkit",
        "bwrap",
        "timer",
        "timer-script",
    ):
        parser.add_argument(f"--{name}", type=Path)
    for name in ("student-files", "objects", "rungs"):
        parser.add_argument(f"--{name}", type=Path, nargs="*")
    parser.add_argument("--compilers", type=shlex.split, help="other words among them are ignored")
    options = parser.parse_args(words)

    for name, (pattern, wanted) in WORDS.items():
        value = getattr(options, name.lower())
        if value and not re.fullmatch(pattern, value):
            raise RefusalError(f'{name} is "{value}". It must be {wanted}.')
    if options.slurm and options.workers:
        raise RefusalError("SLURM= and WORKERS= both say how many to grade at once. Give only one.")
    if options.slurm and options.speed == "1":
        raise RefusalError(
            "SPEED=1 times on this machine's GPU. Grade with SLURM= first, and then run "
            "again on a GPU node with SPEED=1 in its place."
        )
    options.device = os.environ.get("LAB_DEVICE") or "auto"
    if options.device not in ("auto", "sim", "gpu"):
        raise RefusalError(f'LAB_DEVICE is "{options.device}". It must be auto, gpu or sim.')
    # So that grades are the same on every machine, a GPU is used only when it is asked for.
    options.device = options.device.replace("auto", "sim")
    return options
