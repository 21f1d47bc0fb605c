"""`reset` puts a lab's skeleton back, and `submit` packs its file. Neither overwrites any work."""

from __future__ import annotations

import argparse
import io
import itertools
import json
import sys
import zipfile
from pathlib import Path

from answering import answers_to_pack
from grading_run import run_grade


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
    parser.add_argument("command", choices=["reset", "submit"])
    parser.add_argument("file", type=Path)
    parser.add_argument("skeleton", type=Path, help="a file of the name that is handed in")
    parser.add_argument("--hunt", type=Path, help="the lab's bug hunt, if there is one")
    options = parser.parse_args()
    try:
        if options.command == "reset":
            reset(options.file, options.skeleton.read_bytes())
        else:
            submit(options.file, options.skeleton.name, options.skeleton.read_bytes(), options.hunt)
    except OSError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
