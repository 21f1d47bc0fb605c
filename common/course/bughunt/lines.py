"""Reads the line that a student names, and decides whether it is the bug's."""

from __future__ import annotations

import re

from bughunt.hunt import Hunt

ANSWER = re.compile(r"line with the bug *:(.*)", re.I)
# A colon, a bracket or // starts a remark, as in `31: 0 should be 1`, and so ends the list.
NUMBERS = re.compile(r"\D*(\d{1,9}(?:(?:(?!//)[^\w:(]|or|and|to)+\d{1,9})*)")
COMMENT_OR_TOKEN = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)|(\w+|\S)", re.S)
MAX_ADDED_TOKENS = 40  # Enough for a new statement or a guard, and too few for a new kernel.


def named_lines(text: str) -> list[int]:
    """An answer has exactly one. A remark may follow it, as in `31, since i < 32 is meant`."""
    lists = map(NUMBERS.match, ANSWER.findall(text))
    return sorted({int(number) for x in lists if x for number in re.findall(r"\d+", x[1])})


def statement_at(lines: dict[int, str], number: int) -> range:
    """All the lines of a statement that is wrapped, or has a #pragma before it."""

    def goes_on(at: int) -> bool:
        line = lines.get(at, "")
        return line.startswith((" ", "#pragma")) and not line.endswith((";", "{", "}"))

    first = last = number
    while goes_on(first - 1):
        first -= 1
    while goes_on(last):
        last += 1
    return range(first, last + 1)


def bug_lines(hunt: Hunt) -> set[int]:
    """Around a missing line, they reach past a closing brace to the statement before it."""
    lines, first = hunt.lines, hunt.line
    if not hunt.wrong:
        first -= 1
        while lines[first].strip() == "}":
            first -= 1
    return set(range(statement_at(lines, first).start, statement_at(lines, hunt.line).stop))


def tokens(text: str) -> list[str]:
    return [token for token in COMMENT_OR_TOKEN.findall(text) if token]


def is_changed_only_at(hunt: Hunt, number: int, text: str) -> bool:
    """Whether the file is the hunt with a small edit in or beside that statement, and no other.

    Comments and layout do not count, so the student may have reformatted it.
    """
    lines = hunt.lines
    if not tokens(lines.get(number, "")):
        return False
    statement = statement_at(lines, number)
    before = tokens("\n".join(line for n, line in lines.items() if n < statement.start))
    after = tokens("\n".join(line for n, line in lines.items() if n >= statement.stop))
    handed_out, theirs = tokens("\n".join(lines.values())), tokens(text)
    return (
        theirs != handed_out
        and len(before) + len(after) <= len(theirs) <= len(handed_out) + MAX_ADDED_TOKENS
        and theirs[: len(before)] == before
        and theirs[len(theirs) - len(after) :] == after
    )


def mark_line(hunt: Hunt, text: str, is_fixed: bool) -> tuple[bool, str]:
    """Whether the named line is right, and that in words."""
    named = named_lines(text)
    if not named:
        return False, 'No line is named after "Line with the bug:".'
    if set(named) <= bug_lines(hunt):
        return True, f"Line {named[0]} is right."
    if len(named) > 1:
        return False, f"{len(named)} lines are named, and only one may be."
    if is_fixed and is_changed_only_at(hunt, named[0], text):
        return True, f"Line {named[0]} counts, since your edit there alone fixes the bug."
    return False, f"Line {named[0]} is not where the bug is."
