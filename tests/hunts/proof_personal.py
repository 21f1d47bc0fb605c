"""The personal hunts with the compiler: a deal, a class, and every working kernel."""

import os
import subprocess
import unittest
import zipfile
from pathlib import Path
from unittest import mock

from support import BUILD, ROOT, ScratchTest, environment, reference, write, zipped
from test_personal import MOODLE, hunt_of, naming

from bughunt.checker import Checker
from bughunt.deck import bugs_of
from bughunt.kernels import read_kernels
from classroom.download import Student
from classroom.equipment import build_tools
from classroom.hunt_record import Dealt, Record, read_record
from student.identity import draws

CHECKER = Checker(Path(BUILD, "hunt"))
ON_THE_HOST = """#include <vector>
#include "launches.h"
void launchTiledFilter(const float* in, const float* taps, float* out, int blocks) {
    std::vector<float> x(512 * blocks + 64), w(64), y(512 * blocks);
    cudaMemcpy(x.data(), in, 4 * x.size(), cudaMemcpyDefault);
    cudaMemcpy(w.data(), taps, 4 * w.size(), cudaMemcpyDefault);
    for (size_t i = 0; i < 64 * y.size(); ++i) y[i / 64] += x[i / 64 + i % 64] * w[i % 64];
    cudaMemcpy(out, y.data(), 4 * y.size(), cudaMemcpyDefault);
}"""


class Class(ScratchTest):
    def test_a_deal_from_moodle_s_worksheet(self):
        write(self.folder, {"sheet.csv": MOODLE})
        command = ["make", "-C", ROOT, "deal", f"BUILD={BUILD}", "LAB=1", "KERNELS=gravity"]
        command += [f"ROSTER={self.folder}/sheet.csv", f"DEST={self.dest}", "SEED=1"]
        ended = subprocess.run(command, env=environment(), capture_output=True, text=True)
        self.assertIn("2 students have 2 different hunts", ended.stdout, ended.stderr)
        dealt = {x.student.id: x for x in read_record(self.dest / "hunts.json", 1).dealt}
        with zipfile.ZipFile(self.dest / "moodle.zip") as archive:
            text = archive.read("Student-Two_12_assignsubmission_file/lab1_hunt.cu").decode()
        self.assertEqual(text, dealt["12"].text)
        self.assertRegex(dealt["12"].hunt.symptom, "^It showed as")

    def test_the_tools_are_built_under_a_make_that_names_several_labs(self):
        with mock.patch.dict(os.environ, MAKEFLAGS=" -- LAB=0,3"):
            build_tools("hunt-tools", Path(BUILD))
        self.assertTrue(Path(BUILD, "hunt/grader").exists())

    def test_the_line_and_the_fix_are_graded(self):
        hunt = hunt_of("tiled_filter", "__syncthreads", "__syncwarp")
        record = Record(0, "secret")
        for number in range(1, 9):
            name, code = f"student0{number}", f"{number:010}"
            text = hunt.file("lab0", code, name)
            record.dealt.append(Dealt(Student(name), code, hunt, [[5]], text))
        record.save(self.folder / "dealt/hunts.json")
        texts = [each.text for each in record.dealt]
        fixed = [text.replace("__syncwarp", "__syncthreads") for text in texts]
        hunts = {
            "student01": "\n\n" + naming(hunt.line, fixed[0]).replace("\n", "\r\n"),
            "student02": naming(hunt.line, texts[1]),
            "student03": naming(hunt.line + 3, fixed[2]),
            "student04": naming(hunt.line, fixed[0]),
            "student05": ON_THE_HOST,
            "student06": fixed[5].replace("<<<blocks,", "<<<blocks == 1 ? 1 : 9,"),
        }
        lab = {"vector_add.cu": reference(0)}
        files = {f"{x}/lab0-2.zip": zipped({**lab, "lab0_hunt.cu": y}) for x, y in hunts.items()}
        files["student01/lab0-1.zip"] = zipped({**lab, "lab0_hunt.cu": naming(1, texts[0])})
        files.update({f"{x}/lab0-1.zip": zipped(lab) for x in ("student07", "stranger")})
        files["student08/lab0-1.zip"] = zipped(lab)
        write(self.folder, {"course.ini": "[hunt]\ndealt = dealt\nfix_points = 20\n"})
        rows = self.grade(0, files, f"SETTINGS={self.folder}/course.ini")

        points = [rows[f"student0{number}"]["hunt"] for number in range(1, 8)]
        self.assertEqual(points, ["25", "5", "20", "0", "0", "0", "0"])
        self.assertEqual(rows["student01"]["final_score"], "125")
        self.assertEqual(rows["stranger"]["final_score"], "")
        self.assertIn("Handed in the hunt of student01", rows["student04"]["note"])
        self.assertIn("error: race", self.page(rows["student02"]))
        self.assertIn(f"Line {hunt.line} was\n    __syncwarp();", self.page(rows["student03"]))
        self.assertIn("no-kernel", self.page(rows["student05"]))
        self.assertIn("hidden-1", self.page(rows["student06"]))
        self.assertNotIn("__syncwarp", self.page(rows["student04"]))


class Kernels(unittest.TestCase):
    def test_each_passes_at_both_ends_of_its_hidden_sizes(self):
        for kernel in read_kernels():
            with self.subTest(kernel.name):
                ends = [list(end) for end in zip(*kernel.hidden)]
                CHECKER.prove_working(bugs_of(kernel, draws("test"))[0], ends)

    def test_what_is_no_fair_bug_is_not_dealt(self):
        harmless = hunt_of("gravity", "first < kBodies", "first < kBodies - 1")
        warns = hunt_of("gravity", "pull * d.z", "d.z);\nint unused = (0")
        for hunt in (harmless, warns, hunt_of("gravity", "own.x", "own.q")):
            self.assertIsNone(CHECKER.prove_bug(hunt), hunt.wrong)

    def test_a_symptom_names_lines_and_no_file(self):
        hunt = CHECKER.prove_bug(hunt_of("tiled_filter", "__syncthreads", "__syncwarp"))
        self.assertRegex(hunt.symptom, r"^It showed as race at line \d+: .* at line \d+")
