"""The handouts' written questions, the file that a student answers them in, and reading it back.

Students run this with nothing but Python, so it knows only the form that docs/writing-a-lab.md asks
of a handout: a numbered list under the heading "Questions".
"""

from __future__ import annotations

import re
import textwrap
from functools import lru_cache
from pathlib import Path

TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".tex", ".rst")
PAGE_SUFFIXES = (".html", ".htm")  # An LMS's text box comes as one.
OTHER_SUFFIXES = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages", ".ipynb")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".heic")
ANSWER_SUFFIXES = TEXT_SUFFIXES + PAGE_SUFFIXES + OTHER_SUFFIXES + PICTURE_SUFFIXES

INSTRUCTION = "Write each answer below its question, and keep the headings."
# How people start an answer, from the surest to the least sure.
STARTS = [
    re.compile(rf"^{start}(\d\d?)(?![\d]|[.,]\d){end}", re.I | re.M)
    for start, end in (
        (r"#+ *(?:(?:question|answer|q) *)?", r"[.:)]* *"),
        (r"[*_]*(?:question|answer|q) *#?", r"(?:[*_.:)]+| +-| *$)[*_ ]*"),
        (r" ?[*_(]*", r"[.:)][*_]*(?: +|$)"),
    )
]


@lru_cache(maxsize=32)  # make class asks for every student.
def numbered_questions(page: Path) -> list[str]:
    """The items under "Questions", as Markdown. In a walk-through they are the model answers."""
    text = page.read_text(encoding="utf-8-sig") if page.is_file() else ""
    section = re.search(r"^#+ Questions *\n(.*?)(?=^#+ |\Z)", text, re.M | re.S)
    items = re.findall(r"^(\d+[.)] )(.*\n?(?:(?: .*)?\n)*)", section[1] if section else "", re.M)
    return [textwrap.dedent(" " * len(mark) + item).strip() for mark, item in items]


def title(lab: int) -> str:
    return f"# Lab {lab}: written answers"


def template(lab: int, questions: list[str]) -> str:
    parts = [f"{title(lab)}\n\n{INSTRUCTION}\n"]
    for number, question in enumerate(questions, 1):
        quoted = textwrap.indent(question, "> ", lambda _: True)
        parts.append(f"## Question {number}\n\n{quoted}\n\n\n")
    return "\n".join(parts)


def without_template(text: str, lab: int, questions: list[str]) -> str:
    ours = {line.strip() for line in template(lab, questions).splitlines() if line[:2] != "##"}
    ours -= {"", ">"}
    return "\n".join(line for line in text.splitlines() if line.strip() not in ours)


def split_answers(text: str, lab: int, questions: list[str]) -> dict[int, str]:
    """By the question's number. Under 0 is what comes first, or all if the numbering is unclear."""
    text = without_template(text, lab, questions)
    pieces = ["0", text]
    for pattern in STARTS:
        numbers = [int(each) for each in pattern.findall(text)]
        if numbers and numbers == sorted(set(numbers) & set(range(1, len(questions) + 1))):
            pieces = ["0", *pattern.split(text)]
        if numbers:
            break
    return {
        int(x): answer.strip() for x, answer in zip(pieces[::2], pieces[1::2]) if answer.strip()
    }
