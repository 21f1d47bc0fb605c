"""What a lab's folder remembers, so that scores can be worked out again with no download.

.class/rows.json has who handed in what, and what the grader made of it. Nothing that follows from
the settings is in it, so a new deadline or override never needs a regrade.
"""

from __future__ import annotations

import json
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from classroom import RefusalError
from classroom.choice import Choice
from classroom.download import Student
from classroom.grading import Result
from classroom.part import LabRun
from classroom.rows import Row
from classroom.settings import Settings, read_settings, settings_of
from classroom.store import FORMAT, Store, write_whole
from classroom.table_file import read_number, read_table

ROW_FIELDS = ["status", "speed", "speed_bonus", "facts", "concerns"]


def brief(result: Result) -> Result:
    """A few hundred bytes, however much the submission made the grader say."""
    if not result.report:
        return result
    errors = [each for each in result.report["findings"] if each["severity"] == "error"]
    firsts: dict[str, dict[str, Any]] = {}
    for error in errors:
        short = {name: error[name] for name in ("kind", "severity", "file", "line", "case")}
        firsts.setdefault(error["kind"], {**short, "message": error["message"][:500]})
    report = {x: result.report[x] for x in ("status", "passed", "score", "max_score", "notes")}
    report["findings"] = list(firsts.values())
    report["cases"] = [{"status": x} for x in sorted({x["status"] for x in result.report["cases"]})]
    report["parts"] = [
        {name: part[name] for name in ("title", "score", "max_score")}
        for part in result.report["parts"]
    ]
    return replace(result, report=report, text="")


def fields_of(value: Any, but: str) -> dict[str, Any]:
    return {each.name: getattr(value, each.name) for each in fields(value) if each.name != but}


def rows_file(store: Store) -> Path:
    return store.private / "rows.json"


def remember_grading(run: LabRun) -> None:
    """The options that changed the scores, which the next download should not lose unnoticed."""
    options, state = run.options, run.store.state
    state["rubric"] = str(options.rubric.resolve()) if options.is_rubric_named else ""
    if state.get("has_speed") and not options.speed:
        run.notes.append(
            "It had speed scores, and this run left out SPEED=1, so they are gone. Run it again "
            "with SPEED=1, or say SPEED=0."
        )
    else:
        state["has_speed"] = options.speed == "1"
    run.store.save()


def save_rows(run: LabRun) -> None:
    remember_grading(run)
    rows = [
        {
            "student": fields_of(row.student, but="entries"),
            "choice": fields_of(row.choice, but="files"),
            "files": run.store.keep(row.choice.files) if row.choice.files else "",
            "result": asdict(row.result),
            "result_file": row.result_file and str(row.result_file.relative_to(run.store.private)),
            **{name: getattr(row, name) for name in ROW_FIELDS},
        }
        for row in run.rows
    ]
    whole = {"format": FORMAT, "seed": run.seed, "reference": run.reference, "rows": rows}
    whole["chosen"] = run.settings.section("files")
    write_whole(rows_file(run.store), json.dumps(whole).encode())


def submitters_before(store: Store) -> set[str]:
    try:
        rows = json.loads(rows_file(store).read_bytes())["rows"]
    except (FileNotFoundError, ValueError):
        return set()
    return {row["student"]["name"] for row in rows if row["files"]}


def load_rows(run: LabRun) -> None:
    path = rows_file(run.store)
    if not path.exists():
        freeze(run)
        return
    try:
        whole = json.loads(path.read_bytes())
    except ValueError as error:
        raise RefusalError(
            f"{path} is damaged. Run lab {run.lab.number} with its download, which writes it anew."
        ) from error
    run.seed, run.reference = whole["seed"], whole["reference"]
    if whole.get("chosen", {}) != run.settings.section("files"):
        run.notes.append("[files] has changed, which takes effect in a run with its download.")
    run.rows = [
        Row(
            Student(**each["student"]),
            Choice(**each["choice"], files=run.store.kept(each["files"]) if each["files"] else {}),
            Result(**each["result"]),
            run.store.private / each["result_file"] if each["result_file"] else None,
            **{name: each[name] for name in ROW_FIELDS},
        )
        for each in whole["rows"]
    ]


def freeze(run: LabRun) -> None:
    """An older release kept no rows. The term takes its grades.csv as it stands."""
    path = run.store.folder / "grades.csv"
    run.is_frozen = True
    if not path.exists():
        run.notes.append("Its grading has not finished. Run it again with its download.")
        return
    headings, *lines = read_table(path).rows or [[]]
    for cells in (dict(zip(headings, line)) for line in lines):
        try:
            student = Student(cells["student"].lstrip("'"), cells["id"], cells["late"] == "yes")
            row = Row(student, Choice(), status=cells["status"], page=cells["feedback"])
            row.score, row.days_late = (read_number(cells[x]) for x in ("final_score", "days_late"))
            row.max_score = read_number(cells["max_score"]) or 0
        except KeyError as error:
            raise RefusalError(
                f"{path} has lost its column {error}. Run lab {run.lab.number} with its download."
            ) from error
        run.rows.append(row)
    run.notes.append(
        "An older release graded it, so its scores stand as they are in its grades.csv. Run it "
        "once with its download to apply these settings to it."
    )


def settings_for(store: Store, given: Settings, is_named: bool) -> Settings:
    """A lab keeps the settings that it had, so that leaving out SETTINGS= undoes no appeal.

    The given file replaces them if the run names the lab, or if that file has a section for it.
    """
    lab, saved = store.state["lab"], store.state.get("settings")
    had_none = not saved and ("settings" not in store.state or given.is_for_a_term)
    if given.file and (is_named or lab in given.labs or had_none):
        return given.for_lab(lab)
    if not saved:
        return Settings().for_lab(lab)
    path = Path(saved["file"])
    own = read_settings(path) if path.exists() else settings_of(saved["source"], path)
    return own.for_lab(lab)


def remember_settings(run: LabRun) -> None:
    file, source = run.settings.file, run.settings.source
    run.store.state["settings"] = file and {"file": str(file.resolve()), "source": source}
    run.store.save()
