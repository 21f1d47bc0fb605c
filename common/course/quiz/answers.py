"""Reads answers from a file: one a line, in order or with their questions' numbers."""

from __future__ import annotations

import codecs
import re
from typing import BinaryIO

from quiz import QuizError
from quiz.question import FORMS, Question
from quiz.source import printable

MAX_BYTES = 1 << 16
SKIPS = ("?", "-")
NUMBERED = re.compile(r"[Qq]?([0-9]{1,2})(?:\s*[:)]\s*|\.\s+)(.*)")


def read_answers(file: BinaryIO, name: str, questions: list[Question]) -> list[str | None] | None:
    """None for a question that is skipped, and in place of them all if there is no line."""
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise QuizError(f"{name} is over 64 KB, which is too long for answers. Nothing is marked.")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    given: dict[int, str | None] = {}
    number = 0
    for place, line in enumerate(text.splitlines(), 1):
        line = line.partition("#")[0].strip()
        if not line:
            continue
        match = NUMBERED.fullmatch(line)
        number, line = (int(match[1]), match[2]) if match else (number + 1, line)
        where = f"{name}, line {place}"
        if not 1 <= number <= len(questions) or number in given:
            fault = "is answered twice" if number in given else f"is not among the {len(questions)}"
            raise QuizError(f"{where}: question {number} {fault}. Nothing is marked.")
        question = questions[number - 1]
        given[number] = question.read(line)
        if given[number] is None and line not in (*SKIPS, ""):
            raise QuizError(
                f'{where}: question {number} takes {FORMS[question.form]}, and "'
                f'{printable(line[:40])}" is not that. Put ? to skip it. Nothing is marked.'
            )
    return [given.get(n) for n in range(1, len(questions) + 1)] if given else None
