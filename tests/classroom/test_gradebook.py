"""From reports to rows, lateness, the LMS's gradebook and the pages."""

import csv
import io
from argparse import Namespace

from support import ScratchTest, write

from classroom import RefusalError
from classroom.choice import Choice
from classroom.download import Student
from classroom.gradebook import read_gradebook
from classroom.grading import Result
from classroom.lab import Lab
from classroom.pages import class_page, distribution, feedback_page
from classroom.part import LabRun
from classroom.rows import Row, grades_csv, name_pages
from classroom.settings import read_settings
from classroom.settling import settle
from classroom.store import Store

CANVAS = """\
Student,ID,SIS Login ID,Section,Lab 3: Matrices (501),Lab 31 (502),Current Score
,,,,Manual Posting,,
    Points Possible,,,,20.00,10.00,(read only)
"01, Student",101,s01,A,,7.50,75.00
"É02, Student",102,s02,A,,,
"03, Student",103,s03,A,EX,,
"04, Student",104,s04,A,12.00,,
"05, Student",105,s05,A,,,
Mean,,,,12.00,7.50,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Feedback comments
Participant 11,Student 01,s01@example.org,Submitted for grading - 1 day 2 hours late,,50.00,Yes,
Participant 12,Student 02,s02@example.org,Submitted for grading - 2 hours early,,50.00,Yes,Good
Participant 13,Student 03,s03@example.org,Submitted for grading,,50.00,No,
Participant 14,Student 04,s04@example.org,No submission,,50.00,Yes,
"""


def report(score, message="wrong"):
    error = {"kind": "race", "severity": "error", "file": "a.cu", "line": 1, "case": "1"}
    return {
        "status": "graded",
        "passed": score == 100,
        "score": score,
        "max_score": 100,
        "findings": [] if score == 100 else [{**error, "message": message}],
        "notes": [],
        "parts": [],
        "cases": [{"status": "passed"}],
    }


def row(name, lms_id="", score=100, is_late=False):
    result = Result(failure="The disk is full.") if score is None else Result(report(score))
    return Row(Student(name, lms_id, is_late), Choice(files={"a.cu": b"//"}), result)


def lab_run(dest, lab, rows, settings):
    """A lab as it is once its rows are graded."""
    options = Namespace(lab=lab, gradebook=None, submissions=None, column="", similarity="")
    store = Store(dest / f"lab{lab}", lab)
    store.lock.close()
    made_up = Lab(lab, dest, "a.cu", (), frozenset())
    return LabRun(
        made_up, options, settings.for_lab(lab), store, rows=[*rows], reference=report(100)
    )


def publish(store, files):
    out = store.stage()
    for name, data in files.items():
        out.add(name, data)
    store.publish(out)


