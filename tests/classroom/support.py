"""What the tests of `make class` share: submissions, downloads, and running it."""

import csv
import io
import os
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = os.environ.get("CLASS_BUILD", "build")
EAT_MEMORY = "for (static std::vector<std::vector<char>> all;;) all.emplace_back(1 << 20, 1);"


def student_file(lab):
    (folder,) = ROOT.glob(f"labs/lab{lab}_*")
    files = (ROOT / "solutions" / folder.name).glob("[a-z]*")
    (reference,) = (path for path in files if path.suffix in (".cu", ".cpp"))
    return folder / reference.name


def reference(lab):
    return (ROOT / "solutions" / student_file(lab).relative_to(ROOT / "labs")).read_text()


def skeleton(lab):
    return (ROOT / BUILD / "skeletons" / student_file(lab).relative_to(ROOT / "labs")).read_text()


def edited(text, old, new):
    assert old in text, old
    return text.replace(old, new, 1)


def doing(lab, code):
    """The reference, running this host code before each launch."""
    names = "cstdio cstdlib cstring vector unistd.h fcntl.h sys/socket.h sys/mman.h sys/stat.h"
    includes = "".join(f"#include <{name}>\n" for name in names.split())
    check = "CUDA_CHECK(cudaGetLastError());"
    return includes + edited(reference(lab), check, f"{check}\n{{ {code} }}")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def write(folder, files):
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def class_command(lab, submissions, dest, *options):
    where = [f"LAB={lab}", f"SUBMISSIONS={submissions}", f"DEST={dest}"]
    return ["make", "-C", str(ROOT), "class", f"BUILD={BUILD}", *where, *options]


def environment(**added):
    own = ("MAKEFLAGS", "MAKELEVEL", "LAB_DEVICE", "PYTHONPATH")
    return {**{name: text for name, text in os.environ.items() if name not in own}, **added}


def make_class(lab, submissions, dest, *options, **variables):
    return subprocess.run(
        class_command(lab, submissions, dest, *options),
        env=environment(**variables),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def read_grades(dest):
    with (dest / "grades.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class ScratchTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.dest = self.folder / "the results"

    def grade(self, lab, files, *options, **variables):
        """The rows by student, of a run that must succeed."""
        self.run_ = make_class(
            lab, write(self.folder / "in", files), self.dest, *options, **variables
        )
        self.assertEqual(self.run_.returncode, 0, self.run_.stdout)
        return {row["student"]: row for row in read_grades(self.dest)}

    def page(self, row):
        return (self.dest / row["feedback"]).read_text(encoding="utf-8")
