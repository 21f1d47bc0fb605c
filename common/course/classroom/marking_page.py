"""written.html: each question with its model answer, beside what every student wrote for it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from classroom.pages import TEMPLATES
from classroom.part import LabRun
from classroom.rows import Row
from classroom.store import Staged
from written_questions import numbered_questions, split_answers


@dataclass
class Answer:
    row: Row
    texts: list[str]  # what they wrote under this question's number
    unnumbered: list[str]  # shown where nothing has its number
    files: list[str]  # the paths of the copies

    @property
    def has_documents(self) -> bool:
        return not all(path.endswith(".txt") for path in self.files)


def html_of(markdown: str) -> str:
    """Of a handout's text. Its links lead nowhere from here, so only their words are kept."""
    from markdown_it import MarkdownIt  # Only a class with written answers needs it.

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    for rule in ("link_open", "link_close", "image"):
        parser.add_render_rule(rule, lambda *_: "")
    return str(parser.render(markdown))


def write_marking_page(
    run: LabRun, out: Staged, points: dict[int, float], kept: Mapping[Row, Mapping[str, bytes]]
) -> None:
    lab = run.lab
    questions = numbered_questions(lab.folder / "README.md")
    models = numbered_questions(
        lab.folder.parent.with_name("solutions") / lab.folder.name / "README.md"
    )
    copies: dict[Row, list[str]] = {row: [] for row in kept}
    for row, files in kept.items():
        for name, data in files.items():
            copies[row].append(f"answers/{PurePosixPath(row.page).stem}/{name}")
            out.add(copies[row][-1], data)

    def answers_to(number: int) -> Iterator[Answer]:
        for row, files in kept.items():
            texts = (files[name].decode() for name in files if name.endswith(".txt"))
            split = [split_answers(text, lab.number, questions) for text in texts]
            own = [each[number] for each in split if number and number in each]
            if files or points:
                yield Answer(row, own, [each[0] for each in split if 0 in each], copies[row])

    sections = [
        (number, html_of(text), html_of("".join(models[number - 1 : number])), answers_to(number))
        for number, text in enumerate(questions, 1)
    ]
    # It is written as it is made, since it grows with the class.
    page = TEMPLATES.get_template("written.html").stream(
        title=run.title, points=points, sections=sections or [(0, "", "", answers_to(0))]
    )
    page.dump(str(out.path("written.html")), "utf-8", "replace")