def table(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


class GradebookTest(ScratchTest):
    def settings(self, text):
        return read_settings(write(self.folder, {"course.ini": text}) / "course.ini")

    def settle(self, rows, settings=""):
        settle([lab_run(self.dest, 3, rows, self.settings(settings))], self.settings(settings))
        return rows

    def fill(self, text, rows, settings="", column=""):
        self.book = read_gradebook(write(self.folder, {"a.csv": text}) / "a.csv", column, 3)
        rows += self.book.match(rows)
        self.settle(rows, settings)
        return table(self.book.fill())

    def test_canvas_is_filled_in_however_it_was_saved(self):
        expected = table(CANVAS.encode())
        expected[3][4], expected[4][4] = "20", "8.1"
        semicolons = io.StringIO()
        csv.writer(semicolons, delimiter=";").writerows(table(CANVAS.encode()))
        for text in (
            CANVAS,
            CANVAS.encode("utf-8-sig"),
            CANVAS.encode("utf-16"),
            semicolons.getvalue(),
        ):
            rows = [
                row("a", "101"),
                row("b", "102", 45, True),
                row("c", "103"),
                row("d", "104", None),
            ]
            rows.append(row("05student", "999"))
            self.assertEqual(self.fill(text, rows, "[late]\npercent = 10"), expected)
            self.assertEqual(
                [x.partition(":")[0] for x in self.book.remarks], ["05student", "05, Student", "c"]
            )
            self.assertEqual((rows[-1].student.id, rows[-1].status), ("105", "missing"))

    def test_moodle_is_filled_in_and_tells_who_is_late(self):
        rows = [row("Student 01", "11", 80), row("Student 02", "12"), row("Student 03", "13")]
        rows.append(row("Group A", "14"))
        filled = self.fill(MOODLE, rows, "[late]\npercent_per_day = 5\n[course]\nmissing = zero")
        self.assertEqual([cells[4] for cells in filled], ["Grade", "36", "50", "", "0"])
        self.assertEqual((rows[0].score, rows[0].days_late, rows[0].late_penalty), (80, 2, 8))
        self.assertIn("Lateness takes 8", filled[1][7])
        self.assertEqual(filled[2][7], "Good")

    def test_folders_match_by_name_or_login_but_never_by_guess(self):
        rows = [
            row("S01"),
            row("student e\u030102", score=50),
            row("s04", score=0),
            row("04student"),
        ]
        filled = self.fill(CANVAS, rows)
        self.assertEqual([cells[4] for cells in filled[3:8]], ["20", "10", "EX", "12.00", ""])
        self.assertIn("one of 2", rows[2].concerns[0])

    def test_a_replaced_grade_is_listed(self):
        self.assertEqual(self.fill(CANVAS, [row("a", "104")])[6][4], "20")
        self.assertIn("a: Had 12.00 in the gradebook, and has 20 in the copy.", self.book.remarks)

    def test_a_bad_gradebook_is_refused(self):
        for text, words in (
            (CANVAS.replace("Lab 31", "Lab 3 quiz"), "2 columns for lab 3"),
            (CANVAS.replace("Lab 3:", "Prelab 3:"), "no columns for lab 3"),
            (CANVAS.replace("20.00", ""), "most points"),
            (CANVAS.replace("101", "901"), "No submission fits"),
            (CANVAS.encode("latin-1"), "not text in UTF-8"),
            (CANVAS + '"cut', "not CSV"),
            ("", "does not start"),
        ):
            with self.assertRaisesRegex(RefusalError, words):
                self.fill(text, [row("a", "101")])

    def test_lateness(self):
        rows = [row(f"student0{i}", str(i), 50, is_late=i < 3) for i in range(1, 6)]
        late = "[late]\npercent = 2\npercent_per_day = 10\nat_most = 30\n"
        self.settle(rows, late + "[days late]\nStudent02 = 0\n3 = 2\n4 = 9")
        self.assertEqual(
            [(x.score, x.final_score) for x in rows], [(50, y) for y in (44, 50, 39, 35, 50)]
        )
        self.assertIn("unknown time", rows[0].concerns[0])

    def test_bad_settings_are_refused(self):
        for text, words in (
            ("[lates]", "there is no"),
            ("[late]\npercents = 1", "is no setting"),
            ("[late]\npercent = 10%", "from 0 to 100"),
            ("[limits]\nmemory_mb = 1", "from 256"),
            ("[course]\nformat = 2", "must be 1"),
            ("percent = 1", "Write .section."),
            ("[days late]\nstudent09 = 1", "fits 0 students"),
        ):
            with self.assertRaisesRegex(RefusalError, words):
                self.settle([row("student01", "1")], text)

    def test_our_failure_is_never_a_zero(self):
        (failed,) = self.settle([row("a", score=None, is_late=True)], "[course]\nmissing = zero")
        self.assertEqual(
            (failed.status, failed.score, failed.final_score), ("ungraded", None, None)
        )

    def test_what_students_write_stays_text(self):
        markup = "<script>alert(1)</script>"
        rows = [row(name) for name in ("=1+1", "@a", "-1+1", "+a", markup, "../a", "../A")]
        rows[0].result = Result(report(0, markup), markup)
        rows[0].choice = Choice("", markup, {"a.cu": markup.encode()}, [markup])
        name_pages(self.settle(rows))
        names = [cells[0] for cells in table(grades_csv(rows))[1:5]]
        self.assertEqual(names, ["'=1+1", "'@a", "'-1+1", "'+a"])
        self.assertEqual(len({each.page for each in rows}), len(rows))
        self.assertTrue(all(each.page.count("/") == 1 for each in rows))
        whole = class_page(markup, rows, seed="1")
        for page in (whole, feedback_page("", rows[0], "a.cu")):
            self.assertIn(b"&lt;script&gt;", page)
            self.assertNotIn(b"<script", page)

    def test_the_distribution(self):
        bars = dict(distribution([0, 1.9, 2, 19.9, 20, 20], 20))
        self.assertEqual({x: n for x, n in bars.items() if n}, {"0": 2, "2": 1, "18": 1, "20": 2})

    def test_edited_files_are_kept_and_stale_ones_go(self):
        write(self.dest, {"grades.csv": "theirs"})
        store = Store(self.dest, 3)
        publish(store, {"grades.csv": b"1", "old.html": b"1", "class.html": b"1"})
        write(self.dest, {"grades.csv": "edited"})
        publish(store, {"grades.csv": b"2", "class.html": b"2"})
        store.lock.close()
        self.assertEqual(
            {path.name: path.read_text() for path in self.dest.glob("[a-z]*")},
            {
                "grades.csv": "2",
                "class.html": "2",
                "grades.edited-1.csv": "theirs",
                "grades.edited-2.csv": "edited",
            },
        )
