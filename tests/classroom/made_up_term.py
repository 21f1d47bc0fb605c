"""A seeded term of submissions over all the labs, each with what it is known to earn."""

import random
import re
import shlex
import shutil
from dataclasses import dataclass, replace

from support import EAT_MEMORY, ROOT, reference, skeleton, student_file, write, zipped

LABS = sorted(int(re.match(r"lab(\d+)", path.name)[1]) for path in ROOT.glob("labs/lab*_*"))
# Of every 100 submissions.
SHARES = {
    "reference": 30,
    "other right": 22,
    "mistaken": 26,
    "syntax error": 6,
    "includes a solution": 1,
    "skeleton": 3,
    "kernel hangs": 2,
    "host spins": 1,
    "host sleeps": 1,
    "crashes": 3,
    "prints 4 MB a case": 1,
    "prints for ever": 1,
    "eats memory": 2,
    "forks": 1,
}
# Host code, and the error that it earns.
ON_THE_HOST = {
    "host spins": ("for (volatile int i = 0;;) i = i + 1;", "timeout"),
    "host sleeps": ("pause();", "timeout"),
    "crashes": ("*(volatile int*)nullptr = 1;", "crash"),
    "prints 4 MB a case": ('for (static int i = 0; i < 4000; ++i) printf("%999d\\n", i);', ""),
    "prints for ever": ('for (;;) puts("here");', "timeout"),
    "eats memory": (EAT_MEMORY, "crash"),
    "forks": ("for (int i = 0; i < 200; ++i) if (!fork()) pause();", "crash"),
}


@dataclass
class Work:
    name: str
    text: str
    error: str = ""  # a kind that it must get; one that passes must get none
    least: float = 0
    most: float = 100
    kind: str = ""
    lab: int = 0
    student: str = ""


def solution_files(lab):
    folder = ROOT / "solutions" / student_file(lab).parent.name
    return [path for path in sorted(folder.iterdir()) if path.is_file()]


def corpus(lab):
    """The entries of tests/grader/corpus, whose format tests/grader/corpus.h describes."""

    def code_of(text):
        lines = [line.lstrip() for line in text.splitlines()]
        return "".join(f"{line}\n" for line in lines if line and not line.startswith("//"))

    bases = {path.stem: code_of(path.read_text()) for path in solution_files(lab)}
    bases["reference"] = code_of(reference(lab))
    bases["blank"] = f'#include "{student_file(lab).stem}.h"\n'
    path = ROOT / f"tests/grader/corpus/lab{lab}.txt"
    for header, body in re.findall(r"^== (.*)\n((?:.+\n)*)", path.read_text(), re.M):
        name, base, verdict = shlex.split(header)[:3]
        text = bases[base]
        edits = re.sub(r"^[=!@?].*\n", "", body, flags=re.M)
        for sides in re.findall(r"((?:^-.*\n)*)((?:^\+.*\n)*)", edits, re.M):
            old, new = ("\n".join(line[2:] for line in side.splitlines()) for side in sides)
            text = text.replace(old, new) if old else text + new + "\n" * bool(new)
        bases[name] = text
        scores = "".join(re.findall(r"^= (.*)", body, re.M)).split() or [0, 100]
        error = "" if verdict == "pass" else verdict
        most = min(float(scores[-1]), 80 if error else 100)
        if all(map(shutil.which, re.findall(r"^\? (.*)", body, re.M))):
            yield Work(name, text, error, float(scores[0]), most)


def with_first(pattern, code, text):
    """The code goes first in the body of each function whose head has this pattern."""
    text, count = re.subn(pattern + r"[^{;]*\{", lambda head: f"{head[0]} {{ {code} }}", text)
    assert count, pattern
    return text


def choices(lab):
    """For each kind, the files that a submission of it is drawn from."""
    right, file = reference(lab), student_file(lab)
    others = list(corpus(lab))
    others += [Work(x.stem, x.read_text()) for x in solution_files(lab) if x.name[0].isdigit()]
    # A student hands in one file, so one that includes another solution is of no use.
    names = [f'#include "{path.name}"' for path in solution_files(lab)]
    others = [work for work in others if not any(name in work.text for name in names)]
    solution = ROOT / "solutions" / file.parent.name / file.name
    endless = "for (volatile int i = 0; i < 1; i = 2 * i) {}"
    single = {
        "reference": (right, ""),
        "syntax error": ("".join(right.rsplit(";", 1)), "compile-error"),
        "includes a solution": (f'#include "{solution}"\n', "compile-error"),
        "kernel hangs": (with_first("__(global__|kernel) ", endless, right), "timeout"),
    }
    functions = "|".join(re.findall(r"^void (\w+)\(", file.with_suffix(".h").read_text(), re.M))
    includes = "#include <cstdio>\n#include <vector>\n#include <unistd.h>\n"
    for kind, (code, error) in ON_THE_HOST.items():
        single[kind] = (includes + with_first(rf"void ({functions})\(", code, right), error)
    table = {
        kind: [Work(kind, text, error, 0 if error else 100, 0 if error else 100)]
        for kind, (text, error) in single.items()
    }
    table["skeleton"] = [Work("skeleton", skeleton(lab), "not-implemented", 0, 0)]
    table["other right"] = [work for work in others if not work.error]
    table["mistaken"] = [work for work in others if work.error]
    return table


def draw_term(count):
    """Every student hands in every lab. No two files are alike, so none is spared its grading."""
    chance = random.Random(1)
    tables = {lab: choices(lab) for lab in LABS}
    deck = [kind for kind, share in SHARES.items() for _ in range(share)]
    term = []
    for number in range(count):
        if number % len(deck) == 0:
            chance.shuffle(deck)
        kind, lab = deck[number % len(deck)], LABS[number % len(LABS)]
        work = chance.choice(tables[lab][kind])
        student = f"student{number // len(LABS) + 1:03}"
        text = f"{work.text}// {number}\n"
        term.append(replace(work, text=text, kind=kind, lab=lab, student=student))
    return term


def write_downloads(folder, term):
    """A Canvas zip for each lab. Some files are late, some zipped, and most have CRLF."""
    downloads = {}
    for number, work in enumerate(term):
        file, who = student_file(work.lab), int(work.student[len("student") :])
        files = downloads.setdefault(f"lab{work.lab}.zip", {})
        prefix = f"{work.student}{'_LATE' * (number % 17 == 0)}_{1000 + who}_{9000 + number}_"
        if number % 5 == 0:
            files[prefix + "my lab.zip"] = zipped({f"course/{file.relative_to(ROOT)}": work.text})
        else:
            files[prefix + file.name] = work.text.replace("\n", "\r\n" if who % 3 else "\n")
    return write(folder, {name: zipped(files) for name, files in downloads.items()})
