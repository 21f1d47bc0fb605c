"""The slow half of a run, for a lab that has a download: read it, grade it, and save the rows."""

from __future__ import annotations

import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from classroom import RefusalError
from classroom.choice import Choice, Chooser, listed
from classroom.download import open_download, plain
from classroom.equipment import make_grader
from classroom.grading import Grader, Result, default_workers
from classroom.lab import Lab
from classroom.part import LabRun
from classroom.parts import parts_of
from classroom.rows import Row
from classroom.saved import brief, save_rows, submitters_before
from classroom.slurm import grade_on_slurm
from classroom.sources import LAB_NAME
from classroom.speed import Timer


def read_download(run: LabRun, labs: list[Lab]) -> None:
    """Only one student's files are in memory at a time."""
    options, settings = run.options, run.settings
    chooser = Chooser(run.lab, labs, options.skeleton.read_bytes())
    own_files = [options.gradebook, options.settings, options.rubric]
    own_files.append(settings.path("course", "groups"))
    with open_download(options.submissions, [path for path in own_files if path]) as students:
        if len(students) > 1 and all(LAB_NAME.fullmatch(each.name) for each in students):
            raise RefusalError(
                f"{options.submissions} holds labs, not students. Unpack it, and name the folder."
            )
        run.rows = [Row(student, Choice()) for student in students]
        if options.gradebook:  # It may refuse, and it knows the students' other names.
            run.read_gradebook(options.gradebook, options.column).match(
                [Row(student, Choice()) for student in students]
            )
        for row in run.rows:
            student = row.student
            names = [student.group, *student.aliases, student.name, student.id]
            row.choice = chooser.choose(student, settings.of_student("files", *names))
            if row.choice.files:
                row.choice.files = run.store.kept(run.store.keep(row.choice.files))
            for part in parts_of(run):
                part.collect(run, row)
            student.entries = []
    run.rows.sort(key=lambda row: plain(row.student.name))
    if gone := sorted(submitters_before(run.store) - {row.student.name for row in run.rows}):
        run.notes.append(
            f"The last download had work from {listed(gone)}, and this one has none. Unless they "
            "have left, run again with a download of everyone."
        )


def grade_files(run: LabRun, grader: Grader, scratch: Path) -> None:
    """What was graded before stands. What was left ungraded is tried again."""
    options, private = run.options, run.store.private
    keys = {row: row.choice.digest for row in run.rows if row.choice.files}
    every = {key: row.choice.files for row, key in keys.items()}
    work = {
        key: files for key, files in every.items() if not (grader.stored(key) or Result()).is_graded
    }
    for key in work:
        grader.forget(key)
    print(f"Files: {len(work)} to grade, {len(every) - len(work)} unchanged", flush=True)
    if work:
        if options.slurm:
            sbatch_options = run.settings.text("slurm", "options")
            done = grade_on_slurm(grader, work, int(options.slurm), sbatch_options, private)
        else:
            workers = 1 if grader.device == "gpu" else default_workers(grader.sandbox.memory_mb)
            done = grader.grade_all(work, int(options.workers or workers), scratch)
        interval = 0.1 if sys.stderr.isatty() else 10
        with closing(done):
            for _ in tqdm(done, total=len(work), unit="file", mininterval=interval, smoothing=0):
                pass
    lost = Result(failure=f"Its Slurm task ended without a result. See {private}/slurm.")
    for row, key in keys.items():
        row.result = brief(grader.stored(key) or lost)
        row.result_file = grader.results / f"{key}.json"


def grade_lab(run: LabRun, scratch: Path) -> None:
    options = run.options
    grader = make_grader(options, run.lab, run.settings, run.store)
    # A login node has no GPU, and each task of the array proves its own node.
    reference = (replace(grader, device="sim") if options.slurm else grader).prove(scratch)
    run.reference = {name: reference[name] for name in ("max_score", "notes")}
    run.seed = grader.seed
    timer = Timer(grader, options.timer.resolve(), options.timer_script, run.settings, scratch)
    reference_timing = timer.time_reference() if options.speed == "1" else None
    grade_files(run, grader, scratch)
    if reference_timing:
        timer.score(run.rows, reference_timing)
    for part in parts_of(run):
        part.grade(run, grader, scratch)
    save_rows(run)
