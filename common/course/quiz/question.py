"""A question, a quiz, and the reading of an answer."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

LETTERS = "ABCD"
MAX_WARP = 31
NUMBER = re.compile(
    r"([0-9]{1,3}(?:,[0-9]{3}){1,4}|[0-9]{1,15})"
    r"(?:[ -]*(?:block|thread|sector|way|byte|element|time)s?)?"
)
FORMS = {
    "number": "a whole number",
    "warps": 'warps\' numbers, as in "2 5" or "0-3", or "none"',
    "choice": "a letter",
}


@dataclass
class Question:
    kind: str
    text: str
    answer: str  # as read() gives it
    explanation: list[str]  # paragraphs; one that starts with a space is a row of a table
    code: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    form: str = "number"
    subject: str = ""  # Two questions on one subject would give each other away.

    def read(self, given: str) -> str | None:
        """An answer in its one spelling, or None if it is not of this question's form."""
        text = unicodedata.normalize("NFKC", given).strip().rstrip(".").lower()
        if self.form == "choice":
            letter = text.strip("()").upper()
            return letter if letter in list(LETTERS[: len(self.options)]) else None
        if self.form == "warps":
            return read_warps(text)
        match = NUMBER.fullmatch(text)
        return str(int(match[1].replace(",", ""))) if match else None


def warps_text(warps: list[int]) -> str:
    return " ".join(map(str, sorted(set(warps)))) or "none"


def read_warps(text: str) -> str | None:
    if text == "none":
        return text
    warps: list[int] = []
    text = re.sub(r"\s*(-|\u2013|to)\s*", "-", re.sub(r"warps?|and|,", " ", text))
    for word in text.split():
        match = re.fullmatch(r"([0-9]{1,2})(?:-([0-9]{1,2}))?", word)
        if not match or not int(match[1]) <= int(match[2] or match[1]) <= MAX_WARP:
            return None
        warps += range(int(match[1]), int(match[2] or match[1]) + 1)
    return warps_text(warps) if warps else None


@dataclass
class Quiz:
    lab: int
    title: str
    student: str
    file: str
    sizes: str
    setting: list[str]  # what every question takes for granted
    notes: list[str]  # on what is not asked, and why
    questions: list[Question]
    listings: dict[str, list[str]]  # by file

    @staticmethod
    def of(fields: Any) -> Quiz:
        """From what dataclasses.asdict gave."""
        return Quiz(**{**fields, "questions": [Question(**x) for x in fields["questions"]]})
