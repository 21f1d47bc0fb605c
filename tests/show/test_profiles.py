"""The predicted profile and the timeline, of a lab and of a whole program."""

from __future__ import annotations

import re
import unittest
from pathlib import Path

from support import BUILD, line_with
from test_pages import Page, make_show, reference

from show.page import render
from show.subject import run_program
from show.timeline import ticks_to

KERNELS = Path("tests/profile/kernels.cu")


def html_of(case: str) -> bytes:
    simrun = [
        BUILD / "sim/simrun",
        "--gpu",
        "h100",
        "--sample",
        BUILD / "sim/profile/kernels",
        case,
    ]
    return render(run_program(list(map(str, simrun)), KERNELS), [], "")


class Profiles(unittest.TestCase):
    def test_a_lab_is_profiled_at_the_size_of_a_gpu(self) -> None:
        run = make_show("LAB=0", "SOLUTION=1", "GPU=t4")
        self.assertRegex(
            run.stdout, r"Case 268435456 .* is predicted to take [\d.]+ ms", run.stderr
        )
        page = Page((BUILD / "show/lab0.html").read_bytes())
        self.assertRegex(page.text, r"Predicted time on .*T4 \(from data sheets, unchecked\)")
        self.assertRegex(page.text, r"DRAM Throughput(9\d|100)%")
        self.assertIn("Theoretical Occupancy100%", page.text)
        line = line_with("c[i] = a[i] + b[i]", reference(0).read_text().split("\n"))
        self.assertGreater(int(page.rows[f"L{line}"]["predicted time"][:-1]), 80)

    def test_advice_leads_the_profile_and_stands_at_its_line(self) -> None:
        page = Page(html_of("random-gather"))
        self.assertEqual(page.text.count("That is a gather"), 2)
        self.assertIn(f"#L{line_with('// gather', KERNELS.read_text().splitlines())}", page.links)

    def test_the_timeline_has_each_streams_operations_in_order(self) -> None:
        html = html_of("streams").decode()
        self.assertIn("9 operations on 3 streams", html)
        self.assertIn("They overlap", html)
        for row in html.split('class="stream"')[1:]:
            bars = re.findall(r'left: ([\d.]+)%; width: ([\d.]+)%"[^>]* class="(\w+)"', row)
            self.assertEqual([kind for _, _, kind in bars], ["to_device", "kernel", "to_host"])
            for (left, width, _), (later, _, _) in zip(bars, bars[1:]):
                self.assertLessEqual(float(left) + float(width), float(later) + 0.01)

    def test_an_axis_has_a_few_round_ticks(self) -> None:
        self.assertEqual(ticks_to(730), [0, 200, 400, 600])
        self.assertEqual(ticks_to(4.1), [0, 2])
