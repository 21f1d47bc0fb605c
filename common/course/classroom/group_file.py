"""Who is in which group, from Canvas's roster of a group set or from a table like it."""

from __future__ import annotations

from pathlib import Path

from classroom import RefusalError
from classroom.choice import Choice
from classroom.download import Student, plain
from classroom.export import letters, names_of
from classroom.rows import Row
from classroom.table_file import read_table

GROUP = ("group_name", "group", "group name", "team")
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
        name, lms_id = table.cell(cells, *NAME), table.cell(cells, *ID)
        aliases = [text for text in (*(table.cell(cells, x) for x in LOGINS), name) if text]
        if (group := table.cell(cells, *GROUP)) and (aliases or lms_id):
            called = name or next(iter(aliases), lms_id)
            members.append(Student(called, lms_id, group=group, aliases=aliases))
    return members


def join_groups(path: Path, rows: list[Row]) -> list[Row]:
    """Gives each row its group. Returns a new row for each member who has none."""
    members = read_group_file(path)
    groups = {letters(member.group): member.group for member in members}
    joined: dict[Row, str] = {}
    absent: list[Row] = []
    names = {row: names_of(row.student) for row in rows}
    for member in members:
        ours = set(map(plain, member.aliases))
        called = names_of(member)
        fits = [
            row
            for row, theirs in names.items()
            if (
                member.id == row.student.id
                if member.id and row.student.id
                else ours & theirs or plain(row.student.name) in called
            )
        ]
        if len(fits) > 1:
            raise RefusalError(f'"{member.name}" in {path} fits {len(fits)} students. Give an id.')
        if not fits:
            fits = [Row(member, Choice("missing", notes=["Nothing was handed in."]))]
            absent += fits
            names[fits[0]] = called
        student = fits[0].student
        if plain(first := joined.setdefault(fits[0], member.group)) != plain(member.group):
            raise RefusalError(f'{path} has "{member.name}" in both {first} and {member.group}.')
        student.group, student.aliases = member.group, student.aliases or member.aliases
        if student.id and letters(student.name) == letters(member.group):
            student.name = member.name  # Canvas gives the group's name, with this member's id.
    for row in rows:
        if row not in joined and not row.student.id and letters(row.student.name) in groups:
            row.student.is_group = True
            row.student.name = row.student.group = groups[letters(row.student.name)]
    return absent
