"""make quiz, and make class with quiz sheets, as they are typed."""

import json
import os
import pty
import re
import tempfile
import unittest
from pathlib import Path

from support import make

REFERENCE = Path("solutions/lab0_vector_add/vector_add.cu")


class Command(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def quiz(self, *words, **how):
        report = self.folder / "report.json"
        ended = make("quiz", *words, f"JSON={report}", **how)
        self.assertEqual(ended.returncode, 0, ended.stderr)
        return ended.stdout, json.loads(report.read_text())

    def test_it_asks_marks_and_prints_one_quiz(self):
        words = ["LAB=0", "SOLUTION=1", "STUDENT=student01"]
        said, blank = self.quiz(*words)
        self.assertIn("Nothing is marked", said)
        self.assertFalse(any("answer" in each for each in blank["questions"]))

        _, key = self.quiz(*words, f"SHEET={self.folder}")
        right = [each["answer"] for each in key["questions"]]
        self.assertEqual(right[0], str(-(-int(key["sizes"].split()[-1]) // 256)))
        faster = key["questions"][-1]
        self.assertEqual(faster["kind"], "faster")
        self.assertRegex(faster["options"]["BA".index(faster["answer"])], r"= 32;|gridDim")
        self.assertIn("vectorAddKernel", (self.folder / "sheet.html").read_text())

        (self.folder / "mine.txt").write_text("\n".join(["0", *right[1:]]))
        said, marked = self.quiz(*words, f"ANSWERS={self.folder}/mine.txt")
        self.assertIn(f"Wrong: not 0. The answer is {right[0]}.", said)
        self.assertEqual((marked["score"], marked["max_score"]), (len(right) - 1, len(right)))
        self.assertEqual(self.quiz(*words, input="\n".join(right))[1]["score"], len(right))

        # At a terminal it asks again after a slip, and gives nothing away after Ctrl-D.
        ours, theirs = pty.openpty()
        os.write(ours, f"many\n{right[0]}\n?\n\x04".encode())
        said, typed = self.quiz(*words, stdin=theirs)
        os.close(ours), os.close(theirs)
        self.assertEqual([x.get("correct") for x in typed["questions"][:3]], [True, False, None])
        self.assertNotIn("answer", typed["questions"][2])

        (self.folder / "key.html").write_text("mine")
        self.assertIn("is no quiz", make("quiz", *words, f"SHEET={self.folder}").stderr)
        self.assertEqual((self.folder / "key.html").read_text(), "mine")

    def test_what_cannot_be_asked_is_told(self):
        idle = self.folder / "idle.cu"
        idle.write_text("void launchVectorAdd(const float*, const float*, float*, int) {}\n")
        for words, reason in (
            ([], "concerns one lab"),
            (["LAB=5"], "is in OpenCL"),
            (["LAB=0", "SKIP=fast"], "no kind of question"),
            (["LAB=0", f"SRC={idle}"], "nothing to ask"),
        ):
            ended = make("quiz", *words)
            self.assertNotEqual(ended.returncode, 0)
            self.assertIn(reason, ended.stderr)

    def test_a_class_gets_sheets_from_the_sandbox(self):
        text = REFERENCE.read_text()
        files = {
            "student01": text,
            "student02": text.replace("] + b", "] - b"),
            "student03": text + "}",
        }
        for student, content in files.items():
            (self.folder / "in" / student).mkdir(parents=True)
            (self.folder / "in" / student / REFERENCE.name).write_text(content)
        settings = self.folder / "course.ini"
        settings.write_text("[quiz]\nsheets = 1\nskip = faster\n")
        where = [f"DEST={self.folder}/out", f"SETTINGS={settings}"]
        ended = make("class", "LAB=0", f"SUBMISSIONS={self.folder}/in", *where)
        self.assertEqual(ended.returncode, 0, ended.stderr)
        sheets, keys, page = (
            (self.folder / "out" / f"{name}.html").read_text()
            for name in ("quiz_sheets", "quiz_keys", "class")
        )
        self.assertEqual(len(set(re.findall(r"called with n = (\d+)", sheets))), 2)
        self.assertRegex(keys, r"does not pass at n = \d+ \(wrong-value")
        self.assertIn("student03 has no quiz. The file does not compile", page)
        self.assertIn("caps the occupancy", sheets)

        # It takes the secret that was drawn, and nothing more, to make one student's sheet again.
        secret = json.loads((self.folder / "out/.class/state.json").read_text())["quiz_secret"]
        self.assertGreaterEqual(len(secret), 16)
        self.assertNotIn(secret, sheets + keys + page)
        words = ["LAB=0", "SOLUTION=1", "STUDENT=student01", "SKIP=faster", f"SHEET={self.folder}"]
        self.quiz(*words, f"SECRET={secret}")
        self.assertIn(
            re.search(r"version \w+", (self.folder / "sheet.html").read_text())[0], sheets
        )

        self.assertEqual(make("class", *where).returncode, 0)
        self.assertEqual((self.folder / "out/quiz_sheets.html").read_text(), sheets)
