"""The words of an HTML page, as plain text."""

from __future__ import annotations

import re
from html.parser import HTMLParser

BLOCKS = {"p", "div", "table", "pre", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6"}
UNSEEN = {"style", "script", "title"}


class TextOfPage(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces = [""]
        self.inside: set[str] = set()
        self.items: list[int | None] = []  # for each open list, its last number if it has numbers

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.inside.add(tag)
        line = dict(attrs).get("data-line")
        if tag in ("ol", "ul"):
            self.items.append(0 if tag == "ol" else None)
        if tag == "li":
            mark = "- "
            if self.items and self.items[-1] is not None:
                self.items[-1] += 1
                mark = f"{self.items[-1]}. "
            self.pieces.append("\n" + "  " * min(len(self.items) - 1, 8) + mark)
        elif tag in BLOCKS:
            self.pieces.append("\n\n")
        elif tag in ("tr", "br"):
            self.pieces.append("\n")
        elif tag in ("td", "th") and self.pieces[-1] != "\n":
            self.pieces[-1] = self.pieces[-1].rstrip(" ") + "   "
        elif line:
            self.pieces.append(f"\n{line:>4}  ")

    def handle_endtag(self, tag: str) -> None:
        self.inside.discard(tag)
        if tag in ("ol", "ul"):
            del self.items[-1:]
        if tag in BLOCKS:
            self.pieces.append("\n\n")

    def handle_data(self, data: str) -> None:
        if "pre" not in self.inside:
            data = re.sub(r"\s+", " ", data)
            data = data.lstrip() if self.pieces[-1][-1:] in ("", "\n", " ") else data
        if data and not self.inside & UNSEEN:
            self.pieces.append(data)


def text_of_page(page: str) -> str:
    parser = TextOfPage()
    # Python's parser fails, or takes quadratic time, on declarations and tags that do not end.
    page = re.sub(r"<[!?][^<>]*>", "", page)
    parser.feed(re.sub(r"""<(?!/?[a-zA-Z](?:[^<>"']|"[^<"]*"|'[^<']*')*>)""", "&lt;", page))
    parser.close()
    lines = "\n".join(line.rstrip() for line in "".join(parser.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip() + "\n"
