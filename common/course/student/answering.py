"""`make answers` starts the file for a lab's written answers, and `make submit` packs it."""

from __future__ import annotations

import sys
from pathlib import Path

from written_questions import (
    ANSWER_SUFFIXES,
    TEXT_SUFFIXES,
    numbered_questions,
    split_answers,
    template,
)


def number_of(folder: Path) -> int:
    return int(folder.name[len("lab") :].partition("_")[0])


def answer_files(folder: Path) -> list[Path]:
    """Such as answers.md, Answers.pdf and answers-figure.png."""
    paths = filter(Path.is_file, sorted(folder.glob("[Aa][Nn][Ss][Ww][Ee][Rr]*")))
    return [path for path in paths if path.suffix.lower() in ANSWER_SUFFIXES]


def answers_to_pack(folder: Path) -> tuple[dict[str, bytes], str]:
    """The files in the lab's folder that hold answers, and what to tell the student of them."""
    lab, questions = number_of(folder), numbered_questions(folder / "README.md")
    files: dict[str, bytes] = {}
    answered: set[int] = set()
    for path in answer_files(folder):
        data = path.read_bytes()
        is_text = path.suffix.lower() in TEXT_SUFFIXES
        text = data.decode("utf-8-sig", errors="replace")
        if found := set(split_answers(text, lab, questions)) if is_text else {0}:
            files[path.name] = data
            answered |= found
    if not files:
        how = (
            f"No written answers are in it. If you are asked for them, see make answers LAB={lab}."
        )
        return {}, how if questions else ""
    said = f"It holds your written answers: {', '.join(files)}."
    open_ones = [str(each) for each in range(1, len(questions) + 1) if each not in answered]
    if open_ones and 0 not in answered:
        said += f" Questions with no answer: {', '.join(open_ones)}."
    return files, said


def start(folder: Path) -> None:
    lab, questions = number_of(folder), numbered_questions(folder / "README.md")
    if not questions:
        sys.exit(f"{folder}/README.md has no questions.")
    if there := answer_files(folder):
        print(f"Your answers are in {', '.join(map(str, there))}.")
    else:
        with (folder / "answers.md").open("x", encoding="utf-8") as file:
            file.write(template(lab, questions))
        print(f"Write your answers to the {len(questions)} questions in {folder}/answers.md.")
    print(f"make submit LAB={lab} packs them, and also an answers.pdf or answers.txt beside it.")


if __name__ == "__main__":
    try:
        start(Path(sys.argv[1]))
    except OSError as error:
        sys.exit(str(error))
