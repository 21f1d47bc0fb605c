"""The pages of labs 9 and 10."""

from __future__ import annotations

import unittest

from test_pages import page_of, reference

from show.chapters import REDUCTION, SCAN


class Scans(unittest.TestCase):
    def test_kogge_stone_is_drawn_with_its_additions(self) -> None:
        page = page_of(9, reference(9).read_bytes(), "256")
        self.assertIn("in 8 steps. That takes 1,793 additions", page.text)
        self.assertNotIn("has not reached", page.text)

    def test_brent_kung_is_a_scan_and_no_reduction(self) -> None:
        page = page_of(9, reference(9).with_name("3_brent_kung.cu").read_bytes(), "512")
        # 2n - 2 - log2(n)
        self.assertIn("scans 512 slots of the array slots in 17 steps. That takes 1,013", page.text)
        self.assertNotIn("has not reached", page.text)
        self.assertNotIn(REDUCTION, page.topics)

    def test_a_missing_step_leaves_the_upper_half_unfinished(self) -> None:
        text = reference(9).read_bytes().replace(b"stride < kBlockSize", b"stride < 128")
        page = page_of(9, text, "256")
        self.assertIn(SCAN, page.topics)
        self.assertIn("has not reached slots 128 to 255.", page.text)

    def test_many_launches_of_one_block_do_not_make_a_case_worth_drawing(self) -> None:
        self.assertIn("Case 256 (n = 256) passes", page_of(10, reference(10).read_bytes()).text)
