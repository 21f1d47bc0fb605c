"""How questions name a thread, a warp, an array and an access."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from quiz.accesses import Access, Kernel
from quiz.question import Question
from quiz.source import Source, printable
from show.events import ATOMIC, LOAD, STORE, WARP, coordinates
from show.words import listed

ORDINALS = ["first", "second", "third", "fourth"]  # A later turn of a loop takes too long on paper.
NOUNS = {LOAD: "read", STORE: "write", ATOMIC: "atomic update"}
VERBS = {LOAD: "read", STORE: "write", ATOMIC: "atomically update"}
PREPOSITIONS = {LOAD: "from", STORE: "to", ATOMIC: "of"}


def block_name(kernel: Kernel, block: int) -> str:
    return f"block {coordinates(block, kernel.grid)}"


def thread_name(kernel: Kernel, block: int, thread: int) -> str:
    return f"thread {coordinates(thread, kernel.block)} of {block_name(kernel, block)}"


def warp_name(kernel: Kernel, block: int, warp: int) -> str:
    return f"warp {warp} of {block_name(kernel, block)}"


def threads_of_warp(kernel: Kernel, warp: int) -> str:
    first, last = warp * WARP, min((warp + 1) * WARP, kernel.threads) - 1
    return (
        f"Warp {warp} is threads {coordinates(first, kernel.block)} to "
        f"{coordinates(last, kernel.block)}."
    )


def array_name(access: Access) -> str:
    """Its name is marked as code, since "the buffer in at line 9" is hard to read."""
    name, description = access.region["name"], printable(access.region["description"])
    kind, found, _ = f"{description} ".rpartition(f" {name} ")
    return f"{kind} `{printable(name)}`" if found else description


def deed(access: Access) -> str:
    """As in "read from the buffer a"."""
    return f"{NOUNS[access.type]} {PREPOSITIONS[access.type]} {array_name(access)}"


def runs_of(values: dict[int, int]) -> list[list[int]]:
    """The keys, in runs of neighbours whose values are a fixed step apart."""
    runs: list[list[int]] = []
    for key in sorted(values):
        run = runs[-1] if runs else []
        is_next = run and run[-1] == key - 1
        if is_next and (
            len(run) == 1 or values[key] - values[run[-1]] == values[run[1]] - values[run[0]]
        ):
            run.append(key)
        else:
            runs.append([key])
    return runs


def series(values: list[int]) -> str:
    """As in "4, 8, 12, ..., 128"."""
    texts = list(map(str, values if len(set(values)) > 1 else values[:1]))
    return ", ".join(texts if len(texts) <= 5 else [*texts[:3], "...", texts[-1]])


def ranges(numbers: list[int], most: int = 8) -> str:
    """As in "0 to 3 and 7"."""
    runs = runs_of(dict.fromkeys(numbers, 0))
    texts = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return listed(texts) if len(texts) <= most else ", ".join([*texts[:3], "...", texts[-1]])


def lanes_name(run: list[int]) -> str:
    return f"lanes {run[0]} to {run[-1]}" if len(run) > 1 else f"lane {run[0]}"


def table(rows: list[list[str]], most: int = 8) -> list[str]:
    """The first row is the heading."""
    if len(rows) > most + 1:
        rows = [*rows[: most - 1], ["..."], rows[-1]]
    widths = [max(len(row[i]) for row in rows if i < len(row)) for i in range(len(rows[0]))]
    return ["  " + "   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


@dataclass
class Material:
    """All that the questions are made from."""

    source: Source
    kernels: list[Kernel]
    buffers: list[Any]  # the lab's, as the grader describes them
    is_one_launch: bool

    @property
    def accesses(self) -> list[Access]:
        return [access for kernel in self.kernels for access in kernel.accesses]

    def within(self, kernel: Kernel) -> str:
        return "" if self.is_one_launch else f"In the first launch of {kernel.name}: "

    def place(self, access: Access) -> str:
        return f"at {self.source.name_of(access.statement)}"

    def ask(
        self, access: Access, block: int, kind: str, text: str, answer: object, why: list[str]
    ) -> Question:
        shown = [access.statement, *access.callers[:3]]
        code = [line for each in shown for line in self.source.numbered(each)]
        subject = f"{access.kernel.name} {access.statement} {access.type} {block}"
        return Question(
            kind, self.within(access.kernel) + text, str(answer), why, code, subject=subject
        )
