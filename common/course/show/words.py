"""Small helpers for wording captions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

SHARES = {1: "all", 2: "half", 4: "a quarter", 8: "an eighth"}


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def share(part: int, whole: int) -> str:
    """As in "an eighth", or "37%". It is never rounded to all or to nothing."""
    if part and whole % part == 0 and whole // part in SHARES:
        return SHARES[whole // part]
    return f"{min(max(round(100 * part / whole), 1 if part else 0), 99)}%"


def spans(noun: str, numbers: Iterable[int]) -> str:
    """As in "rows 3 and 16 to 31". Of many runs it gives only the count and the ends."""
    ordered = sorted(set(numbers))
    runs: list[list[int]] = []
    for number in ordered:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    if len(runs) > 3:
        return f"{counted(len(ordered), noun)} between {ordered[0]} and {ordered[-1]}"
    texts = [str(first) if first == last else f"{first} to {last}" for first, last in runs]
    return f"{noun}{'s' if len(ordered) > 1 else ''} {listed(texts)}"


def extent(sides: list[int], noun: str) -> str:
    used = sides[: 3 if sides[2] > 1 else 2 if sides[1] > 1 else 1]
    return counted(used[0], noun) if len(used) == 1 else f"{' x '.join(map(str, used))} {noun}s"


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
