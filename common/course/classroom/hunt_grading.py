"""Has the hunts' grader judge the fixes, in the same sandbox as a lab's submissions."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from bughunt.checker import rubric_for
from classroom import RefusalError
from classroom.equipment import make_sandbox
from classroom.grading import Grader, Job, Result, do_jobs
from classroom.hunt_record import Dealt, Record
from classroom.lab import Lab
from classroom.part import LabRun


def grader_for(dealt: Dealt, record: Record, run: LabRun, of_lab: Grader) -> Grader:
    hunt, build = dealt.hunt, run.options.build
    tools = build / "hunt"
    objects = [Path(word) for word in (tools / "objects").read_text(encoding="utf-8").split()]
    options = Namespace(**{**vars(run.options), "api": "cuda", "objects": objects})
    lab = Lab(hunt.number, Path("hunts"), record.file_name, (), frozenset())
    sandbox = make_sandbox(options, lab, run.settings)
    sandbox.for_build += [tools / "warden", tools / f"lab{hunt.number}.sh"]
    sandbox.for_run.append(tools / "warden")
    sandbox.hidden += filter(None, [run.settings.path("hunt", "dealt")])
    grader = replace(
        of_lab,
        lab=lab,
        tools=tools.resolve(),
        rubric=rubric_for(hunt.number, dealt.hidden, record.seed),
        seed="",
        device="sim",
        sandbox=sandbox,
        reference=hunt.working.encode(),
    )
    fingerprint = grader.fingerprint(build, run.settings.text("sandbox", "visible"))
    return replace(grader, results=run.store.private / "hunt_results" / fingerprint)


def grade_fixes(
    run: LabRun, grader: Grader, work: dict[str, Mapping[str, bytes]], scratch: Path
) -> None:
    """The files are all of one kernel. What was graded before stands."""
    work = {key: x for key, x in work.items() if not (grader.stored(key) or Result()).is_graded}
    if not work:
        return
    working = grader.grade({grader.lab.file: grader.reference}, scratch)
    if not (working.report and working.report["passed"]):
        raise RefusalError(
            f"{working.failure or working.text}\nA hunt's kernel does not pass here even without "
            "its bug, so no hunt is graded. Check the settings' [limits], and whether its spec in "
            "hunts/harness/specs has been changed since the hunts were dealt."
        )
    jobs = [Job(grader, key, files) for key, files in work.items()]
    for _ in do_jobs(jobs, int(run.options.workers or grader.workers), scratch):
        pass
