"""A quiz sheet for each student, on the file that was graded, and the keys. They carry no points.

They are made last, since only then does each member of a group have the group's file. Each is kept,
so that a later run prints the same sheets.
"""

from __future__ import annotations

import json
import secrets
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, replace
from multiprocessing.pool import ThreadPool
from pathlib import Path

from tqdm import tqdm

from classroom import RefusalError
from classroom.equipment import build_tools
from classroom.grading import Grader, write_files
from classroom.part import LabRun, Part
from classroom.rows import Row
from classroom.store import Staged, digest_of, write_whole
from quiz import QuizError, sheet
from quiz.compose import compose, read_kinds
from quiz.question import Quiz
from quiz.source import Source, safe_name
from quiz.workshop import Workshop


class Order:
    """What the settings ask for."""

    def __init__(self, run: LabRun) -> None:
        # With no secret, a student's own make quiz would show the key to their sheet.
        drawn = run.store.state.setdefault("quiz_secret", secrets.token_hex(8))
        self.secret = run.settings.text("quiz", "secret") or drawn
        self.folder = run.store.private / "quizzes"
        name = run.settings.text("quiz", "gpu") or "h100"
        gpus = {path.stem: path for path in sorted(Path("data/gpus").glob("*.ini"))}
        if name not in gpus:
            raise RefusalError(f'gpu in [quiz] is "{name}". Try one of: {", ".join(gpus)}.')
        self.gpu = gpus[name]
        try:
            self.skipped = read_kinds(run.settings.text("quiz", "skip"), "skip in [quiz]")
        except QuizError as error:
            raise RefusalError(str(error)) from error

    def path(self, row: Row) -> Path:
        inputs = [row.choice.digest, id_of(row), self.secret, self.gpu.stem, self.skipped]
        return self.folder / f"{digest_of(json.dumps(inputs).encode())}.json"


def id_of(row: Row) -> str:
    return row.student.id or row.student.name


def quiz_in_sandbox(grader: Grader, order: Order, files: Mapping[str, bytes], student: str) -> Quiz:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        source = scratch / "source"
        write_files(source, files)
        # The sandbox sees only the source's folder, so the edits and the GPU's file lie in it.
        edits = Path(tempfile.mkdtemp(dir=source))
        (edits / order.gpu.name).write_bytes(order.gpu.read_bytes())
        (scratch / "rubric.json").write_bytes(grader.rubric)
        (scratch / "sandbox.json").write_text(json.dumps(grader.describe_sandbox(scratch, source)))
        workshop = Workshop(
            grader=grader.tools / "quiz-grader",
            lab=grader.lab.number,
            rubric=scratch / "rubric.json",
            gpu=edits / order.gpu.name,
            file=source / grader.lab.file,
            edits=edits,
            scratch=scratch,
            environment=grader.sandbox.environment("sim", scratch),
            workers=1,
            sandbox=scratch / "sandbox.json",
        )
        texts = Source(grader.lab.file, {safe_name(each): files[each] for each in files})
        return compose(workshop, texts, student, order.secret, order.skipped)


def equip(run: LabRun, grader: Grader) -> Grader:
    build_tools("quiz-tools", run.options.build)
    for_run = [*grader.sandbox.for_run, run.options.simulator.with_name("timing-model.so")]
    return replace(grader, device="sim", sandbox=replace(grader.sandbox, for_run=for_run))


def make_quizzes(run: LabRun, grader: Grader, order: Order, rows: list[Row]) -> None:
    def make_one(row: Row) -> None:
        why = order.path(row).with_suffix(".txt")
        try:
            quiz = quiz_in_sandbox(grader, order, row.choice.files, id_of(row))
            write_whole(order.path(row), json.dumps(asdict(quiz)).encode())
        except QuizError as error:
            write_whole(why, str(error).encode(errors="replace"))
        except Exception as error:  # The submission can write its own trace, and must stop no one.
            write_whole(why, f"Its run could not be read: {error!a}"[:500].encode())

    workers = int(run.options.workers or grader.workers)
    print(f"Quizzes: {len(rows)} to make", flush=True)
    with ThreadPool(workers) as pool:
        for _ in tqdm(pool.imap_unordered(make_one, rows), total=len(rows), disable=None):
            pass


def articles(order: Order, rows: list[Row], draw: Callable[[Quiz, str], str]) -> Iterator[str]:
    for row in rows:
        name = row.student.name + (f" ({row.student.id})" if row.student.id else "")
        yield draw(Quiz.of(json.loads(order.path(row).read_bytes())), name)


class Quizzes(Part):
    name = "quiz"
    title = "Quiz"

    def __init__(self) -> None:
        self.graders: dict[int, Grader] = {}  # of the labs that this run has graded

    def is_on(self, run: LabRun) -> bool:
        return run.settings.number("quiz", "sheets") > 0

    def collect(self, run: LabRun, row: Row) -> None:
        Order(run)  # A slip in the settings is refused before anything is graded.

    def grade(self, run: LabRun, grader: Grader, scratch: Path) -> None:
        self.graders[run.lab.number] = grader

    def publish(self, run: LabRun, out: Staged) -> None:
        if not run.lab.file.endswith(".cu"):
            run.notes.append("This lab has no quiz sheets, since the simulator runs only CUDA.")
            return
        order = Order(run)
        rows = [row for row in run.rows if row.choice.files]
        grader = self.graders.get(run.lab.number)
        if grader and (wanted := [row for row in rows if not order.path(row).exists()]):
            make_quizzes(run, equip(run, grader), order, wanted)
        made = [row for row in rows if order.path(row).exists()]
        unmade = 0
        for row in (each for each in rows if each not in made):
            why = order.path(row).with_suffix(".txt")
            if why.exists():
                run.notes.append(f"{row.student.name} has no quiz. {why.read_text('utf-8')}")
            else:
                unmade += 1
        if unmade:
            run.notes.append(
                f"Quiz sheets are missing for {unmade} of the students. To make them, run make "
                f"class with LAB={run.lab.number} and its submissions."
            )
        for name, draw in (("sheets", sheet.sheet_of), ("keys", sheet.key_of)) if made else ():
            with out.path(f"quiz_{name}.html").open("wb") as file:
                file.writelines(
                    sheet.page(f"{run.title}: quiz {name}", articles(order, made, draw))
                )
