"""The whole page of a lab, for work that is right and for each way in which it can fail."""

from __future__ import annotations

import subprocess
import tempfile
import unittest
from html.parser import HTMLParser
from pathlib import Path

from support import BUILD, line_with

from show.chapters import BANKS, RACES, REDUCTION, SECTORS, TOUCHES, WRONG, chapters_of
from show.page import render
from show.subject import run_lab
from skeletons import derive


class Page(HTMLParser):
    def __init__(self, html: bytes) -> None:
        super().__init__()
        self.text = ""
        self.tags: set[str] = set()
        self.links: list[str] = []
        self.topics: list[str] = []
        self.rows: dict[str, dict[str, str]] = {}  # by id: the code, and each counter
        self._row: dict[str, str] = {}
        self._open: tuple[str, dict[str, str]] = ("", {})
        self.feed(html.decode())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = {name: value or "" for name, value in attrs}
        self._open = tag, named
        self.tags.add(tag)
        self.links += [named[name] for name in ("href", "src") if name in named]
        if tag == "tr":
            self._row = self.rows[named.get("id") or named.get("class", "")] = {}

    def handle_data(self, data: str) -> None:
        tag, named = self._open
        self.text += data
        if tag == "h3":
            self.topics.append(data)
        elif tag == "td":
            self._row.setdefault(named.get("title") or named["class"].split()[0], data)


def reference(lab: int) -> Path:
    (folder,) = Path("solutions").glob(f"lab{lab}_*")
    return next(path for path in folder.glob("[a-z]*") if path.suffix in (".cu", ".cpp"))


def edited(lab: int, old: str, new: str) -> bytes:
    before, found, after = reference(lab).read_text().rpartition(old)
    assert found, old
    return (before + new + after).encode()


def page_of(lab: int, text: bytes, case: str = "", name: str = "student01") -> Page:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name + reference(lab).suffix)
        path.write_bytes(text)
        rubric = Path("labs", reference(lab).parent.name, "harness/rubric.json")
        grader = [BUILD / "grade/grader", "--case", case, lab, rubric, path]
        subject = run_lab(list(map(str, grader)), path)
    return Page(render(subject, chapters_of(subject), "make show"))


def make_show(*options: str) -> subprocess.CompletedProcess[str]:
    command = ["make", "show", f"BUILD={BUILD}", *options]
    return subprocess.run(command, capture_output=True, text=True)


class Pages(unittest.TestCase):
    def test_make_show_draws_the_reference_and_counts_each_line(self) -> None:
        run = make_show("LAB=1", "SOLUTION=1", "CASE=4096", "GPU=none")
        self.assertIn((BUILD / "show/lab1.html").resolve().as_uri(), run.stdout, run.stderr)
        page = Page((BUILD / "show/lab1.html").read_bytes())
        self.assertEqual(page.topics, [TOUCHES, REDUCTION, SECTORS, BANKS])
        self.assertIn("make show LAB=1 SOLUTION=1 CASE=4096", page.text)
        source = reference(1).read_text().split("\n")
        loads = page.rows[f"L{line_with('sum += a[i]', source)}"]
        self.assertEqual((loads["global requests"], loads["sectors"]), ("256", "1,024"))
        self.assertEqual(page.rows[f"L{line_with('atomicAdd(', source)}"]["atomics"], "16")
        for link in page.links:
            self.assertRegex(link, "^(#|data:image/png;base64,)")

    def test_slips_are_refused_with_their_cause(self) -> None:
        for options, cause in (
            ([], "needs LAB="),
            (["SRC=Makefile", "CASE=1"], "Add LAB="),
            (["LAB=1", "CASE=none"], "none"),
        ):
            run = make_show(*options)
            self.assertNotEqual(run.returncode, 0)
            self.assertIn(cause, run.stderr)
            self.assertNotIn("Traceback", run.stderr)

    def test_a_race_is_drawn_on_a_case_that_is_large_enough_to_see(self) -> None:
        page = page_of(3, edited(3, "__syncthreads();", ""))
        self.assertIn("Case 17x17x17", page.text)
        self.assertEqual(page.topics[:2], [RACES, WRONG])
        self.assertRegex(page.text, r"The other side of the race: thread .* writes .* [mn]Tile")

    def test_the_wrong_cells_are_located(self) -> None:
        text = edited(3, "row < p.height && column < p.width", "row < p.height && column < 16")
        page = page_of(3, text.replace(b"= sum;", b"= sum + (row == 2);"), "17x17x17")
        self.assertIn("17 of 289 values are never written: all of column 16", page.text)
        self.assertIn("16 of 289 values are wrong: within row 2 and columns 0 to 15", page.text)

    def test_source_stays_text_and_a_compile_error_is_at_its_line(self) -> None:
        odd = b'// </td><script>alert("&amp;")</script> caf\xe9 \x1b\x0c $x$'
        page = page_of(0, odd + b"\r\n#error <b>no</b>\r\n", name="<i>&x")
        self.assertEqual(
            page.rows["L1"]["code"],
            '// </td><script>alert("&amp;")</script> caf\ufffd \ufffd\ufffd $x$',
        )
        self.assertEqual(page.rows["L2"]["code"], "#error <b>no</b>")
        self.assertIn("Lab 0: <i>&x.cu", page.text)
        self.assertIn("compile-error, at line 2", page.text)
        self.assertFalse(page.tags & {"script", "b", "i", "img"})

    def test_a_kernel_that_hangs_is_drawn_as_far_as_it_came(self) -> None:
        page = page_of(1, edited(1, "stride > 0; stride /= 2", "stride < 999; stride /= 2"), "1")
        self.assertIn("error: timeout", page.text)
        self.assertIn("show only what came before", page.text)
        self.assertNotIn(REDUCTION, page.topics)

    def test_a_crash_after_the_kernel_keeps_its_pictures(self) -> None:
        page = page_of(1, edited(1, "CUDA_CHECK(cudaGetLastError());", "__builtin_trap();"), "256")
        self.assertIn("error: crash", page.text)
        self.assertIn(REDUCTION, page.topics)

    def test_a_skeleton_has_nothing_to_draw_yet(self) -> None:
        page = page_of(2, derive(reference(2).read_text(), "").encode(), "4x1024")
        self.assertIn("No kernel runs yet", page.text)
        self.assertNotIn("img", page.tags)

    def test_opencl_has_no_trace_but_has_its_wrong_cells(self) -> None:
        page = page_of(5, edited(5, "a[i] + b[i]", "a[i] + b[i] + (i >= 256)"), "257")
        self.assertIn("This lab runs on OpenCL", page.text)
        self.assertEqual(page.topics, [WRONG])
        self.assertIn("1 of 257 values is wrong: element 256", page.text)
