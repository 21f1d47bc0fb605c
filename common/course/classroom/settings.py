"""The course's settings, from an INI file. docs/instructor/settings.md describes each.

[late] holds for every lab, and [lab 3 late] for one. [lab 3] is short for [lab 3 course].
"""

from __future__ import annotations

import configparser
import io
import re
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from pathlib import Path

from classroom import RefusalError
from classroom.download import plain
from classroom.override import read_override
from classroom.text_file import read_text
from classroom.times import read_time, read_zone

# Each has its default, its least and its greatest value.
NUMBERS: dict[str, dict[str, tuple[float, float, float]]] = {
    "course": {"format": (1, 1, 1), "weight": (1, 0, 10000), "behind_below": (60, 0, 100)},
    "late": {
        "percent": (0, 0, 100),
        "percent_per_day": (0, 0, 100),
        "at_most": (100, 0, 100),
        "grace_minutes": (0, 0, 10080),
        "free_days": (0, 0, 1000),
        "free_days_per_lab": (1000, 0, 1000),
    },
    "limits": {
        "memory_mb": (2048, 256, 1 << 20),
        "processes": (128, 16, 4096),
        "disk_mb": (256, 64, 1 << 16),
    },
    "speed": {"points": (0, 0, 1000), "target": (1, 0.01, 1000), "seconds": (300, 1, 3600)},
    "similarity": {"percent": (70, 1, 100)},
    "hunt": {"line_points": (5, 0, 1000), "fix_points": (10, 0, 1000)},
    "quiz": {"sheets": (0, 0, 1)},
}
TEXTS = {
    "course": [
        *("title", "missing", "time_zone", "deadline"),
        *("submissions", "rubric", "gradebook", "column", "groups"),
    ],
    "hunt": ["dealt"],
    "quiz": ["secret", "skip", "gpu"],
    "sandbox": ["visible"],
    "slurm": ["options"],
    "speed": ["sizes"],
    "written": ["points"],
}
# In these sections a line starts with a student or a group. Some concern one lab's submission,
# some the whole term, and the rest may do either.
OF_ONE_LAB = ["days late", "files", "overrides", "submitters"]
OF_THE_TERM = ["free days", "dropped", "same student"]
BY_STUDENT = [*OF_ONE_LAB, *OF_THE_TERM, "extensions", "groups"]
SECTION = re.compile(r"(?:lab[ _-]*(\d{1,4})\b[ :.,]*)?(.*)", re.S)
NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")


@dataclass
class Settings:
    values: dict[str, dict[str, str]] = field(default_factory=dict)
    labs: dict[int, dict[str, dict[str, str]]] = field(default_factory=dict)
    file: Path | None = None
    source: str = ""  # the file's text
    lab: int | None = None  # whose own values come first
    spelled: dict[str, str] = field(default_factory=dict)  # each name as the file has it

    def for_lab(self, lab: int) -> Settings:
        return replace(self, lab=lab)

    def own(self, section: str) -> dict[str, str]:
        """The lines that are for this lab alone."""
        return {} if self.lab is None else self.labs.get(self.lab, {}).get(section, {})

    def section(self, section: str) -> dict[str, str]:
        return {**self.values.get(section, {}), **self.own(section)}

    def text(self, section: str, name: str) -> str:
        return self.own(section).get(name, self.values.get(section, {}).get(name, ""))

    def number(self, section: str, name: str) -> float:
        return float(self.text(section, name) or NUMBERS[section][name][0])

    def path(self, section: str, name: str) -> Path | None:
        """From the folder of the settings file."""
        text = self.text(section, name).strip('"')
        return self.file.parent / Path(text).expanduser() if text and self.file else None

    def of_student(self, section: str, *names: str) -> str:
        """The line for any of the student's names and ids. The last that has one counts."""
        return next(filter(None, (self.text(section, plain(x)) for x in reversed(names))), "")

    @property
    def zone(self) -> tzinfo | None:
        name = self.text("course", "time_zone")
        return read_zone(name, f"{self.file}: time_zone") if name else None

    @property
    def deadline(self) -> datetime | None:
        text = self.text("course", "deadline")
        return read_time(text, self.zone, f"{self.file}: the deadline") if text else None

    @property
    def lines_of_one_lab(self) -> list[str]:
        """What in it can hold for only one lab, and does not say which."""
        found = [f"[{section}]" for section in OF_ONE_LAB if self.values.get(section)]
        return found + ["the deadline"] * bool(self.values.get("course", {}).get("deadline"))

    @property
    def is_for_a_term(self) -> bool:
        """Whether it has what the settings of a single lab never had."""
        sections = {*self.values} & {*BY_STUDENT, "written"} - {"days late", "files"}
        return bool(self.labs or sections or self.text("course", "groups"))


