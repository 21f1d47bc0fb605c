"""Grades a lab's file, and packs it with the written answers and the bug hunt to be handed in."""

from __future__ import annotations

import argparse
import io
import json
import sys
import zipfile
from pathlib import Path

from answering import answers_to_pack
from grading_run import run_grade
from keeping import is_skeleton, keep


def submit(path: Path, name: str, skeleton: bytes, hunt: Path) -> None:
    if is_skeleton(path, skeleton) and not hunt.exists():
        sys.exit(f"{path} is still the skeleton, so nothing was packed. Have you saved your work?")
    work = path.read_bytes()
    report = run_grade(quietly=False)
    if path.read_bytes() != work:
        sys.exit(f"{path} changed while it was graded, so nothing was packed. Try again.")
    answers, about_answers = answers_to_pack(next(Path("labs").glob(f"lab{report['lab']}_*")))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, work)
        if hunt.exists():
            archive.writestr(hunt.name, hunt.read_bytes())
            print(f"\n{hunt} is packed too. `make hunt HUNT=lab{report['lab']}` checks it.")
        archive.writestr("report.json", json.dumps(report, indent=2))
        for answer_file, data in answers.items():
            archive.writestr(answer_file, data)
    kept = keep(packed.getvalue(), Path("submit", f"lab{report['lab']}.zip"))
    caveat = "" if report["passed"] else " It has not passed here, so look at what is said above."
    print(f"\nHand in {kept}.{caveat}\n{about_answers}".rstrip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("skeleton", type=Path, help="a file of the name that is handed in")
    parser.add_argument("hunt", type=Path, help="the lab's bug hunt, which need not exist")
    options = parser.parse_args()
    try:
        submit(options.file, options.skeleton.name, options.skeleton.read_bytes(), options.hunt)
    except OSError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
