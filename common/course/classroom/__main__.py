"""The steps of `make class`, in order."""

from __future__ import annotations

import signal
import sys
import tempfile
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from classroom import RefusalError
from classroom.collecting import grade_labs, read_download
from classroom.course import open_labs, write_term
from classroom.lab import Lab
from classroom.options import read_options
from classroom.results import say, write_lab
from classroom.saved import load_rows, remember_settings
from classroom.settling import check_settings, settle

EXIT_REFUSED = 2
EXIT_UNGRADED = 3


def run_class(shared: Namespace, named: list[Namespace], stack: ExitStack) -> int:
    scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="class."))).resolve()
    labs = [Lab.of(path) for path in shared.student_files]
    course = open_labs(shared, named, labs, stack)
    to_grade = [run for run in course.runs if run.options.submissions]
    # Whatever is wrong with a download or the settings shows now, and not after an hour's grading.
    for run in course.runs:
        if run in to_grade:
            read_download(run, labs)
        else:
            load_rows(run)
    if to_grade:
        check_settings(course.runs, course.settings)
        grade_labs(to_grade, scratch)

    people, notes = settle(course.runs, course.settings)
    for run in course.runs:
        if not run.is_frozen:
            write_lab(run, course.store is not None)
        elif run.settings.is_for_a_term:
            remember_settings(run)  # They have its weight and its deadline.
        notes += [f"Lab {run.lab.number}: {note}" for note in run.notes]
    if course.store:
        write_term(course, course.store, people, notes)
    for note in notes:
        say(note)
    # What the simulator cannot run is in the rows. This is for what another run may fix.
    if any(row.result.failure for run in to_grade for row in run.rows):
        print("A failure of ours left some without a result. Run this again to retry them.")
        return EXIT_UNGRADED
    return 0


def main() -> int:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:  # as under nohup
            signal.signal(ending, signal.default_int_handler)
    try:
        with ExitStack() as stack:
            return run_class(*read_options(), stack)
    except (RefusalError, OSError) as error:
        print(error, file=sys.stderr)
        return EXIT_REFUSED
    except KeyboardInterrupt:
        print("\nInterrupted. The same command goes on from here.", file=sys.stderr)
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main())
