"""A warp's accesses to shared memory, over the 32 banks.

A bank serves one word in each wavefront, which is Nsight Compute's name for one round of service.
So an n-way bank conflict takes n wavefronts, and counts as n - 1 conflicts.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from show.events import LOAD, WARP
from show.requests import Request, examples, introduce, line_total, name_others, requests_of
from show.sheet import GREY, INK, ORANGE, PALE, WHITE, Picture, Sheet, add_boxes
from show.trace import Launch
from show.words import counted

BANKS = 32
WORD = 4
MAX_PICTURES = 3


def group_size(request: Request) -> int:
    """How many lanes are served together. common/sim/checks/counting.cpp gives the rule."""
    at, size = request.addresses, request.event.size
    together = min(WARP, BANKS * WORD // size)
    in_pairs = any(all(at.get(lane ^ gap, x) == x for lane, x in at.items()) for gap in (1, 2))
    return 2 * together if size > WORD and request.event.type == LOAD and in_pairs else together


def wavefronts_of(request: Request) -> list[list[dict[int, list[int]]]]:
    """For each group of lanes, for each of its wavefronts, the lanes that each bank serves."""
    together, groups = group_size(request), []
    for first in range(0, WARP, together):
        lanes_at: dict[int, list[int]] = {}
        for lane, address in request.addresses.items():
            if first <= lane < first + together:
                lanes_at.setdefault(address // WORD, []).append(lane)
        wavefronts: list[dict[int, list[int]]] = []
        for word, lanes in lanes_at.items():
            depth = sum(word % BANKS in each for each in wavefronts)
            wavefronts += [{}] if depth == len(wavefronts) else []
            wavefronts[depth][word % BANKS] = lanes
        groups += [wavefronts] if wavefronts else []
    return groups


def conflicts_of(request: Request) -> int:
    return sum(len(wavefronts) - 1 for wavefronts in wavefronts_of(request))


def look_of(request: Request) -> Hashable:
    return repr(wavefronts_of(request))


def draw(request: Request) -> bytes:
    rows = [
        (extra > 0, x)
        for wavefronts in wavefronts_of(request)
        for extra, x in enumerate(wavefronts)
    ]
    wide = max(request.event.size // WORD, 1)
    tall = 0.3 if len(rows) <= 8 else 0.125
    sheet = Sheet()
    top = -0.3 / tall
    axes = sheet.canvas(tall * (len(rows) - top + 0.1), (-4.2, BANKS + 0.3), (top, len(rows) + 0.1))
    axes.text(-0.3, top / 2, "bank", ha="right", va="center")
    for bank in range(BANKS):
        axes.text(bank + 0.5, top / 2, str(bank), ha="center", va="center", size=8, color=GREY)
    cells = [(bank, y, 1, 1) for bank in range(BANKS) for y in range(len(rows))]
    add_boxes(axes, cells, WHITE, "#dddddd")
    for y, (is_extra, served) in enumerate(rows):
        size = 9 if len(rows) <= 8 else 7
        axes.text(-0.3, y + 0.5, f"wavefront {y + 1}", ha="right", va="center", size=size)
        add_boxes(axes, [(x, y, wide, 1) for x in served], ORANGE if is_extra else PALE, INK)
        for bank, lanes in served.items():
            label = str(lanes[0]) if len(lanes) == 1 else f"{lanes[0]}\n+{len(lanes) - 1}"
            label = label.replace("\n", " " * (wide > 1)) if wide > 1 or len(rows) > 8 else label
            axes.text(bank + wide / 2, y + 0.55, label, ha="center", va="center", size=7)
    sheet.key(PALE, "a word, and the lane that it serves")
    sheet.key(ORANGE, "one that a bank conflict delays", conflicts_of(request))
    return sheet.png()


def describe(launch: Launch, request: Request) -> str:
    groups, conflicts = wavefronts_of(request), conflicts_of(request)
    text = introduce(launch, request)
    if len(groups) > 1:
        text += f" Accesses this wide are served {group_size(request)} lanes at a time."
    total = counted(len(groups) + conflicts, "wavefront")
    if conflicts:
        worst = max(groups, key=len)
        bank = next(iter(worst[-1]))
        text += (
            f" Bank {bank} is asked for {len(worst)} different words, so the bank conflict is "
            f"{len(worst)}-way, and the warp takes {total} instead of {len(groups)}."
        )
    else:
        text += f" No bank is asked for two words at once, so there is no conflict: {total}."
    most = max(
        len(lanes) for wavefronts in groups for served in wavefronts for lanes in served.values()
    )
    if most > 1:
        text += (
            f" A word that several lanes want is broadcast at no cost: +{most - 1} means that it "
            f"serves {counted(most - 1, 'more lane')}."
        )
    return text + line_total(launch, request, "conflicts", "extra wavefront")


def draw_banks(launch: Launch) -> Iterator[Picture]:
    chosen = examples(requests_of(launch, is_shared=True), conflicts_of, look_of)
    for request, *others in chosen[:MAX_PICTURES]:
        caption = describe(launch, request) + name_others(launch, others)
        yield Picture(draw(request), caption, [launch.sites[request.event.site]])
