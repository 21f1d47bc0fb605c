"""Who is in which group, from Canvas's roster of a group set or from a table like it."""

from __future__ import annotations

from pathlib import Path

from classroom import RefusalError
from classroom.download import Student
from classroom.table_file import read_id, read_table

GROUP = ("group_name", "group", "team")
NAME = ("name", "student", "full name")
ID = ("canvas_user_id", "id")
LOGINS = ("user_id", "login_id", "login", "username", "email", "email address")


def read_group_file(path: Path) -> list[Student]:
    table = read_table(path).from_heading(*GROUP)
    if table.find(*GROUP) is None or table.find(*NAME, *ID, *LOGINS) is None:
        raise RefusalError(
            f"{path} is no list of groups. Give Canvas's roster of the group set, or a CSV file "
            'with the headings "student" and "group".'
        )
    members = []
    for cells in table.rows[1:]:
        name, lms_id = table.cell(cells, *NAME), read_id(table.cell(cells, *ID))
        aliases = [text for text in (*(table.cell(cells, x) for x in LOGINS), name) if text]
        if (group := table.cell(cells, *GROUP)) and (aliases or lms_id):
            called = name or next(iter(aliases), lms_id)
            members.append(Student(called, lms_id, group=group, aliases=aliases))
    if not members:
        raise RefusalError(
            f"{path} puts nobody in a group. Save it again once the groups are formed, or set "
            "groups = none."
        )
    return members
