"""A warp's accesses to global memory, over 32-byte sectors."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from show.events import WARP
from show.requests import Request, examples, introduce, line_total, name_others, requests_of
from show.sheet import (
    BLUE,
    FAINT,
    GREY,
    INK,
    ORANGE,
    PALE,
    Picture,
    Sheet,
    add_boxes,
    add_lines,
    plain,
)
from show.trace import Launch
from show.words import counted, share

SECTOR = 32
MAX_PICTURES = 3


def sectors_of(request: Request) -> list[int]:
    return sorted({address // SECTOR for address in request.addresses.values()})


def used_bytes(request: Request) -> int:
    return len(set(request.addresses.values())) * request.event.size


def fewest_sectors(request: Request) -> int:
    return -(-used_bytes(request) // SECTOR)


def wasted_sectors(request: Request) -> int:
    return len(sectors_of(request)) - fewest_sectors(request)


def places_of(request: Request) -> dict[int, float]:
    """Where each sector is drawn, in sectors. A gap stands for any number that are skipped."""
    places: dict[int, float] = {}
    end = 0.0
    for sector in sectors_of(request):
        places[sector] = end if not places or sector - 1 in places else end + 0.4
        end = places[sector] + 1
    return places


def look_of(request: Request) -> Hashable:
    places = places_of(request)
    return tuple((lane, places[x // SECTOR], x % SECTOR) for lane, x in request.addresses.items())


def draw(request: Request) -> bytes:
    places, region, size = places_of(request), request.region, request.event.size
    span = max(places.values()) + 1
    scale = WARP / max(span, 4)

    def x_of(address: int) -> float:
        place = places[address // SECTOR] + address % SECTOR / SECTOR
        return (WARP - span * scale) / 2 + place * scale

    sheet = Sheet()
    axes = sheet.canvas(1.75, (-2.6, WARP + 0.3), (-0.1, 7))
    for is_active, colour in ((True, PALE), (False, FAINT)):
        lanes = [x for x in range(WARP) if (x in request.addresses) == is_active]
        add_boxes(axes, [(lane + 0.06, 0, 0.88, 1) for lane in lanes], colour)
        for lane in lanes:
            colour = INK if is_active else "#aaaaaa"
            axes.text(lane + 0.5, 0.55, str(lane), ha="center", va="center", size=8, color=colour)
    wide = size / SECTOR * scale
    arrows = [[(x + 0.5, 1), (x_of(at) + wide / 2, 4.4)] for x, at in request.addresses.items()]
    add_lines(axes, arrows, GREY, 0.7)
    outlines = [(x_of(sector * SECTOR), 4.4, scale, 1.2) for sector in places]
    add_boxes(axes, outlines, ORANGE)
    used = [(x_of(address), 4.4, wide, 1.2) for address in set(request.addresses.values())]
    add_boxes(axes, used, BLUE, "white", 0.5 if wide > 0.4 else 0)
    add_boxes(axes, outlines, "none", INK, 1.2 if span <= 8 else 0.4)
    for sector in list(places)[:: -(-len(places) // 8)]:
        element = (sector * SECTOR - region.alignment) // region.element_bytes
        label = plain(region.subscript(element))[-18:]
        axes.text(x_of(sector * SECTOR), 5.85, label, va="top", size=8, color=GREY)
    axes.text(-0.3, 0.55, "lanes", ha="right", va="center")
    axes.text(-0.3, 5, "sectors", ha="right", va="center")
    sheet.key(BLUE, "bytes that the warp asks for")
    sheet.key(ORANGE, "moved too, and wasted", used_bytes(request) < len(places) * SECTOR)
    return sheet.png()


def describe(launch: Launch, request: Request) -> str:
    count, used = len(sectors_of(request)), used_bytes(request)
    text = (
        f"{introduce(launch, request)} They touch {counted(count, 'sector')} and use "
        f"{share(used, count * SECTOR)} of the bytes: {used:,} of {count * SECTOR:,}."
    )
    distinct = set(request.addresses.values())
    if len(distinct) < len(request.addresses):
        text += (
            f" Between them, they ask for only {counted(len(distinct), 'address', 'addresses')}."
        )
    fewest = fewest_sectors(request)
    if count == fewest:
        text += " No fewer sectors would do."
    elif max(distinct) + request.event.size - min(distinct) == used:
        text += (
            f" The bytes lie side by side, but start partway into a sector, or {fewest} would do."
        )
    else:
        text += f" Side by side, those bytes would fit in {counted(fewest, 'sector')}."
    return text + line_total(launch, request, "sectors", "sector")


def draw_sectors(launch: Launch) -> Iterator[Picture]:
    chosen = examples(requests_of(launch, is_shared=False), wasted_sectors, look_of)
    for request, *others in chosen[:MAX_PICTURES]:
        caption = describe(launch, request) + name_others(launch, others)
        yield Picture(draw(request), caption, [launch.sites[request.event.site]])
