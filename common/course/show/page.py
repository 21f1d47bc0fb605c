"""Puts the page together. It is one file, with no script and nothing to fetch."""

from __future__ import annotations

import base64
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from show.chapters import Chapter
from show.listing import add_listing
from show.markup import add, add_linked
from show.profiles import add_profile
from show.sheet import Picture
from show.subject import Subject
from show.trace import Place, line_name

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
MAX_FINDINGS = 8


def add_findings(body: Element, subject: Subject) -> None:
    for finding in subject.findings[:MAX_FINDINGS]:
        file = subject.file if subject.is_own(finding) else finding["file"]
        where = line_name(Place(file, finding["line"]), subject.file)
        heading = f"{finding['severity']}: {finding['kind']}"
        remark = add(body, "div", kind=f"remark {finding['severity']}")
        add_linked(remark, "strong", f"{heading}, at {where}" if finding["line"] else heading)
        add(remark, "div", finding["message"])
    if len(subject.findings) > MAX_FINDINGS:
        add(body, "p", f"There are {len(subject.findings) - MAX_FINDINGS} more findings.")


def add_picture(body: Element, subject: Subject, title: str, picture: Picture) -> None:
    figure = add(body, "figure")
    add_linked(figure, "figcaption", picture.caption)
    quoted = [
        f"{line:>4} | {subject.source[line - 1].strip()}"
        for file, line in picture.lines[:4]
        if file == subject.file and 0 < line <= len(subject.source)
    ]
    if quoted:
        add(figure, "pre", "\n".join(quoted))
    data = base64.b64encode(picture.png).decode()
    add(figure, "img", src=f"data:image/png;base64,{data}", alt=f"{title}, as the caption says")


def add_cases(body: Element, subject: Subject, again: str) -> None:
    seed = "" if subject.report["seed"] is None else f" SEED={subject.report['seed']}"
    add(body, "h2", "Other cases")
    add(body, "p", "This draws the same page again. Give CASE= another name to draw that one.")
    add(body, "pre", f"{again} CASE={subject.case['name']}{seed}")
    cases = [x for x in subject.report["cases"] if not x["name"].startswith("hidden")]
    for status in ("failed", "passed") if len(cases) > 1 else ():
        names = [case["name"] for case in cases if case["status"] == status]
        if names:
            add(add(body, "p"), "strong", f"{status.capitalize()}: ").tail = ", ".join(names)


def render(subject: Subject, chapters: list[Chapter], again: str) -> bytes:
    title = f"{subject.title}: {subject.path.name}"
    root = Element("html", lang="en")
    head, body = add(root, "head"), add(root, "body")
    add(head, "meta", charset="utf-8")
    add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    add(head, "meta", content=POLICY).set("http-equiv", "Content-Security-Policy")
    add(head, "title", title)
    add(head, "style", Path(__file__).with_name("page.css").read_text(encoding="utf-8"))

    add(body, "h1", title)
    add(body, "p", subject.verdict, "verdict")
    contents = add(body, "nav")
    add_findings(body, subject)
    for note in subject.notes:
        add_linked(body, "p", note)
    add_profile(body, contents, subject)
    for chapter in chapters:
        add(body, "h2", chapter.title)
        if chapter.text:
            add(body, "p", chapter.text)
        for topic in chapter.topics:
            anchor = f"topic{len(body)}"
            add(body, "h3", topic.title, id=anchor)
            if topic.idea:
                add(contents, "a", topic.title, href=f"#{anchor}")
                add(body, "p", topic.idea, "idea")
            for picture in topic.pictures:
                add_picture(body, subject, topic.title, picture)
    add(contents, "a", "The source", href="#source")
    add(body, "h2", "The source", id="source")
    add_listing(body, subject)
    if subject.printed:
        add(body, "h2", "It printed")
        add(body, "pre", subject.printed)
    if subject.case:
        add_cases(body, subject, again)
    html = tostring(root, encoding="unicode", method="html")
    return f"<!doctype html>\n{html}\n".encode(errors="replace")
