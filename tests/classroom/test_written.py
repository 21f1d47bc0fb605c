"""Written answers: from the student's template to the marks in their feedback."""

import os
import shutil
import subprocess
import sys
import zipfile

from support import ROOT, write, zipped
from whole_run import CODE, FILE, LAB, WholeRunTest

from classroom import RefusalError
from written_questions import numbered_questions, split_answers, template

QUESTIONS = numbered_questions(LAB.folder / "README.md")
BLANK = template(3, QUESTIONS)
FILLED = BLANK.replace("## Question 2", "512 warps <b>\n## Question 2") + "NaN"
POINTS = "[written]\npoints = 2 3 0 5\n"
CLASS = {
    "student01_101_901_lab3-1.zip": zipped({FILE: CODE, "answers.md": FILLED}),
    f"student02_102_902_{FILE}": CODE,
    "student02_102_903_My Answers.PDF": "%PDF",
    "student02_102_904_timings.xlsx": "x",
    "student03_103_905_lab3-1.zip": zipped({FILE: CODE, "answers.md": BLANK}),
}
HEADINGS = "student,id,Q1 (of 2),Q1 comment,Q2 (of 3),Q2 comment,Q4 (of 5),Q4 comment\r\n"
MARKS = HEADINGS + 'student01,101,1.5,"- close, <i>",3,,0,\r\nstudent02,102,2,,,,5,\r\n'
MARKS += "student03,103,,,,,,\r\n"


