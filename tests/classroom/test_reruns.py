"""Weeks later: options that are left out, exports that hold our grades, and students who leave."""

import re

from support import write, zipped
from term_support import TermCase, canvas_export, canvas_zip, moodle_files, work
from test_term import ALL, CANVAS, COURSE, ON_TIME

MOODLE = {"SUBMISSIONS": "in", "GRADEBOOK": "sheets", "SETTINGS": "course.ini"}


def moodle_lab(lab, scores, settings=""):
    students = {n: score and (score, *ON_TIME) for n, score in enumerate(scores, 1)}
    return {**moodle_files(lab, students), "course.ini": COURSE + settings}


class RerunsTest(TermCase):
    def test_a_lab_keeps_its_column(self):
        export = canvas_export([1, 2, 3]).replace("Lab 0", "Sums").replace("Lab 2", "Lab 0 report")
        self.make([0], {**CANVAS, "export.csv": export}, column="Sums", **ALL)
        self.make([1], **ALL)
        self.make([], GRADEBOOK="export.csv")
        self.assertEqual(self.column("gradebook.csv", "Sums (500)")[1:], ["10", "9", "0"])
        self.assertEqual(self.column("gradebook.csv", "Lab 0 report (502)")[1:], ["", "", ""])

    def test_a_lab_keeps_its_rubric_until_another_is_named(self):
        rubrics = []
        grade_lab = self.grade_lab
        self.grade_lab = lambda run: (rubrics.append(run.options.rubric), grade_lab(run))
        files = {**CANVAS, "hidden.json": "{}", "other.json": "{}"}
        self.make([0], files, RUBRIC="hidden.json", **ALL)
        self.make([1], **ALL)
        self.assertIn("keeps the rubric", self.make([0], **ALL))
        self.make([0], **ALL)
        hidden = self.folder / "hidden.json"
        self.assertEqual(rubrics, [hidden, None, hidden, hidden])

        hidden.unlink()
        before = self.column("lab0/grades.csv", "score")
        self.assertIn("hidden.json, which is gone", self.make([0], status=2, **ALL))
        self.make([])
        self.assertEqual(self.column("lab0/grades.csv", "score"), before)
        self.make([0], RUBRIC="other.json", **ALL)
        self.make([0], **ALL)
        self.assertEqual(rubrics[4:], [self.folder / "other.json"] * 2)

    def test_speed_scores_that_are_left_out_are_missed(self):
        self.make([0], CANVAS, speed="1", **ALL)
        for _ in range(2):
            self.assertIn("It had speed scores", self.make([0], **ALL))
        self.assertNotIn("It had speed scores", self.make([0], speed="0", **ALL))
        self.assertNotIn("It had speed scores", self.make([0], **ALL))

    def test_a_lab_of_format_1_keeps_its_weight(self):
        grades = "student,id,status,max_score,late,days_late,final_score,feedback\n"
        grades += "01student,101,graded,100,no,,100,feedback/a.html\n"
        state = '{"format": 1, "lab": 0, "seed": 5, "written": {"grades.csv": []}}'
        write(self.dest, {"grades.csv": grades, ".class/state.json": state})
        self.make([1], CANVAS, **ALL)
        self.make([])
        self.assertEqual(self.column("term.csv", "so_far")[0], "70")

    def test_a_gradebook_that_is_left_out_is_missed_until_it_is_given(self):
        self.make([0], moodle_lab(0, [50, None]), **MOODLE)
        self.assertIn("It had a gradebook", self.make([0], SUBMISSIONS="in"))
        self.assertIn("It had a gradebook", self.make([]))
        self.assertNotIn("It had a gradebook", self.make([0], GRADEBOOK="sheets"))

    def test_settings_that_have_moved_are_missed(self):
        self.make([0], CANVAS, **ALL)
        (self.folder / "course.ini").rename(self.folder / "moved.ini")
        self.assertIn("course.ini is gone", self.make([]))
        self.assertNotIn("is gone", self.make([], SETTINGS="moved.ini"))

    def test_moodles_comments_follow_the_scores_and_keep_the_instructors_words(self):
        appeals = "[lab 0 overrides]\ns02 = 90, appeal\ns03 = 85, by mail"
        files = moodle_lab(0, [50, 70, None], appeals)
        files["sheets/lab0.csv"] = files["sheets/lab0.csv"].replace(
            "\nParticipant 13", "Neat.\nParticipant 13"
        )
        self.make([0], files, **MOODLE)
        files = moodle_lab(0, [95, 70, None], "[lab 0 overrides]\ns02 = 80, appeal")
        files["sheets/lab0.csv"] = (self.dest / "lab0/gradebook.csv").read_bytes()
        said = self.make([0], files, **MOODLE)
        self.assertEqual(
            self.column("lab0/gradebook.csv", "Feedback comments")[:2],
            ["Scored 95 of 100.", "Neat. Your instructor made it 80: appeal"],
        )
        self.assertIn("Student 03: Has 85 in the gradebook, which stays, and 0 here.", said)

    def test_another_labs_worksheet_gives_nobody_a_classmates_score(self):
        self.make([0], {**moodle_lab(0, [50, 70]), **moodle_lab(1, [50, 70])}, **MOODLE)
        self.assertIn("No submission fits", self.make([0], status=2, GRADEBOOK="sheets/lab1.csv"))

    def test_the_marks_of_one_who_has_left_stop_nothing(self):
        self.make([0], {**CANVAS, "course.ini": COURSE + "[written]\npoints = 1"}, **ALL)
        sheet = self.dest / "lab0/marks.csv"
        sheet.write_bytes(re.sub(rb"(10\d),,", rb"\1,1,", sheet.read_bytes()))
        files = {"in/lab0.zip": canvas_zip(0, {"01student_101": 100})}
        self.make([0], {**files, "export.csv": canvas_export([1, 3])}, **ALL)
        self.assertEqual(self.column("lab0/grades.csv", "id"), ["101", "103"])
        sheet.write_bytes(sheet.read_bytes().replace(b",102,", b",999,"))
        self.assertIn("not one student of this class", self.make([], status=2))

    def test_a_file_is_named_by_any_name_of_the_student_or_the_group(self):
        download = zipped(
            {"01student_101_1_a.cu": work(0, 10), "01student_101_2_b.cu": work(0, 20)}
        )
        for lines in ("Student 01 = a.cu", "Team A = a.cu", "s01 = a.cu\nTeam A = b.cu"):
            settings = f"{COURSE}[groups]\nTeam A = s01, s02\n[lab 0 files]\n{lines}"
            self.make([0], {**CANVAS, "in/lab0.zip": download, "course.ini": settings}, **ALL)
            self.assertEqual(self.column("term.csv", "lab0"), ["10", "10", "0"], lines)

    def test_a_line_that_has_no_effect_is_reported(self):
        self.make([0], CANVAS, **ALL)
        for lines, words, score in (
            ("[lab 0 overrides]\n101 = 7, a\ns01 = 5, b", '"s01" and "101" in', "7"),
            ("[lab 0 overrides]\nStudent 01 = 7, a\ns01 = 5, b", '"Student 01" and "s01" in', "5"),
            ("[same student]\ns01 = nobody", '"nobody" in [same student]', "100"),
            ("[lab 0 submitters]\nTeam Z = s01", '"Team Z" in [submitters] is no group', "100"),
        ):
            self.assertIn(words, self.make([], {"course.ini": COURSE + lines}))
            self.assertEqual(self.column("term.csv", "lab0")[0], score)

    def test_a_later_change_of_groups_in_moodle_changes_no_grade(self):
        students = {n: (score, *ON_TIME) for n, score in ((1, 70), (2, 70), (3, 40))}
        before = moodle_files(0, students, {1: "Red", 2: "Red", 3: "Blue"})
        self.make([0], {**before, "course.ini": COURSE}, **MOODLE)
        after = moodle_files(0, students, {1: "Red", 2: "Blue", 3: "Blue"})["sheets/lab0.csv"]
        self.make([], {"sheets/lab0.csv": after}, GRADEBOOK="sheets")
        self.assertEqual(self.column("lab0/gradebook.csv", "Grade"), ["70", "", "40"])
        self.make([], {"course.ini": COURSE + "[lab 0 groups]\nRed = s01, s02"})
        self.assertEqual(self.column("term.csv", "lab0"), ["70", "70", "40"])
        self.make([0], {"course.ini": COURSE}, **MOODLE)
        self.assertEqual(self.column("term.csv", "lab0"), ["70", "40", "40"])

    def test_a_roster_from_before_the_groups_were_formed_is_refused(self):
        files = {"course.ini": "[lab 0]\ngroups = g.csv", "g.csv": "name,group_name\ns01,\n"}
        self.assertIn("puts nobody in a group", self.make([0], {**CANVAS, **files}, 2, **ALL))
