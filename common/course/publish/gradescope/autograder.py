"""Runs on Gradescope: `prepare` when the image is built, and `grade` for each submission.

Feedback comes from a run by the public rubric. If there is a private one, a second run follows, of
which only the points are used. So nothing that code learns of a hidden case can be printed.
"""

from __future__ import annotations

import hashlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

from gradescope_results import Json, graded, not_graded, nothing_to_grade

SOURCE = Path(__file__).resolve().parent
ROOT = SOURCE.parent
COURSE = SOURCE / "course"
TOOLS = COURSE / "build/grade"
PRIVATE_RUBRIC = SOURCE / "private/rubric.json"
USER = "nobody"
# The container's other variables are the platform's own, and may hold its tokens.
KEPT_VARIABLES = ["PATH", "LD_LIBRARY_PATH", "CPATH", "LIBRARY_PATH", "OCL_ICD_VENDORS"]
# This is all that shows of the container's limit on memory, in the words of the grader, nvcc, the
# shell and g++.
KILLED = r"by a signal: Killed|signal 9|(?m:^Killed$)|Killed signal terminated"
OUT_OF_MEMORY = (
    "A process was killed, most likely for lack of memory. If the file includes <cub/cub.cuh> or "
    "Thrust, the compiler needs hundreds of megabytes for those: include only what you use, such "
    "as <cub/block/block_reduce.cuh>, and submit again. The instructor can also give the "
    "autograder more memory."
)

SETTINGS = json.loads((SOURCE / "settings.json").read_bytes())
STUDENT_FILE = Path(SETTINGS["file"])
PUBLIC_RUBRIC = COURSE / STUDENT_FILE.with_name("rubric.json")


class NotGradedError(Exception):
    """The fault may be ours. Its message is for the student."""


class WrongFilesError(Exception):
    """Its message is for the student."""


def can_change_user() -> bool:
    """True on Gradescope. In a trial elsewhere, we may not be root, or be in a private folder."""
    probe = ["setpriv", f"--reuid={USER}", "test", "-r", str(COURSE / "Makefile")]
    return subprocess.run(probe, capture_output=True, check=False).returncode == 0


def lock_up() -> None:
    """Leaves only the course in a submission's sight.

    Beside the source lie the zip and submission_metadata.json, with the earlier results in full.
    """
    (ROOT / "results").mkdir(exist_ok=True)
    for path in (*ROOT.iterdir(), *SOURCE.glob("private")):
        if path != SOURCE and not path.is_symlink():
            path.chmod(path.stat().st_mode & 0o700)


