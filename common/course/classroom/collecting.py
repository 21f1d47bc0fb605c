"""The slow half of a run, for a lab that has a download: read it, grade it, and save the rows."""

from __future__ import annotations

import sys
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from multiprocessing.pool import ThreadPool
from pathlib import Path

from tqdm import tqdm

from classroom import RefusalError
from classroom.choice import Choice, Chooser, listed
from classroom.download import open_download, plain
from classroom.equipment import make_grader
from classroom.grading import Grader, Job, Result, do_jobs
from classroom.groups import file_named_for, listed_groups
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
        groups = listed_groups(run) if settings.section("files") else {}
        for row in run.rows:
            student = row.student
            row.choice = chooser.choose(student, file_named_for(student, groups, run))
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


def jobs_for(run: LabRun, grader: Grader) -> list[Job]:
    """What was graded before stands. What was left ungraded is tried again."""
    every = {row.choice.digest: row.choice.files for row in run.rows if row.choice.files}
    jobs = [
        Job(grader, key, files)
        for key, files in every.items()
        if not (grader.stored(key) or Result()).is_graded
    ]
    for job in jobs:
        grader.forget(job.key)
    counts = f"{len(jobs)} to grade, {len(every) - len(jobs)} unchanged"
    print(f"Lab {run.lab.number}, from {run.options.submissions}. Files: {counts}", flush=True)
    return jobs


def show_progress(done: Generator[str, None, None], total: int) -> None:
    interval = 0.1 if sys.stderr.isatty() else 10
    with closing(done):
        for _ in tqdm(done, total=total, unit="file", mininterval=interval, smoothing=0):
            pass


def take_results(run: LabRun, grader: Grader) -> None:
    lost = Result(failure=f"Its Slurm task ended without a result. See {run.store.private}/slurm.")
    for row in run.rows:
        if row.choice.files:
            key = row.choice.digest
            row.result = brief(grader.stored(key) or lost)
            row.result_file = grader.results / f"{key}.json"


def grade_labs(runs: list[LabRun], scratch: Path) -> None:
    """All the labs share one queue, so that no core waits for a lab's last submission to hang."""
    shared = runs[0].options
    graders = [make_grader(run.options, run.lab, run.settings, run.store) for run in runs]
    workers = int(shared.workers or min(grader.workers for grader in graders))
    # A login node has no GPU, and each task of the array proves its own node.
    provers = [replace(each, device="sim") if shared.slurm else each for each in graders]
    with ThreadPool(1 if shared.slurm else workers) as pool:
        references = pool.map(lambda prover: prover.prove(scratch), provers, 1)

    timers, waiting = [], []
    for run, grader, reference in zip(runs, graders, references):
        run.reference = {name: reference[name] for name in ("max_score", "notes")}
        run.seed = grader.seed
        options = run.options
        timer = Timer(grader, options.timer.resolve(), options.timer_script, run.settings, scratch)
        timers.append((timer, timer.time_reference() if options.speed == "1" else None))
        jobs = jobs_for(run, grader)
        if jobs and shared.slurm:
            sbatch_options = run.settings.text("slurm", "options")
            done = grade_on_slurm(jobs, int(shared.slurm), sbatch_options, run.store.private)
            show_progress(done, len(jobs))
        else:
            waiting += jobs
    if waiting:
        show_progress(do_jobs(waiting, workers, scratch), len(waiting))

    for run, grader, (timer, reference_timing) in zip(runs, graders, timers):
        take_results(run, grader)
        if reference_timing:
            timer.score(run.rows, reference_timing)
        for part in parts_of(run):
            part.grade(run, grader, scratch)
        save_rows(run)
