"""The personal hunts, as far as they need no compiler."""

import re
import tempfile
import unittest
from collections import Counter
from dataclasses import replace
from pathlib import Path

from bughunt.deck import proved, shuffled_deck
from bughunt.hunt import Hunt
from bughunt.kernels import kernel_in, read_kernels
from bughunt.lines import mark_line, named_lines, tokens
from bughunt.mutations import LESSONS
from classroom import RefusalError
from classroom.download import Student
from classroom.hunt_deal import choose_kernels, new_hunts, newcomers
from classroom.hunt_record import Dealt, Record
from classroom.hunt_roster import Roster, read_roster
from student.identity import draws

KERNELS = {kernel.name: kernel for kernel in read_kernels()}
DECK = shuffled_deck(list(KERNELS.values()), draws("test"))
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (77)
    Points Possible,,,,,100.00
"One, Student",101,s1,student01,A,
"Two, Student",102,s2,student02,A,
"Two, Student",103,s3,student03,A,
"""
MOODLE = """Identifier,Full name,Email address,Status,Grade,Maximum Grade
Participant 11,Student One,student01@example.edu,No submission,,100.00
Participant 12,Student Two,student02@example.edu,No submission,,100.00
"""


def hunt_of(kernel, right, wrong, which=0):
    source = KERNELS[kernel].source()
    index = [i for i, line in enumerate(source.splitlines()) if right in line][which]
    line = wrong and source.splitlines()[index].replace(right, wrong)
    return Hunt(kernel, KERNELS[kernel].number, source, "bound", index, line)


def naming(line, text):
    return text.replace("bug: ?", f"bug: {line}")


def roster_of(data):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "roster").write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_roster(Path(scratch, "roster"))


class EveryOtherBugIsReal:
    def prove_bug(self, hunt):
        return hunt if len(hunt.wrong) % 2 == 0 else None

    def prove_working(self, hunt, hidden):
        pass


class Kernels(unittest.TestCase):
    def test_their_device_code_is_that_which_ran_on_a_gpu(self):
        patterns = ["textbook/programs/**/*", "prediction/tuning/*", "prediction/frame/job.h"]
        paths = [path for each in patterns for path in Path("tests").glob(each) if path.is_file()]
        ran = "".join(path.read_text(encoding="utf-8") for path in paths)
        for kernel in KERNELS.values():
            pattern = r"(?ms)^[^\n;]*__(?:global|device)__.*?^}"
            functions = re.findall(pattern, kernel.source())
            self.assertTrue(functions, kernel.name)
            self.assertEqual([each for each in functions if each not in ran], [])
            self.assertEqual(kernel_in(kernel.source()), kernel)

    def test_none_for_practice_is_dealt(self):
        self.assertFalse(any(kernel.is_practice for kernel in choose_kernels(99, "")))
        self.assertNotIn(KERNELS["group_sums"], choose_kernels(8, ""))
        with self.assertRaisesRegex(RefusalError, "KERNELS= has shared_rings"):
            choose_kernels(3, "gravity,shared_rings")


class Bugs(unittest.TestCase):
    def test_each_differs_in_one_line_which_is_the_one_to_name(self):
        self.assertEqual({hunt.kind for hunt in DECK}, set(LESSONS))
        for hunt in DECK:
            text = hunt.file("lab3", "0" * 10, "student01")
            lines = text.splitlines()
            tags = {n: x.rpartition("  // ") for n, x in enumerate(lines, 1) if "  // " in x}
            self.assertEqual({n: int(tag[2]) for n, tag in tags.items()}, {n: n for n in tags})
            self.assertEqual(len({len(tag[0]) for tag in tags.values()}), 1, hunt.bug)
            self.assertNotEqual(tokens(text), tokens(hunt.working))
            lines[hunt.line - 1 : hunt.line - (not hunt.wrong)] = [hunt.right]
            self.assertEqual(tokens("\n".join(lines)), tokens(hunt.working))
            self.assertTrue(mark_line(hunt, naming(hunt.line, text), False)[0])

    def test_a_name_stays_in_its_comment(self):
        text = DECK[0].file("lab3", "0" * 10, "x\n#error \\")
        self.assertEqual(tokens(text), tokens(DECK[0].file("", "", "")))

    def test_the_workers_do_not_change_the_deal(self):
        alone, many = (list(proved(DECK, 40, EveryOtherBugIsReal(), n)) for n in (1, 5))
        self.assertEqual((len(alone), alone), (40, many))

    def deal(self, kernels, count, secret):
        record = Record(3, secret)
        hunts = new_hunts(record, kernels, count, EveryOtherBugIsReal(), 2)
        for number, hunt in zip(range(count), hunts):
            record.dealt.append(Dealt(Student(f"student{number}"), "", hunt, [], ""))
        return [each.hunt.bug for each in record.dealt]

    def test_none_is_shared_until_all_are_used(self):
        bugs = self.deal(choose_kernels(3, ""), 300, "a")
        self.assertEqual(len(set(bugs)), 300)
        self.assertEqual(bugs, self.deal(choose_kernels(3, ""), 300, "a"))
        self.assertNotEqual(bugs, self.deal(choose_kernels(3, ""), 300, "b"))
        uses = Counter(self.deal([KERNELS["pack_pixels"]], 100, "a")).values()
        self.assertEqual((sum(uses), max(uses) - min(uses) <= 1), (100, True))


class Lines(unittest.TestCase):
    def test_an_answer_is_read_as_students_write_it(self):
        answers = {"?": [], "17": [17], "line 17.": [17], "#17 ?": [17], "17, as i < 32": [17]}
        answers.update({"17, 18": [17, 18], "17 or 30": [17, 30], "17-19": [17, 19]})
        answers.update({"17: 0 should be 1": [17], "17 (32 is meant)": [17], "17 // 31": [17]})
        for answer, lines in answers.items():
            self.assertEqual(named_lines(f"// line with the BUG:{answer}\r\n// 5"), lines, answer)

    def test_a_missing_barrier_is_named_from_either_side(self):
        hunt = hunt_of("gravity", "__syncthreads();", "")
        text = hunt.file("lab3", "", "")
        right = [n for n in range(60) if mark_line(hunt, naming(n, text), True)[0]]
        self.assertEqual(right, [hunt.line - 1, hunt.line])
        self.assertTrue(mark_line(hunt, naming(f"{right[0]}-{right[1]}", text), False)[0])
        self.assertFalse(mark_line(hunt, naming(f"{right[0]}, 14", text), True)[0])

    def test_a_brace_or_a_pragma_is_no_line_between(self):
        hunt = hunt_of("tiled_filter", "__syncthreads();", "")
        text = hunt.file("lab3", "", "").replace("#pragma", "__syncthreads();\n#pragma")
        right = [n - hunt.line for n in range(60) if mark_line(hunt, naming(n, text), True)[0]]
        self.assertEqual(right, [-2, -1, 0, 1, 2])

    def test_another_line_counts_only_if_it_alone_fixes_the_bug(self):
        hunt = hunt_of("gravity", "__syncthreads();", "", which=1)
        load = next(n for n, line in hunt.lines.items() if "__ldg" in line)
        text = hunt.file("lab3", "", "").replace("tile[thr", "__syncthreads();\ntile[thr")
        text = text.replace(") {", ")\n{ /* tidied */")
        self.assertTrue(mark_line(hunt, naming(load, text), True)[0])
        self.assertFalse(mark_line(hunt, naming(load, text), False)[0])
        self.assertFalse(mark_line(hunt, naming(load + 3, text), True)[0])
        for more in (text.replace("kTile = 128", "kTile = 64"), text.replace("tile[thr", ";" * 50)):
            self.assertFalse(mark_line(hunt, naming(load, more), True)[0])

    def test_an_old_hunt_keeps_its_numbers_if_the_heading_changes(self):
        hunt = replace(hunt_of("gravity", "first < ", "first <= "), first_line=100)
        self.assertTrue(mark_line(hunt, f"// Line with the bug: {100 + hunt.index}", False)[0])


class Rosters(unittest.TestCase):
    def test_students_are_found_under_a_download_s_names(self):
        canvas, moodle = Roster(roster_of(CANVAS)), Roster(roster_of(MOODLE))
        self.assertEqual(canvas.find(Student("twostudent", "103", lms="canvas")), 2)
        self.assertEqual(canvas.find(Student("Student01")), 0)
        self.assertIsNone(canvas.find(Student("Student Two")))
        self.assertIsNone(canvas.find(Student("onestudent", "999", lms="canvas")))
        self.assertEqual(moodle.find(Student("Student Two", "11", lms="moodle")), 1)
        self.assertIsNone(moodle.find(Student("Student Three", "11", lms="moodle")))

    def test_a_list_is_read_as_it_was_saved(self):
        text = 'Name\r\n student01 \r\n\r\n"Two, Student"\r\n'
        for data in (text.encode("utf-8-sig"), text.encode("utf-16")):
            self.assertEqual([x.name for x in roster_of(data)], ["student01", "Two, Student"])

    def test_a_bad_roster_is_refused(self):
        bad = {"": "0 students", "a\nA\n": "2 times", "a,b,c\n1,2,3\n": "neither Canvas"}
        bad.update(dict.fromkeys(["name,login\na,b", "a,a@example.org", "a\t101"], "neither"))
        for text, why in bad.items():
            with self.assertRaisesRegex(RefusalError, why):
                roster_of(text)

    def test_only_those_who_join_late_are_dealt_to(self):
        for students in (roster_of(CANVAS), roster_of(MOODLE.replace("Two", "One"))):
            record = Record(3, "a", [Dealt(each, "", DECK[0], [], "") for each in students[:-1]])
            self.assertEqual(newcomers(record, students), students[-1:])
