"""A group's submission goes to every member, and nobody gets a zero that may be wrong."""

from term_support import TermCase, canvas_export, canvas_zip, moodle_files, work

ZERO = "[course]\nmissing = zero\n"
TEAMS = "[groups]\nTeam A = s01, s02\nTeam B = 03, Student; 104\n"


class GroupsTest(TermCase):
    def finals(self, scores, settings, late=(), students=(1, 2, 3, 4, 5), **files):
        files.update({"a.zip": canvas_zip(0, scores, late), "a.csv": canvas_export(students)})
        files["course.ini"] = ZERO + settings
        options = {"SUBMISSIONS": "a.zip", "GRADEBOOK": "a.csv", "SETTINGS": "course.ini"}
        self.said = self.make([0], files, **options)
        return self.column("gradebook.csv", "Lab 0 (500)")[1:]

    def test_canvas_by_the_settings_or_its_roster(self):
        scores, expected = {"teama_102": 80, "teamb_103": 60}, ["8", "8", "6", "6", "0"]
        self.assertEqual(self.finals(scores, TEAMS), expected)
        roster = "name,canvas_user_id,login_id,group_name\n" + "".join(
            f"Student 0{n},10{n},s0{n},Team {team}\n" for n, team in enumerate("AABB", 1)
        )
        self.assertEqual(self.finals(scores, "groups = roster", roster=roster), expected)
        self.assertEqual(self.column("grades.csv", "handed_in_by")[:2], ["02, Student"] * 2)
        self.assertNotIn("01, Student:", self.said)

    def test_groups_that_nobody_has_listed_get_no_zero(self):
        self.assertEqual(self.finals({"teama_102": 80}, ""), ["", "8", "", "", ""])
        self.assertEqual(self.finals({"teama_102": 80}, "groups = none"), ["0", "8", "0", "0", "0"])

    def test_a_slip_in_a_name_gives_no_zero_and_a_student_may_leave(self):
        scores = {"teama_101": 80}
        self.assertEqual(self.finals(scores, TEAMS.replace("s02", "so2")), ["8", "", "0", "0", ""])
        self.assertIn('"so2" in the group Team A fits 0 students', self.said)
        self.assertEqual(self.finals(scores, TEAMS, students=[1, 3, 4, 5]), ["8", "0", "0", "0"])
        self.assertNotIn("fits 0", self.said)

    def test_two_members_hand_in(self):
        team = "[groups]\nTeam A = s01, s02, s03\n"
        same = {"01student_101": 80, "02student_102": 80}
        finals = self.finals(same, team + "[late]\npercent = 50", late=["01student_101"])
        self.assertEqual(finals[:3], ["8", "8", "8"])
        differing = {**same, "02student_102": 40}
        self.assertEqual(self.finals(differing, team)[:3], ["8", "4", ""])
        self.assertEqual(self.finals(differing, team + "[submitters]\nteam a = s02")[:3], ["4"] * 3)

    def test_a_student_in_two_groups(self):
        teams = "[groups]\nA = s01, s02\nB = s02, s03\n"
        self.assertEqual(
            self.finals({"01student_101": 80, "03student_103": 40}, teams)[:3], ["8", "", "4"]
        )
        self.assertEqual(self.finals({"02student_102": 80}, teams)[:3], ["", "8", ""])

    def test_members_have_their_own_overrides_and_free_days(self):
        settings = TEAMS + "[late]\npercent = 50\nfree_days = 1\n[free days]\ns02 = 0\n"
        settings += "[overrides]\n104 = 10, took no part\nTeam B = +20, our mistake"
        finals = self.finals({"teama_101": 80, "teamb_104": 60}, settings, late=["teama_101"])
        self.assertEqual(finals[:4], ["8", "4", "8", "1"])

    def test_moodles_own_groups(self):
        handed = (70, "Submitted for grading", "Sunday, 1 March 2026, 9:00 AM")
        files = moodle_files(0, {1: handed, 2: handed, 3: None}, {1: "Red", 2: "Red", 3: "Blue"})
        options = {"SUBMISSIONS": "in", "GRADEBOOK": "sheets", "SETTINGS": "course.ini"}
        self.make([0], {**files, "course.ini": ZERO}, **options)
        self.assertEqual(self.column("gradebook.csv", "Grade"), ["70", "70", "0"])
        self.assertEqual(self.column("grades.csv", "group"), ["Red", "Red", "Blue"])

    def test_folders_with_no_gradebook_and_a_lab_done_alone(self):
        files = {"in/lab0/red.cu": work(0, 50), "in/lab1/student01.cu": work(1, 90)}
        files["course.ini"] = ZERO + "[groups]\nRed = student01, student02\n[lab 1]\ngroups = none"
        self.make([0, 1], files, SUBMISSIONS="in", SETTINGS="course.ini")
        found = [(x["student"], x["lab0"], x["lab1"]) for x in self.table("term.csv")]
        self.assertEqual(found, [("student01", "50", "90"), ("student02", "50", "0")])
