"""Questions on how many blocks an SM holds.

A GPU hands out registers and shared memory in units that a student need not know. So a question is
asked only where plain division gives the GPU's own answer.
"""

from __future__ import annotations

import configparser
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from quiz.question import LETTERS, Question
from quiz.wording import Material, table
from show.events import WARP
from show.words import counted
from student.identity import Draws

LIMITS = ["threads", "registers", "shared memory", "the number of blocks"]
# Each quarter of an SM has its own registers, which a warp gets 256 at a time.
QUARTERS, REGISTER_UNIT, SHARED_UNIT = 4, 256, 256


@dataclass(frozen=True)
class Sm:
    gpu: str
    threads: int
    registers: int
    shared_bytes: int
    reserved_bytes: int
    blocks: int

    def __str__(self) -> str:
        return (
            f"An SM of the {self.gpu} holds at most {self.blocks} blocks, {self.threads:,} threads "
            f"(in whole warps), {self.registers:,} registers and {self.shared_bytes:,} bytes of "
            f"shared memory. Each block takes {self.reserved_bytes:,} bytes beyond its own."
        )

    @staticmethod
    def read(path: Path) -> Sm:
        parser = configparser.ConfigParser(inline_comment_prefixes="#", interpolation=None)
        parser.read(path, encoding="utf-8-sig")
        keys = "threads_per_sm registers_per_sm shared_bytes_per_sm reserved_shared_bytes"
        gpu = parser["gpu"]
        return Sm(gpu["name"], *(int(gpu[key]) for key in [*keys.split(), "blocks_per_sm"]))


@dataclass(frozen=True)
class Needs:
    """Of one block."""

    sm: Sm
    kernel: str
    warps: int
    threads: int
    registers: int  # a thread
    shared_bytes: int

    def on_paper(self) -> list[int]:
        """The blocks that each of LIMITS allows."""
        sm, lanes = self.sm, self.warps * WARP
        return [
            sm.threads // lanes,
            sm.registers // (lanes * self.registers),
            sm.shared_bytes // max(1, self.shared_bytes + sm.reserved_bytes),
            sm.blocks,
        ]

    def is_plain(self) -> bool:
        """Whether the units change neither the count nor which limits give it."""
        sm, paper = self.sm, self.on_paper()
        of_warp = -(-self.registers * WARP // REGISTER_UNIT) * REGISTER_UNIT
        shared = -(-(self.shared_bytes + sm.reserved_bytes) // SHARED_UNIT) * SHARED_UNIT
        by_registers = sm.registers // QUARTERS // of_warp * QUARTERS // self.warps
        exact = [paper[0], by_registers, sm.shared_bytes // max(1, shared), sm.blocks]
        least = min(paper)
        return (
            least > 0
            and all((a == least) == (b <= least) for a, b in zip(paper, exact))
            and min(exact) == least
        )

    def working(self) -> list[str]:
        sm, lanes, allowed = self.sm, self.warps * WARP, self.on_paper()
        sums = [
            f"{sm.threads:,} / {lanes}",
            f"{sm.registers:,} / ({lanes} x {self.registers})",
            f"{sm.shared_bytes:,} / ({self.shared_bytes:,} + {sm.reserved_bytes:,})",
            "",
        ]
        least = min(allowed)
        return [
            *table([["limit", "", "blocks"], *map(list, zip(LIMITS, sums, map(str, allowed)))]),
            f"The least of these decides: {counted(least, 'block')}, or {least * self.warps} of "
            f"{sm.threads // WARP} warps, an occupancy of {least * lanes / sm.threads:.0%}.",
        ]


def needs_of(material: Material, sm: Sm, prediction: Any) -> list[Needs]:
    """Of each kernel for which the simulator and the paper agree."""
    found = []
    for kernel in material.kernels:
        launch = next((x for x in prediction["launches"] if x["instance"] == kernel.name), None)
        if launch and launch["block"] == kernel.block and "registers" in launch["prediction"]:
            registers = launch["prediction"]["registers"]
            needs = Needs(
                sm, kernel.name, kernel.warps, kernel.threads, registers, kernel.shared_bytes
            )
            agrees = registers and min(needs.on_paper()) == launch["prediction"]["blocks_per_sm"]
            if registers and (agrees or not needs.is_plain()):
                found.append(needs)
    return found


def describe(needs: Needs) -> str:
    return (
        f"A block of {needs.kernel} has {counted(needs.threads, 'thread')} with {needs.registers} "
        f"registers each, and {needs.shared_bytes:,} bytes of shared memory."
    )


def suppose(needs: Needs, draws: Draws) -> tuple[Needs, str]:
    if draws.below(2) and needs.registers < 128:
        registers = 8 * draws.between(needs.registers // 8 + 1, 16)
        text = f"Suppose that an edit raises its registers to {registers} a thread."
        return replace(needs, registers=registers), text
    least = needs.shared_bytes // 1024 + 1
    shared = 1024 * draws.between(least, max(least, 48))  # A kernel must ask for more than 48 KB.
    text = f"Suppose that an edit raises its shared memory to {shared:,} bytes."
    return replace(needs, shared_bytes=shared), text


def subject_of(real: Needs, needs: Needs) -> str:
    """What an edit raises. The second question raises the other, or it would hint at the first."""
    return "" if needs == real else LIMITS[1 if needs.registers != real.registers else 2]


def occupancy(kernels: list[Needs], draws: Draws) -> Question | None:
    """Of the kernel as it is, unless two limits tie."""
    real = draws.choice(kernels)
    for needs, change in [(real, ""), suppose(real, draws)]:
        allowed = needs.on_paper()
        if needs.is_plain() and allowed.count(min(allowed)) == 1:
            options = draws.shuffled(LIMITS)
            answer = LETTERS[options.index(LIMITS[allowed.index(min(allowed))])]
            parts = [describe(real), change, "What caps the occupancy?"]
            text = " ".join(filter(None, parts))
            subject = subject_of(real, needs)
            return Question(
                "occupancy", text, answer, needs.working(), [], options, "choice", subject
            )
    return None


def resident(kernels: list[Needs], draws: Draws) -> Question | None:
    real = draws.choice(kernels)
    needs, change = suppose(real, draws)
    if not needs.is_plain():
        return None
    text = f"{describe(real)} {change} How many blocks would fit on an SM?"
    answer = str(min(needs.on_paper()))
    return Question("resident", text, answer, needs.working(), subject=subject_of(real, needs))
