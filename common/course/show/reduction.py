"""The steps of a reduction in shared memory, and the barriers between them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from matplotlib.axes import Axes

from show.events import BARRIER, LOAD, STORE, WARP, WARP_BARRIER
from show.sheet import (
    BLUE,
    FAINT,
    GREY,
    INK,
    ORANGE,
    RED,
    Picture,
    Sheet,
    add_boxes,
    add_lines,
    plain,
)
from show.trace import Launch, Region
from show.words import counted, listed, share, spans

MAX_STEPS = 12
CLOSE_UP = 16  # slots


@dataclass
class Step:
    """The first store that each thread makes after a barrier, or the second, and so on."""

    site: int
    barrier: int | None  # the site of the one before it
    is_warp_barrier: bool
    threads: set[int] = field(default_factory=set)
    sources: dict[int, set[int]] = field(default_factory=dict)  # by the slot that is written
    # A thread may keep what it stored before in a register.
    carried: dict[int, set[int]] = field(default_factory=dict)
    # The slots whose writers go on to write elsewhere or to shuffle, perhaps with that value.
    passed_on: set[int] = field(default_factory=set)

    @property
    def warps(self) -> int:
        return len({thread // WARP for thread in self.threads})


def steps_of(launch: Launch, region: Region) -> tuple[list[Step], set[int]]:
    """Block 0's steps, and the slots that are read with no store after them."""
    steps: dict[tuple[int, int], Step] = {}
    reads: dict[int, set[int]] = {}
    stored: dict[int, set[int]] = {}
    last_steps: dict[int, Step] = {}
    stores: Counter[int] = Counter()
    warp_barriers: dict[int, int] = {}
    phase, barrier = 0, None
    for event in launch.events_of(0):
        if event.type == BARRIER:
            phase, barrier, stores = phase + 1, event.site, Counter()
        elif event.type == WARP_BARRIER:
            warp_barriers[event.warp] = event.site
        elif event.region == region.number and event.type == LOAD:
            for thread, slots in launch.elements(event).items():
                reads.setdefault(thread, set()).update(slots)
        elif event.region == region.number and event.type == STORE:
            of_warp = warp_barriers.pop(event.warp, None)
            for thread, slots in launch.elements(event).items():
                is_first = stores[thread] == 0
                new = Step(event.site, barrier if is_first else of_warp, not is_first)
                step = steps.setdefault((phase, stores[thread]), new)
                stores[thread] += 1
                step.threads.add(thread)
                sources = reads.pop(thread, set())
                for slot in slots:
                    step.sources.setdefault(slot, set()).update(sources)
                    step.carried.setdefault(slot, set()).update(stored.get(thread, ()))
                stored[thread], last_steps[thread] = set(slots), step
        elif event.type != LOAD:
            for thread in stored.keys() & {event.warp * WARP + x for x in launch.lanes(event)}:
                last_steps[thread].passed_on |= stored[thread]
    return [steps[key] for key in sorted(steps)], set().union(*reads.values())


def first_tree(steps: list[Step]) -> list[Step]:
    """A step that fills the slots, and those after it that each combine into fewer. The last warp
    may keep all its lanes at work."""
    for start in range(len(steps)):
        tree = steps[start : start + 1]
        for step in steps[start + 1 : start + MAX_STEPS]:
            counts = [len(sources) for sources in step.sources.values()]
            is_last_warp = len(tree) > 1 and len(counts) == len(tree[-1].sources) == WARP
            is_fewer = len(counts) < len(tree[-1].sources)
            if not (is_fewer or is_last_warp) or not 0 < min(counts) <= max(counts) <= 8:
                break
            tree.append(step)
        if len(tree) > 2 and 4 * len(tree[-1].sources) <= len(tree[0].sources):
            return tree
    return []


def lost_slots(tree: list[Step], read_later: set[int]) -> list[set[int]]:
    """For each step, the slots whose values cannot reach anything that is used afterwards."""
    last = tree[-1]
    is_used = (read_later | last.passed_on) & set(last.sources)
    needed = read_later | (set() if is_used else set(last.sources))
    lost = []
    for step in reversed(tree):
        needed |= step.passed_on
        lost.append(set(step.sources) - needed)
        feeding = (step.sources[x] | step.carried[x] for x in needed & set(step.sources))
        needed = (needed - set(step.sources)).union(*feeding)
    return lost[::-1]


