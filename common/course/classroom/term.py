"""Every student across the labs: the totals, who is falling behind, term.csv and term.html."""

from __future__ import annotations

import statistics
from dataclasses import dataclass, field

from classroom.download import plain
from classroom.pages import render
from classroom.part import LabRun
from classroom.people import People, Person
from classroom.rows import Row, csv_of, days, number
from classroom.settings import Settings

FALL = 25  # percentage points below the student's own mean, that count as a fall


@dataclass
class Cell:
    run: LabRun
    row: Row | None
    status: str
    percent: float | None

    @property
    def weight(self) -> float:
        return self.run.settings.number("course", "weight")


@dataclass
class Standing:
    person: Person
    cells: list[Cell]
    so_far: float | None = None  # percent, over the labs that have a score
    total: float | None = None  # percent of the whole term, which is earned already
    days_late: float = 0
    free_days: float = 0
    free_days_left: float | None = None
    reasons: list[str] = field(default_factory=list)  # why they are falling behind

    @property
    def has_dropped(self) -> bool:
        return "dropped" in self.person.given or self.cells[-1].status == "not-enrolled"


def cell_of(person: Person, run: LabRun) -> Cell:
    row = person.rows.get(run.lab.number)
    if row is None:
        # Only a gradebook can tell who was not in the class from who handed in nothing.
        if run.book or "dropped" in person.given:
            return Cell(run, None, "not-enrolled", None)
        is_zero = run.settings.text("course", "missing") == "zero"
        return Cell(run, None, "missing", 0 if is_zero else None)
    if row.is_excused or row.is_exempt:
        return Cell(run, row, "excused", None)
    if row.final_score is None:
        status = "unmarked" if row.status == "graded" else row.status
        return Cell(run, row, status, None)
    percent = 100 * row.final_score / row.out_of if row.out_of else None
    return Cell(run, row, "override" if row.override else row.status, percent)


def labs_in(cells: list[Cell]) -> str:
    return f"lab{'s' * (len(cells) > 1)} {', '.join(str(x.run.lab.number) for x in cells)}"


def reasons_for(standing: Standing, least: float) -> list[str]:
    reasons = []
    cells = [cell for cell in standing.cells if cell.weight]
    if missing := [cell for cell in cells if cell.status == "missing"]:
        reasons.append(f"Handed in nothing for {labs_in(missing)}.")
    if standing.so_far is not None and standing.so_far < least:
        reasons.append(f"Is under {number(least)}% so far.")
    scored = [(x, x.percent) for x in cells if x.percent is not None and x.status != "missing"]
    if len(scored) > 1:
        (last, now), mean = scored[-1], statistics.mean(each for _, each in scored[:-1])
        if now <= mean - FALL:
            reasons.append(f"Fell from a mean of {mean:.0f}% to {now:.0f}% in {labs_in([last])}.")
    late = [cell for cell in cells[-2:] if cell.row and cell.row.student.is_late]
    if len(late) == 2:
        reasons.append(f"Was late for {labs_in(late)}, the last two.")
    if standing.free_days_left == 0 and standing.days_late > standing.free_days:
        reasons.append(f"Has no free days left, and is {days(standing.days_late)} late in all.")
    return reasons


def standing_of(person: Person, runs: list[LabRun], course: Settings) -> Standing:
    standing = Standing(person, [cell_of(person, run) for run in runs])
    scored = [(x.weight, x.percent) for x in standing.cells if x.percent is not None]
    earned = sum(weight * percent for weight, percent in scored)
    if weights := sum(weight for weight, _ in scored):
        standing.so_far = round(earned / weights, 2)
    to_come = {*course.labs} - {run.lab.number for run in runs}
    whole = sum(course.for_lab(lab).number("course", "weight") for lab in to_come)
    whole += sum(x.weight for x in standing.cells if x.status not in ("excused", "not-enrolled"))
    standing.total = round(earned / whole, 2) if whole else None
    for row in (cell.row for cell in standing.cells if cell.row):
        is_late = row.student.is_late and not (row.is_excused or row.is_exempt)
        standing.days_late += (row.days_late or 1) if is_late else 0
        standing.free_days += row.free_days
        if row.free_days_left is not None:
            standing.free_days_left = row.free_days_left
    if not standing.has_dropped:
        standing.reasons = reasons_for(standing, course.number("course", "behind_below"))
    return standing


def standings_of(people: People, runs: list[LabRun], course: Settings) -> list[Standing]:
    everyone = sorted(people.all, key=lambda person: (plain(person.name), person.id))
    return [standing_of(person, runs, course) for person in everyone]


def term_csv(standings: list[Standing]) -> bytes:
    records = []
    for each in standings:
        record = {"student": each.person.name, "id": each.person.id}
        for cell in each.cells:
            lab, row = f"lab{cell.run.lab.number}", cell.row
            record[lab] = number(row.final_score if row and cell.percent else cell.percent)
            record[f"{lab}_percent"] = number(cell.percent)
            record[f"{lab}_status"] = cell.status
        for name in ("so_far", "total", "days_late", "free_days", "free_days_left"):
            record[name] = number(getattr(each, name))
        record["dropped"] = "yes" if each.has_dropped else "no"
        record["behind"] = " ".join(each.reasons)
        record["overrides"] = "; ".join(
            f"lab {cell.run.lab.number}: {cell.row.override}, {cell.row.override.reason}"
            for cell in each.cells
            if cell.row and cell.row.override
        )
        records.append(record)
    return csv_of([list(records[0]), *(list(record.values()) for record in records)]).encode()


def term_page(
    title: str, standings: list[Standing], runs: list[LabRun], notes: list[str], files: list[str]
) -> bytes:
    enrolled = [each for each in standings if not each.has_dropped]
    labs = []
    for index, run in enumerate(runs):
        cells = [each.cells[index] for each in enrolled]
        percents = [x.percent for x in cells if x.percent is not None and x.status != "missing"]
        labs.append(
            {
                "run": run,
                "scored": len(percents),
                "median": statistics.median(percents) if percents else None,
                "missing": sum(cell.status == "missing" for cell in cells),
                "late": sum(row.student.is_late for row in run.rows),
                "flagged": sum(bool(row.concerns) for row in run.rows),
            }
        )
    behind = [each for each in enrolled if each.reasons]
    return render(
        "term.html",
        title=title,
        labs=labs,
        enrolled=enrolled,
        dropped=[each for each in standings if each.has_dropped],
        behind=sorted(behind, key=lambda each: (each.total or 0, -len(each.reasons))),
        has_allowance=any(each.free_days_left is not None for each in standings),
        notes=notes,
        files=files,
    )
