"""What Canvas's and Moodle's exports say of students, and what their imports will take."""

from datetime import datetime, timedelta, timezone

from support import ScratchTest, write
from test_gradebook import CANVAS, MOODLE, report, row, table

from classroom import RefusalError
from classroom.gradebook import fill_all, read_gradebook
from classroom.group_file import read_group_file
from classroom.settings import read_settings

GROUPS = """\
Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (submission)
Participant 11,Student 01,Submitted for grading - 12 secs late,A/B_1,,50,"Monday, 3 March 2025, 12:00 AM"
Participant 12,Student 02,Submitted for grading - 12 secs late,A/B_1,,50,"Monday, March 3, 2025, 00:00"
Participant 13,Student 03,Draft (not submitted),Student team,,50,-
Participant 14,Student 04,No submission,"Not a member of any group, so unable to make submissions.",,50,-
"""  # noqa: E501
ROSTER = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"01, Student",101,,s01,A,Team 1,7,
"02, Student",102,,s02,A,Team 1,7,
"03, Student",103,,s03,A,,,
"""


class ExportTest(ScratchTest):
    def saved(self, text):
        return write(self.folder, {"a.csv": text}) / "a.csv"

    def matched(self, text, rows, column="", lab=3):
        book = read_gradebook(self.saved(text), column, lab, timezone(timedelta(hours=-5)))
        rows += book.match(rows)
        for each in rows:
            each.settle(report(100), read_settings(None))
        return book

    def test_every_form_of_the_maximum(self):
        for most in ("100", "100.0", "100.000", "100.00000", "100,000", "١٠٠\u066b٠٠"):  # noqa: RUF001
            book = self.matched(MOODLE.replace("50.00", f'"{most}"'), [row("Student 02", "12", 45)])
            self.assertEqual(table(book.fill())[2][4], "45", most)
        for most in ("1,000.00", "1.000,00", "1\u202f000,00", "1'000.00", "1000"):
            book = self.matched(CANVAS.replace("20.00", f'"{most}"'), [row("a", "101", 45)])
            self.assertEqual(table(book.fill())[3][4], "450", most)
        with self.assertRaisesRegex(RefusalError, "most points"):
            self.matched(CANVAS.replace("20.00", '"1,000"'), [row("a", "101")])

    def test_a_bonus_stops_at_moodles_maximum_and_not_at_canvass(self):
        for text, lms_id, place, grade in (
            (MOODLE, "12", 2, "50"),
            (MOODLE.replace("50.00", "66.667"), "12", 2, "66.667"),
            (CANVAS, "101", 3, "22"),
        ):
            best = row("Student 02", lms_id)
            book = self.matched(text, [best])
            best.speed_bonus = 10
            self.assertEqual(table(book.fill())[place][4], grade)
            self.assertEqual(any("at most" in x for x in best.concerns), text != CANVAS)

    def test_what_is_imported_stays_as_it_was(self):
        text = CANVAS.replace("Lab 31 (502)", "Notes").replace("7.50,75", "+2 days,75")
        text = text.replace('"05, Student"', "@05").replace("12.00,,", "N/A,,")
        filled = table(self.matched(text, [row("a", "101"), row("b", "104")]).fill())
        self.assertEqual((filled[3][5], filled[6][4], filled[7][0]), ("+2 days", "N/A", "'@05"))
        book = self.matched(MOODLE.replace("Good", "- good"), [row("Student 02", "12")])
        self.assertEqual(table(book.fill())[2][7], "- good")

    def test_anonymous_grading_in_canvas_gets_advice_that_works(self):
        with self.assertRaisesRegex(RefusalError, "anonymously.*post the grades"):
            self.matched(CANVAS, [row("anon_Ab3xZ", "anon_Ab3xZ")])

    def test_moodle_in_another_language_and_anonymous(self):
        text = "ID;Status;Bewertung;Bestwertung\nTeilnehmer/in11;Entwurf (nicht abgegeben);;50,00\n"
        for column in ("", "Bewertung"):
            rows = [row("Teilnehmerin", "11")]
            self.assertEqual(table(self.matched(text, rows, column).fill())[1][2], "50")
            self.assertTrue(rows[0].student.is_draft)
        with self.assertRaisesRegex(RefusalError, "Add COLUMN="):
            self.matched("ID,Name,Jahr,Stufe,Note,Max\nNr 11,A,,2,,50\n", [row("A", "11")])

    def test_moodles_groups_times_and_drafts(self):
        # The second group's number is a participant's too, and they share a word.
        rows = [row("AB 1", "5"), row("Student team", "14")]
        rows[1].choice.path = "a.cu"
        book = self.matched(GROUPS, rows)
        for _ in range(2):
            self.assertEqual(
                [(x.student.group, x.student.is_group, x.student.late_seconds) for x in rows[:3]],
                [("A/B_1", True, 12), ("Student team", True, None), ("A/B_1", False, 12)],
            )
            self.assertEqual([x.student.group for x in rows[4:]], ["Student team", ""])
            self.assertEqual([x[:19] for x in rows[1].concerns], ["Is a draft in Moodl"])
            self.assertEqual([x[:10] for x in book.remarks], ["Student te", "Student 04"])
            self.assertEqual(book.match(rows), [])
        midnight = datetime(2025, 3, 3, 5, tzinfo=timezone.utc).timestamp()
        self.assertEqual([x.student.submitted_at for x in rows[2:5]], [midnight, midnight, None])

    def test_one_export_is_filled_for_several_labs(self):
        books = [self.matched(CANVAS, [row("a", "101", 50)], lab=lab) for lab in (3, 31)]
        self.assertEqual(table(fill_all(books))[3][4:6], ["10", "5"])

    def test_lists_of_groups(self):
        self.assertEqual(
            [(x.id, x.group, x.aliases) for x in read_group_file(self.saved(ROSTER))],
            [("101", "Team 1", ["s01", "01, Student"]), ("102", "Team 1", ["s02", "02, Student"])],
        )
        (member,) = read_group_file(self.saved("Our teams\nStudent;Group\nStudent01;A\n"))
        self.assertEqual((member.name, member.group), ("Student01", "A"))
        with self.assertRaisesRegex(RefusalError, "no list"):
            read_group_file(self.saved("a,b\n1,2"))
