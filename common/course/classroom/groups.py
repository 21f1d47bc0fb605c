"""Gives a group's submission to each of its members. Where that is in doubt, nobody gets a zero."""

from __future__ import annotations

from collections import defaultdict

from classroom.choice import Choice, listed
from classroom.download import Student, plain
from classroom.gradebook import ABSENT
from classroom.group_file import read_group_file
from classroom.part import LabRun
from classroom.parts import parts_of
from classroom.people import People, forms, is_under_another_name, names_of
from classroom.rows import Row


def listed_groups(run: LabRun) -> dict[str, list[list[str]]]:
    """The lab's own groups, or else the course's. A member is a list of names, the surest last."""
    settings = run.settings
    lines = settings.own("groups")
    if not lines and "groups" not in settings.own("course"):
        lines = settings.section("groups")
    if lines:
        return {
            settings.spelled[group]: [
                [name.strip()] for name in text.split(";" if ";" in text else ",") if name.strip()
            ]
            for group, text in lines.items()
        }
    path = settings.path("course", "groups")
    groups = defaultdict(list)
    for member in read_group_file(path) if path and not is_individual(run) else []:
        names = [member.name, *reversed(member.aliases), member.id]
        groups[member.group].append([name for name in names if name])
    return groups


def file_named_for(student: Student, groups: dict[str, list[list[str]]], run: LabRun) -> str:
    """The student's line of [files], or failing that their group's."""
    own = names_of(student) | {plain(student.id)}
    theirs = forms(student.group) | (forms(student.name) - own)
    for group, members in groups.items():
        if forms(group) & own or any(forms(name) & own for names in members for name in names):
            theirs |= forms(group)
    of_group = [key for key in run.settings.section("files") if forms(key) & theirs]
    names = [*of_group, *sorted(own), student.name, student.id]
    return run.settings.of_student("files", *names)


def is_individual(run: LabRun) -> bool:
    return run.settings.text("course", "groups") == "none" and not run.settings.own("groups")


def set_group_rows_apart(run: LabRun) -> None:
    """A submission under a group's name is no student's, unless Canvas put a member's id on it."""
    groups = listed_groups(run)
    members = {name for each in groups.values() for names in each for name in names}
    every = [*(row.student.group for row in run.rows), *groups]
    by_form = {form: group for group in every for form in forms(group)}
    for row in run.rows:
        student = row.student
        group = next((by_form[x] for x in sorted(forms(student.name)) if x in by_form), "")
        student.group = group or student.group
        is_members = student.aliases or (student.lms == "canvas" and student.id in members)
        if student.is_group or (group and not is_members):
            student.is_group = True
            run.group_rows.append(row)
        elif group and student.aliases:
            student.name = student.aliases[-1]
    run.rows = [row for row in run.rows if row not in run.group_rows]


def moved_in_moodle(run: LabRun) -> set[Row]:
    """A worksheet has the groups of the day it was downloaded, which may be weeks after the lab."""
    if not run.book or not run.book.export.is_moodle:
        return set()
    now = {line.student.id: line.student.group for line in run.book.rows}
    if run.options.submissions or "groups" not in run.store.state:
        run.store.state["groups"] = now
    then = run.store.state["groups"]
    return {
        row
        for line, row in run.book.rows.items()
        if then.get(line.student.id, line.student.group) != line.student.group
    }


def members_of(run: LabRun, people: People, known: set[str]) -> dict[str, list[Row]]:
    """The settings' word on a student counts, and then the LMS's."""
    groups: dict[str, list[Row]] = defaultdict(list)
    strangers = []
    for group, members in listed_groups(run).items():
        where = f"the group {group}"
        for names in members:
            person = next(filter(None, (people.find(x, where, run) for x in reversed(names))), None)
            is_here = person and run.lab.number in person.rows
            if is_here or not (run.book or (person and "dropped" in person.given)):
                row = people.row_for(person, run, names[0])
                groups[group] += [] if row in groups[group] else [row]
                if forms(row.student.name) & forms(group):
                    row.student.name = names[0]
                if not person:
                    row.concerns.append(f"Is known only from {where}. Check the spelling.")
            elif not person and not known & {plain(name) for name in names}:
                run.notes.append(people.stranger(names[0], where))
                strangers.append(names[0])
    placed = {row for rows in groups.values() for row in rows}
    loose = [row for row in run.rows if row not in placed and not row.student.group]
    unknown = [row.student.name for row in loose if is_under_another_name(row.student)]
    moved = moved_in_moodle(run) - placed
    for row in [*run.rows, *run.group_rows]:
        if row in moved and row.choice.status == "missing":
            doubt(
                row,
                "Has changed groups in Moodle since this lab's download. List the groups of that "
                f"time under [lab {run.lab.number} groups], or run it with a new download.",
            )
        elif row not in placed and row.student.group:
            groups[row.student.group].append(row)
        elif row not in placed and strangers and row.choice.status == "missing":
            doubt(row, f"Has no submission and no group, but could be {listed(strangers)}.")
        elif row not in placed and unknown and row.choice.status == "missing":
            advice = "Give the groups in the settings, or set groups = none."
            doubt(row, f"Has no submission, but {listed(unknown)} may be its group. {advice}")
    return groups


