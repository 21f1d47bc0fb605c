"""Quizzes as pages to print: the sheets, and apart from them the keys."""

from __future__ import annotations

import hashlib
import itertools
import re
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from quiz.question import FORMS, LETTERS, Question, Quiz

MARK = '<!DOCTYPE html>\n<meta name="generator" content="make quiz">'


def version_of(quiz: Quiz) -> str:
    """Printed on a sheet and on its key, so that the two can be matched."""
    asked = [quiz.setting, [(each.text, each.options) for each in quiz.questions]]
    return hashlib.sha256(ascii(asked).encode()).hexdigest()[:6]


def heading(kind: str, quiz: Quiz, name: str) -> str:
    return (
        f"<header><h1>{kind}: lab {quiz.lab}, {escape(quiz.title)}</h1>"
        f"<p><b>{escape(name or quiz.student)}</b> &middot; version {version_of(quiz)}</p></header>"
    )


def preformatted(lines: Iterable[str]) -> str:
    text = "\n".join(lines)
    return f"<pre>{escape(text)}</pre>" if text else ""


def with_code(text: str) -> str:
    return re.sub("`([^`]*)`", r"<code>\1</code>", escape(text))


def question_html(question: Question) -> str:
    options = [
        f"<span><b>{letter}</b> {with_code(option)}</span>"
        for letter, option in zip(LETTERS, question.options)
    ]
    return (
        f"<p>{with_code(question.text)}</p>{preformatted(question.code)}"
        f"<div class=options>{''.join(options)}</div>"
    )


def sheet_of(quiz: Quiz, name: str = "") -> str:
    parts = [heading("Quiz", quiz, name), *(f"<p>{escape(each)}</p>" for each in quiz.setting)]
    for number, question in enumerate(quiz.questions, 1):
        form = "warps, or none" if question.form == "warps" else FORMS[question.form]
        parts.append(
            f"<section><b>{number}.</b><div>{question_html(question)}</div>"
            f"<div class=box>{escape(form)}</div></section>"
        )
    for file, lines in quiz.listings.items():
        parts.append(
            f"<div class=listing><h2>{escape(file)}, without its comments &middot; "
            f"{escape(name or quiz.student)}</h2>{preformatted(lines)}</div>"
        )
    return f"<article>{''.join(parts)}</article>\n"


def key_of(quiz: Quiz, name: str = "") -> str:
    parts = [heading("Key", quiz, name)]
    parts += [f"<p>{escape(each)}</p>" for each in [quiz.setting[0], *quiz.notes]]
    for number, question in enumerate(quiz.questions, 1):
        working = [
            preformatted(x[2:] for x in group) if is_table else f"<p>{escape(' '.join(group))}</p>"
            for is_table, group in itertools.groupby(question.explanation, lambda x: x[:1] == " ")
        ]
        parts.append(
            f"<section><b>{number}.</b><div><div class=asked>{question_html(question)}</div>"
            f"{''.join(working)}</div>"
            f"<div class='box answer'>{escape(question.answer)}</div></section>"
        )
    return f"<article>{''.join(parts)}</article>\n"


def page(title: str, articles: Iterable[str]) -> Iterator[bytes]:
    """In pieces, so that a large class need not be held at once."""
    style = Path(__file__).with_name("sheet.css").read_text(encoding="utf-8")
    start = (
        f'{MARK}\n<meta charset="utf-8">\n<title>{escape(title)}</title>\n<style>{style}</style>\n'
    )
    for piece in itertools.chain([start], articles):
        yield piece.encode(errors="replace")
