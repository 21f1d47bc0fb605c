"""A quiz as text: asks, marks and explains."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from typing import Any

from quiz.answers import SKIPS
from quiz.question import FORMS, LETTERS, Question, Quiz

WIDTH = 100


def say(text: str, first: str = "   ", rest: str = "   ") -> None:
    if text.startswith(" "):  # a row of a table, or code
        print(rest + text)
    else:
        print(
            textwrap.fill(
                text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
            )
        )


def print_heading(quiz: Quiz) -> None:
    print(f"Quiz on lab {quiz.lab}, {quiz.title}, for {quiz.student}")
    for paragraph in [f"Keep {quiz.file} open. {quiz.setting[0]}", *quiz.setting[1:], *quiz.notes]:
        print()
        say(paragraph, "", "")


def print_question(number: int, question: Question) -> None:
    print()
    say(question.text, f"{number}.".ljust(3) if number < 10 else f"{number}. ")
    for line in question.code:
        print(f"   {line}")
    for letter, option in zip(LETTERS, question.options):
        say(option, f"     {letter}) ", " " * 8)


def print_mark(question: Question, given: str | None) -> None:
    if given == question.answer:
        say(f"Right: {given}.")
    else:
        say(f"{f'Wrong: not {given}' if given else 'Skipped'}. The answer is {question.answer}.")
    for paragraph in question.explanation:
        say(paragraph)


def prompt(_: int, question: Question) -> str | None:
    """Raises EOFError when the student ends the input."""
    while True:
        line = input(f"   Give {FORMS[question.form]}, or ? to skip: ").strip()
        if line in SKIPS or question.read(line):
            return question.read(line)


def sit(quiz: Quiz, answer: Callable[[int, Question], str | None]) -> list[str | None]:
    """The answers that were given. Questions after the input's end are not given away."""
    given: list[str | None] = []
    for number, question in enumerate(quiz.questions, 1):
        print_question(number, question)
        try:
            given.append(answer(number, question))
        except EOFError:
            print()
            break
        print_mark(question, given[-1])
    right = sum(each == question.answer for each, question in zip(given, quiz.questions))
    print(f"\n{right} of {len(quiz.questions)} right. A quiz changes no grade.")
    return given


def report_of(quiz: Quiz, given: list[str | None], has_key: bool) -> dict[str, Any]:
    """A question has its key once it is answered or skipped, or if all have."""
    questions = []
    for i, each in enumerate(quiz.questions):
        entry = {
            "number": i + 1,
            **{x: getattr(each, x) for x in ("kind", "text", "code", "options", "form")},
        }
        if i < len(given):
            entry.update(given=given[i], correct=given[i] == each.answer)
        if i < len(given) or has_key:
            entry.update(answer=each.answer, explanation=each.explanation)
        questions.append(entry)
    return {
        "format": 1,
        **{x: getattr(quiz, x) for x in ("lab", "student", "file", "sizes", "setting", "notes")},
        "score": sum(bool(each.get("correct")) for each in questions) if given else None,
        "max_score": len(questions),
        "questions": questions,
    }
