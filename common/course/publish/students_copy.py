"""Puts together, in memory, the course as students get it."""

from __future__ import annotations

import re
from pathlib import Path
from string import Template

from allow_list import lab_files, needed_by, shared_files
from course_files import Files, Lab, read_text, say
from page_trimming import forgotten_files, trim_pages
from public_rubric import public_rubric
from solution_leaks import find_leaks

from bughunt.kernels import read_kernels
from skeletons import derive, derive_hunt

TEMPLATES = Path(__file__).with_name("handout")


def read(path: Path) -> bytes:
    if path.name == "rubric.json":
        return public_rubric(path)
    return read_text(path).encode() if path.suffix == ".md" else path.read_bytes()


def files_of(lab: Lab) -> Files:
    skeleton = derive(read_text(lab.reference), str(lab.reference)).encode()
    files = {path: read(path) for path in lab_files(lab)}
    return {**files, lab.student_file: skeleton, lab.folder / "skeleton.txt": skeleton}


def hunt_files() -> Files:
    """Each hunt with its bug, whatever the file in hunts/ now holds, and a copy to go back to."""
    files = {}
    for solution in Path("solutions/hunts").glob("*.cu"):
        hunt = derive_hunt(read_text(solution), str(solution)).encode()
        files[Path("hunts", solution.name)] = hunt
        files[Path("hunts/originals", f"{solution.stem}.txt")] = hunt
    # A kernel that is dealt for a grade stays out, or a diff would find its bug.
    files.update({x.students_path: x.source().encode() for x in read_kernels() if x.is_practice})
    return files


def gather(labs: list[Lab], chosen: list[str]) -> Files:
    """The allowed files, and all that they need. A lab that needs part of another gets it whole."""
    files = {path: read(path) for path in shared_files()}
    files.update(hunt_files())
    for lab in labs:
        if lab.name in chosen:
            files.update(files_of(lab))
    waiting = list(files)
    while waiting:
        path = waiting.pop()
        for needed in needed_by(path, files[path]):
            if needed not in files:
                files[needed] = read(needed)
                waiting.append(needed)
        for lab in labs:
            if lab.folder in path.parents and lab.folder / "skeleton.txt" not in files:
                say("note", f"lab {lab.number} goes in too, since a chosen lab is built on it")
                whole = files_of(lab)
                files.update(whole)
                waiting += whole
    return files


def readme(labs: list[Lab], files: Files) -> bytes:
    rows = []
    for lab in labs:
        page = lab.folder / "README.md"
        title = re.search(r"^# (.*)", files.get(page, b"").decode(), re.MULTILINE)
        link = f"[{title[1]}]({page})" if title else f"Lab {lab.number}"
        rows.append(f"| {link} | `{lab.student_file}` |")
    template = Template(read_text(TEMPLATES / "README.md"))
    return template.substitute(first=labs[0].number, labs="\n".join(rows)).encode()


def without_lost_includes(makefile: bytes, files: Files) -> bytes:
    def keep(line: re.Match[str]) -> str:
        return line[0] if Path(line[1]) in files else ""

    return re.sub(r"^include (\S+).*\n", keep, makefile.decode(), flags=re.MULTILINE).encode()


def students_copy(labs: list[Lab], chosen: list[str]) -> Files:
    files = gather(labs, chosen)
    files[Path("Makefile")] = without_lost_includes(files[Path("Makefile")], files)
    files[Path("README.md")] = readme([lab for lab in labs if lab.student_file in files], files)
    files[Path(".github/workflows/grade.yml")] = (TEMPLATES / "grade.yml").read_bytes()
    # Git for Windows would otherwise give the scripts line ends that sh cannot read.
    files[Path(".gitattributes")] = b"* text=auto eol=lf\n"
    for forgotten in forgotten_files(files):
        say("warning", forgotten)
    trim_pages(files)
    pages = [path for path in files if path.suffix == ".md"]
    shown = {picture for page in pages for picture in needed_by(page, files[page])}
    files = {
        path: content
        for path, content in sorted(files.items())
        if path in shown or path.parent != Path("docs/images")
    }
    for leak in find_leaks(files):
        say("warning", leak)
    return files
