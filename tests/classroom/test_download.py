"""Who handed in what, and which file is graded."""

import io
import os
import random
import tarfile
import unicodedata
import zipfile
from unittest import mock

from support import ScratchTest, reference, skeleton, student_file, write, zipped

from classroom import RefusalError, archives
from classroom.choice import Chooser
from classroom.download import open_download
from classroom.lab import Lab

LABS = [Lab.of(student_file(lab)) for lab in (0, 1, 3)]
FILE = "matrix_multiply.cu"
WORK = reference(3) + "// work\n"
OTHER = reference(3) + "// other\n"
IN_LAB = f"labs/lab3_matrix_multiply/{FILE}"


def tarred(files, mode="w:gz", links=()):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=mode) as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
    return out.getvalue()


class DownloadTest(ScratchTest):
    def read(self, path, wanted=""):
        chooser = Chooser(LABS[2], LABS, skeleton(3).encode())
        with open_download(path, []) as students:
            return [(student, chooser.choose(student, wanted)) for student in students]

    def read_zip(self, files):
        return self.read(write(self.folder, {"all.zip": zipped(files)}) / "all.zip")

    def choose(self, files, wanted=""):
        folder = self.folder / str(len(list(self.folder.iterdir())))
        write(folder / "student01", files)
        ((_, choice),) = self.read(folder, wanted)
        return choice

    def test_canvas(self):
        found = self.read_zip(
            {
                f"student01_101_9001_{FILE}": WORK,
                "student02_LATE_102_9002_Matrix_Multiply-1.CU": WORK,
                f"student02_103_9004_{FILE}": OTHER,
                "student02_103_9005_matrix_multiply-1.cu": WORK,
                "student_é04_104_9006_lab_3_2_final.zip": zipped({IN_LAB: WORK}),
                "student05_LATE_105_text.html": "<p>see my mail",
                f"LATE_anon_Ab3xZ_9007_{FILE}": WORK,
                f"__MACOSX/._student01_101_9001_{FILE}": "x",
            }
        )
        self.assertEqual(
            [(s.name, s.id, s.is_late, c.status or c.files[FILE].decode()) for s, c in found],
            [
                ("anon_Ab3xZ", "anon_Ab3xZ", True, WORK),
                ("student01", "101", False, WORK),
                ("student02", "102", True, WORK),
                ("student02", "103", False, WORK),
                ("student05", "105", True, "missing"),
                ("student_é04", "104", False, WORK),
            ],
        )

    def test_moodle_zipped_and_unpacked(self):
        accented = unicodedata.normalize("NFD", "Student Ü02")
        files = {
            f"Student 01_11_assignsubmission_file_/{FILE}": WORK,
            "Student 01_11_assignsubmission_onlinetext_/onlinetext.html": "<p>hello",
            f"{accented}_12_assignsubmission_file/my lab/{FILE}": WORK,
            f"Student 03_13_assignsubmission_file_{FILE}": WORK,
        }
        wrapped = {f"Lab 3/{name}": text for name, text in files.items()}
        unpacked = self.read(write(self.folder / "in", wrapped))
        for found in (self.read_zip(files), self.read_zip(wrapped), unpacked):
            self.assertEqual(
                [(s.name, s.id, c.files[FILE].decode()) for s, c in found],
                [("Student 01", "11", WORK), ("Student 03", "13", WORK), (accented, "12", WORK)],
            )

    def test_a_folder_or_a_file_each(self):
        files = {
            "student.01.cu": WORK,
            "student.01.pdf": "%",
            "student02.tar.gz": tarred({FILE: WORK}),
        }
        write(self.folder, {**files, f"student03/{FILE}": WORK, ".DS_Store": ""})
        (self.folder / "student04").mkdir()
        self.assertEqual(
            [(s.name, c.status) for s, c in self.read(self.folder)],
            [("student.01", ""), ("student02", ""), ("student03", ""), ("student04", "missing")],
        )

    def test_nobody_is_taken_for_litter(self):
        files = {f". Student01_11_assignsubmission_file/{FILE}": WORK, "student02/.hidden.cu": WORK}
        found = [(s.name, c.status) for s, c in self.read_zip({**files, ".DS_Store": ""})]
        self.assertEqual(found, [(". Student01", ""), ("student02", "missing")])

    def test_the_file_in_its_place_comes_before_backups(self):
        older = {"backups/matrix_multiply-1.cu": OTHER, "submit/lab3-1.zip": zipped({FILE: OTHER})}
        self.assertEqual(self.choose({**older, IN_LAB: WORK}).path, IN_LAB)

    def test_the_work_is_found(self):
        repository = {
            "mk/base.mk": "",
            f"solutions/lab3_matrix_multiply/{FILE}": OTHER,
            "labs/lab3_matrix_multiply/host_fallback.cpp": OTHER,
            "labs/lab3_matrix_multiply/harness/host_fallback.cpp": OTHER,
            "labs/lab0_vector_add/vector_add.cu": reference(0),
            "tests/labs/submissions/lab3/wrong.cu": OTHER,
        }
        for files in (
            {"repo.ZIP": zipped({f"r/{x}": y for x, y in {**repository, IN_LAB: WORK}.items()})},
            {**repository, IN_LAB: skeleton(3), "mine.cu": WORK},
            {"a.zip": zipped({"b.tar.xz": tarred({FILE: WORK}, "w:xz")})},
            {"a.zip": zipped({f"lab3\\{FILE}": WORK, f"__MACOSX/lab3/._{FILE}": "x"})},
            {"MATRIX_MULTIPLY.CU": WORK.replace("\n", "\r\n")},
            {f"{FILE}.txt": WORK.encode("utf-16")},
            {"matrix_multiply (1).cu": WORK.encode("utf-8-sig")},
            {FILE: WORK, f"copy/{FILE}": WORK.replace("\n", "\r\n")},
        ):
            with self.subTest(list(files)):
                choice = self.choose(files)
                self.assertEqual((choice.files, choice.notes), ({FILE: WORK.encode()}, []))

    def test_a_file_that_is_passed_over_is_named(self):
        choice = self.choose({FILE: WORK, "old.cu": OTHER})
        self.assertEqual((choice.path, choice.notes), (FILE, ["Not graded: old.cu."]))

    def test_the_labs_file_name_does_not_settle_a_doubt(self):
        for name in ("matrix_multiply_fixed.cu", "MatrixMultiplyFinal.cu", "mm2.cu", "lab3.cu"):
            self.assertEqual(self.choose({FILE: OTHER, name: WORK}).status, "ambiguous", name)
            ((_, choice),) = self.read_zip({f"a_101_900_{FILE}": OTHER, f"a_101_901_{name}": WORK})
            self.assertEqual(choice.status, "ambiguous", name)
        for files in (
            {IN_LAB: OTHER, f"final/{FILE}": WORK},
            {"lab3-1.zip": zipped({FILE: OTHER}), "matrix_multiply_v2.cu": WORK},
            {FILE: OTHER, "matrix_multiply (1).cu": WORK},
        ):
            self.assertEqual(self.choose(files).status, "ambiguous", list(files))

    def test_what_shows_the_later_file_settles_it(self):
        old, new = zipped({FILE: OTHER}), zipped({FILE: WORK})
        moodle = "Student 01_11_assignsubmission_file"
        for files in (
            {f"{moodle}/lab3-1.zip": old, f"{moodle}/lab3-2.zip": new},
            {f"{moodle}_lab3-9.zip": old, f"{moodle}_lab3-10 (1).zip": new},
            {f"{moodle}/lab3-1/{FILE}": OTHER, f"{moodle}/all.zip": zipped({"lab3-2.zip": new})},
            {"a_101_902_lab3-1.zip": old, "a_101_901_lab3-2.zip": new},
            {"a_101_901_lab3-1.zip": old, "a_101_902_lab3-1-1.zip": new},
            {"a_101_901_mm.cu": OTHER, f"a_101_902_{FILE}": WORK},
            {f"{moodle}/matrix_multiply_old.cu": OTHER, f"{moodle}/mine.cu": WORK},
            {f"{moodle}/coalesced.cu": OTHER, f"{moodle}/{IN_LAB}": WORK},
        ):
            for order in (files, dict(reversed(files.items()))):
                ((_, choice),) = self.read_zip(order)
                self.assertEqual(choice.files, {FILE: WORK.encode()}, list(files))
                self.assertIn("Not graded", choice.notes[0])

    def test_what_else_was_handed_in_is_known(self):
        packed = {FILE: WORK, "report.json": "{}", "answers.md": "1."}
        files = {"lab3-1.zip": zipped(packed), "lab3-2.zip": zipped(packed), "plot.xlsx": "x"}
        files["lab3_hunt.cu"] = '#include "launches.h"\n' + OTHER
        unread = ["lab3-2.zip/answers.md", "lab3_hunt.cu", "plot.xlsx"]
        self.assertEqual(self.choose(files).unread, unread)
        course = ["mk/base.mk", "README.md", "docs/a.md", "labs/lab0_vector_add/answers.md"]
        files = {**dict.fromkeys(course, "x"), IN_LAB: WORK, "notes.pdf": "%"}
        self.assertEqual(self.choose(files).unread, ["notes.pdf"])

    def test_groups_whose_names_hold_numbers(self):
        names = ["7_101_9001_", "team_8_102_9002_", "team_9_LATE_103_9003_", "a_104_9004_3_"]
        names.append("Default group_assignsubmission_file/")
        found = self.read_zip({name + FILE: WORK for name in names})
        self.assertEqual(
            {student.name: student.id for student, _ in found},
            {"7": "101", "team_8": "102", "team_9": "103", "a": "104", "Default group": ""},
        )

    def test_a_folder_is_listed_a_student_at_a_time(self):
        write(self.folder, {f"student01/work/{n}/{FILE}": WORK for n in range(50)})
        with open_download(self.folder, []) as (student,):
            self.assertEqual(len(student.entries), 1)
        self.assertEqual(self.read(self.folder)[0][1].files, {FILE: WORK.encode()})

    def test_own_headers_come_along_and_the_courses_do_not(self):
        files = {
            FILE: WORK + '#include "Mine.h"',
            "mine.h": '#include "more.cuh"',
            "more.cuh": "//",
        }
        choice = self.choose({**files, "matrix_multiply.h": "changed", "unused.h": "//"})
        self.assertEqual(list(choice.files), [FILE, "Mine.h", "more.cuh"])

    def test_doubt_has_a_status_and_a_reason(self):
        whole = zipped({FILE: WORK})
        for files, status, words in (
            ({f"a/{FILE}": WORK, f"b/{FILE}": OTHER}, "ambiguous", f"a/{FILE}, b/{FILE}"),
            ({"v1.cu": WORK, "v2.cu": OTHER}, "ambiguous", "v1.cu, v2.cu"),
            ({"dot_product.cu": reference(1)}, "wrong-lab", "is for lab 1"),
            ({FILE: reference(0)}, "wrong-lab", "is for lab 0"),
            ({FILE: " \n"}, "missing", FILE),
            ({"report.pdf": "%"}, "missing", "report.pdf"),
            ({f"solutions/lab3_matrix_multiply/{FILE}": WORK}, "missing", ""),
            ({"a.zip": whole[:-30]}, "unreadable", "a.zip cannot be read"),
            ({"a.zip": whole[:-30], FILE: skeleton(3)}, "unreadable", "a.zip cannot be read"),
            ({"a.rar": "Rar!"}, "unreadable", "only zip and tar"),
            ({"a.zip": zipped({FILE: WORK}, zipfile.ZIP_BZIP2)}, "unreadable", "Deflate"),
        ):
            with self.subTest(list(files)):
                choice = self.choose(files)
                self.assertEqual((choice.status, choice.files), (status, {}))
                self.assertIn(words, choice.notes[0])

    def test_the_instructor_may_choose(self):
        files = {"v1.cu": OTHER, "v2.cu": WORK}
        self.assertEqual(self.choose(files, "V2.cu").files, {FILE: WORK.encode()})
        self.assertIn("v1.cu, v2.cu", self.choose(files, "v3.cu").notes[0])

    def test_links_are_not_followed(self):
        target = write(self.folder, {"elsewhere.cu": WORK}) / "elsewhere.cu"
        write(self.folder / "in", {"student01.tgz": tarred({}, links=[(FILE, str(target))])})
        (self.folder / "in/student02.cu").symlink_to(target)
        os.mkfifo(self.folder / "in/student03.cu")
        self.assertEqual([c.status for _, c in self.read(self.folder / "in")], ["unreadable"] * 3)

    def test_a_name_cannot_lead_outside(self):
        outside = self.folder / "outside.cu"
        choice = self.choose({"a.zip": zipped({str(outside): WORK, "../../outside.cu": WORK})})
        self.assertEqual(list(choice.files), [FILE])
        self.assertEqual(
            [path.name for path in self.folder.rglob("*")], ["0", "student01", "a.zip"]
        )

    @mock.patch.multiple(archives, MAX_BYTES=2 << 20, MAX_FILES=100)
    def test_archives_are_bounded(self):
        nested = zipped({FILE: WORK})
        for _ in range(archives.MAX_DEPTH):
            nested = zipped({"a.zip": nested})
        for files, words in (
            ({"a.tar.gz": tarred({"a": "0" * (3 << 20)})}, "over 2 MB"),
            ({"a.zip": zipped({"a.zip": "0" * (3 << 20)})}, "over 2 MB"),
            ({"a.zip": zipped({f"{i}.cu": "" for i in range(101)})}, "over 100 files"),
            ({"a.tgz": tarred({f"{i}.cu": "" for i in range(101)})}, "over 100 files"),
            ({"a.zip": nested}, "inside 3 other archives"),
        ):
            self.assertIn(words, self.choose(files).notes[0])
        huge = self.choose({"a.zip": zipped({FILE: "/" * (9 << 20)})})
        self.assertEqual(len(huge.files[FILE]), (1 << 20) + 1)

    def test_damage_never_costs_anyone_else_their_row(self):
        rng = random.Random(7)
        kinds = [("zip", zipped({FILE: WORK})), ("tgz", tarred({FILE: WORK}))]
        kinds += [("tar", tarred({FILE: WORK}, "w")), ("tar.xz", tarred({FILE: WORK}, "w:xz"))]
        files = {}
        for number in range(300):
            suffix, whole = rng.choice(kinds)
            data = bytearray(whole)
            for _ in range(3):
                data[rng.randrange(-120, 160)] = rng.randrange(256)
            files[f"student{number}.{suffix}"] = bytes(data)
        found = self.read_zip(files)
        self.assertEqual(len(found), len(files))
        self.assertTrue(all(choice.files or choice.notes for _, choice in found))

    def test_a_bad_download_is_refused(self):
        write(self.folder, {"cut.zip": zipped({"a": "b"})[:-5], "empty.zip": zipped({})})
        for name, words in (
            ("cut.zip", "as a zip"),
            ("empty.zip", "no submissions"),
            ("x", "not there"),
        ):
            with self.assertRaisesRegex(RefusalError, words):
                self.read(self.folder / name)
