"""Runs a lab's case or a whole program with a trace, and writes the page."""

from __future__ import annotations

import argparse
import sys
import textwrap
from pathlib import Path

from show.chapters import NO_TRACE, chapters_of
from show.page import render
from show.profiles import summary_of
from show.subject import run_lab, run_program
from show.words import counted


def main() -> None:
    parser = argparse.ArgumentParser(prog="show", description=__doc__)
    parser.add_argument("--page", type=Path, required=True)
    parser.add_argument("--source", type=Path, required=True)
    parser.add_argument("--again", default="", help="the command to which CASE= can be added")
    parser.add_argument("kind", choices=["lab", "program"])
    parser.add_argument("command", nargs="+", help="the grader or simrun, with its arguments")
    options = parser.parse_args()

    # An old page must not pass for this one.
    options.page.unlink(missing_ok=True)
    run = run_lab if options.kind == "lab" else run_program
    subject = run(options.command, options.source)
    chapters = chapters_of(subject)
    options.page.parent.mkdir(parents=True, exist_ok=True)
    options.page.write_bytes(render(subject, chapters, options.again))

    pictures = sum(len(topic.pictures) for chapter in chapters for topic in chapter.topics)
    print(subject.verdict)
    for call in subject.predictions:
        print(textwrap.fill(summary_of(call), 100))
    for chapter in chapters:
        if chapter.title == NO_TRACE:
            print(textwrap.fill(chapter.text, 100))
    print(f"The page has the source and {counted(pictures, 'picture')}. Open it in a browser:")
    print(f"  {options.page.resolve().as_uri()}")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
