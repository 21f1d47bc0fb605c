"""The parts of a quiz that need no compiler."""

import io
import unittest
from dataclasses import replace

from support import GPU

from quiz import QuizError, occupancy, sheet
from quiz.answers import read_answers
from quiz.edits import edits_of
from quiz.question import LETTERS, Question, Quiz
from quiz.source import Source, Statement
from student.identity import draws, student_id

NUMBER = Question("blocks", "How many?", "1024", ["So."])
WARPS = Question("divergence", "Which?", "0 1 2 5", [], form="warps")
CHOICE = Question("faster", "Which?", "B", [], options=["one", "other"], form="choice")


def answers(data):
    return read_answers(io.BytesIO(data), "mine.txt", [NUMBER, WARPS, CHOICE])


class Answers(unittest.TestCase):
    def test_usual_spellings_are_one_answer(self):
        for question, spellings in (
            (NUMBER, ["1024", " 1,024 ", "01024", "1024 blocks", "1024-way", "1024."]),
            (WARPS, ["0 1 2 5", "5,0-2", "warps 0 to 2 and 5", "0\u20132, 5"]),
            (CHOICE, ["b", "B)", "(b)"]),
        ):
            self.assertEqual({question.read(each) for each in spellings}, {question.answer})

    def test_what_could_mean_something_else_is_not_read(self):
        for text in ("1.024", "1,02", "1 024", "1k", "1 thousand", "4 x 8", "-4", "", "9" * 5000):
            self.assertIsNone(NUMBER.read(text), text)
        for text in ("3-1", "32", "warps", "all"):
            self.assertIsNone(WARPS.read(text), text)
        self.assertIsNone(CHOICE.read("c"))

    def test_a_file_is_read_however_it_is_saved(self):
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            text = "# mine\r\n1024\r\n\r\n?\r\nb  # a guess\r\n"
            self.assertEqual(answers(text.encode(encoding)), ["1024", None, "B"])
        self.assertEqual(answers(b"3) a\n1. 7\nnone"), ["7", "none", "A"])
        self.assertIsNone(answers(b"\n"))

    def test_a_slip_marks_nothing(self):
        for data, words in (
            (b"1\nb\n", "line 2: question 2 takes warps"),
            (b"1\n1: 2\n", "line 2: question 1 is answered twice"),
            (b"1\n2\na\n4\n", "line 4: question 4 is not among the 3"),
            (b"1" * 70000, "over 64 KB"),
        ):
            self.assertRaisesRegex(QuizError, words, answers, data)


class Ids(unittest.TestCase):
    def test_an_id_has_one_spelling(self):
        self.assertEqual(student_id(" E\u0301tudiant01 "), "\u00e9tudiant01")

    def test_draws_follow_the_id_and_the_secret(self):
        def first(student, secret=""):
            return draws(student, "quiz", secret=secret).below(1 << 60)

        self.assertEqual(first("student01"), first("Student01"))
        self.assertEqual(len({first("student01"), first("student02"), first("student01", "x")}), 3)


class Occupancy(unittest.TestCase):
    NEEDS = occupancy.Needs(occupancy.Sm.read(GPU), "kernel", 8, 256, 64, 4096)

    def test_each_limit_by_hand(self):
        self.assertEqual(self.NEEDS.on_paper(), [8, 4, 45, 32])
        for change, limit in (
            ({}, "registers"),
            ({"registers": 16}, "threads"),
            ({"registers": 16, "shared_bytes": 40960}, "shared memory"),
            (
                {"registers": 16, "warps": 1, "threads": 32, "shared_bytes": 0},
                "the number of blocks",
            ),
        ):
            question = occupancy.occupancy([replace(self.NEEDS, **change)], draws("student01"))
            self.assertEqual(question.options[LETTERS.index(question.answer)], limit)

    def test_nothing_is_asked_that_the_units_of_allocation_decide(self):
        # 65,536 / (256 x 33) is 7, but a thread gets 40 registers, so 6 blocks fit.
        self.assertFalse(replace(self.NEEDS, registers=33).is_plain())
        # 65,536 / (64 x 40) is 25, but a quarter of an SM holds 12 whole warps, so 24 fit.
        self.assertFalse(replace(self.NEEDS, registers=40, warps=2, threads=64).is_plain())
        self.assertTrue(replace(self.NEEDS, registers=40).is_plain())


class Text(unittest.TestCase):
    def test_statements_span_their_lines_and_skip_comments(self):
        text = 'a = 1;  // {\r\n\r\nb[i] = /* ; */\r\n  f(";",\r\n  2);\r\n#define X 1\r\nc = 2;'
        source = Source("a.cu", {"a.cu": text.encode("utf-8-sig")})
        found = [source.statement_at("a.cu", line) for line in range(1, 8)]
        self.assertEqual(
            [x and x[1:] for x in found], [(1, 1), None, *[(3, 5)] * 3, (6, 6), (7, 7)]
        )
        self.assertEqual(source.numbered(Statement("a.cu", 1, 2)), ["   1  a = 1;"])
        self.assertIsNone(Source("a.cu", {"a.cu": b"#line 9\na = 1;"}).statement_at("a.cu", 2))

    def test_an_edit_is_what_its_words_say(self):
        class Kernel:
            block, threads = (256, 1, 1), 256

        text = b"// 256\nint i = threadIdx.x + blockDim.x * blockIdx.x;\n"
        text += b"k<<<(n + 255) / 256, 256>>>();\n"
        edits = {x.words: x.text for x in edits_of(Source("a.cu", {"a.cu": text}), [Kernel])}
        self.assertIn("line 3 becomes `k<<<(n + 31) / 32, 32>>>();`", edits)
        self.assertIn("line 2 becomes `int i = threadIdx.x * gridDim.x + blockIdx.x;`", edits)
        for words, edited in edits.items():
            lines = text.decode().split("\n")
            lines[int(words.split()[1]) - 1] = words.split("`")[1]
            self.assertEqual(edited, "\n".join(lines))

    def test_a_sheet_has_no_key_and_no_markup_of_the_student(self):
        tag = "<script>"
        question = Question("bank", tag, "7777", ["Because."], [tag], [tag])
        quiz = Quiz(6, "transpose", tag, tag, "", [tag], [tag], [question], {tag: [tag]})
        for words in (tag, "7777", "Because."):
            self.assertNotIn(words, sheet.sheet_of(quiz))
        self.assertNotIn(tag, sheet.key_of(quiz))
        self.assertIn("7777", sheet.key_of(quiz))