def paint(axes: Axes, tree: list[Step], lost: list[set[int]], slots: int) -> None:
    axes.set(xlim=(0, slots), ylim=(len(tree) - 0.6, -0.1), yticks=[])
    axes.set_xticks(range(0, slots, max(slots // 4 if slots <= CLOSE_UP else slots // 8, 1)))
    axes.tick_params(length=2, labelsize=8, colors=GREY, top=True, labeltop=True)
    axes.tick_params(bottom=False, labelbottom=False)
    axes.set_frame_on(False)
    edge = 0.6 if slots <= 64 else 0
    for y, step in enumerate(tree):
        add_boxes(axes, [(0, y, slots, 0.3)], FAINT)
        for these, colour in ((set(step.sources) - lost[y], BLUE), (lost[y], ORANGE)):
            add_boxes(axes, [(slot, y, 1, 0.3) for slot in these], colour, "white", edge)
        arrows = [
            [(source + 0.5, y - 0.7), (slot + 0.5, y)]
            for slot, sources in step.sources.items()
            for source in sources | (step.carried[slot] & {slot})
            if y > 0 and max(slot, source) < slots
        ]
        add_lines(axes, arrows, INK, 0.7 if len(arrows) <= 32 else 0.25)
        if y > 0 and step.barrier is not None:
            axes.axhline(y - 0.55, color=GREY, lw=0.8, ls=":" if step.is_warp_barrier else "--")


def draw(
    launch: Launch, region: Region, tree: list[Step], lost: list[set[int]], fault: str
) -> bytes:
    """`fault` says what is wrong with the slots in `lost`."""
    slots = min(max(max(step.sources) for step in tree) + 1, region.length)
    has_close_up = slots > 2 * CLOSE_UP
    sheet, height = Sheet(), 0.46 * len(tree)
    whole = sheet.axes(1.75, 0.55, 4.7 if has_close_up else 6.6, height)
    paint(whole, tree, lost, max(slots, 1))
    whole.set_title(plain(f"the shared array {region.name}"), loc="left")
    if has_close_up:
        close = sheet.axes(6.7, 0.55, 1.65, height)
        paint(close, tree, lost, CLOSE_UP)
        close.set_title(f"the first {CLOSE_UP}", loc="left")
    labels = sheet.axes(0, 0.55, 10, height)
    labels.set(xlim=(0, 10), ylim=whole.get_ylim())
    labels.set_axis_off()
    for y, step in enumerate(tree):
        name = f"step {y}" if y else "filled"
        text = plain(f"{name}, {launch.line_name(step.site)}"[:24])
        labels.text(1.65, y + 0.15, text, ha="right", va="center")
        busy = f"{counted(len(step.threads), 'thread')}, {counted(step.warps, 'warp')}"
        labels.text(8.45, y + 0.15, busy, va="center", size=8.5)
        if y > 0:
            word = "__syncwarp" if step.is_warp_barrier else "barrier"
            word, colour = ("NO BARRIER", RED) if step.barrier is None else (word, GREY)
            labels.text(1.65, y - 0.38, word, ha="right", va="center", size=7.5, color=colour)
    sheet.key(BLUE, "written in this step")
    sheet.key(FAINT, "left as it is")
    sheet.key(ORANGE, fault, any(lost))
    return sheet.png()


def describe(region: Region, tree: list[Step], lost: list[set[int]]) -> str:
    steps = tree[1:]
    threads, warps = sum(len(x.threads) for x in steps), sum(x.warps for x in steps)
    text = (
        f"Block 0 combines {len(tree[0].sources):,} slots of the array {region.name} in "
        f"{len(steps)} steps, in which "
        f"{listed([str(len(step.threads)) for step in steps])} threads store. A warp runs if even "
        f"one of its lanes has work, so that takes {warps} turns of a warp, with "
        f"{share(threads, warps * WARP)} of the lanes busy."
    )
    fewest = sum(-(-len(step.threads) // WARP) for step in steps)
    if fewest < warps:
        text += f" If neighbouring threads did the work, {fewest} turns would do."
    bare = [number for number, step in enumerate(steps, 1) if step.barrier is None]
    if bare:
        text += f" No barrier comes before {spans('step', bare)}."
    if lost[0]:
        text += f" The values of {spans('slot', lost[0])} never reach the result."
    return text


def draw_reductions(launch: Launch) -> Iterator[Picture]:
    """In a block whose log is cut short, a missing step would look like the student's mistake."""
    if launch.is_stopped or launch.whole_blocks.get(0, True):
        return
    for region in launch.regions:
        steps, read_later = steps_of(launch, region) if region.is_shared else ([], set())
        tree = first_tree(steps)
        if not tree:
            continue
        # What a later step reads is used too.
        after = steps[[step is tree[-1] for step in steps].index(True) + 1 :][:1]
        used = read_later.union(*(x for step in after for x in step.sources.values()))
        lost = lost_slots(tree, used)
        lines = list(dict.fromkeys(launch.sites[step.site] for step in tree))
        picture = draw(launch, region, tree, lost, "written, but never reaches the result")
        yield Picture(picture, describe(region, tree, lost), lines)
        return
