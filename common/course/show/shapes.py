"""Gives a trace's buffers their shapes, which PTX does not know."""

from __future__ import annotations

from typing import Any

from show.events import Event
from show.trace import Launch, Region


def take_lab_shapes(launch: Launch, case: Any) -> None:
    """A host-side function has buffers of its own, which are known by their name or size."""
    for region in launch.regions:
        fitting = [
            buffer
            for buffer in case["buffers"]
            if buffer["height"] * buffer["width"] * buffer["element_bytes"] == region.size
        ]
        named = [buffer for buffer in fitting if buffer["name"].lower() == region.name.lower()]
        shapes = {
            (each["height"], each["width"], each["element_bytes"]) for each in named or fitting
        }
        if len(shapes) == 1 and not region.is_shared:
            ((height, width, region.element_bytes),) = shapes
            region.width = width if height > 1 else 0


def guess_shapes(launch: Launch) -> None:
    """In a whole program, a buffer is a matrix if a 2D block steps through it by whole rows."""
    across, down, _ = launch.record["block"]
    if down == 1:
        return
    firsts: dict[tuple[int, int], dict[int, int]] = {}
    for event in launch.events_of(0):
        if is_global(launch, event):
            known = firsts.setdefault((event.region, event.site), {})
            for thread, elements in launch.elements(event).items():
                known.setdefault(thread, elements[0])
    for (number, _), first in firsts.items():
        region = launch.regions[number]
        step = max(first.get(thread, 0) - first.get(0, region.length) for thread in (1, across))
        if not region.width and across <= step < region.length and region.length % step == 0:
            region.width = step


def is_global(launch: Launch, event: Event) -> bool:
    return event.region >= 0 and not launch.regions[event.region].is_shared


def drawn_shape(region: Region) -> tuple[int, int]:
    """A vector is folded into rows, each a whole number of warps long."""
    width = region.width or folded_width(region.length)
    return -(-region.length // width), width


def folded_width(length: int) -> int:
    width = 32
    while width * width < 4 * (length - width):
        width *= 2
    return max(min(width, length), 1)
