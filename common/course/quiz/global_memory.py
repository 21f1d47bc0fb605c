"""Questions on global memory: which element a thread takes, and how many sectors a warp moves."""

from __future__ import annotations

from quiz import wording
from quiz.accesses import Access
from quiz.question import Question
from quiz.turns import draw_thread, draw_turn, draw_warp, introduce
from quiz.wording import ORDINALS, VERBS, Material, deed, lanes_name, ranges, series, table
from show.events import ATOMIC
from show.words import counted
from student.identity import Draws

SECTOR = 32


def element(material: Material, draws: Draws) -> Question | None:
    turn = draw_turn(material, draws, lambda access: not access.is_shared)
    if not turn:
        return None
    access, size = turn.access, turn.access.size
    text, offsets = draw_thread(material, turn, draws)
    offset = offsets[turn.number]
    buffer = next((x for x in material.buffers if x["name"] == access.region["name"]), None)
    why = f"It {VERBS[access.type]}s {counted(size, 'byte')} at byte {offset}"
    if buffer and (buffer["bytes"], buffer["element_bytes"]) == (access.region["bytes"], size):
        unit = size
        text += " Which element is that? Give its index from the buffer's start, as one number."
        why += f", which is element {offset} / {size} = {offset // size}"
        if width := buffer["width"]:
            row, column = divmod(offset // size, width)
            why += f": row {row} x {width} + column {column}"
    else:
        unit = 1
        text += " How many bytes from the start of that buffer does it begin?"
        why += f", which is {offset // size} x {size}"
    why += "."
    if len(offsets) > 1:
        noun = "bytes" if unit == 1 < size else "elements"
        why += f" Turn by turn, it takes {noun} {series([each // unit for each in offsets])}."
    return material.ask(access, turn.block, "element", text, offset // unit, [why])


def sector_working(access: Access, warp: int, touched: dict[int, set[int]]) -> list[str]:
    def sectors_of(lanes: list[int]) -> list[int]:
        return sorted({byte // SECTOR for lane in lanes for byte in touched[lane]})

    rows = [["", "first bytes", "sectors"]] + [
        [lanes_name(run), series([min(touched[x]) for x in run]), ranges(sectors_of(run), 4)]
        for run in wording.runs_of({lane: min(each) for lane, each in touched.items()})
    ]
    count, used = len(sectors_of(list(touched))), len(set().union(*touched.values()))
    sizes = ranges(list({len(each) for each in touched.values()}))
    return [
        f"{wording.threads_of_warp(access.kernel, warp)} Of its lanes, {len(touched)} "
        f"{'takes' if len(touched) == 1 else 'take'} part, with {sizes} "
        f"{'byte' if sizes == '1' else 'bytes'} each. Byte b is in sector b / 32, rounded down.",
        *table(rows),
        f"That is {counted(count, 'sector')}: {count * SECTOR} bytes, to serve {used}.",
    ]


def has_sectors(access: Access) -> bool:
    return (
        not access.is_shared and access.type != ATOMIC and not access.region["alignment"] % SECTOR
    )


def sectors(material: Material, draws: Draws) -> Question | None:
    accesses = list(filter(has_sectors, material.accesses))
    if not accesses:
        return None
    access = draws.choice(accesses)
    if access.is_single:
        turn = draw_turn(material, draws, lambda each: each is access)
        offsets = access.request(turn.block, turn.warp, turn.number) if turn else None
        if not turn or not offsets:
            return None
        block, warp = turn.block, turn.warp
        touched = {lane: set(range(x, x + access.size)) for lane, x in offsets.items()}
        text = f"{introduce(material, turn)} How many 32-byte sectors does it move?"
    else:
        # Their order is open and the compiler may merge them, but their sum is the same.
        block, warp = draw_warp(access, draws)
        touched = access.footprint(block, warp) or {}
        if not touched or len(access.written.requests[block, warp]) > len(ORDINALS):
            return None
        text = (
            f"Take together every {deed(access)} that "
            f"{wording.warp_name(access.kernel, block, warp)} makes {material.place(access)}. "
            "How many different 32-byte sectors do they touch?"
        )
    count = len({byte // SECTOR for each in touched.values() for byte in each})
    return material.ask(
        access, block, "sectors", text, count, sector_working(access, warp, touched)
    )
