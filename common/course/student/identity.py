"""A student's id, and the choices that are drawn from it for a quiz or a bug hunt."""

from __future__ import annotations

import getpass
import hashlib
import json
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def student_id(given: str | None) -> str:
    """STUDENT=, or else the login name. Case, outer spaces and Unicode's forms do not count."""
    try:
        name = (given or "").strip() or getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        raise SystemExit("This account has no login name. Add STUDENT= with your id.") from None
    return unicodedata.normalize("NFC", name.casefold())


class Draws:
    """Random choices from SHA-256, since those of `random` may change with Python's version."""

    def __init__(self, key: bytes) -> None:
        self._state = key

    def below(self, count: int) -> int:
        self._state = hashlib.sha256(self._state).digest()
        return int.from_bytes(hashlib.sha256(b"draw" + self._state).digest(), "big") % count

    def between(self, least: int, most: int) -> int:
        """Both ends are included."""
        return least + self.below(most - least + 1)

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.below(1 << 64))


def draws(student: str, *purpose: str, secret: str = "") -> Draws:
    """The same arguments give the same draws, and any other purpose or secret unrelated ones."""
    return Draws(json.dumps([student_id(student), secret, *purpose]).encode())
