"""Opens DEST and each lab in it, and writes the files that concern the whole term."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from copy import copy
from dataclasses import dataclass, replace

from classroom import RefusalError
from classroom.gradebook import fill_all
from classroom.lab import Lab
from classroom.layout import folders_of, move_into_term
from classroom.part import LabRun
from classroom.parts import PARTS
from classroom.people import People
from classroom.results import publish
from classroom.saved import rows_file, settings_for
from classroom.settings import OF_ONE_LAB, Settings, read_settings
from classroom.settling import in_deadline_order
from classroom.sources import Sources
from classroom.store import Store
from classroom.term import standings_of, term_csv, term_page


@dataclass
class Course:
    runs: list[LabRun]
    settings: Settings  # for what no one lab decides, such as the free days
    store: Store | None  # the term's, unless DEST holds one lab alone


def title_of(settings: Settings, lab: int, is_term: bool) -> str:
    title = settings.text("course", "title")
    if title and is_term and settings.labs and "title" not in settings.own("course"):
        return f"{title}, lab {lab}"
    return title or f"Lab {lab}"


def refuse_doubts(runs: list[LabRun]) -> None:
    """What is meant for one lab must not be applied to several."""
    live = [run for run in runs if run.is_named or rows_file(run.store).exists()]
    users = Counter(run.settings.file and run.settings.file.resolve() for run in live)
    for run in live:
        file, values = run.settings.file, run.settings.values
        loose = [f"[{section}]" for section in OF_ONE_LAB if values.get(section)]
        loose += ["the deadline"] if "deadline" in values.get("course", {}) else []
        if file and loose and users[file.resolve()] > 1:
            lab = live[0].lab.number
            place = f"[lab {lab} {loose[0][1:]}" if loose[0][0] == "[" else f"[lab {lab}]"
            raise RefusalError(
                f"{file}: {loose[0]} does not say which lab it is for, and there are several now. "
                f"Put it under a heading like {place}."
            )
    books = [
        (run.options.gradebook, run.read_gradebook(run.options.gradebook, run.options.column))
        for run in runs
        if run.options.gradebook
    ]
    for (path, _), count in Counter((path, book.export.column) for path, book in books).items():
        if count > 1:
            raise RefusalError(
                f"{count} labs would fill the same column of {path}. Under each [lab N], give "
                "Canvas's column or Moodle's own worksheet as column = or gradebook =."
            )


def open_labs(shared: Namespace, named: list[Namespace], labs: list[Lab]) -> Course:
    given, dest = read_settings(shared.settings), shared.dest
    numbers, by_number = [each.lab for each in named], {lab.number: lab for lab in labs}
    folders = folders_of(dest, numbers, bool(given.labs and numbers))
    if not folders:
        raise RefusalError(f"{dest} holds no lab yet. Add LAB= and SUBMISSIONS= to grade one.")
    if unknown := {*folders, *given.labs} - {*by_number}:
        holder = dest if min(unknown) in folders else given.file
        raise RefusalError(f"{holder} has a lab {min(unknown)}, and this course has none.")
    is_term = dest not in folders.values()
    sources = Sources(labs, numbers, is_term)
    store = Store(dest, None) if is_term else None
    if is_term:
        move_into_term(dest, [name for part in PARTS for name in part.own_files])

    # A new lab in a term goes by the term's settings, though SETTINGS= be left out.
    stores = {lab: Store(folder, lab) for lab, folder in folders.items()}
    if not given.file:
        kept = [settings_for(each, given, is_named=True) for each in stores.values()]
        given = next((each for each in reversed(kept) if each.file), given)
        if given.file:
            print(f"With the settings of the last run, {given.file}")
    runs = []
    for lab, lab_store in stores.items():
        options = next((each for each in named if each.lab == lab), copy(shared))
        settings = settings_for(lab_store, given, lab in numbers or len(stores) == 1)
        options.settings = settings.file
        sources.fill_in(options, settings, lab)
        if lab in numbers and not options.submissions:
            if not rows_file(lab_store).exists():
                raise RefusalError(
                    f"There is no download for lab {lab}. Add SUBMISSIONS= with its zip or folder, "
                    f"or with a folder that holds lab{lab}.zip or lab{lab}/."
                )
            print(f"Lab {lab} has no new download, so it keeps the files that it had")
        title = title_of(settings, lab, is_term)
        runs.append(LabRun(by_number[lab], options, settings, lab_store, title))
    refuse_doubts(runs)
    return Course(runs, replace(given, lab=None), store)


def joint_gradebook(runs: list[LabRun]) -> bytes | None:
    """The export that this run was given, with the column of each lab that it was given for."""
    books = [run.book for run in runs if run.book and run.options.gradebook]
    paths = {run.options.gradebook.resolve() for run in runs if run.options.gradebook}
    return fill_all(books) if len(paths) == 1 and books and not books[0].export.is_moodle else None


def write_term(course: Course, store: Store, people: People, notes: list[str]) -> None:
    runs, out = in_deadline_order([run for run in course.runs if run.rows]), store.stage()
    if not runs:
        return
    standings = standings_of(people, runs, course.settings)
    out.add("term.csv", term_csv(standings))
    if gradebook := joint_gradebook(runs):
        out.add("gradebook.csv", gradebook)
    files = sorted(out.names)
    title = course.settings.labs and course.settings.text("course", "title")
    out.add("term.html", term_page(title or "The course", standings, runs, notes, files))
    publish(store, out)
    behind = sum(bool(each.reasons) for each in standings)
    print(
        f"The term: {sum(not x.has_dropped for x in standings)} students, {behind} falling behind"
    )
    print(f"In {store.folder}: {', '.join(['term.html', *files])}")
