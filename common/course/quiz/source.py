"""The student's text: its lines, its code without the comments, and its statements."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from quiz import QuizError

MAX_FILE_BYTES = 1 << 20
MAX_FILES = 40
LITERAL_OR_COMMENT = re.compile(
    r""""(?:\\.|[^"\\\n])*"|(?<![0-9a-fA-F])'(?:\\.|[^'\\\n])+'|(//(?:\\\n|[^\n])*|/\*.*?\*/)""",
    re.S,
)
INCLUDE = re.compile(rb'#\s*include\s*"([^"\0\n]+)"')


class Statement(NamedTuple):
    """Whole lines. The compiler may give an access to any line of its statement."""

    file: str
    first: int
    last: int


def printable(text: str) -> str:
    """With nothing that a terminal would act on, or that cannot be encoded."""
    return "".join(each if each.isprintable() else " " for each in text.expandtabs(4)).rstrip()


def blank_comment(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0]


def statements_of(name: str, code: list[str]) -> dict[int, Statement]:
    """By line. One ends with a line that ends in a semicolon or a brace, outside parentheses."""
    found: dict[int, Statement] = {}
    first = depth = 0
    for number, line in enumerate(code, 1):
        bare = LITERAL_OR_COMMENT.sub("", line).strip()
        first = first or (number if bare else 0)
        depth = max(0, depth + bare.count("(") - bare.count(")"))
        is_directive = code[first - 1].lstrip().startswith("#") and not bare.endswith("\\")
        if first and (is_directive or (depth == 0 and bare.endswith((";", "{", "}")))):
            found.update(dict.fromkeys(range(first, number + 1), Statement(name, first, number)))
            first = depth = 0
    return found


class Source:
    """A file, and those that it includes from beside it."""

    def __init__(self, main: str, files: Mapping[str, bytes]) -> None:
        self.main = main
        self.files = dict(files)
        self.text = {
            name: re.sub(r"\r\n?", "\n", data.decode("utf-8-sig", "surrogateescape"))
            for name, data in self.files.items()
        }
        # Comments become spaces, so a place in the code is the same place in the text.
        self.code = {
            name: LITERAL_OR_COMMENT.sub(blank_comment, text) for name, text in self.text.items()
        }
        self._lines = {name: code.split("\n") for name, code in self.code.items()}
        # After #line, the compiler's numbers are not those that the student sees.
        self._statements = {
            name: statements_of(name, lines)
            for name, lines in self._lines.items()
            if not self.has(r"(?m)^\s*#\s*(line\b|\d)")
        }

    def has(self, pattern: str) -> bool:
        return any(re.search(pattern, code) for code in self.code.values())

    def statement_at(self, file: str, line: int) -> Statement | None:
        return self._statements.get(Path(file).name, {}).get(line)

    def statements_with(self, pattern: str) -> list[Statement]:
        every = {each for found in self._statements.values() for each in found.values()}
        return sorted(each for each in every if re.search(pattern, self.code_of(each)))

    def code_of(self, statement: Statement) -> str:
        return "\n".join(self._lines[statement.file][statement.first - 1 : statement.last])

    def name_of(self, statement: Statement) -> str:
        file, first, last = statement
        lines = f"line {first}" if first == last else f"lines {first} to {last}"
        return lines if file == self.main else f"{lines} of {file}"

    def numbered(self, statement: Statement) -> list[str]:
        """Without the comments, the empty lines and the indentation that all share."""
        lines = [printable(line) for line in self.code_of(statement).split("\n")]
        indent = min((len(line) - len(line.lstrip()) for line in lines if line), default=0)
        return [f"{n:4}  {line[indent:]}" for n, line in enumerate(lines, statement.first) if line]

    def listing(self, file: str) -> list[str]:
        return self.numbered(Statement(file, 1, len(self._lines[file])))


def safe_name(name: str) -> str:
    """The name that the compiler knows a file by. mk/compile_any_name.sh says why it differs."""
    return name.translate(str.maketrans('"$`\\,', "_____"))


def read_source(path: Path, course_header: str) -> Source:
    files: dict[str, bytes] = {}
    waiting = [path]
    for each in waiting:
        name = safe_name(each.name)
        if name in files or len(files) == MAX_FILES:
            continue
        if each.stat().st_size > MAX_FILE_BYTES:
            raise QuizError(f"{each} is over 1 MB, so it gets no quiz.")
        files[name] = each.read_bytes()
        included = [each.parent / x.decode(errors="replace") for x in INCLUDE.findall(files[name])]
        waiting += [x for x in included if x.name != course_header and x.is_file()]
    return Source(safe_name(path.name), files)
