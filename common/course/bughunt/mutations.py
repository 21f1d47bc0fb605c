"""The bugs that a working kernel can be given: slips that people make, each within one line.

These are only candidates. Some change nothing or do not compile, and checker.py throws those out.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

MAX_COLUMNS = 100  # as in .clang-format, so that the line does not stand out

# What the feedback says of each kind.
LESSONS = {
    "bound": "A bound is off by one, so one element too many or too few is dealt with. Try the "
    "first and the last value of each loop and guard on paper.",
    "condition": "A condition joins its tests wrongly, so it lets through cases that it should "
    "stop, or stops cases that it should let through.",
    "thread index": "The wrong built-in index is used. threadIdx counts within a block, blockIdx "
    "counts blocks, and blockDim and gridDim say how many there are of each, along each axis.",
    "offset": "A position is worked out with a term missing, or with the wrong sign, so the "
    "wrong element is used. Work it out for a thread and a block other than the first.",
    "stride": "A step or a stride is wrong, so elements are skipped or used twice. Check by how "
    "many elements each index should move.",
    "mix-up": "One name stands in place of a similar one, as happens when a line is copied. Such "
    "a bug hides for as long as the two have the same value.",
    "initial value": "Something starts from the wrong value. Device memory and shared memory hold "
    "garbage until they are written, and a sum or a minimum must start from its neutral value.",
    "update": "A running value is not carried forward as it should be, so earlier steps are lost.",
    "barrier": "Threads of a block share data with no __syncthreads() between a write and a read "
    "by another thread. One is needed after the data is written, and before it is overwritten. "
    "__syncwarp() waits only for the 32 threads of one warp.",
    "shared memory": "An array that the block should share is not __shared__, so each thread has "
    "one of its own, and never sees what the others write.",
    "atomic": "Several threads update one place without an atomic operation. Two of them can read "
    "the same old value, and then one update is lost.",
    "warp": "The lanes of a warp exchange the wrong values. A warp has 32 lanes, numbered from 0, "
    "and a sum over them takes five steps. Only the xor shuffle leaves that sum in every lane.",
    "launch": "The launch does not have the threads that the data needs. The grid comes first and "
    "then the block, and a count of blocks must be rounded up.",
    "size": "A size is in elements where the runtime wants bytes.",
}

TERM = r"[A-Za-z_][\w.]*(?![\w.(\[])"  # a name that is neither called nor indexed
PRODUCT = rf"{TERM}(?: \* {TERM})?"
WHOLE_LINE = r"^ +{};$"

# A kind, a pattern, and what takes the place of a match. A line that is left empty is taken out.
RULES = [
    ("bound", r" < ", " <= "),
    ("bound", r" <= ", " < "),
    ("bound", r" > ", " >= "),
    ("bound", r" >= ", " > "),
    ("bound", r"(for \(\w+ \w+ = )0\b", r"\g<1>1"),
    ("bound", r"(for \(\w+ \w+ = )1\b", r"\g<1>0"),
    ("bound", rf"(for .* < {TERM});", r"\1 - 1;"),
    ("bound", r"(for .* > )0;", r"\g<1>1;"),
    ("bound", r" [-+] 1\b(?!\.)", ""),
    ("condition", r" && ", " || "),
    ("condition", r" \|\| ", " && "),
    ("thread index", r"threadIdx", "blockIdx"),
    ("thread index", r"blockIdx", "threadIdx"),
    ("thread index", r"blockDim", "gridDim"),
    ("thread index", r"gridDim\.x \* (blockDim\.x)", r"\1"),
    ("thread index", r"(Idx|Dim)\.y", r"\1.x"),
    ("thread index", r"(Idx|Dim)\.z", r"\1.y"),
    ("thread index", r"(?<!int )threadNumber\(\)", "threadIdx.x"),
    ("thread index", r"\[threadIdx\.x\]", "[threadNumber()]"),
    ("offset", rf"(?<=[\[(]){PRODUCT} \+ ", ""),
    ("offset", rf" [-+] {PRODUCT}(?=[\],)]| [-+] )", ""),
    ("offset", r" \+ (?=[\w.]+[\],)])", " - "),
    ("offset", r" - (?=[\w.]+[\],)])", " + "),
    ("stride", rf" \* (?:{TERM}|\d+)(?=[\];,)]| [-+] )", ""),
    ("stride", r"(?<=[ \[])\d+ \* ", ""),
    ("stride", r"(for .* \+= )(\w+)\)", r"\1\2 / 2)"),
    ("stride", r"(for .* \+= )(\w+)\)", r"\g<1>2 * \2)"),
    ("stride", r" /= 2\b", " /= 4"),
    ("stride", r" % ", " / "),
    ("stride", r" / (?=[\w.]+( [-+*]|\]))", " % "),
    ("mix-up", r"(?<!Idx)(?<!Dim)\.y\b", ".x"),
    ("mix-up", r"(?<!Idx)(?<!Dim)\.z\b", ".y"),
    ("mix-up", r"(?<!Idx)(?<!Dim)\.w\b", ".z"),
    ("mix-up", r"\b(f?)min(f?)\(", r"\1max\2("),
    ("mix-up", r"\b(f?)max(f?)\(", r"\1min\2("),
    ("initial value", r"^( +(?:\w+ \w+|\w+\[.*\]) = )0;", r"\g<1>1;"),
    ("initial value", r" = (1e30F|1 << 30);", " = 0;"),
    ("initial value", r"( = )?\{\};", ";"),
    ("initial value", WHOLE_LINE.format(r"CUDA_CHECK\(cudaMemset.*"), ""),
    ("update", r"^( +[\w.\[\] %]+) [+|]= ", r"\1 = "),
    ("update", WHOLE_LINE.format(r"(\w+ = \w+|\+\+\w+)"), ""),
    ("update", r"\[(\w)\+\+\]", r"[++\1]"),
    ("update", r"\[(\w)\+\+\]", r"[\1]"),
    ("barrier", WHOLE_LINE.format(r"__syncthreads\(\)"), ""),
    ("barrier", r"__syncthreads", "__syncwarp"),
    ("barrier", r"__syncthreads", "__threadfence"),
    ("shared memory", r"__shared__ ", ""),
    ("atomic", r"^( +)atomicAdd\(&(.*), (.*)\);", r"\1\2 += \3;"),
    ("atomic", r"atomicAdd\((\w+), 1\)", r"(*\1)++"),
    ("atomic", r"atomicAdd", "atomicExch"),
    ("warp", r"__shfl_xor_sync", "__shfl_down_sync"),
    ("warp", r"distance = 16\b", "distance = 8"),
    ("warp", r"(?<=[%+] )32\b", "16"),
    ("warp", r"(?<=[%+] )31\b", "32"),
    ("launch", r"<<<(\w+), (\w+)>>>", r"<<<\2, \1>>>"),
    ("launch", r"(?<!int )blocksFor\((\w+), (\w+)\)", r"\1 / \2"),
    ("size", r" \* sizeof\(\w+\)", ""),
]


@dataclass(frozen=True)
class Mutation:
    kind: str
    index: int  # of the line in the kernel's file, from 0
    code: str  # what the line becomes, or nothing if it is taken out

    def apply(self, source: str) -> list[str]:
        lines = source.splitlines()
        lines[self.index : self.index + 1] = [self.code] if self.code else []
        return lines


def statements_in(source: str) -> Iterator[tuple[int, str]]:
    """The lines of the functions' bodies. A heading or a constant is part of the contract."""
    is_in_body = False
    for index, line in enumerate(source.splitlines()):
        is_in_body = is_in_body and line != "}"
        if is_in_body and not line.startswith("#") and not re.search(r"//|constexpr", line):
            yield index, line
        is_in_body = is_in_body or line.endswith(") {")


def rules_for(confused: list[list[str]]) -> Iterator[tuple[str, str, str]]:
    yield from RULES
    for group in confused:
        for old, new in itertools.permutations(group, 2):
            yield "mix-up", rf"(?<![\w.])(?<!int )(?<!float )(?<!double ){old}\b", new


def is_plausible(code: str) -> bool:
    """Nobody writes x - x, and a line that is too long would have been wrapped."""
    repeats = re.search(r"(?<![\w.])([\w.]+) (?:[-=<>/]|[<>=]=) \1(?![\w.\[]| [-+*])", code)
    return len(code) <= MAX_COLUMNS and not repeats


def mutations_of(source: str, confused: list[list[str]]) -> list[Mutation]:
    found: dict[tuple[int, str], Mutation] = {}
    for index, line in statements_in(source):
        for kind, pattern, new in rules_for(confused):
            for match in re.finditer(pattern, line):
                code = line[: match.start()] + match.expand(new) + line[match.end() :]
                if code != line and is_plausible(code):
                    found[index, code] = Mutation(kind, index, code)
    return list(found.values())