def run_grader(rubric: Path, deadline: float, *options: str) -> tuple[Json, str]:
    """The report, and what the grader printed."""
    if can_change_user():
        options += ("--user", USER)
    elif PRIVATE_RUBRIC.exists():
        raise NotGradedError(
            f"Hidden cases need root, and a folder that the user {USER} can reach."
        )
    kept = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
    with tempfile.TemporaryDirectory() as private, tempfile.TemporaryDirectory() as home:
        os.chmod(home, 0o1777)
        report = Path(private, "report.json")
        lab = str(SETTINGS["lab"])
        options += ("--json", str(report), "--again", f"make grade LAB={lab}")
        try:
            grading = subprocess.run(
                [TOOLS / "grader", *options, lab, rubric, STUDENT_FILE],
                cwd=COURSE,
                env={**kept, "HOME": home, "TMPDIR": home, "LAB_DEVICE": "sim"},
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=deadline - time.monotonic(),
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise NotGradedError("Grading ran out of time. Does the code hang?") from None
        print(grading.stdout, grading.stderr, sep="", flush=True)  # Only instructors see this.
        if not report.exists() or not report.read_bytes():
            is_killed = re.search(KILLED, grading.stderr)
            raise NotGradedError(OUT_OF_MEMORY if is_killed else "The grader itself failed.")
        result: Json = json.loads(report.read_bytes())
    if any(re.search(KILLED, finding["message"]) for finding in result["findings"]):
        raise NotGradedError(OUT_OF_MEMORY)
    return result, grading.stdout


def find_submission() -> Path:
    """The file of the lab's name, or else the only one of its kind. Links could lead anywhere."""
    folder = ROOT / "submission"
    names = sorted(
        path.relative_to(folder)
        for path in folder.rglob("*")
        if path.is_file() and path.resolve() == folder.resolve() / path.relative_to(folder)
    )
    names = [name for name in names if "__MACOSX" not in name.parts and name.name[0] != "."]
    named = [name for name in names if name.name.lower() == STUDENT_FILE.name]
    in_place = [name for name in named if name.parts[-3:] == STUDENT_FILE.parts]
    of_its_kind = [name for name in names if name.suffix.lower() == STUDENT_FILE.suffix]
    found = in_place or named or of_its_kind
    if len({(folder / name).read_bytes() for name in found}) == 1:
        return folder / found[0]
    problem = "There is more than one" if named else "There is no"
    listing = ", ".join(map(str, (named or names)[:20])) or "nothing"
    raise WrongFilesError(
        f"{problem} {STUDENT_FILE.name} in this submission, which has: {listing}. "
        f"Submit again, with just your {STUDENT_FILE}."
    )


def grade_file(path: Path) -> Json:
    # Before Gradescope's own limit, after which it would show no result at all.
    deadline = time.monotonic() + 60 * SETTINGS["minutes"] - 30
    shutil.copyfile(path, COURSE / STUDENT_FILE)
    # The same file always gets the same inputs, so a regrade changes nothing.
    seed = str(int(hashlib.sha256(path.read_bytes()).hexdigest(), 16) % 1_000_000)
    public, feedback = run_grader(PUBLIC_RUBRIC, deadline, "--seed", seed)
    final = public
    has_run = any(case["status"] != "not-run" for case in public["cases"])
    if PRIVATE_RUBRIC.exists() and public["status"] == "graded" and has_run:
        final, _ = run_grader(
            PRIVATE_RUBRIC, deadline, "--seed", "" if SETTINGS["has_secret_seed"] else seed
        )
    if final["status"] != "graded":
        raise NotGradedError(f"Not every case can run here, where there is no GPU.\n\n{feedback}")
    return graded(final, public, feedback, SETTINGS["visibility"])


def write_results(results: Json) -> None:
    scratch = ROOT / "results/results.partial"
    scratch.write_text(json.dumps(results, indent=2))
    scratch.replace(scratch.with_suffix(".json"))


def grade() -> None:
    lock_up()
    write_results(not_graded("The autograder was stopped before it finished."))
    # A container is given part of one core and little memory, but sees all of its host's cores.
    os.sched_setaffinity(0, [random.choice(list(os.sched_getaffinity(0)))])
    try:
        write_results(grade_file(find_submission()))
    except WrongFilesError as error:
        write_results(nothing_to_grade(str(error)))
    except NotGradedError as error:
        write_results(not_graded(str(error)))
    except Exception:  # Whatever it is, it must not pass for the student's fault.
        traceback.print_exc()
        write_results(not_graded("The grader itself failed."))


def prepare() -> None:
    os.umask(0o022)
    make = ["make", "grade-tools", f"LAB={SETTINGS['lab']}"]
    subprocess.run(make, cwd=COURSE, env={**os.environ, "LAB_DEVICE": "sim"}, check=True)
    subprocess.run(["chmod", "-R", "a+rX,go-w", COURSE], check=True)
    TOOLS.chmod(0o1777)  # The submission is built in a new folder here.
    lock_up()
    if not can_change_user():
        print(
            f"Warning: submissions cannot run as the user {USER} here, and will have your rights."
        )
    # Better that the image fails to build than that every submission fails.
    try:
        grade_file(COURSE / STUDENT_FILE.with_name("skeleton.txt"))
    except NotGradedError as error:
        sys.exit(f"The skeleton could not be graded. {error}")
    print("That was the skeleton, which is meant to fail. The autograder is ready.")


if __name__ == "__main__":
    {"prepare": prepare, "grade": grade}[sys.argv[1]]()
