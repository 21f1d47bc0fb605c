"""Questions on the banks of shared memory."""

from __future__ import annotations

import math
import re

from quiz import wording
from quiz.accesses import Access
from quiz.question import Question
from quiz.turns import Turn, draw_thread, draw_turn, introduce
from quiz.wording import NOUNS, VERBS, Material, lanes_name, series, table
from show.events import ATOMIC
from student.identity import Draws

BANKS, WORD = 32, 4


def has_banks(access: Access) -> bool:
    """A wider access is served a part of the warp at a time, by rules that need a page."""
    return access.is_shared and access.type != ATOMIC and access.size <= WORD


def conflict_working(turn: Turn, offsets: dict[int, int]) -> tuple[int, list[str]]:
    words = {lane: offset // WORD for lane, offset in offsets.items()}
    asked = [sorted({x for x in words.values() if x % BANKS == bank}) for bank in range(BANKS)]
    worst = max(asked, key=len)
    rows = [["", "words", "banks"]] + [
        [lanes_name(run), series([words[x] for x in run]), series([words[x] % BANKS for x in run])]
        for run in wording.runs_of(words)
    ]
    end = (
        f"Bank {worst[0] % BANKS} is asked for {len(worst)} different words ({series(worst)}), and "
        "no bank for more."
        if len(worst) > 1
        else "No bank is asked for two different words."
    )
    if len(set(words.values())) < len(words):
        end += f" Lanes that {VERBS[turn.access.type]} the same word do not conflict."
    start = wording.threads_of_warp(turn.access.kernel, turn.warp)
    return len(worst), [f"{start} The 4-byte word w is in bank w % 32.", *table(rows), end]


def conflict(material: Material, draws: Draws) -> Question | None:
    turn = draw_turn(material, draws, has_banks)
    offsets = turn.access.request(turn.block, turn.warp, turn.number) if turn else None
    if not turn or not offsets or len(offsets) == 1:
        return None
    ways, why = conflict_working(turn, offsets)
    text = f"{introduce(material, turn)} How many ways is its bank conflict? No conflict is 1."
    return material.ask(turn.access, turn.block, "conflict", text, ways, why)


def padding(material: Material, draws: Draws) -> Question | None:
    """The same, with rows of another length."""

    def has_plain_rows(access: Access) -> bool:
        name, shape = access.region["name"], access.region["shape"]
        code = material.source.code_of(access.statement)
        return (
            has_banks(access)
            and len(shape) == 2
            and math.prod(shape) * access.size == access.region["bytes"]
            and bool(re.search(rf"\b{re.escape(name)}\s*\[", code))
            # These may index the array as if it were flat.
            and not re.search(rf"[&*]\s*\(?\s*{re.escape(name)}\s*\[[^\]]*\]\s*[^\[\s]", code)
            and not re.search(rf"&\s*{re.escape(name)}\b|\b{re.escape(name)}\s*\[\s*0\s*\]", code)
        )

    turn = draw_turn(material, draws, has_plain_rows)
    offsets = turn.access.request(turn.block, turn.warp, turn.number) if turn else None
    if not turn or not offsets:
        return None
    access, old = turn.access, turn.access.region["shape"][1]
    places = {lane: divmod(offset // access.size, old) for lane, offset in offsets.items()}
    new = old + draws.between(1, BANKS)
    if len({row for row, _ in places.values()}) == 1:
        return None
    ways, why = conflict_working(
        turn, {lane: (row * new + column) * access.size for lane, (row, column) in places.items()}
    )
    text = (
        f"Suppose that the rows of `{access.region['name']}` were padded from {old} elements to "
        f"{new}, and every subscript kept its value. {introduce(material, turn)} How many ways "
        "would its bank conflict be? No conflict is 1."
    )
    why[0] = f"[r][c] would be element {new} r + c. {why[0]}"
    return material.ask(access, turn.block, "padding", text, ways, why)


def bank(material: Material, draws: Draws) -> Question | None:
    turn = draw_turn(material, draws, has_banks)
    if not turn:
        return None
    access, shape = turn.access, turn.access.region["shape"]
    text, offsets = draw_thread(material, turn, draws)
    offset = offsets[turn.number]
    why = f"The {NOUNS[access.type]} is at byte {offset} of the array"
    if len(shape) == 2 and math.prod(shape) * access.size == access.region["bytes"]:
        row, column = divmod(offset // access.size, shape[1])
        why += f", which is (row {row} x {shape[1]} + column {column}) x {access.size}"
    word = offset // WORD
    why += f". That is in the 4-byte word {word}, and {word} % 32 = {word % BANKS}."
    text += " Which of the 32 banks serves it, if the array starts in bank 0?"
    return material.ask(access, turn.block, "bank", text, word % BANKS, [why])
