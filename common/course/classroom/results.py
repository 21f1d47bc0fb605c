"""Writes a lab's folder: the pages, grades.csv and the gradebook."""

from __future__ import annotations

import shutil
from collections import Counter

from classroom.gradebook import Gradebook
from classroom.pages import class_page, feedback_page
from classroom.part import LabRun
from classroom.parts import parts_of
from classroom.rows import grades_csv, name_pages
from classroom.saved import remember_settings
from classroom.store import Staged, Store, write_whole

MAX_REMARKS = 8  # for each lab of a term, at the terminal


def say(text: str) -> None:
    print("  " + "".join(filter(str.isprintable, text)))


def publish(store: Store, out: Staged) -> None:
    for kept in store.publish(out):
        print(f"A file that was not as make class had left it is kept as {kept}")


def keep(store: Store, out: Staged, name: str) -> None:
    """Lets a file of the last run stay."""
    if name in store.state["written"] and (store.folder / name).exists():
        shutil.copyfile(store.folder / name, out.path(name))


def scores_of(run: LabRun) -> dict[str, str]:
    """What the gradebook gets for each student."""
    return {
        row.page: "excused" if row.is_excused else f"{row.final_score} of {row.out_of}"
        for row in run.rows
    }


def is_stale(run: LabRun) -> bool:
    return bool(run.store.state.get("exported") != scores_of(run))


def add_gradebook(run: LabRun, book: Gradebook, out: Staged) -> None:
    """An old export is never filled with new scores: its other cells would undo newer grades."""
    book.our_comments = run.store.state.setdefault("comments", {})
    filled = book.fill()  # For its remarks, even where it is not written.
    if run.options.gradebook:
        out.add("gradebook.csv", filled)
        run.store.state["exported"] = scores_of(run)
    elif is_stale(run):
        count = len(scores_of(run).items() - run.store.state.get("exported", {}).items())
        run.notes.append(
            f"{count} of its final scores {'has' if count == 1 else 'have'} changed since its "
            f"gradebook was filled in. Run LAB={run.lab.number} with a new export as GRADEBOOK=."
        )
    else:
        keep(run.store, out, "gradebook.csv")


def add_similarity(run: LabRun, out: Staged) -> None:
    options, name = run.options, "similarity.html"
    if options.similarity == "1" and run.is_named:
        from classroom.similarity import similarity_page  # Its packages are fetched only for this.

        solutions = {str(path): path.read_bytes() for path in [options.reference, *options.rungs]}
        percent = run.settings.number("similarity", "percent")
        skeleton = options.skeleton.read_bytes()
        rows = [row for row in [*run.rows, *run.group_rows] if not row.submitter]
        out.add(name, similarity_page(run.title, rows, solutions, skeleton, percent))
    elif not options.submissions:
        keep(run.store, out, name)


def remember_export(run: LabRun) -> None:
    kept = run.store.private / "export.csv"
    if run.options.gradebook:
        write_whole(kept, run.options.gradebook.read_bytes())
        run.store.state["column"] = run.options.column
    elif not run.book:
        kept.unlink(missing_ok=True)


def write_lab(run: LabRun, is_in_term: bool) -> None:
    rows, parts, out = run.rows, parts_of(run), run.store.stage()
    name_pages(rows)
    for group in run.group_rows:
        group.page = next((row.page for row in rows if row.submitter is group), "")
    if run.book:
        add_gradebook(run, run.book, out)
    elif "exported" in run.store.state:
        run.notes.append(
            "It had a gradebook, and its latest download came without. So it lacks those who "
            "handed in nothing, and Moodle's lateness and groups. "
            f"Run LAB={run.lab.number} with a new export as GRADEBOOK=."
        )
    for row in rows:
        out.add(row.page, feedback_page(run.title, row, run.lab.file, parts))
    add_similarity(run, out)
    for part in parts:
        part.publish(run, out)
    out.add("grades.csv", grades_csv(rows))
    files = sorted(name for name in out.names if "/" not in name)
    links = [*files, "../term.html"] if is_in_term else files
    out.add("class.html", class_page(run.title, rows, run.seed, links, run.notes, parts))

    remember_export(run)
    remember_settings(run)
    publish(run.store, out)
    if run.is_named or not is_in_term or run.options.gradebook:
        print(f"Lab {run.lab.number}: " if is_in_term else "", end="")
        counts = Counter(row.status for row in rows).most_common()
        print(", ".join(f"{count} {status}" for status, count in counts), end="; ")
        print(f"{sum(bool(row.concerns) for row in rows)} to look at")
        remarks = run.book.remarks if run.book else []
        shown = remarks[:MAX_REMARKS] if is_in_term else remarks
        for remark in shown:
            say(remark)
        if len(shown) < len(remarks):
            say(f"and {len(remarks) - len(shown)} more, which are in class.html")
        print(f"In {run.store.folder}: {', '.join(sorted(['class.html', *files]))}, feedback/")
