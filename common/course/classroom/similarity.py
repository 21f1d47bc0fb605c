"""Compares submissions with one another and with the solutions, by copydetect's fingerprints.

They survive new names, comments and layout. Nothing here changes a grade.
"""

from __future__ import annotations

import io
import itertools
import statistics
from dataclasses import dataclass
from typing import Any

from copydetect import CodeFingerprint, compare_files
from copydetect.utils import get_token_coverage

from classroom.pages import render
from classroom.rows import Row

NOISE = 25  # Shorter runs of tokens match by chance.
MIN_FINGERPRINTS = 40  # With fewer of its own, a file is little more than the skeleton.
MAX_CHARACTERS = 100_000
MAX_PAIRS = 200
MAX_SHOWN = 25


@dataclass
class Work:
    name: str
    page: str  # empty for a solution
    fingerprint: Any
    group: str = ""


@dataclass
class Pair:
    first: Work
    second: Work
    share: float  # of the smaller one's fingerprints, so that padding a copy hides nothing

    def sides(self) -> list[tuple[Work, list[tuple[str, bool]]]]:
        """Each file in pieces, with whether the other has that piece too."""
        _, _, slices = compare_files(self.first.fingerprint, self.second.fingerprint)
        sides = []
        for work, (starts, ends) in zip((self.first, self.second), slices):
            code = work.fingerprint.raw_code
            cuts = [0, *(int(cut) for each in zip(starts, ends) for cut in each), len(code)]
            cuts = list(itertools.accumulate(cuts, max))
            pieces = [(code[a:b], i % 2 == 1) for i, (a, b) in enumerate(zip(cuts, cuts[1:]))]
            sides.append((work, pieces))
        return sides


def fingerprint_of(source: bytes, skeleton: Any = None) -> Any:
    text = source.decode(errors="replace")[:MAX_CHARACTERS].strip("\n")
    found = CodeFingerprint("", NOISE, 1, language="cpp", fp=io.StringIO(text))
    if skeleton:
        # copydetect's own `boilerplate` mistakes a run that a file repeats for the skeleton's.
        found.hashes -= skeleton.hashes
        found.hash_idx = {key: found.hash_idx[key] for key in found.hashes}
        found.token_coverage = get_token_coverage(found.hash_idx, NOISE, len(found.filtered_code))
    return found


def pair_of(first: Work, second: Work) -> Pair:
    ours, theirs = first.fingerprint.hashes, second.fingerprint.hashes
    return Pair(first, second, len(ours & theirs) / min(len(ours), len(theirs)))


def similarity_page(
    title: str, rows: list[Row], solutions: dict[str, bytes], skeleton: bytes, percent: float
) -> bytes:
    given = fingerprint_of(skeleton)

    def works(sources: list[tuple[str, str, bytes]]) -> list[Work]:
        found = [Work(name, page, fingerprint_of(text, given)) for name, page, text in sources]
        return [work for work in found if len(work.fingerprint.hashes) >= MIN_FINGERPRINTS]

    students = works([(x.student.name, x.page, b"\n".join(x.choice.files.values())) for x in rows])
    ours = works([(name, "", text) for name, text in solutions.items()])
    groups = {row.page: row.student.group for row in rows}
    for work in students:
        work.group = groups[work.page]
    pairs_of_two = itertools.combinations(students, 2)
    among = [pair_of(a, b) for a, b in pairs_of_two if not a.group or a.group != b.group]
    nearest = [
        max((pair_of(student, solution) for solution in ours), key=lambda pair: pair.share)
        for student in (students if ours else [])
    ]
    sections = []
    for heading, pairs in (("With one another", among), ("With the solutions", nearest)):
        close = sorted((x for x in pairs if 100 * x.share >= percent), key=lambda x: -x.share)
        median = statistics.median(pair.share for pair in pairs) if pairs else 0
        sections.append((heading, close[:MAX_PAIRS], len(close), median))
    return render(
        "similarity.html",
        title=title,
        sections=sections,
        compared=len(students),
        total=len(rows),
        percent=percent,
        max_shown=MAX_SHOWN,
    )