def doubt(row: Row, why: str) -> None:
    row.choice = Choice("ambiguous")
    row.concerns.append(why)


def submissions_of(group: str, members: list[Row], run: LabRun, people: People) -> list[Row]:
    """One row for each different submission. Of equal copies, the earliest stands for them."""
    handed = [row for row in members if row.choice.files]
    handed = handed or [row for row in members if row.choice.status != "missing"][:1]
    if wanted := run.settings.text("submitters", plain(group)):
        person = people.find(wanted, "[submitters]", run)
        chosen = [row for row in handed if person and people.of.get(row) is person]
        if chosen:
            return chosen
        run.notes.append(f'"{wanted}" in [submitters] handed in nothing for {group}.')
    handed.sort(key=lambda row: (row.student.is_late, row.student.submitted_at or 0))
    return list({row.choice.digest: row for row in reversed(handed)}.values())[::-1]


def share(source: Row, row: Row, personal: set[str]) -> None:
    for name in sorted(row.facts.keys() - personal):
        if row.facts[name] and source.facts.get(name) and row.facts[name] != source.facts[name]:
            row.concerns.append(f'For the part "{name}", the work of {source.student.name} counts.')
    row.submitter, row.choice = source, source.choice
    for name in ("result", "result_file", "status", "speed", "speed_bonus"):
        setattr(row, name, getattr(source, name))
    row.facts = {**row.facts, **{x: y for x, y in source.facts.items() if y and x not in personal}}
    row.concerns += source.concerns if source.status == "ungraded" else []
    # Moodle's worksheet tells of each member's lateness, with any extension of their own.
    if not (source.student.is_group and row.student.submitted_at):
        for name in ("is_late", "submitted_at", "late_seconds", "is_extended", "is_draft"):
            setattr(row.student, name, getattr(source.student, name))


def spread(run: LabRun, people: People, known: set[str]) -> None:
    if is_individual(run) and not run.group_rows:
        for row in run.rows:
            row.student.group = ""
        return
    groups = members_of(run, people, known)
    for key in sorted(run.settings.section("submitters").keys() - {*map(plain, groups)}):
        name = run.settings.spelled[key]
        run.notes.append(f'"{name}" in [submitters] is no group, so that line has no effect.')
    homes: dict[Row, list[str]] = defaultdict(list)
    for group, members in groups.items():
        for row in members:
            homes[row].append(group)
    handed = {group: submissions_of(group, rows, run, people) for group, rows in groups.items()}
    personal = {part.name for part in parts_of(run) if part.is_personal}
    for row, names in homes.items():
        row.student.group = ", ".join(names)
        sources = list(dict.fromkeys(source for name in names for source in handed[name]))
        # What a student in two groups hands in could be either's.
        is_torn = any(len(homes[source]) > 1 for source in sources)
        if len(names) > 1:
            row.concerns.append(f"Is in {len(names)} groups: {row.student.group}.")
        if len(sources) > 1 or is_torn:
            who = listed([each.student.name for each in sources])
            why = (
                f"Its group has work from {who}. Name one under [lab {run.lab.number} submitters]."
            )
            if is_torn or len(names) > 1:
                why = f"It is unclear which group the work from {who} is for. Correct the groups."
            if row.choice.files:
                row.concerns.append(f"Has the score of their own file. {why}")
            else:
                doubt(row, why)
        elif sources and sources[0] is not row:
            share(sources[0], row, personal)
            for other in groups[names[0]]:  # One member may hand in the code, and one the answers.
                for name, fact in other.facts.items():
                    if fact and name not in personal and not row.facts.get(name):
                        row.facts[name] = sources[0].facts[name] = fact
    for row in list(run.group_rows):
        if len(groups[row.student.group]) == 1:
            row.concerns.append("It is a group's, and no member is known. List them in [groups].")
            run.group_rows.remove(row)
            run.rows.append(row)
            people.add(run, row, None, forms(row.student.name))
    if run.book:
        served = {f"{row.student.name}: {ABSENT}" for row in run.rows if row.submitter}
        run.book.remarks = [remark for remark in run.book.remarks if remark not in served]
