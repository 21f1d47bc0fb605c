"""Writes one lab's autograder for Gradescope: its scripts, the rubric, and the students' copy."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from pathlib import Path

from course_files import Lab, PublishError, labs_from, publishing_parser, run_main, say
from destination import check_archive, check_outside_course, write_archive
from public_rubric import public_rubric, read_rubric
from students_copy import students_copy

SCRIPTS = ["setup.sh", "run_autograder", "autograder.py", "gradescope_results.py"]


def total_points(grader: Path, lab: Lab, rubric: Path) -> float:
    """Grades the reference, since a rubric that denies it full marks is a slip."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "report.json")
        grading = subprocess.run(
            [grader, "--json", path, str(lab.number), rubric, lab.reference],
            env={**os.environ, "LAB_DEVICE": "sim"},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        report = json.loads(path.read_bytes()) if grading.returncode == 0 else None
    if not report or report["score"] != report["max_score"]:
        raise PublishError(
            f"{grading.stdout}{grading.stderr}\nThe reference does not get full marks by {rubric}, "
            "so nothing was written. Fix what is said above."
        )
    return float(report["max_score"])


def main() -> None:
    parser = publishing_parser(__doc__)
    parser.add_argument("--grader", type=Path, required=True)
    parser.add_argument("--rubric", type=Path, required=True)
    parser.add_argument("--api", required=True)
    parser.add_argument("--visibility", required=True)
    parser.add_argument("--minutes", type=int, required=True)
    options = parser.parse_args()
    labs = labs_from(options)
    lab = next(lab for lab in labs if [lab.name] == options.chosen)
    archive = options.dest / f"{lab.name}_autograder.zip"
    check_outside_course(options.dest)
    check_archive(archive)
    points = total_points(options.grader, lab, options.rubric)

    course = students_copy(labs, options.chosen)
    # It takes the place of the harness's own.
    course.pop(lab.folder / "harness/rubric.json", None)
    public = course[lab.folder / "rubric.json"] = public_rubric(options.rubric)
    files = {
        Path(name): (Path(__file__).with_name("gradescope") / name).read_bytes() for name in SCRIPTS
    }
    rubric = read_rubric(options.rubric)
    settings = {
        "format": 1,
        "lab": lab.number,
        "file": str(lab.student_file),
        "api": options.api,
        "has_secret_seed": rubric.get("secret_seed") is not None,
        "visibility": options.visibility,
        "minutes": options.minutes,
    }
    files[Path("settings.json")] = (json.dumps(settings, indent=2) + "\n").encode()
    if rubric != json.loads(public):
        files[Path("private/rubric.json")] = options.rubric.read_bytes()
    files.update({"course" / name: content for name, content in course.items()})
    write_archive(archive, files)
    say("write", str(archive))
    print(f"Upload it to an assignment with {points:g} autograder points. Keep it from students.")
    print("Give its container at least 1.5 GB of memory, or a file with CUB may go ungraded.")


if __name__ == "__main__":
    run_main(main)
