"""Makes a student's quiz, and then asks it, marks a file of answers, or writes it out to print."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from quiz import QuizError, sheet, terminal
from quiz.answers import read_answers
from quiz.compose import compose, read_kinds
from quiz.question import Quiz
from quiz.source import printable, read_source
from quiz.workshop import Workshop
from student.identity import student_id


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="quiz", description=__doc__)
    parser.add_argument("--lab", type=int, required=True)
    for name in ("file", "rubric", "gpu", "grader", "folder"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--tools", type=Path, nargs="*", default=[], help="that a quiz depends on")
    for name in ("header", "student", "secret", "answers", "sheet", "json", "skip"):
        parser.add_argument(f"--{name}", default="")

    return parser.parse_args()


def make_quiz(options: argparse.Namespace) -> Quiz:
    """The last one is kept, so that reading the questions and answering them compile only once."""
    source, student = read_source(options.file, options.header), student_id(options.student)
    tools = [options.grader, options.rubric, options.gpu, *options.tools]
    tools += sorted(Path(__file__).parent.glob("*.py"))
    skipped = read_kinds(options.skip, "SKIP=")
    inputs = [student, options.secret, skipped, source.files]
    key = hashlib.sha256(ascii([inputs, [(x, x.stat().st_mtime_ns) for x in tools]]).encode())
    kept = options.folder / f"lab{options.lab}.{key.hexdigest()[:32]}.json"
    if kept.exists():
        return Quiz.of(json.loads(kept.read_bytes()))

    wait = "" if "faster" in skipped else ", and timing edits of it. That can take a minute"
    print(f"Running {printable(source.main)} on the simulator{wait}.", file=sys.stderr, flush=True)
    options.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.folder) as name:
        scratch = Path(name)
        workshop = Workshop(
            grader=options.grader,
            lab=options.lab,
            rubric=options.rubric,
            gpu=options.gpu,
            file=options.file,
            edits=scratch,
            scratch=scratch,
            environment=dict(os.environ),
        )
        quiz = compose(workshop, source, student, options.secret, skipped)
        for old in options.folder.glob(f"lab{options.lab}.*.json"):
            old.unlink(missing_ok=True)
        (scratch / "quiz.json").write_text(json.dumps(asdict(quiz)))
        (scratch / "quiz.json").replace(kept)
    return quiz


def write_sheet(quiz: Quiz, folder: Path) -> None:
    pages = {folder / "sheet.html": sheet.sheet_of(quiz), folder / "key.html": sheet.key_of(quiz)}
    for path in pages:
        if path.exists() and not path.read_bytes().startswith(sheet.MARK.encode()):
            raise QuizError(f"{path} exists, and is no quiz. Give SHEET= another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    print("Print these from a browser:")
    for path, article in pages.items():
        path.write_bytes(b"".join(sheet.page(f"Lab {quiz.lab}: {path.stem}", [article])))
        print(f"  {path.resolve().as_uri()}")


def ask(quiz: Quiz, answers: str) -> list[str | None]:
    if not answers and os.isatty(0):
        terminal.print_heading(quiz)
        return terminal.sit(quiz, terminal.prompt)
    with open(Path(answers).expanduser() if answers else 0, "rb") as file:
        given = read_answers(file, answers or "Standard input", quiz.questions)
    terminal.print_heading(quiz)
    if given is not None:
        return terminal.sit(quiz, lambda number, _: given[number - 1])
    for number, question in enumerate(quiz.questions, 1):
        terminal.print_question(number, question)
    print("\nNothing is marked. Write one answer a line in a file, and add ANSWERS= with its name.")
    return []


def main() -> None:
    options = read_options()
    if options.answers and not Path(options.answers).expanduser().exists():
        raise QuizError(f"ANSWERS={options.answers} names no file.")
    if options.json:  # An old report must not pass for this one.
        Path(options.json).write_bytes(b"")
    quiz = make_quiz(options)
    if options.sheet:
        write_sheet(quiz, Path(options.sheet).expanduser())
    given = [] if options.sheet else ask(quiz, options.answers)
    if options.json:
        report = terminal.report_of(quiz, given, has_key=bool(options.sheet))
        Path(options.json).write_text(json.dumps(report, indent=2) + "\n")


if __name__ == "__main__":
    try:
        main()
    except QuizError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Could not use {error.filename or 'the terminal'}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit(130)
