"""How late a submission is, which of those days are free, and what the rest cost."""

from __future__ import annotations

import math
from datetime import datetime, timedelta

from classroom.rows import Row, days, number
from classroom.settings import NUMBER, Settings
from classroom.times import read_time

DAY = 86400


def measure(row: Row, settings: Settings) -> None:
    """Sets the days late, by the first that there is of: the instructor's own count, the time of
    handing in against the settings' deadline, and the LMS's word. A day begun is a day.
    """
    student, extension = row.student, row.given.get("extensions", "")
    if given := row.given.get("days late"):
        row.days_late = float(given)
        student.is_late = row.days_late > 0
        return
    deadline, seconds = settings.deadline, student.late_seconds
    extra = float(extension) if NUMBER.fullmatch(extension) else 0
    due = deadline and deadline + timedelta(days=extra)
    if extension and not NUMBER.fullmatch(extension):
        due = read_time(extension, settings.zone, "An extension")
        extra = seconds_between(deadline, due) / DAY if deadline else math.inf
    if extension:
        until = f"until {due:%Y-%m-%d %H:%M}" if due else f"of {days(extra)}"
        row.late_note = f"You had an extension {until}."

    if due and student.submitted_at and (extension or not student.is_extended):
        by_clock = seconds_between(due, datetime.fromtimestamp(student.submitted_at, due.tzinfo))
        # The time is cut to the minute, and the LMS's own count has the seconds.
        is_finer = seconds is not None and by_clock == 0 < seconds < 60
        if by_clock > 60 * settings.number("late", "grace_minutes") and not student.is_late:
            row.concerns.append(
                "It is late by the settings' deadline, but not by the LMS's. Check the time zone, "
                "or add it to [extensions]."
            )
        seconds = seconds if is_finer else by_clock
    elif seconds is not None:
        seconds -= extra * DAY
    if seconds is None:
        if student.is_late and extension and extra:
            student.is_late = False
            row.concerns.append(
                "The LMS calls it late by an unknown time. The extension covers it."
            )
        return
    beyond = seconds - 60 * settings.number("late", "grace_minutes")
    student.is_late = beyond > 0
    row.days_late = math.ceil(beyond / DAY) if beyond > 0 else None
    if seconds > 0 >= beyond:
        grace = number(settings.number("late", "grace_minutes"))
        said = f"It came after the deadline, but within the {grace} minutes of grace."
        row.late_note = f"{row.late_note} {said}".lstrip()


def seconds_between(first: datetime, second: datetime) -> float:
    """By the first's clock, so that the day on which summer time starts is still one day."""
    return (
        second.astimezone(first.tzinfo).replace(tzinfo=None) - first.replace(tzinfo=None)
    ).total_seconds()


def charge(row: Row, settings: Settings, allowance: float | None = None) -> None:
    """`allowance` is how many free days the student still has, if the course gives any."""
    row.free_days_left = allowance
    if not row.student.is_late:
        return
    late = row.days_late or 1
    # Free days would be wasted on a lab for which there is nothing to take points from.
    if allowance and row.status != "missing" and not (row.is_excused or row.is_exempt):
        row.free_days = min(late, allowance, settings.number("late", "free_days_per_lab"))
        row.free_days_left = allowance - row.free_days
    per_day = settings.number("late", "percent_per_day")
    if (
        per_day or row.free_days or settings.number("late", "grace_minutes")
    ) and row.days_late is None:
        row.concerns.append("It is late by an unknown time, which counts as one day.")
    if late > row.free_days:
        percent = settings.number("late", "percent") + per_day * (late - row.free_days)
        row.late_percent = min(percent, settings.number("late", "at_most"))
