"""Draws one access of one warp or thread to ask about."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from quiz import wording
from quiz.accesses import Access
from quiz.wording import ORDINALS, Material, deed
from show.events import WARP
from show.words import capitalized
from student.identity import Draws


class Turn(NamedTuple):
    """One turn of a warp at an access."""

    access: Access
    block: int
    warp: int
    number: int  # from 0
    visits: dict[int, list[int]]

    @property
    def which(self) -> str:
        is_in_loop = any(len(each) > 1 for each in self.visits.values())
        return f"{ORDINALS[self.number]} " if is_in_loop else ""


def draw_warp(access: Access, draws: Draws) -> tuple[int, int]:
    """Often one of the last block, where the data ends."""
    last = [each for each in access.warps if each[0] == access.warps[-1][0]]
    return draws.choice(last if draws.below(3) == 0 else access.warps)


def draw_turn(material: Material, draws: Draws, fits: Callable[[Access], bool]) -> Turn | None:
    accesses = [each for each in material.accesses if each.is_single and fits(each)]
    if not accesses:
        return None
    access = draws.choice(accesses)
    block, warp = draw_warp(access, draws)
    visits = access.visits(block, warp)
    if not visits:
        return None
    turns = min(max(map(len, visits.values())), len(ORDINALS))
    return Turn(access, block, warp, draws.below(turns), visits)


def draw_thread(material: Material, turn: Turn, draws: Draws) -> tuple[str, list[int]]:
    """Words for one thread's access, and all its offsets there."""
    lane = draws.choice([lane for lane, each in turn.visits.items() if len(each) > turn.number])
    who = wording.thread_name(turn.access.kernel, turn.block, turn.warp * WARP + lane)
    what = f"{turn.which}{deed(turn.access)} {material.place(turn.access)}"
    return f"{capitalized(who)} makes its {what}.", turn.visits[lane]


def introduce(material: Material, turn: Turn) -> str:
    who = wording.warp_name(turn.access.kernel, turn.block, turn.warp)
    return (
        f"Take the request in which the lanes of {who} make their "
        f"{turn.which}{deed(turn.access)} {material.place(turn.access)}."
    )
