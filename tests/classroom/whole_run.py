"""All of `make class` for lab 3 but the grader, which gives every file 80 points."""

import contextlib
import io
from argparse import Namespace

from support import BUILD, ROOT, ScratchTest, read_grades, student_file, write, zipped
from test_gradebook import report

from classroom.collecting import read_download
from classroom.grading import Result
from classroom.lab import Lab
from classroom.part import LabRun
from classroom.results import write_lab
from classroom.settings import read_settings
from classroom.settling import settle
from classroom.store import Store

LAB = Lab.of(student_file(3))
FILE = LAB.file
CODE = "void launchMatrixMultiply() {}\n"


class WholeRunTest(ScratchTest):
    def run_class(self, files, settings="", gradebook=None):
        """The lines of grades.csv, by student."""
        write(self.folder, {"in.zip": zipped(files), "a.ini": settings, "a.csv": gradebook or ""})
        options = Namespace(
            lab=3,
            submissions=self.folder / "in.zip",
            settings=self.folder / "a.ini",
            gradebook=gradebook and self.folder / "a.csv",
            skeleton=ROOT / BUILD / "skeletons" / LAB.folder.name / FILE,
            **dict.fromkeys(["column", "similarity", "rubric"], ""),
        )
        course, store = read_settings(options.settings), Store(self.dest, 3)
        run = LabRun(LAB, options, course.for_lab(3), store, "Lab 3", reference=report(100))
        with store.lock, contextlib.redirect_stdout(io.StringIO()):
            read_download(run, [LAB])
            for row in run.rows:
                row.result = Result(report(80), "The grader's <words>")
            settle([run], course)
            write_lab(run, is_in_term=False)
        self.notes = " ".join(run.notes)
        return {row["student"]: row for row in read_grades(self.dest)}
