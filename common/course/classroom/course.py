"""Opens DEST and each lab in it, and writes the files that concern the whole term."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from contextlib import ExitStack, closing
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

from classroom import RefusalError
from classroom.gradebook import fill_all
from classroom.lab import Lab
from classroom.layout import folders_of, lab_in, move_into_term, term_around
from classroom.part import LabRun
from classroom.parts import PARTS
from classroom.people import People
from classroom.results import is_stale, keep, publish
from classroom.saved import rows_file, settings_for
from classroom.settings import Settings, read_settings
from classroom.settling import in_deadline_order
from classroom.sources import LAB_NAME, Sources
from classroom.store import Store
from classroom.term import standings_of, term_csv, term_page


@dataclass
class Course:
    runs: list[LabRun]
    settings: Settings  # for what no one lab decides, such as the free days
    store: Store | None  # the term's, unless DEST holds one lab alone


def title_of(settings: Settings, lab: int, is_term: bool) -> str:
    title = settings.text("course", "title")
    if title and (is_term or settings.labs) and "title" not in settings.own("course"):
        named = LAB_NAME.search(title)
        if not named or int(named[1]) != lab:
            return f"Lab {lab}" if named else f"{title}, lab {lab}"
    return title or f"Lab {lab}"


def refuse_doubts(runs: list[LabRun]) -> None:
    """What is meant for one lab must not be applied to several."""
    live = [run for run in runs if run.is_named or rows_file(run.store).exists()]
    users = Counter(run.settings.file.resolve() for run in live if run.settings.file)
    for run in live:
        file, lab = run.settings.file, run.lab.number
        for what in run.settings.lines_of_one_lab[:1]:
            place = f"[lab N {what[1:]}" if what[0] == "[" else "[lab N]"
            if file and users[file.resolve()] > 1:
                raise RefusalError(
                    f"{file}: {what} does not say which lab it is for, and there are several now. "
                    f"Put it under {place}, with the lab's number for N."
                )
            if len(live) < len(runs):
                print(f"{file}: {what} is taken to be lab {lab}'s. If not, put it under {place}.")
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


def check_download(run: LabRun) -> None:
    lab, path = run.lab.number, run.options.submissions
    if path and not path.exists():
        raise RefusalError(f"SUBMISSIONS={path} is not there. Name the LMS's zip, or a folder.")
    if run.is_named and not path:
        if not rows_file(run.store).exists():
            raise RefusalError(
                f"There is no download for lab {lab}. Add SUBMISSIONS= with its zip or folder, "
                f"or with a folder that holds lab{lab}.zip or lab{lab}/."
            )
        print(f"Lab {lab} has no new download, so it keeps the files that it had")


def choose_settings(
    shared: Namespace, given: Settings, stores: dict[int, Store], named: list[int], is_term: bool
) -> tuple[Settings, dict[int, Settings]]:
    """Those of the whole course, and those of each lab."""
    own = {lab: settings_for(x, given, lab in named or not named) for lab, x in stores.items()}
    kept = [each for each in own.values() if each.file]
    if given.file or not kept:
        return given, own
    whole = replace(kept[-1], lab=None)
    if shared.submissions and not is_term and not whole.is_for_a_term:
        # One lab, graded from its download, goes by its command line alone.
        return given, {lab: given.for_lab(lab) for lab in stores}
    print(f"With the settings of the last run, {whole.file}")
    for lab in named:
        if not own[lab].file and (whole.is_for_a_term or not whole.lines_of_one_lab):
            own[lab] = whole.for_lab(lab)
    return whole, own


def choose_rubric(options: Namespace, is_named: bool, store: Store, lab: Lab) -> None:
    """A lab keeps its RUBRIC=, so that leaving it out does not regrade without the hidden cases."""
    options.is_rubric_named = is_named and bool(options.rubric)
    if options.rubric or not (last := store.state.get("rubric")):
        return
    if not Path(last).is_file():
        raise RefusalError(
            f"Lab {lab.number} was graded by {last}, which is gone. Give its new place as RUBRIC=, "
            f"or RUBRIC={lab.rubric} for the lab's own."
        )
    print(f"Lab {lab.number} keeps the rubric of its last run, {last}")
    options.rubric, options.is_rubric_named = Path(last), True


def open_labs(
    shared: Namespace, named: list[Namespace], labs: list[Lab], stack: ExitStack
) -> Course:
    """The folders stay locked until the stack is closed."""
    given, dest = read_settings(shared.settings), term_around(shared.dest)
    numbers, by_number = [each.lab for each in named], {lab.number: lab for lab in labs}
    folders = folders_of(dest, numbers, bool(given.labs and numbers))
    if not folders:
        raise RefusalError(f"{dest} holds no lab yet. Add LAB= and SUBMISSIONS= to grade one.")
    if unknown := {*folders, *given.labs} - {*by_number}:
        holder = dest if min(unknown) in folders else given.file
        raise RefusalError(f"{holder} has a lab {min(unknown)}, and this course has none.")
    is_term, alone = dest not in folders.values(), lab_in(dest)
    store = stack.enter_context(closing(Store(dest, None))) if is_term else None
    stores = {
        lab: stack.enter_context(closing(Store(dest if lab == alone else folder, lab)))
        for lab, folder in folders.items()
    }
    whole, own = choose_settings(shared, given, stores, numbers, is_term)
    sources, runs = Sources(labs, numbers or list(folders), is_term), []
    for lab, lab_store in stores.items():
        options = next((each for each in named if each.lab == lab), copy(shared))
        settings = own[lab]
        options.dest, options.settings = dest, settings.file
        is_rubric_named = bool(options.rubric)
        sources.fill_in(options, settings, lab)
        if options.submissions:
            choose_rubric(options, is_rubric_named, lab_store, by_number[lab])
        if is_term or not options.submissions:  # One COLUMN= cannot serve a run for several labs.
            options.column = options.column or lab_store.state.get("column", "")
        title = title_of(settings, lab, is_term)
        runs.append(LabRun(by_number[lab], options, settings, lab_store, title))
        check_download(runs[-1])
        if settings.file and not settings.file.exists():
            runs[-1].notes.append(
                f"{settings.file} is gone, so a copy from the last run counts. If it has moved, "
                "give its new place as SETTINGS=."
            )
    refuse_doubts(runs)
    for run in runs:
        if run.store.folder != folders[run.lab.number]:
            own_files = [name for part in PARTS for name in part.own_files]
            move_into_term(run.store, folders[run.lab.number], own_files)
    return Course(runs, whole, store)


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
    elif not any(run.options.gradebook or (run.book and is_stale(run)) for run in runs):
        keep(store, out, "gradebook.csv")
    files = sorted(out.names, reverse=True)
    title = course.settings.text("course", "title")
    title = "" if LAB_NAME.search(title) else title
    weighed = [run for run in runs if run.settings.text("course", "weight")]
    for run in runs if weighed else []:
        if run not in weighed:
            notes.append(f"Lab {run.lab.number} has no weight, unlike others, so it weighs 1.")
    out.add("term.html", term_page(title or "The course", standings, runs, notes, files))
    publish(store, out)
    behind = sum(bool(each.reasons) for each in standings)
    print(
        f"The term: {sum(not x.has_dropped for x in standings)} students, {behind} falling behind"
    )
    print(f"In {store.folder}: {', '.join(['term.html', *files])}", end="")
    filled = [str(run.lab.number) for run in runs if run.book and run.options.gradebook]
    print(f" (for lab{'s' * (len(filled) > 1)} {', '.join(filled)})" if gradebook else "")
