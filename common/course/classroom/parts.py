"""All that a lab can have beside its kernel, in the order of their columns."""

from __future__ import annotations

from classroom.part import LabRun, Part

PARTS: list[Part] = []


def parts_of(run: LabRun) -> list[Part]:
    return [part for part in PARTS if part.is_on(run)]
