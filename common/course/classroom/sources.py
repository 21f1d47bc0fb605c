"""Which download, rubric and gradebook belong to which lab.

The command line's word counts, and then the settings'. Either may name one file, a folder with a
file for each lab, or as many paths as there are labs, with commas between them.
"""

from __future__ import annotations

import re
from argparse import Namespace
from pathlib import Path

from classroom import RefusalError
from classroom.download import CANVAS, MOODLE
from classroom.lab import Lab
from classroom.settings import Settings

LAB_NAME = re.compile(r"(?<![a-z])lab[\W_]*(\d{1,4})(?!\d)", re.I)
SUFFIXES = {"submissions": ".zip", "gradebook": ".csv", "rubric": ".json"}


def lab_named_by(path: Path, labs: list[Lab]) -> int | None:
    """As in lab3.zip, "GPU-Lab 3-5521.zip" and matrix_multiply/."""
    if match := LAB_NAME.search(path.name):
        return int(match[1])
    return next((lab.number for lab in labs if Path(lab.file).stem == path.stem), None)


def by_lab(folder: Path, kind: str, labs: list[Lab], is_term: bool) -> dict[int, list[Path]] | None:
    """None if it is a folder of students, whose files may well have a lab in their names."""
    names = sorted(x for x in folder.iterdir() if not x.name.startswith((".", "__MACOSX")))
    is_download = kind == "submissions"
    paths = [x for x in names if x.suffix.lower() == SUFFIXES[kind] or (is_download and x.is_dir())]
    found: dict[int, list[Path]] = {}
    for path in paths:
        if (lab := lab_named_by(path, labs)) is not None:
            found.setdefault(lab, []).append(path)
    if not is_download:
        return found
    if any(MOODLE.fullmatch(x.name) or CANVAS.fullmatch(x.name) for x in paths):
        return None
    exact = {x.stem for x in paths if LAB_NAME.fullmatch(x.stem)}
    is_one_each = len(found) == len(paths) and len(found) >= (1 if is_term else 2)
    # One student's lab3.zip may lie among the others' files.
    is_mostly_labs = len(exact) > 1 or 2 * len(exact) >= len({x.stem for x in paths}) + (
        not is_term
    )
    return found if is_one_each or (exact and is_mostly_labs) else None


class Sources:
    def __init__(self, labs: list[Lab], named: list[int], is_term: bool) -> None:
        """`named` has the labs of LAB=, or without it all that are in DEST."""
        self.labs, self.named, self.is_term = labs, named, is_term

    def pick(self, path: Path | None, kind: str, lab: int) -> Path | None:
        """Of what was given for all the labs, the part that is this lab's."""
        if path and not path.exists() and "," in str(path) and len(self.named) > 1:
            paths = [Path(each.strip()).expanduser() for each in str(path).split(",")]
            if len(paths) != len(self.named):
                raise RefusalError(
                    f"{kind.upper()}= has {len(paths)} paths for {len(self.named)} labs. Give one "
                    "for each, in the order of LAB=."
                )
            return paths[self.named.index(lab)]
        if path and path.is_file() and kind == "rubric" and len(self.named) > 1:
            raise RefusalError(
                f"{path} is one lab's rubric. Name a folder with lab{lab}.json and so on, or set "
                f"rubric under [lab {lab}]."
            )
        found = by_lab(path, kind, self.labs, self.is_term) if path and path.is_dir() else None
        if found is None:
            return path
        if len(found.get(lab, [])) > 1:
            names = " and ".join(each.name for each in found[lab])
            raise RefusalError(f"In {path}, {names} could each be lab {lab}'s. Leave only one.")
        if lab not in found and kind != "submissions":
            print(f"{path} has no lab{lab}{SUFFIXES[kind]}, so lab {lab} gets no {kind} from it")
        return found[lab][0] if lab in found else None

    def fill_in(self, options: Namespace, settings: Settings, lab: int) -> None:
        """Leaves in `options` the paths of this lab alone."""
        is_named = options.lab is not None
        options.secrets = [path for kind in SUFFIXES if (path := getattr(options, kind))]
        for kind in SUFFIXES:
            path = None
            if is_named or (kind == "gradebook" and lab in self.named):
                path, written = self.pick(getattr(options, kind), kind, lab), None
                if not path:
                    written = settings.path("course", kind)
                    is_own = kind in settings.own("course")
                    path = written if is_own else self.pick(written, kind, lab)
                options.secrets += [written] if written else []
            setattr(options, kind, path)
        if options.column and not options.gradebook and is_named:
            raise RefusalError(
                "COLUMN= names a column of the gradebook. Add GRADEBOOK= with its file."
            )
        options.column = options.column or settings.text("course", "column")
        dest = options.dest.resolve()
        if options.submissions and options.submissions.resolve() in (dest, *dest.parents):
            raise RefusalError(
                f"DEST={options.dest} lies among the submissions. Name a folder outside."
            )
