"""Answers hundreds of questions on transpose.cu from their text alone, by formulas of our own."""

import re
import unittest
from collections import Counter

from support import FILE, workshop_for

from quiz import control, global_memory, shared_memory
from quiz.accesses import kernels_of
from quiz.compose import OF_THE_TRACE
from quiz.source import read_source
from quiz.wording import Material
from student.identity import draws

LINES = FILE.read_text().split("\n")
TURNS = {"": 0, "first": 0, "second": 1, "third": 2, "fourth": 3}


def elements(label, is_shared, block, thread, height, width, side=16):
    """Those that a thread takes at the line with that comment, in order."""
    if label in ("plain", "pair", "plain too", "plain store"):
        t = thread
        return {"plain": [3 * t], "pair": [t, t + 40], "plain too": [t + 200], "plain store": [t]}[
            label
        ]
    x, top, left = thread % 16, 16 * block[1], 16 * block[0]
    rows = range(thread // 16, 16, 4)
    if label == "drain":
        rows = [y for y in rows if left + y < width and top + x < height]
        return [x * side + y if is_shared else (left + y) * height + top + x for y in rows]
    assert (label, is_shared) in (("load", False), ("fill", True)), label
    rows = [y for y in rows if top + y < height and left + x < width]
    return [y * side + x if is_shared else (top + y) * width + left + x for y in rows]


def place_in(text, noun):
    match = re.search(rf"(?i){noun} \(?(\d+)(?:, (\d+)\))?", text)
    return int(match[1]), int(match[2] or 0)


def label_in(text):
    return LINES[int(re.search(r"at lines? (\d+)", text)[1]) - 1].partition("// ")[2]


def solve(text, height, width):
    threads = 40 if "traps" in text else 64
    if "How many blocks" in text:
        return 1 if threads == 40 else -(-height // 16) * -(-width // 16)
    if "barrier" in text:
        return 4
    padded = re.search(r"from 16 elements to (\d+)", text)
    where = (label_in(text), "shared array" in text, place_in(text, "block"))
    taken = [
        elements(*where, t, height, width, int(padded[1]) if padded else 16) for t in range(threads)
    ]
    warps = [taken[:32], taken[32:]]
    turn = TURNS[
        re.search(
            r"(?:its|their) (?:(\w+) )?(?:read|write)|$",
            text.split(": ")[-1].replace("of their threads", ""),
        )[1]
        or ""
    ]
    if "How many threads" in text:
        return taken.count([])
    if "Which warps" in text:
        return " ".join(str(i) for i, x in enumerate(warps) if any(x) and not all(x)) or "none"
    if re.search(r"(?i)thread [(\d]", text):
        x, y = place_in(text, "thread")
        own = taken[x + 16 * y]
        if "How many times" in text:
            return len(own)
        return own[turn] % 32 if "banks" in text else own[turn] * (4 if "bytes" in text else 1)
    lanes = warps[place_in(text, "warp")[0]]
    if "Take together" in text:
        return len({each // 8 for lane in lanes for each in lane})
    request = {lane[turn] for lane in lanes if len(lane) > turn}
    if "sectors" in text:
        return len({each // 8 for each in request})
    return max(Counter(each % 32 for each in request).values())


class Keys(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        workshop, cls.runs = workshop_for(cls, 6, FILE), []
        source = read_source(FILE, "transpose.h")
        for draw in (1, 2):
            built, written = workshop.run(draw, [("trace", FILE), ("source", FILE)])
            kernels = kernels_of(source, written["launches"], built["launches"])
            sizes = [int(each) for each in re.findall(r"\d+", built["sizes"])]
            cls.runs.append((Material(source, kernels, built["buffers"], False), sizes))

    def drawn(self, ask, count=60):
        for material, sizes in self.runs:
            random = draws("student01", ask.__name__)
            yield from ((x, sizes) for x in (ask(material, random) for _ in range(count)) if x)

    def test_every_key_is_what_the_formulas_give(self):
        for ask in (each for group in OF_THE_TRACE for each in group):
            questions = list(self.drawn(ask, 120))
            self.assertGreater(len(questions), 10, ask.__name__)
            for question, sizes in questions:
                self.assertEqual(question.kind, ask.__name__)
                self.assertEqual(question.answer, str(solve(question.text, *sizes)), question.text)

    def test_draws_give_other_sizes(self):
        self.assertNotEqual(self.runs[0][1], self.runs[1][1])

    def test_only_what_is_well_defined_is_asked(self):
        def labels(ask):
            return {label_in(question.text) for question, _ in self.drawn(ask, 150)}

        single = {"load", "drain", "plain", "plain too", "plain store"}
        self.assertEqual(labels(global_memory.element), single)
        self.assertEqual(labels(global_memory.sectors), single | {"pair"})
        self.assertEqual(labels(shared_memory.conflict), {"fill", "drain"})
        self.assertEqual(labels(control.trips), {"load", "fill", "drain"})

    def test_a_function_is_shown_with_its_call(self):
        question = next(
            x for x, _ in self.drawn(global_memory.element) if label_in(x.text) == "load"
        )
        self.assertIn("return from[index];", question.code[0])
        self.assertIn("load(in, (top + y)", question.code[-1])

    def test_the_working_has_the_real_words_and_banks(self):
        question = next(
            each
            for each, _ in self.drawn(shared_memory.conflict)
            if "warp 0" in each.text and "first read" in each.text
        )
        self.assertEqual(question.answer, "8")
        self.assertRegex(
            "\n".join(question.explanation), r"lanes 16 to 31 +1, 17, 33, \.\.\., 241 +1, 17, 1, "
        )
        self.assertIn(
            "Bank 0 is asked for 8 different words (0, 32, 64, ..., 224)", question.explanation[-1]
        )