class WrittenTest(WholeRunTest):
    def finals(self, marks, files=CLASS, settings=POINTS):
        write(self.dest, {"marks.csv": marks})
        return [row["final_score"] for row in self.run_class(files, settings).values()]

    def test_every_handout_has_a_model_answer_for_each_question(self):
        for folder in ROOT.glob("labs/lab*"):
            questions = numbered_questions(folder / "README.md")
            models = numbered_questions(ROOT / "solutions" / folder.name / "README.md")
            self.assertTrue(len(questions) == len(models) > 0, folder)
            self.assertEqual(split_answers(template(3, questions), 3, questions), {})

    def test_answers_are_split_however_they_are_numbered(self):
        for form in ("{}. ", "{}) ", "({}) ", "Q{}: ", "**{}.** ", "### {}\n", "Answer {}\r\n"):
            text = f"me\n{form.format(1)}0.5 or\n2.5 times\n{form.format(3)}b\n"
            self.assertEqual(
                split_answers(text, 3, QUESTIONS), {0: "me", 1: "0.5 or\n2.5 times", 3: "b"}, form
            )
        self.assertEqual(split_answers("Q1: a\n1. x\n2. y", 3, QUESTIONS), {1: "a\n1. x\n2. y"})
        for text in ("1. a\n1. x\n2. b", "2. a\n9. b", "a"):
            self.assertEqual(split_answers(text, 3, QUESTIONS), {0: text})

    def test_make_answers_starts_a_file_and_never_replaces_one(self):
        folder = self.folder / LAB.folder.name
        folder.mkdir()
        shutil.copy(LAB.folder / "README.md", folder)
        student = ROOT / "common/course/student"
        paths = {**os.environ, "PYTHONPATH": f"{student}:{student.parent}"}
        packs = f"from answering import *; print(answers_to_pack(Path({str(folder)!r})))"

        def python(*words):
            return subprocess.check_output([sys.executable, "-B", *words], env=paths, text=True)

        python(student / "answering.py", folder)
        self.assertEqual((folder / "answers.md").read_text(), BLANK)
        self.assertIn("({}, 'No written answers", python("-c", packs))
        write(folder, {"answers.md": FILLED})
        python(student / "answering.py", folder)
        self.assertRegex(python("-c", packs), "512 warps.*no answer: 2, 3")

    def test_with_no_points_the_answers_are_shown_and_no_file_is_ignored(self):
        files = {**CLASS, "student04_104_text.html": "<ol><li>four<li>five</ol><script>x</script>"}
        rows = self.run_class(files)
        self.assertEqual([row["final_score"] for row in rows.values()], ["80", "80", "80", ""])
        self.assertNotIn("written", rows["student01"])
        self.assertFalse((self.dest / "marks.csv").exists())
        self.assertEqual(rows["student02"]["note"], "Handed in, but not read: timings.xlsx.")
        self.assertIn("has your written answers", self.page(rows["student02"]))
        self.assertNotIn("has your written answers", self.page(rows["student03"]))
        page = (self.dest / "written.html").read_text()
        self.assertRegex(
            page, r"(?s)are 512 warps.*512 warps &lt;b&gt;.*>four<.*Two words.*>five<.*NaN"
        )
        self.assertNotIn("<script", page)
        self.assertIn('href="answers/student02-102/My-Answers.pdf"', page)
        self.assertEqual((self.dest / "answers/student02-102/My-Answers.pdf").read_text(), "%PDF")

    def test_unmarked_is_not_zero_and_marks_reach_the_feedback_without_the_model(self):
        rows = self.run_class(CLASS, POINTS)
        self.assertEqual({(x["final_score"], x["out_of"]) for x in rows.values()}, {("", "110")})
        self.assertIn("No written answers", rows["student03"]["note"])
        sheet = (self.dest / "marks.csv").read_bytes().decode("utf-8-sig")
        self.assertTrue(sheet.startswith(HEADINGS + "student01,101,,"))
        self.assertEqual(self.finals(MARKS), ["84.5", "", ""])
        self.assertEqual((self.dest / "marks.csv").read_bytes(), MARKS.encode())
        self.assertRegex(
            self.page(rows["student01"]), "(?s)4.5 of 10.*1: 1.5 of 2.*- close, &lt;i&gt;"
        )
        self.assertIn("Question 2: not marked yet", self.page(rows["student02"]))
        with zipfile.ZipFile(self.dest / "feedback.zip") as archive:
            texts = [archive.read(f"student02_102_902_{FILE}").decode()]
        for text in texts + [self.page(row) for row in rows.values()]:
            self.assertIn("Why must the floats", text)
            self.assertNotRegex(text, "16,384|Two words|Garbage may")

    def test_marks_that_do_not_count_are_mentioned(self):
        self.assertEqual(self.finals(MARKS, settings=""), ["80"] * 3)
        self.assertIn("marks.csv does not count", self.notes)

    def test_the_sheet_as_spreadsheets_save_it(self):
        semicolons = MARKS.replace(",", ";").replace("1.5", "1,50")
        lines = MARKS.splitlines()
        for marks in (
            semicolons.encode("utf-8-sig"),
            MARKS.replace(",", "\t").encode("utf-16"),
            "\n".join(["Lab 3 marks,,", lines[0].upper(), *lines[:0:-1], ",,,", ",,3.5"]),
            MARKS.replace("student01,101", "Student01 ,"),
            MARKS.replace("101", "101.0").replace("1.5", "1.50E+00"),
            MARKS.replace(" (of 2)", "\uff08of 2\uff09"),
        ):
            self.assertEqual(self.finals(marks), ["84.5", "", ""])
        self.assertEqual([path.name for path in self.dest.glob("marks*")], ["marks.csv"])

    def test_a_slip_is_refused(self):
        for marks, settings, words in (
            (MARKS.replace("1.5", "2.5"), POINTS, 'Q1 of student01 is "2.5".*0 to 2'),
            (MARKS.replace("1.5", "01.May"), POINTS, "must be a number"),
            (MARKS.replace("student01,101", "student01,102"), POINTS, "not one student"),
            (MARKS + "student01,101,2", POINTS, "is 2, and elsewhere 1.5"),
            ("a,b\n", POINTS, "lacks the headings"),
            (MARKS, POINTS.replace("2", "4"), "Q1 out of 2, and the settings give it 4"),
            (MARKS, "[written]\npoints = 1 2", "has 2 numbers, and lab 3 has 4"),
            (MARKS, "[written]\npoints = two", "plain number"),
        ):
            with self.assertRaisesRegex(RefusalError, words):
                self.finals(marks, settings=settings)
        write(self.dest, {"marks.xlsx": "x"})
        os.utime(self.dest / "marks.csv", (0, 0))
        with self.assertRaisesRegex(RefusalError, "marks.xlsx may have marks"):
            self.run_class(CLASS, POINTS)

    def test_later_work_gets_a_new_sheet_and_new_answers_a_remark(self):
        self.finals(MARKS)
        files = {**CLASS, f"student04_104_906_{FILE}": CODE}
        files["student01_101_907_lab3-2.zip"] = zipped({FILE: CODE, "answers.md": "1. new"})
        rows = self.run_class(files, POINTS)
        self.assertIn("changed since they were marked", rows["student01"]["note"])
        self.assertNotIn("512 warps &lt;", (self.dest / "written.html").read_text())
        sheet = (self.dest / "marks-2.csv").read_bytes().decode("utf-8-sig")
        self.assertEqual(sheet, HEADINGS + "student04,104,,,,,,\r\n")
        write(self.dest, {"marks-2.csv": sheet.replace(",,,,,,", ",1,,1,,1,")})
        self.assertEqual(self.finals(MARKS, files), ["84.5", "", "", "83"])

    def test_a_group_is_marked_once(self):
        files = {f"student01/{FILE}": CODE, "student02/answers.txt": "1. ours"}
        settings = POINTS + "[groups]\nA = student01, student02"
        self.run_class(files, settings)
        self.assertNotIn("student02", (self.dest / "marks.csv").read_text(encoding="utf-8"))
        self.assertIn(">ours<", (self.dest / "written.html").read_text())
        self.assertEqual(self.finals(HEADINGS + "student01,,1,,1,,1,", files, settings), ["83"] * 2)
