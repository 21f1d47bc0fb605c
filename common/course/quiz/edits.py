"""Proposes edits of a file that may change its speed. Most fit only some files, and any may break
it, so the grader tries each before it is asked about."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from quiz.accesses import Kernel
from quiz.source import Source, printable

MAX_LINES_SHOWN = 4
CONSTANT = re.compile(
    r"(?:#\s*define\s+(\w+)\s+\(?|\b(?:int|unsigned|size_t|auto|u?int32_t)\s+(\w+)\s*[={]\s*)"
    r"([1-9]\d*)[uU]?\s*(?:[;,})]|$)",
    re.M,
)
FLAT_INDEX = re.compile(
    r"blockIdx\.x\s*\*\s*(?:\(\w+\)\s*)?[\w.]+\s*\+\s*threadIdx\.x(?!\s*[*/%])"
    r"|blockDim\.x\s*\*\s*blockIdx\.x\s*\+\s*threadIdx\.x(?!\s*[*/%])"
    r"|threadIdx\.x\s*\+\s*(?:blockIdx\.x\s*\*\s*[\w.]+|blockDim\.x\s*\*\s*blockIdx\.x)(?!\s*[*/%])"
)
SHARED_ROWS = re.compile(r"__shared__[^;\[]*\[[^\];]+\]\s*\[([^\];]+?)(\s*\+\s*1)?\s*\]\s*;")
# Constants that the problem or the hardware fixes.
FIXED = re.compile(r"(?i)warp_?size|^k?warp$|bin|bank|mask|radius|side|lanes")
# An extreme edit is easy to tell from any other, so it is tried only after a drastic one.
MILD, DRASTIC, EXTREME = range(3)


@dataclass
class Edit:
    words: str
    text: str  # of the whole file
    reach: int


def make_edit(
    source: Source, changes: list[tuple[int, int, str]], reach: int, words: str = ""
) -> Iterator[Edit]:
    """Nothing if that changes nothing, or more lines than a question can show."""
    text, code = source.text[source.main], source.code[source.main]
    before = code.split("\n")
    for start, end, new in sorted(changes, reverse=True):
        new += "\n" * code.count("\n", start, end)
        text, code = text[:start] + new + text[end:], code[:start] + new + code[end:]
    lines = [
        f"line {number} becomes `{printable(new).strip()}`"
        for number, (old, new) in enumerate(zip(before, code.split("\n")), 1)
        if old != new
    ]
    if lines and (words or len(lines) <= MAX_LINES_SHOWN):
        yield Edit(words or ", and ".join(lines), text, reach)


def other_sides(side: int, kernel: Kernel) -> list[tuple[int, int]]:
    """Other values for a block's side, each with its reach."""
    is_square = kernel.block[0] == kernel.block[1] == side
    growth = 4 if is_square else 2
    small = 4 if is_square else 32 if side == kernel.threads > 64 else max(1, side // 8)
    mild = side * 2 if kernel.threads * growth <= 1024 else side // 2
    values = [(small, DRASTIC), (mild, MILD)] + ([(side // 2, MILD)] if side >= 256 else [])
    return values + (
        [(max(2, small // 4), EXTREME)] if side == kernel.block[0] and small > 2 else []
    )


def resize(source: Source, kernels: list[Kernel]) -> Iterator[Edit]:
    code = source.code[source.main]
    sides = {side: kernel for kernel in kernels for side in kernel.block if side > 1}
    named = [x for x in CONSTANT.finditer(code) if not FIXED.search(x[1] or x[2])]
    for match in named:
        name, value = match[1] or match[2], int(match[3])
        if re.search(r"(?i)max.*(block|grid)|(block|grid)s?_?(count|cap|limit)|blocks$", name):
            values = [(4, DRASTIC), (value * 2, MILD)]
        elif value in sides:
            values = other_sides(value, sides[value])
        else:
            values = [(max(1, value // 4), DRASTIC), (value * 2, MILD)] if 2 < value <= 32 else []
        for new, reach in values:
            yield from make_edit(source, [(*match.span(3), str(new))], reach)
    # A side with no name is written out wherever it is used, as in (n + 255) / 256.
    for side in sorted(sides.keys() - {int(match[3]) for match in named}):
        uses = list(re.finditer(rf"(?<![\w.])({side}|{side - 1})(?![\d.])", code))
        for new, reach in other_sides(side, sides[side]):
            changes = [(*use.span(), str(int(use[0]) - side + new)) for use in uses]
            yield from make_edit(source, changes, reach)


def edits_of(source: Source, kernels: list[Kernel]) -> list[Edit]:
    code = source.code[source.main]
    edits = list(resize(source, kernels))
    strided = "threadIdx.x * gridDim.x + blockIdx.x"
    edits += make_edit(source, [(*x.span(), strided) for x in FLAT_INDEX.finditer(code)], DRASTIC)
    for match in SHARED_ROWS.finditer(code):
        change = (*match.span(2), "") if match[2] else (match.end(1), match.end(1), " + 1")
        edits += make_edit(source, [change], DRASTIC if match[2] else MILD)
    if any(kernel.block[0] == kernel.block[1] > 1 for kernel in kernels):
        uses = re.finditer(r"\bthreadIdx\s*\.\s*([xy])\b", code)
        changes = [(*use.span(1), "y" if use[1] == "x" else "x") for use in uses]
        edits += make_edit(source, changes, DRASTIC, "threadIdx.x and threadIdx.y swap, throughout")
    return list({edit.text: edit for edit in edits}.values())