def check_number(where: str, text: str, least: float, most: float) -> None:
    if not NUMBER.fullmatch(text) or not least <= float(text) <= most:
        wanted = f"{least}" if least == most else f"a plain number from {least} to {most}"
        raise RefusalError(f'{where} is "{text}". It must be {wanted}.')


def check(settings: Settings, where: str, section: str, name: str, text: str) -> None:
    known = [*NUMBERS.get(section, {}), *TEXTS.get(section, [])]
    if settings.lab is not None and (section in OF_THE_TERM or name == "free_days"):
        raise RefusalError(f"{where} concerns the whole term. Put it under [{section}].")
    if section in ("days late", "free days") or (section == "extensions" and "-" not in text):
        check_number(where, text, 0, 1000)
    elif section == "extensions" or (text and (section, name) == ("course", "deadline")):
        read_time(text, settings.zone, where)
    elif section == "overrides":
        read_override(text, where)
    elif section not in BY_STUDENT and name not in known:
        homes = [each for each, names in (*NUMBERS.items(), *TEXTS.items()) if name in names]
        lab = "" if settings.lab is None else f"lab {settings.lab} "
        advice = f"Put it under [{lab}{homes[0]}]" if homes else f"Try one of: {', '.join(known)}"
        raise RefusalError(f"{where} is no setting there. {advice}.")
    elif name in NUMBERS.get(section, {}):
        check_number(where, text, *NUMBERS[section][name][1:])
    elif (section, name) == ("course", "missing") and text not in ("blank", "zero"):
        raise RefusalError(f'{where} is "{text}". It must be blank or zero.')
    elif text and (section, name) == ("course", "time_zone"):
        read_zone(text, where)


def parse(source: str, path: Path, comments: list[str]) -> configparser.ConfigParser:
    parser = configparser.ConfigParser(
        delimiters="=", inline_comment_prefixes=comments, interpolation=None, default_section=""
    )
    parser.optionxform = str  # type: ignore[assignment,method-assign]
    try:
        # Without the indentation, which would join a line to the one before.
        parser.read_file((line.lstrip() for line in io.StringIO(source, newline=None)), str(path))
    except (configparser.DuplicateSectionError, configparser.DuplicateOptionError) as error:
        raise RefusalError(f"{error}\nJoin the two, or delete one.") from error
    except configparser.Error as error:
        raise RefusalError(f"{error}\nWrite [section], and under it name = value.") from error
    return parser


def settings_of(source: str, path: Path) -> Settings:
    settings = Settings(file=path, source=source)
    parser, with_comments = parse(source, path, ["#"]), parse(source, path, [])
    sections = sorted({*NUMBERS, *TEXTS, *BY_STUDENT})
    checks = []
    for written in parser.sections():
        ((lab, section),) = SECTION.findall(plain(written))[:1]
        section = section.replace("_", " ") or "course"
        if section not in sections:
            raise RefusalError(
                f"{path}: there is no [{written}]. Try: {', '.join(sections)}; or for one lab, "
                "[lab 3] and [lab 3 overrides]."
            )
        view = settings.for_lab(int(lab)) if lab else settings
        scope = settings.labs.setdefault(int(lab), {}) if lab else settings.values
        lines = scope.setdefault(section, {})
        for name, text in parser[written].items():
            where = f"{path}: {name} in [{written}]"
            if section == "overrides":  # A reason may cite "request #12".
                text = re.sub(r"(^|\s)#(?!\d).*", "", with_comments[written][name]).strip()
            if plain(name) in lines:
                raise RefusalError(f"{where} is there twice. Join the two, or delete one.")
            lines[plain(name)] = text
            settings.spelled[plain(name)] = name
            checks.append((view, where, section, plain(name), text))
    for each in checks:  # Only now, since the time zone may stand after a deadline.
        check(*each)
    return settings


def read_settings(path: Path | None) -> Settings:
    return settings_of(read_text(path), path) if path else Settings()
