"""Deadlines, the grace period, extensions and the term's free days."""

import random

from term_support import TermCase, canvas_zip, moodle_files, work

ALL = {"SUBMISSIONS": "in", "GRADEBOOK": "sheets", "SETTINGS": "course.ini"}
LATE = "[course]\ntime_zone = America/Chicago\n[late]\npercent_per_day = 10\n"


def handed(late, time="-"):
    return 100, f"Submitted for grading{late and f' - {late}'}", time


class LatenessTest(TermCase):
    def finals(self, students, settings):
        self.make([0], {**moodle_files(0, students), "course.ini": settings}, **ALL)
        return self.column("lab0/grades.csv", "final_score")

    def test_the_grace_period_starts_each_day_later(self):
        lates = ["12 secs", "15 mins", "15 mins 1 sec", "1 day", "1 day 1 hour"]
        students = {n: handed(f"{late} late") for n, late in enumerate(lates)}
        self.assertEqual(self.finals(students, LATE + "[lab 0]"), ["90", "90", "90", "90", "80"])
        finals = self.finals(students, LATE + "[lab 0 late]\ngrace_minutes = 15")
        self.assertEqual(finals, ["100", "100", "90", "90", "80"])
        self.assertIn("within the 15 minutes of grace", self.feedback(0, 0))

    def test_the_deadline_decides_by_the_courses_clock(self):
        # Summer time starts on 8 March, so 23 hours and a minute make two days begun.
        students = {
            1: handed("", "Saturday, 7 March 2026, 11:00 PM"),
            2: handed("12 secs late", "Saturday, 7 March 2026, 11:00 PM"),
            3: handed("23 hours late", "Sunday, 8 March 2026, 11:01 PM"),
            4: handed("", "Sunday, 8 March 2026, 1:00 AM"),
            5: handed("Extension granted until: Friday", "Monday, 9 March 2026, 1:00 AM"),
            6: handed("2 days late", "Monday, 9 March 2026, 11:30 PM"),
            7: handed("2 days late", "Monday, 9 March 2026, 11:30 PM"),
        }
        extensions = "[extensions]\ns06 = 2\n[lab 0 extensions]\ns07 = 2026-03-09"
        finals = self.finals(students, f"{LATE}[lab 0]\ndeadline = 2026-03-07 23:00\n{extensions}")
        self.assertEqual(finals, ["100", "90", "80", "90", "100", "90", "100"])
        self.assertIn("not by the LMS's", self.column("lab0/grades.csv", "note")[3])
        self.assertIn("an extension until 2026-03-09 23:59", self.feedback(0, 6))
        in_utc = self.finals(students, LATE + "[lab 0]\ndeadline = 2026-03-08T05:00Z")
        self.assertEqual(in_utc[:2], ["100", "90"])

    def test_canvas_gives_no_time(self):
        scores = {f"student0{n}_10{n}": 100 for n in (1, 2, 3)}
        settings = LATE + "[lab 0 extensions]\n102 = 1\n[lab 0 days late]\n103 = 3"
        files = {"in/lab0.zip": canvas_zip(0, scores, late=scores), "course.ini": settings}
        self.make([0], files, SUBMISSIONS="in", SETTINGS="course.ini")
        self.assertEqual(self.column("lab0/grades.csv", "final_score"), ["90", "100", "70"])

    def test_free_days_go_in_deadline_order_whatever_the_order_of_grading(self):
        rng = random.Random(19)
        late = {n: [rng.randrange(4) for _ in range(3)] for n in range(8)}
        settings = LATE + "percent = 5\nfree_days = 3\n[free days]\nstudent0 = 5\n"
        files = {}
        for lab, day in ((0, 20), (1, 10), (2, 30)):
            settings += f"[lab {lab}]\ndeadline = 2026-03-{day}\n[lab {lab} days late]\n"
            settings += "".join(f"student{n} = {days[lab]}\n" for n, days in late.items())
            files.update({f"in/lab{lab}/student{n}.cu": work(lab, 100) for n in late})
        files["course.ini"] = settings + "[lab 2 late]\nfree_days_per_lab = 1"
        for lab in (2, 0, 1):
            self.make([lab], files, SUBMISSIONS="in", SETTINGS="course.ini")
        for n, row in enumerate(self.table("term.csv")):
            left = 5 if n == 0 else 3
            for lab, most in ((1, 9), (0, 9), (2, 1)):
                free = min(left, late[n][lab], most)
                left, charged = left - free, late[n][lab] - free
                self.assertEqual(row[f"lab{lab}"], str(95 - 10 * charged if charged else 100))
                self.assertIn(f"uses {free}, which leaves you {left} ", self.feedback(lab, n))
            self.assertEqual(
                (row["days_late"], row["free_days_left"]), (str(sum(late[n])), str(left))
            )
