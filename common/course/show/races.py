"""The two sides of a race, and what each thread does between the barriers around it."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from matplotlib.axes import Axes

from show.events import BARRIER, VERBS, WARP, Event
from show.sheet import FAINT, GREY, INK, ORANGE, PALE, RED, WHITE, Picture, Sheet, plain
from show.trace import Launch, Place, Trace, line_name
from show.words import capitalized, listed

MAX_PICTURES = 3
CONTEXT = 3  # accesses that are shown before the racing one, and one fewer after it
WHY = {
    "lanes": "They are in one warp, but its lanes need not run in step.",
    "warps": "They are in different warps, and no barrier lies between the two.",
    "blocks": "They are in different blocks, which run in any order. No barrier spans two blocks.",
    "copy": "One is an asynchronous copy that has not been waited for. A barrier does not wait.",
    "streams": "They are in different streams, and nothing makes one wait for the other.",
    "host": "The host has not waited for the device.",
}


@dataclass
class Side:
    who: str
    does: str
    place: Place
    before: list[Event] = field(default_factory=list)
    after: list[Event] = field(default_factory=list)


def phases_of(launch: Launch, block: int) -> Iterator[tuple[str, list[Event], str]]:
    """The accesses from each barrier to the next, with the names of those two."""
    opening = "the block starts"
    events: list[Event] = []
    for event in launch.events_of(block):
        if event.type == BARRIER:
            closing = f"barrier at {launch.line_name(event.site)}"
            yield opening, events, closing
            opening, events = closing, []
        elif event.type in VERBS:
            events.append(event)
    yield opening, events, "the trace ends" if launch.whole_blocks.get(block) else "the block ends"


def split(launch: Launch, race: Any, side: Any, events: list[Event]) -> list[list[Event]] | None:
    """The thread's accesses to that array before and after the racing one, if it is among these."""
    warp, lane = divmod(side["thread"], WARP)
    own = [x for x in events if x.warp == warp and launch.patterns[x.pattern][lane] is not None]
    own = [x for x in own if launch.regions[x.region].description == race["memory"]]
    for index, event in enumerate(own):
        if (
            launch.sites[event.site] == (side["file"], side["line"])
            and VERBS[event.type] == side["does"]
            and 0 <= race["offset"] - launch.lanes(event)[lane] < event.size
        ):
            return [own[:index], own[index + 1 :]]
    return None


def find_context(launch: Launch, race: Any, sides: list[Side]) -> tuple[str, str] | None:
    """Fills in what the two threads do around the race, and names the barriers around that."""
    for opening, events, closing in phases_of(launch, race["sides"][0]["block"]):
        first, second = (split(launch, race, side, events) for side in race["sides"])
        if first and second:
            sides[0].before, sides[0].after = first
            sides[1].before, sides[1].after = second
            return opening, closing
    return None


def condensed(launch: Launch, events: list[Event]) -> list[str]:
    """Each line once for as long as the thread stays on it."""
    texts = []
    for site, run in groupby(events, key=lambda event: event.site):
        does = {VERBS[event.type]: launch.regions[event.region].name for event in run}
        texts.append(f"{launch.line_name(site)} {listed(list(does))} {next(iter(does.values()))}")
    return texts


def box(axes: Axes, x: float, y: float, text: str, colour: str, is_bold: bool = False) -> Any:
    return axes.text(
        x,
        y,
        plain(textwrap.fill(text, 30 if is_bold else 50, max_lines=3 if is_bold else 1)),
        ha="center",
        va="center",
        size=10 if is_bold else 8.5,
        color=INK,
        bbox={"boxstyle": "round,pad=0.4", "fc": colour, "ec": INK if is_bold else colour},
    )


def draw(
    race: Any, sides: list[Side], own_file: str, launch: Launch | None, ends: tuple[str, str] | None
) -> bytes:
    before = [condensed(launch, x.before)[-CONTEXT:] if launch else [] for x in sides]
    after = [condensed(launch, x.after)[: CONTEXT - 1] if launch else [] for x in sides]
    top, bottom = -1.6 - max(map(len, before)), 1.6 + max(1, *map(len, after))
    sheet = Sheet()
    axes = sheet.canvas(0.36 * (bottom - top + 2), (0, 10), (top - 1.5, bottom + 0.5))
    memory = box(axes, 5, 0, race["place"], PALE, is_bold=True)
    axes.text(5, 1.35, "either may come first", ha="center", va="center", color=RED, weight="bold")
    arrow = {"arrowstyle": "-|>", "color": GREY, "lw": 1}
    for x, side, earlier, later in zip((1.7, 8.3), sides, before, after):
        who = plain(textwrap.fill(side.who, 36, max_lines=2))
        axes.text(x, top - 0.9, who, ha="center", va="center", size=10, weight="bold")
        axes.annotate("", (x, bottom), (x, top), arrowprops=arrow, zorder=1)
        for y, text in enumerate(earlier, -len(earlier)):
            box(axes, x, y - 0.4, text, FAINT)
        for y, text in enumerate(later, 1):
            box(axes, x, y + 0.4, text, FAINT)
        own = box(axes, x, 0, f"{line_name(side.place, own_file)} {side.does}", ORANGE, True)
        style = {"reads": "-|>", "writes": "<|-"}.get(side.does, "<|-|>")
        patches = {"patchA": memory.get_bbox_patch(), "patchB": own.get_bbox_patch()}
        link = {"arrowstyle": style, "color": INK, "lw": 2, "mutation_scale": 16, **patches}
        axes.annotate("", (x, 0), (5, 0), arrowprops=link, zorder=4)
    for level, name in zip((top, bottom), ends or ()):
        axes.axhline(level, color=INK, lw=2 if name.startswith("barrier") else 0.6, zorder=2)
        box(axes, 5, level, name, WHITE)
    return sheet.png()


def describe(race: Any, sides: list[Side], own_file: str, launch: Launch | None) -> str:
    first, second = sides
    lines = [line_name(side.place, own_file) for side in sides]
    text = (
        f"{capitalized(first.who)} {first.does} {race['place']} at {lines[0]}, and {second.who} "
        f"{second.does} it at {lines[1]}. {WHY[race['race']]}"
    )
    if race["severity"] == "warning":
        return f"{text} Both write the same value, so the order does no harm here."
    if "reads" in (first.does, second.does):
        text += " So the read may get the old value or the new one."
    else:
        text += " So either value may be the one that stays."
    for side, other, (own, others) in ((first, second, lines), (second, first, lines[::-1])):
        if launch and own != others and other.place in (launch.sites[x.site] for x in side.before):
            return f"{text} {capitalized(side.who)} goes from {others} to {own} without waiting."
    return text


def draw_races(trace: Trace, own_file: str) -> Iterator[Picture]:
    for race in sorted(trace.races, key=lambda each: each["severity"])[:MAX_PICTURES]:
        sides = [Side(x["who"], x["does"], Place(x["file"], x["line"])) for x in race["sides"]]
        launch = next((x for x in trace.launches if x.number == race["in_launch"]), None)
        is_in_block = race["race"] in ("lanes", "warps")
        ends = find_context(launch, race, sides) if launch and is_in_block else None
        yield Picture(
            draw(race, sides, own_file, launch, ends),
            describe(race, sides, own_file, launch),
            sorted({side.place for side in sides}),
        )
