"""Deadlines and time zones, as the settings write them."""

from __future__ import annotations

import re
from datetime import datetime, timezone, tzinfo

from classroom import RefusalError

TIME = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T]+(\d\d?):(\d\d)(?::(\d\d))?)? *(\S*)")


def read_zone(name: str, where: str) -> tzinfo:
    """A name such as Europe/Berlin, or an offset. CET and EST would ignore summer time."""
    # Python 3.8 has no zoneinfo. dateutil's own table is the same on every machine.
    from dateutil.zoneinfo import get_zonefile_instance

    zone: tzinfo | None = None
    if name in ("UTC", "Z"):
        zone = timezone.utc
    elif re.fullmatch(r"[+-](0\d|1[0-4]):?[0-5]\d", name):
        zone = datetime.strptime(name, "%z").tzinfo
    elif re.fullmatch(r"[A-Za-z]+(/[A-Za-z_-]+){1,2}", name):
        zone = get_zonefile_instance().get(name)
    if zone is None:
        raise RefusalError(
            f'{where} has "{name}" for a time zone. Write one like America/Chicago, UTC or +01:00.'
        )
    return zone


def read_time(text: str, zone: tzinfo | None, where: str) -> datetime:
    """A date alone means the end of that day."""
    wanted = f'{where} is "{text}". Write it like 2026-03-15 23:59, with the year first.'
    match = TIME.fullmatch(text)
    if not match or match[5].lower() in ("am", "pm"):
        raise RefusalError(wanted)
    day, hour, minute, second, name = match.groups()
    clock = f"{hour:0>2}:{minute}:{second or '00'}" if hour else "23:59:59"
    try:
        time = datetime.fromisoformat(f"{day} {clock}")
    except ValueError as error:
        raise RefusalError(wanted) from error
    if not name and not zone:
        raise RefusalError(
            f"{where} has no time zone. Under [course], add one like time_zone = America/Chicago."
        )
    return time.replace(tzinfo=read_zone(name, where) if name else zone)
