"""Writes a lab's folder: the pages, grades.csv and the gradebook."""

from __future__ import annotations

import shutil
from collections import Counter

from classroom.pages import class_page, feedback_page
from classroom.part import LabRun
from classroom.parts import parts_of
from classroom.rows import grades_csv, name_pages
from classroom.saved import remember_settings
from classroom.store import Staged, Store, write_whole


def say(text: str) -> None:
    print("  " + "".join(filter(str.isprintable, text)))


def publish(store: Store, out: Staged) -> None:
    for kept in store.publish(out):
        print(f"A file that was not as make class had left it is kept as {kept}")


def add_similarity(run: LabRun, out: Staged) -> None:
    options, name = run.options, "similarity.html"
    if options.similarity == "1" and run.is_named:
        from classroom.similarity import similarity_page  # Its packages are fetched only for this.

        solutions = {str(path): path.read_bytes() for path in [options.reference, *options.rungs]}
        percent = run.settings.number("similarity", "percent")
        skeleton = options.skeleton.read_bytes()
        rows = [row for row in [*run.rows, *run.group_rows] if not row.submitter]
        out.add(name, similarity_page(run.title, rows, solutions, skeleton, percent))
    elif not options.submissions and (run.store.folder / name).exists():
        shutil.copyfile(run.store.folder / name, out.path(name))  # The files are the same.


def remember_export(run: LabRun) -> None:
    kept = run.store.private / "export.csv"
    if run.options.gradebook:
        write_whole(kept, run.options.gradebook.read_bytes())
        run.store.state["column"] = run.options.column
    elif not run.book:
        kept.unlink(missing_ok=True)


def write_lab(run: LabRun, is_in_term: bool) -> int:
    """Returns how many final scores differ from the last run's."""
    rows, parts, out = run.rows, parts_of(run), run.store.stage()
    name_pages(rows)
    for group in run.group_rows:
        group.page = next((row.page for row in rows if row.submitter is group), "")
    if run.book:
        out.add("gradebook.csv", run.book.fill())
    for row in rows:
        out.add(row.page, feedback_page(run.title, row, run.lab.file, parts))
    add_similarity(run, out)
    for part in parts:
        part.publish(run, out)
    out.add("grades.csv", grades_csv(rows))
    files = sorted(name for name in out.names if "/" not in name)
    links = [*files, "../term.html"] if is_in_term else files
    out.add("class.html", class_page(run.title, rows, run.seed, links, run.notes, parts))

    scores = {row.page: row.final_score for row in rows}
    before, run.store.state["scores"] = run.store.state.get("scores", scores), scores
    remember_export(run)
    remember_settings(run)
    publish(run.store, out)
    if run.is_named or not is_in_term or run.options.gradebook:
        print(f"Lab {run.lab.number}: " if is_in_term else "", end="")
        counts = Counter(row.status for row in rows).most_common()
        print(", ".join(f"{count} {status}" for status, count in counts), end="; ")
        print(f"{sum(bool(row.concerns) for row in rows)} to look at")
        for remark in run.book.remarks if run.book else []:
            say(remark)
        print(f"In {run.store.folder}: {', '.join(['class.html', *files])}, feedback/")
    return sum(before.get(page) != score for page, score in scores.items())
