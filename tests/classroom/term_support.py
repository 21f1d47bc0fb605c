"""Runs all of make class in this process, with a grader that reads the score from the file."""

import contextlib
import csv
import io
import json
import re
import sys
from dataclasses import asdict
from unittest import mock

from support import ScratchTest, student_file, write, zipped

from classroom import __main__ as program
from classroom import collecting
from classroom.grading import Result
from classroom.lab import Lab
from classroom.store import write_whole

LABS = {number: Lab.of(student_file(number)) for number in (0, 1, 2)}


def work(lab, score, more=""):
    return f"void {LABS[lab].functions[0]}() {{}} // scores {score} {more}"


def report(score):
    return {
        "status": "graded",
        "passed": score == 100,
        "score": score,
        "max_score": 100,
        **{name: [] for name in ("findings", "notes", "parts")},
        "cases": [{"status": "passed"}],
    }


def canvas_zip(lab, scores, late=()):
    """`scores` is by the name and id that start a file's name, as in 01student_101."""
    names = {x: x.replace("_", "_LATE_") if x in late else x for x in scores}
    return zipped({f"{names[x]}_9000_{LABS[lab].file}": work(lab, y) for x, y in scores.items()})


def canvas_export(students):
    lines = ["Student,ID,SIS Login ID,Lab 0 (500),Lab 1 (501),Lab 2 (502)"]
    lines += ["    Points Possible,,,10.00,20.00,50.00"]
    return "\n".join(lines + [f'"{n:02}, Student",{100 + n},s{n:02},,,' for n in students])


def moodle_files(lab, students, groups=None):
    """Each student is (score, status, time) or None, and has other ids in every lab."""
    lines = ["Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,"]
    lines[0] += "Last modified (submission),Feedback comments"
    files = {}
    for place, (n, handed) in enumerate(students.items()):
        name, own_id = f"Student {n:02}", 11 + (place + lab) % len(students)
        score, status, time = handed or (None, "No submission", "-")
        group = (groups or {}).get(n, "")
        lines.append(
            f'Participant {own_id},{name},s{n:02}@example.org,{status},{group},,100,"{time}",'
        )
        if score is not None:
            folder = f"{group}_77" if group else f"{name}_{own_id}"
            files[f"{folder}_assignsubmission_file/{LABS[lab].file}"] = work(lab, score)
    return {f"in/lab{lab}.zip": zipped(files), f"sheets/lab{lab}.csv": "\n".join(lines)}


class TermCase(ScratchTest):
    def grade_labs(self, runs, _scratch):
        for run in runs:
            self.grade_lab(run)

    def grade_lab(self, run):
        run.reference = report(100)
        for row in (each for each in run.rows if each.choice.files):
            text = row.choice.files[run.lab.file].decode()
            result = Result(report(int(re.search(r"scores (\d+)", text)[1])), "The grader's words")
            row.result_file = run.store.private / "results" / f"{row.choice.digest}.json"
            write_whole(row.result_file, json.dumps(asdict(result)).encode())
            row.result = collecting.brief(result)
        collecting.save_rows(run)

    def make(self, labs, files=None, status=0, column="", speed="", **options):
        """Paths are from the test's folder. Returns what was printed."""
        write(self.folder, {"skeleton": "", **(files or {})})
        words = ["class", f"--DEST={self.dest}", "--build=build", f"--COLUMN={column}"]
        words += [f"--SPEED={speed}", "--student-files", *(str(student_file(lab)) for lab in LABS)]
        for name, value in options.items():
            words.append(f"--{name}=" + ",".join(str(self.folder / x) for x in value.split(",")))
        for lab in labs:
            words += ["--lab", str(lab), "--skeleton", str(self.folder / "skeleton")]
        said = io.StringIO()
        with contextlib.ExitStack() as stack:
            stack.enter_context(mock.patch.object(sys, "argv", words))
            stack.enter_context(mock.patch.object(program, "grade_labs", self.grade_labs))
            stack.enter_context(mock.patch("signal.signal"))
            stack.enter_context(contextlib.redirect_stdout(said))
            stack.enter_context(contextlib.redirect_stderr(said))
            self.assertEqual(program.main(), status, said.getvalue())
        return said.getvalue()

    def table(self, name):
        with (self.dest / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, name, heading):
        return [row[heading] for row in self.table(name)]

    def feedback(self, lab, index):
        page = self.column(f"lab{lab}/grades.csv", "feedback")[index]
        return (self.dest / f"lab{lab}" / page).read_text(encoding="utf-8")

    def contents(self):
        return {x: x.read_bytes() for x in self.dest.rglob("*") if x.is_file()}
