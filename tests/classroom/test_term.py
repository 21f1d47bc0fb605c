"""Several labs in one folder: downloads, the same student across them, totals and overrides."""

import shutil

from support import write
from term_support import TermCase, canvas_export, canvas_zip, moodle_files, work

ON_TIME = ("Submitted for grading", "Sunday, 1 March 2026, 9:00 AM")
COURSE = "[course]\ntitle = GPUs\nmissing = zero\n[lab 0]\nweight = 10\n[lab 1]\nweight = 30\n"
CANVAS = {
    "in/lab0.zip": canvas_zip(0, {"01student_101": 100, "02student_102": 90}),
    "in/Lab 1 submissions.zip": canvas_zip(1, {"01student_101": 60, "03student_103": 80}),
    "export.csv": canvas_export([1, 2, 3]),
    "course.ini": COURSE + "[lab 2]\nweight = 60\n",
}
ALL = {"SUBMISSIONS": "in", "GRADEBOOK": "export.csv", "SETTINGS": "course.ini"}


def plain_lab(lab, **scores):
    return {f"in/lab{lab}/{name}.cu": work(lab, score) for name, score in scores.items()}


class TermTest(TermCase):
    def test_two_labs_fill_one_gradebook_and_one_table(self):
        self.make([0, 1], CANVAS, **ALL)
        self.assertEqual(self.column("gradebook.csv", "Lab 0 (500)")[1:], ["10", "9", "0"])
        self.assertEqual(self.column("gradebook.csv", "Lab 1 (501)")[1:], ["12", "0", "16"])
        self.assertEqual(self.column("gradebook.csv", "Lab 2 (502)")[1:], ["", "", ""])
        self.assertEqual(self.column("term.csv", "id"), ["101", "102", "103"])
        self.assertEqual(self.column("term.csv", "so_far"), ["70", "22.5", "60"])
        self.assertEqual(self.column("term.csv", "total"), ["28", "9", "24"])
        self.assertEqual(
            self.column("term.csv", "behind"),
            [
                "Fell from a mean of 100% to 60% in lab 1.",
                "Handed in nothing for lab 1. Is under 60% so far.",
                "Handed in nothing for lab 0.",
            ],
        )
        self.assertIn("GPUs, lab 1: 01student", self.feedback(1, 0))
        self.assertIn("The grader&#39;s words", self.feedback(1, 0))

    def test_every_way_to_name_the_downloads_gives_the_same_term(self):
        files = {**plain_lab(0, student01=10), **plain_lab(1, student01=20)}
        for lab, name in ((0, "vector_add"), (1, "dot_product")):
            files[f"repositories/student01/{name}.cu"] = work(lab, 10 + 10 * lab)
            files[f"named/{name}/student01.cu"] = work(lab, 10 + 10 * lab)
        files["a/own.ini"] = "[lab0]\nsubmissions = ../in/lab0\n[Lab 1]\nsubmissions = ../in/lab1"
        files["a/all.ini"] = "[course]\nsubmissions = ../in"
        ways = [{"SUBMISSIONS": x} for x in ("in", "in/lab0,in/lab1", "repositories", "named")]
        for way in (*ways, {"SETTINGS": "a/own.ini"}, {"SETTINGS": "a/all.ini"}):
            with self.subTest(way):
                shutil.rmtree(self.dest, ignore_errors=True)
                self.make([0, 1], files, **way)
                (row,) = self.table("term.csv")
                self.assertEqual(
                    (row["student"], row["lab0"], row["lab1"]), ("student01", "10", "20")
                )

    def test_students_folders_that_name_the_lab_are_still_students(self):
        files = {f"in/lab0_student0{n}/a.cu": work(0, n) for n in (1, 2)}
        self.make([0], {**files, "in/lab0/a.cu": work(0, 3)}, SUBMISSIONS="in")
        self.assertEqual(self.column("grades.csv", "score"), ["3", "1", "2"])

    def test_a_lab_alone_becomes_a_term_and_loses_nothing(self):
        self.make(
            [0], {**plain_lab(0, student01=50), **plain_lab(1, student01=70)}, SUBMISSIONS="in"
        )
        grades = (self.dest / "grades.csv").read_bytes()
        write(self.dest, {"grades.csv": "edited", "class.edited-1.html": "older", "mine.txt": "x"})
        before = self.contents()
        self.make([1], status=2, SUBMISSIONS="nowhere")
        self.assertEqual(self.contents(), before)
        shutil.rmtree(self.folder / "in/lab0")
        self.make([1], SUBMISSIONS="in")
        self.assertEqual(self.column("term.csv", "so_far"), ["60"])
        self.assertEqual((self.dest / "lab0/grades.csv").read_bytes(), grades)
        self.assertEqual((self.dest / "lab0/grades.edited-1.csv").read_text(), "edited")
        self.assertEqual((self.dest / "lab0/class.edited-1.html").read_text(), "older")
        names = sorted(path.name for path in self.dest.glob("[a-z]*"))
        self.assertEqual(names, ["lab0", "lab1", "mine.txt", "term.csv", "term.html"])

    def test_a_folder_of_format_1_stands_as_it_is(self):
        grades = (
            "student,id,status,score,max_score,late,days_late,late_penalty,speed,speed_bonus,"
            "final_score,errors,file,feedback,note\r\n"
            "student01,,graded,100,100,yes,2,20,,,80,,student01.cu,feedback/student01.html,\r\n"
        )
        state = '{"format": 1, "lab": 0, "seed": 5, "written": {"grades.csv": []}}'
        write(self.dest, {"grades.csv": grades, ".class/state.json": state})
        said = self.make([1], plain_lab(1, student01=40), SUBMISSIONS="in")
        self.assertIn("Lab 0: An older release graded it", said)
        self.assertEqual((self.dest / "lab0/grades.csv").read_bytes(), grades.encode())
        (row,) = self.table("term.csv")
        self.assertEqual((row["lab0"], row["so_far"], row["days_late"]), ("80", "60", "2"))

    def test_each_lab_keeps_its_own_settings_of_format_1(self):
        files = {**plain_lab(0, student01=100), **plain_lab(1, student01=100)}
        files["0.ini"] = "[late]\npercent = 10\n[days late]\nstudent01 = 1"
        files["1.ini"] = "[late]\npercent = 50\n[days late]\nstudent01 = 1"
        self.make([0], files, SUBMISSIONS="in", SETTINGS="0.ini")
        said = self.make([1], status=2, SUBMISSIONS="in", SETTINGS="0.ini")
        self.assertIn("[days late] does not say which lab", said)
        self.make([1], SUBMISSIONS="in", SETTINGS="1.ini")
        self.assertEqual([self.column("term.csv", x) for x in ("lab0", "lab1")], [["90"], ["50"]])

    def test_moodles_ids_change_and_students_come_and_go(self):
        files = moodle_files(0, {n: (10 * n, *ON_TIME) for n in (1, 2, 3)})
        files.update(moodle_files(1, {n: (10 * n + 1, *ON_TIME) for n in (1, 2, 4)}))
        files["course.ini"] = COURSE + "[lab 1 extensions]\nStudent 03 = 2\ns09 = 1"
        said = self.make([0, 1], files, SUBMISSIONS="in", GRADEBOOK="sheets", SETTINGS="course.ini")
        self.assertEqual(self.column("term.csv", "lab0"), ["10", "20", "30", ""])
        self.assertEqual(self.column("term.csv", "lab1"), ["11", "21", "", "41"])
        self.assertEqual(self.column("term.csv", "dropped"), ["no", "no", "yes", "no"])
        self.assertEqual(self.column("term.csv", "total")[3], "41")
        self.assertEqual(self.column("lab1/gradebook.csv", "Grade"), ["11", "21", "41"])
        self.assertIn('"s09" in [lab 1 extensions] of the settings fits 0 students', said)
        self.assertNotIn("Student 03", said)
        said = self.make([0, 1], status=2, SUBMISSIONS="in", GRADEBOOK="sheets/lab0.csv")
        self.assertIn("2 labs would fill the same column", said)

    def test_namesakes_stay_apart_and_a_new_name_can_be_joined(self):
        files = {
            "in/lab0.zip": canvas_zip(0, {"student_101": 10, "student_102": 20}),
            "in/lab1.zip": canvas_zip(1, {"student_102": 21, "student_103": 31}),
            **plain_lab(2, renamed=22),
            "course.ini": "[same student]\nrenamed = 102",
        }
        self.make([0, 1, 2], files, SUBMISSIONS="in", SETTINGS="course.ini")
        found = {x["id"]: [x["lab0"], x["lab1"], x["lab2"]] for x in self.table("term.csv")}
        self.assertEqual(
            found, {"101": ["10", "", ""], "102": ["20", "21", "22"], "103": ["", "31", ""]}
        )
        files["course.ini"] = "[lab 0 overrides]\nstudent = 5, why"
        self.assertIn("fits 2 students", self.make([], files, status=2, SETTINGS="course.ini"))

    def test_overrides_survive_and_show(self):
        self.make([0, 1], CANVAS, **ALL)
        lines = "s01 = +5, <b>request #12 # private\n102 = excused: ill\nStudent 03 = 95 oral exam"
        settings = {"course.ini": f"{COURSE}[lab 1 overrides]\n{lines}"}
        said = self.make([], settings)
        self.assertIn("Lab 1: 3 of its final scores have changed", said)
        self.assertFalse((self.dest / "gradebook.csv").exists())
        self.assertEqual(self.column("term.csv", "lab1"), ["65", "", "95"])
        self.assertEqual(self.column("term.csv", "total")[1], "90")
        self.assertIn("&lt;b&gt;request #12<", self.feedback(1, 0))
        self.assertIn("excused from this lab: ill", self.feedback(1, 1))

        again = {"new.zip": canvas_zip(1, {"01student_101": 60, "03student_103": 99})}
        for _ in range(2):
            self.make([1], again, SUBMISSIONS="new.zip", GRADEBOOK="export.csv")
            self.assertEqual(self.column("gradebook.csv", "Lab 1 (501)")[1:], ["13", "EX", "19"])
            row = self.table("lab1/grades.csv")[2]
            self.assertEqual((row["computed_score"], row["override"]), ("99", "oral exam"))
            self.assertIn("made for another file, which scored 80", row["note"])
        self.make([], {"course.ini": settings["course.ini"] + ", which stands"})
        self.assertEqual(self.column("lab1/grades.csv", "note")[2], "")
        self.assertTrue((self.dest / "gradebook.csv").exists())

    def test_a_newcomer_gets_no_zero_and_canvas_may_excuse(self):
        self.make([0, 1], CANVAS, **ALL)
        export = canvas_export([1, 2, 3, 4]).replace("s02,,", "s02,,EX")
        self.make([], {"export.csv": export}, GRADEBOOK="export.csv")
        self.assertEqual(self.column("gradebook.csv", "Lab 0 (500)")[1:], ["10", "9", "0", ""])
        self.assertIn("Joined after", self.column("lab0/grades.csv", "note")[3])
        row = self.table("term.csv")[1]
        self.assertEqual((row["lab1_status"], row["so_far"], row["behind"]), ("excused", "90", ""))

    def test_the_settings_are_remembered_unless_one_lab_is_graded_anew(self):
        files = {"in/lab0.zip": canvas_zip(0, {"a_101": 100}, late=["a_101"])}
        files["in/lab1.zip"] = canvas_zip(1, {"a_101": 100}, late=["a_101"])
        files["course.ini"] = "[late]\npercent = 10"
        for options, final in (({"SUBMISSIONS": "in"}, "100"), ({}, "90")):
            self.make([0], files, SUBMISSIONS="in", SETTINGS="course.ini")
            self.make([0], **options)
            self.assertEqual(self.column("grades.csv", "final_score"), [final])
        self.make([1], SUBMISSIONS="in")
        self.assertEqual(self.column("term.csv", "so_far"), ["90"])
        self.dest /= "lab1"
        self.make([1], {"course.ini": "[late]\npercent = 20\nfree_days = 1"})
        self.assertEqual(self.column("../term.csv", "so_far"), ["90"])
        self.assertEqual(self.column("grades.csv", "final_score"), ["80"])

    def test_a_run_with_no_download_changes_nothing(self):
        self.make([0, 1], CANVAS, **ALL)
        before = self.contents()
        shutil.rmtree(self.folder / "in")
        self.make([])
        self.assertEqual(self.contents(), before)

    def test_bad_settings_are_refused_and_leave_nothing(self):
        for text, words in (
            ("[lab 0 overrides]\ns01 = 85", "and then the reason"),
            ("[lab 0 overrides]\ns01 = 18 / 20 appeal", "Write the points"),
            ("[lab 0 overrides]\ns01 = 85,5 appeal", "Write the points"),
            ("[overrides]\ns01 = 85 appeal", "under [lab N overrides]"),
            ("[lab 0]\ndeadline = 2026-03-01 23:59", "has no time zone"),
            ("[lab 0]\ndeadline = 2026-03-01 11:59 PM", "with the year first"),
            ("[lab 0]\ndeadline = 03/01/2026", "with the year first"),
            ("[lab 0]\ndeadline = 2026-02-30 UTC", "with the year first"),
            ("[course]\ntime_zone = Europe/Nowhere", "for a time zone"),
            ("[lab 0]\npercent = 5", "Put it under [lab 0 late]"),
            ("[lab 0 late]\nfree_days = 5", "concerns the whole term"),
            ("[lab 99]\nweight = 1", "has a lab 99"),
            ("[lab 0]\nweight = 1\n[lab0]\nWeight = 2", "is there twice"),
        ):
            with self.subTest(text):
                said = self.make([0, 1], {**CANVAS, "course.ini": text}, status=2, **ALL)
                self.assertIn(words, said)
                self.assertFalse(self.dest.exists())

    def test_a_students_name_stays_text(self):
        files = {**plain_lab(0, **{"=1+<i>": 1}), **plain_lab(1, **{"=1+<i>": 1})}
        self.make([0, 1], files, SUBMISSIONS="in")
        self.assertEqual(self.column("term.csv", "student"), ["'=1+<i>"])
        self.assertNotIn("+<i>", (self.dest / "term.html").read_text(encoding="utf-8"))
