"""The quick half of a run: from every lab's saved rows and the settings to the final scores."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace

from classroom import RefusalError, groups, lateness
from classroom.download import plain
from classroom.override import read_override
from classroom.part import LabRun
from classroom.parts import parts_of
from classroom.people import People, forms, names_of
from classroom.rows import Row, number
from classroom.settings import NUMBER, Settings

OF_A_ROW = ["files", "days late", "extensions", "overrides"]


def in_deadline_order(runs: list[LabRun]) -> list[LabRun]:
    """By number, unless every lab has a deadline."""
    deadlines = {run: due for run in runs if (due := run.settings.deadline)}
    runs = sorted(runs, key=lambda run: run.lab.number)
    return sorted(runs, key=deadlines.__getitem__) if len(deadlines) == len(runs) else runs


def match_gradebook(run: LabRun) -> None:
    """With no new export, the lab goes by the one that it was last given."""
    options, kept = run.options, run.store.private / "export.csv"
    column = options.column if options.gradebook else run.store.state.get("column", "")
    if options.gradebook or (kept.exists() and not options.submissions):
        run.book = run.read_gradebook(options.gradebook or kept, column)
        run.rows += run.book.match(run.rows)


def give_lines(run: LabRun, people: People, known: set[str]) -> None:
    """Hands each row its lines of the settings: its own, or failing that its group's."""
    settings = run.settings
    for section in OF_A_ROW:
        own: dict[Row, str] = {}
        keys: dict[tuple[Row, str], str] = {}
        lines = [(x, y, "") for x, y in settings.values.get(section, {}).items()]
        lines += [(x, y, f"lab {run.lab.number} ") for x, y in settings.own(section).items()]
        for key, text, scope in lines:
            where = f"[{scope}{section}] of the settings"
            members = [row for row in run.rows if forms(key) & forms(row.student.group)]
            for row in members:
                row.given[section] = text
            is_here = bool(scope) or section != "extensions"
            person = None if members else people.find(key, where, run if is_here else None)
            if person and (run.lab.number in person.rows or section == "overrides"):
                row = people.row_for(person, run)
                if other := keys.get((row, scope)):
                    if other == plain(row.student.id):
                        key, other, text = other, key, own[row]
                    run.notes.append(
                        f'"{settings.spelled[other]}" and "{settings.spelled[key]}" in {where} are '
                        "one student, and only the second counts. Join the two, or delete one."
                    )
                own[row], keys[row, scope] = text, key
            elif not (person or members or key in known):
                # Where the file is for one download, a name that is not in it is a slip.
                if not settings.is_for_a_term:
                    raise RefusalError(
                        f'"{key}" in {where} fits 0 students. Write the id or the name as '
                        "grades.csv has it."
                    )
                run.notes.append(people.stranger(settings.spelled[key], where))
        for row, text in own.items():
            row.given[section] = text
    # A group's work came at one time, and an extension for the member who sent it moves that time.
    for row in run.rows:
        for section in ("days late", "extensions"):
            if row.submitter and section in row.submitter.given:
                row.given.setdefault(section, row.submitter.given[section])


def spare_newcomers(run: LabRun) -> None:
    """Whoever joins the class after a lab was graded gets no zero for it unasked."""
    if not run.book or not run.settings.is_for_a_term:
        return
    ids = {line.student.id for line in run.book.rows}
    first = run.store.state.setdefault("roster", sorted(ids))
    # An export with nobody in common is of another assignment, or another LMS.
    newcomers = ids - {*first} if ids & {*first} else set()
    for line, row in run.book.rows.items():
        if line.student.id in newcomers and row.status == "missing" and row.score is not None:
            row.score = None
            row.concerns.append(
                "Joined after this lab was first graded, and so has no zero. Excuse them, or give "
                f"them one, under [lab {run.lab.number} overrides]."
            )


def review_overrides(run: LabRun, people: People) -> None:
    """An override outlasts a new file or a new score, and says so until its line is edited."""
    before, now = run.store.state.get("overrides", {}), {}
    for row in run.rows:
        if not row.override or row.is_excused:
            continue
        key = f"{people.of[row].id or plain(people.of[row].name)} = {row.given['overrides']}"
        present = [row.choice.digest, row.score]
        digest, score = now[key] = before.get(key, present)
        if [digest, score] != present:
            what = "another file" if digest != present[0] else "the same file"
            row.concerns.append(
                f"The override was made for {what}, which scored {number(score) or 'nothing'}. It "
                f"still counts, though the score is now {number(row.score) or 'blank'}. Delete it, "
                "or reword it to confirm it."
            )
        if row.final_score is None:
            row.concerns.append(f"The override of {row.override} waits for a score to change.")
        elif row.final_score > row.out_of + (row.speed_bonus or 0):
            row.concerns.append(f"The override gives more than the {number(row.out_of)} points.")
    run.store.state["overrides"] = now


def identify(runs: list[LabRun], course: Settings) -> tuple[People, list[str]]:
    """Finds out who is who, who works with whom, and whom each line of the settings is for."""
    people, notes = People(course.section("same student")), []
    for run in runs:
        if not run.is_frozen:
            match_gradebook(run)
            groups.set_group_rows_apart(run)
        people.add_lab(run)
    # Whoever was once in the class may stay in the settings.
    known = {name for run in runs for name in run.store.state.get("known", [])}
    for section in ("free days", "dropped"):
        for key, text in course.section(section).items():
            if person := people.find(key, f"[{section}] of the settings"):
                person.given[section] = text
            elif key not in known:
                notes.append(people.stranger(course.spelled[key], f"[{section}] of the settings"))
    students = [row.student for row in people.of]
    present = {name for each in students for name in (*names_of(each), plain(each.id))}
    for name in (x for line in course.section("same student").items() for x in line):
        if not forms(name) & present:
            notes.append(f'"{name}" in [same student] of the settings fits 0 students.')
    for step in (groups.spread, give_lines):
        for run in runs:
            if not run.is_frozen:
                step(run, people, known)
    return people, notes


def check_settings(runs: list[LabRun], course: Settings) -> None:
    """Refuses what `settle` would, on copies of the rows."""
    copies = [replace(run, rows=deepcopy(run.rows), group_rows=[], notes=[]) for run in runs]
    identify(in_deadline_order(copies), course)


def settle(runs: list[LabRun], course: Settings) -> tuple[People, list[str]]:
    """Returns also the notes that concern no one lab."""
    runs = in_deadline_order(runs)
    people, notes = identify(runs, course)
    spent = dict.fromkeys(people.all, 0.0)
    for run in (each for each in runs if not each.is_frozen):
        run.rows.sort(key=lambda row: plain(row.student.name))
        for row in run.rows:
            row.settle(run.reference, run.settings)
        spare_newcomers(run)
        for part in parts_of(run):
            part.mark(run)
        for row in run.rows:
            person = people.of[row]
            text = row.given.get("overrides")
            row.override = read_override(text, "") if text else None
            allowance = person.given.get("free days") or course.text("late", "free_days")
            left = float(allowance) - spent[person] if NUMBER.fullmatch(allowance) else None
            lateness.measure(row, run.settings)
            lateness.charge(row, run.settings, left)
            spent[person] += row.free_days
            if row.override and not row.override.is_change:
                row.concerns.clear()  # The instructor has had the last word.
        review_overrides(run, people)
        names = {plain(row.student.id) for row in run.rows}
        names.update(*(people.of[row].names for row in run.rows))
        run.store.state["known"] = sorted({*run.store.state.get("known", []), *names})
    return people, notes
