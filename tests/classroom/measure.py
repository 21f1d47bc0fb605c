"""Usage: measure.py FOLDER [COUNT]

Grades a made-up term, with a kill halfway, and times that beside only compiling a sample of the
same files. It fails if any row is wrong or missing. FOLDER keeps the results.
"""

import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from multiprocessing.pool import ThreadPool
from pathlib import Path

from made_up_term import LABS, SHARES, draw_term, write_downloads
from meter import Meter
from support import BUILD, ROOT, class_command, environment, read_grades, student_file, write

CORES = len(os.sched_getaffinity(0))
COMPILED_SHARE = 5  # One file in this many is in the sample.
SMALL_SHARE = 10  # The smaller class is this many times smaller.
UNSAFE_OUTSIDE_A_SANDBOX = ("timeout", "crash", "compile-error")


def for_each_file(works, action):
    """As many at once as there are cores. The action gets a file, and a folder of its own."""

    def one(work):
        with tempfile.TemporaryDirectory() as scratch:
            name = student_file(work.lab).name
            return action(work, write(Path(scratch), {name: work.text}) / name, scratch)

    with ThreadPool(CORES) as pool:
        return pool.map(one, works, 1)


def compile_only(work, source, scratch):
    """As the grader builds it, with no sandbox."""
    command = ["sh", f"{BUILD}/grade/lab{work.lab}.sh", source, scratch]
    subprocess.run(command, cwd=ROOT, capture_output=True)


def students_score(work, source, scratch):
    """What `make grade` gives."""
    report = Path(scratch, "report.json")
    (rubric,) = student_file(work.lab).parent.rglob("rubric.json")
    command = [f"{BUILD}/grade/grader", "--seed=1", "--json", report, str(work.lab), rubric, source]
    subprocess.run(command, cwd=ROOT, env=environment(LAB_DEVICE="sim"), capture_output=True)
    return json.loads(report.read_text())["score"]


def grade_term(folder, meter, kill_at=None):
    labs = ",".join(path.stem[len("lab") :] for path in sorted(folder.glob("in/lab*.zip")))
    settings = write(folder, {"course.ini": "[late]\npercent = 10\n"}) / "course.ini"
    command = class_command(labs, folder / "in", folder / "out", "SEED=1", f"SETTINGS={settings}")
    with meter, subprocess.Popen(command, env=environment(), start_new_session=True) as run:
        try:
            while run.poll() is None and not (kill_at and count_results(folder) >= kill_at):
                time.sleep(0.5)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


def count_results(folder):
    return len(list(folder.glob("out/*/.class/results/*/*.json")))


def read_rows(folder):
    paths = {lab: folder / f"out/lab{lab}" for lab in LABS}
    return [
        ((lab, row["student"]), row)
        for lab, path in paths.items()
        if (path / "grades.csv").exists()
        for row in read_grades(path)
        if row["status"] != "missing"
    ]


def count_wrong(term, listed, scores):
    """`scores` has the exact score of some files, by lab and name. Copies must agree, too."""
    rows = dict(listed)
    wrong = len(listed) - len(rows) + len(set(rows) - {(x.lab, x.student) for x in term})
    for work in term:
        row = rows.get((work.lab, work.student))
        if row and row["status"] == "graded":
            score, errors = float(row["score"]), row["errors"].split()
            if (
                (work.error in errors if work.error else not errors)
                and work.least <= score <= work.most
                and score == scores.setdefault((work.lab, work.name), score)
            ):
                continue
        print(f"Wrong or missing, for lab {work.lab}'s {work.name}: {row}")
        wrong += 1
    return wrong


def sample_of(term):
    """Seeded, and of every lab and kind in proportion."""
    shuffled = random.Random(1).sample(term, len(term))
    return sorted(shuffled, key=lambda work: (work.lab, work.kind))[::COMPILED_SHARE]


def print_times(term, sample, compiling, grading):
    scale = len(term) / len(sample)
    kinds = Counter(work.kind for work in term)
    print(f"\n{len(term)} submissions over {len(LABS)} labs, on {CORES} cores")
    print(", ".join(f"{kinds[kind]} {kind}" for kind in SHARES))
    for name, wall, cpu in [
        (f"compiling {len(sample)} of them", compiling.wall, compiling.cpu),
        ("  scaled to all", scale * compiling.wall, scale * compiling.cpu),
        ("make class, both parts", grading.wall, grading.cpu),
    ]:
        print(f"  {name:24} {wall:6.0f} s  {cpu:6.0f} s of CPU")
    ratios = grading.wall / compiling.wall / scale, grading.cpu / compiling.cpu / scale
    print(f"  {'ratio':24} {ratios[0]:6.2f}    {ratios[1]:6.2f}")
    print(f"  {60 * len(term) / grading.wall:.1f} submissions a minute\n", flush=True)


def main():
    folder = Path(sys.argv[1]).resolve()
    count = sys.argv[2] if sys.argv[2:] else "1000"
    if not count.isdecimal() or int(count) < len(LABS):
        sys.exit(f"COUNT={count} must be a whole number, and at least {len(LABS)}: one a lab.")
    term = draw_term(int(count))
    small_term = term[: max(len(term) // SMALL_SHARE, 2)]
    whole, small = folder / "whole", folder / "small"
    for each, works in ((whole, term), (small, small_term)):
        shutil.rmtree(each, ignore_errors=True)
        write_downloads(each / "in", works)

    # The compiling comes before, between and after the two parts, in case the machine drifts.
    sample, compiling, grading, small_grading = sample_of(term), Meter(), Meter(), Meter()
    with compiling:
        for_each_file(sample[0::3], compile_only)
    grade_term(whole, grading, kill_at=len(term) // 2)
    print(f"\nKilled with {count_results(whole)} graded\n", flush=True)
    with compiling:
        for_each_file(sample[1::3], compile_only)
    grade_term(whole, grading)
    with compiling:
        for_each_file(sample[2::3], compile_only)
    print_times(term, sample, compiling, grading)

    grade_term(small, small_grading)
    # A reference's score is known already.
    open_ = [x for x in small_term if x.error not in UNSAFE_OUTSIDE_A_SANDBOX and x.least < x.most]
    scores = dict(zip([(x.lab, x.name) for x in open_], for_each_file(open_, students_score)))
    rows, small_rows = read_rows(whole), read_rows(small)
    wrong = count_wrong(term, rows, scores) + count_wrong(small_term, small_rows, scores)
    changed = sum(row not in rows for row in small_rows)

    print_times(term, sample, compiling, grading)
    print("Peak memory      make class itself   with all that it starts")
    for works, meter in ((small_term, small_grading), (term, grading)):
        print(f"  {len(works):5} files {meter.coordinator_mb:17.1f} MB {meter.family_mb:22.0f} MB")
    print(f"\nWrong or missing rows: {wrong}. {len(open_)} were also graded as by make grade.")
    print(f"Rows of the smaller class, which was not killed, that differ: {changed}")
    return 1 if wrong or changed else 0


if __name__ == "__main__":
    sys.exit(main())
