"""That `make bench-class` draws the term that it says, and would notice a wrong row."""

import contextlib
import io
import unittest
from collections import Counter

from made_up_term import LABS, SHARES, Work, draw_term

from measure import count_wrong, sample_of


class MeasureTest(unittest.TestCase):
    def test_the_term_has_its_shares_and_no_file_twice(self):
        term = draw_term(1000)
        self.assertEqual(Counter(x.kind for x in term), {k: 10 * n for k, n in SHARES.items()})
        self.assertEqual(len({x.text for x in term}), 1000)
        self.assertEqual({x.lab for x in sample_of(term)}, set(LABS))

    def test_each_way_for_a_row_to_be_wrong_counts(self):
        term = [Work("racy", "", "race", 20, 80, student=name) for name in "ab"]
        good = {"status": "graded", "score": "60", "errors": "race wrong-value"}
        first = ((0, "a"), good)

        def wrong(rows, scores=()):
            with contextlib.redirect_stdout(io.StringIO()):
                return count_wrong(term, rows, dict(scores))

        both = [first, ((0, "b"), good)]
        self.assertEqual(wrong(both), 0)
        self.assertEqual(wrong(both, {(0, "racy"): 65}), 2)
        for rows in ([first], [*both, first], [*both, ((0, "c"), good)]):
            self.assertEqual(wrong(rows), 1)
        for change in ({"status": "ungraded"}, {"score": "61"}, {"errors": "crash"}):
            self.assertEqual(wrong([first, ((0, "b"), {**good, **change})]), 1)
