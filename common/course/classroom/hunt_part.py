"""A lab's personal bug hunts in make class: finds each student's, and marks the line and the fix.

A row's facts have an entry for each hunt among its files, by the code in the hunt's first line. So
a group may hand in all its members' hunts together, and each counts for its owner alone.
"""

from __future__ import annotations

import re
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from typing import Any

from bughunt.checker import findings_in
from bughunt.hunt import code_in
from bughunt.lines import mark_line
from classroom.archives import Unpacker
from classroom.choice import BUG_HUNT, MAX_SOURCE_BYTES, SOURCE, clean, listed
from classroom.equipment import build_tools
from classroom.grading import Grader, Result
from classroom.hunt_grading import grade_fixes, grader_for
from classroom.hunt_record import RECORD, Dealt, Record, read_record
from classroom.hunt_roster import Roster
from classroom.part import LabRun, Part
from classroom.rows import Mark, Row
from classroom.versions import Candidate, latest

MAX_FILES = 50
MAX_SHOWN = 20_000  # characters of the student's file, and of the grader's text


@lru_cache(maxsize=1)
def handed_out(run: LabRun) -> tuple[Record, Roster]:
    folder = run.settings.path("hunt", "dealt") or Path()
    record = read_record(folder / RECORD, run.lab.number)
    return record, record.roster()


def hunt_files(row: Row, record: Record, own: str) -> dict[str, list[Candidate]]:
    """By their codes. A file that has lost its heading is taken for the student's own."""
    dealt = {each.code: each for each in record.dealt}
    found = defaultdict(list)
    with Unpacker() as unpacker:
        sources = [x for x in unpacker.expand(row.student.entries) if SOURCE.search(x.path)]
        for entry in [x for x in sources if "hunt" in x.path.lower()][:MAX_FILES] + [
            x for x in sources if "hunt" not in x.path.lower()
        ][:MAX_FILES]:
            data = clean(unpacker.read(entry, MAX_SOURCE_BYTES) or b"")
            code = code_in(data.decode(errors="replace"))
            is_other = re.search(
                rf"(practice\d+|lab(?!{record.lab}_)\d+)_hunt|kernels/", entry.path
            )
            if not code and BUG_HUNT.search(data) and not is_other:
                code = own
            if code in dealt:
                upload = row.student.uploads.get(entry.parts[0], 0)
                found[code].append(Candidate(entry, data, upload))
                row.choice.claim(entry.path)
    for code, files in found.items():
        found[code] = [
            x for x in files if x.text.split() != dealt[code].text.encode().split()
        ] or files
    return found


def verdict_on(dealt: Dealt, text: str, result: Result) -> dict[str, Any]:
    if not result.report or (not result.is_graded and result.report["passed"] is None):
        return {"doubt": result.failure or "It uses something that the simulator cannot run."}
    is_fixed = bool(result.report["passed"])
    is_right, remark = mark_line(dealt.hunt, text, is_fixed)
    return {"is_fixed": is_fixed, "is_line_right": is_right, "remark": remark}


class HuntPart(Part):
    name = "hunt"
    title = "Bug hunt"
    template = "hunt_feedback.html"
    is_personal = True

    def is_on(self, run: LabRun) -> bool:
        return bool(run.settings.text("hunt", "dealt"))

    def collect(self, run: LabRun, row: Row) -> None:
        record, roster = handed_out(run)
        place = roster.find(row.student)
        own = "" if place is None else record.dealt[place].code
        facts = row.facts[self.name] = {}
        for code, files in hunt_files(row, record, own).items():
            best = latest(files, run.lab)
            if len(best) > 1:
                paths = listed([each.entry.path for each in best])
                facts[code] = {"doubt": f"Several different files could be meant: {paths}."}
            else:
                key = run.store.keep({record.file_name: best[0].text})
                facts[code] = {"key": key, "path": best[0].entry.path}

    def grade(self, run: LabRun, grader: Grader, scratch: Path) -> None:
        record, _ = handed_out(run)
        record.save(run.store.private / RECORD)  # A later run may have no more than this folder.
        by_code = {each.code: each for each in record.dealt}
        by_kernel = defaultdict(list)
        for row in run.rows:
            for code, facts in row.facts.get(self.name, {}).items():
                if "key" in facts:
                    dealt = by_code[code]
                    by_kernel[dealt.hunt.working, str(dealt.hidden)].append((dealt, facts))
        print(f"Hunts: {sum(map(len, by_kernel.values()))} handed in", flush=True)
        build_tools("hunt-tools", run.options.build)
        for same in by_kernel.values():
            of_kernel = grader_for(same[0][0], record, run, grader)
            grade_fixes(
                run, of_kernel, {x["key"]: run.store.kept(x["key"]) for _, x in same}, scratch
            )
            for dealt, facts in same:
                text = run.store.kept(facts["key"])[record.file_name].decode(errors="replace")
                result = of_kernel.stored(facts["key"]) or Result()
                facts.update(verdict_on(dealt, text, result))
                shown = {"file": text[:MAX_SHOWN], "findings": findings_in(result.text)[:MAX_SHOWN]}
                facts["shown"] = run.store.keep({name: x.encode() for name, x in shown.items()})

    def mark(self, run: LabRun) -> None:
        for_line, for_fix = (run.settings.number("hunt", x) for x in ("line_points", "fix_points"))
        is_graded = (run.store.private / RECORD).exists()
        if not is_graded:
            run.notes.append("Its hunts are not graded yet. Run it again with its download.")
        record = (
            read_record(run.store.private / RECORD, run.lab.number) if is_graded else Record(0, "")
        )
        roster = record.roster()
        places = {row: roster.find(row.student) for row in run.rows}
        own = {row: record.dealt[place] for row, place in places.items() if place is not None}
        teams = defaultdict(list)
        for row in [*run.rows, *run.group_rows]:
            teams[row.student.group or row].append(row)
        for row in run.rows:
            mark = row.marks[self.name] = Mark(0, for_line + for_fix)
            team = teams[row.student.group or row]
            if row not in own:
                if row.choice.status != "missing":
                    mark.points = None
                    row.concerns += ["Was dealt no hunt under this name."] if is_graded else []
                continue
            theirs = {own[member].code for member in team if member in own}
            owners = [x for x in record.dealt if x.code in {*row.facts.get(self.name, {})} - theirs]
            if owners:
                row.concerns.append(
                    f"Handed in the hunt of {listed([x.student.name for x in owners])}."
                )
            found = (each.facts.get(self.name, {}).get(own[row].code) for each in [row, *team])
            facts: dict[str, Any] = next(filter(None, found), {})
            mark.details = {**facts, "hunt": own[row].hunt, "has_others": bool(owners)}
            if "doubt" in facts:
                mark.points = None
                row.concerns.append(f"The hunt has no score. {facts['doubt']}")
            elif facts:
                points = for_line * facts["is_line_right"], for_fix * facts["is_fixed"]
                mark.points = sum(points)
                mark.details.update(points=points, most=(for_line, for_fix))
                mark.details["shown"] = run.store.kept(facts["shown"])
