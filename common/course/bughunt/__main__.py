"""make hunt, for a student's own hunts: draws one for practice, and checks any of them."""

from __future__ import annotations

import argparse
import itertools
import json
import re
import sys
import textwrap
from dataclasses import asdict
from pathlib import Path

from bughunt import HuntError
from bughunt.checker import Checker, findings_in, rubric_for
from bughunt.deck import proved, shuffled_deck
from bughunt.hunt import Hunt, code_in
from bughunt.kernels import kernel_in, read_kernels
from bughunt.lines import mark_line, named_lines
from student.identity import draws, student_id

ANSWERS = Path("hunts/.answers")  # of the hunts for practice, by their codes


def path_of(name: str) -> Path:
    return Path("hunts", f"{name}_hunt.cu")


def draw(name: str, student: str, checker: Checker) -> None:
    """The student and the name decide which. It is written only where there is no file."""
    random = draws(student, "hunt", name)
    # The kernels come in the catalogue's order, which is that of the labs.
    kernels = [kernel for kernel in read_kernels() if kernel.is_practice]
    kernel = kernels[(int(name[len("practice") :]) - 1) % len(kernels)]
    print(f"Drawing a bug for {kernel.name}, and proving that it is one...", flush=True)
    deck = shuffled_deck([kernel], random)
    checker.prove_working(deck[0], [])
    (hunt,) = proved(deck, 1, checker)
    code = f"{random.below(16**10):010x}"
    ANSWERS.mkdir(exist_ok=True)
    (ANSWERS / f"{code}.json").write_text(json.dumps(asdict(hunt)), encoding="utf-8")
    with path_of(name).open("x", encoding="utf-8") as file:
        file.write(hunt.file(name, code, student))
    print(f"{path_of(name)} has one bug. Read it, and then run: make hunt HUNT={name}")


def say(text: str) -> None:
    for line in text.splitlines():
        print(line if line.startswith(" ") else textwrap.fill(line, 100))


def echo_line(text: str) -> bool:
    """Shows which line is named. Whether it is right is for make class to say."""
    named = named_lines(text)
    if len(named) != 1:
        say('Put the number of one line after "Line with the bug:", at the top of the file.')
        return False
    tagged = re.search(rf"(?m)^(.*\S)[ \t]+// {named[0]}[ \t]*$", text)
    say(
        f"You name line {named[0]}"
        + (f", which is now\n    {tagged[1].strip()}" if tagged else ".")
    )
    return True


def check(path: Path, options: argparse.Namespace, checker: Checker) -> bool:
    data = path.read_bytes()
    text = "\n".join(data.decode(errors="replace").splitlines())
    if not (kernel := kernel_in(text)):
        raise HuntError(
            f"{path} defines none of the functions in hunts/launches.h. Keep the launch function's "
            "name, and save the file as UTF-8. If you have, update your copy of the course."
        )
    print(f"{path} on the simulator:", flush=True)
    again = f"make hunt HUNT={options.hunt}" + (f" SRC={path}" if options.source else "")
    given = ["--case", options.CASE, "--seed", options.SEED, "--again", again]
    report, said = checker.grade(path, rubric_for(kernel.number, []), *given)
    print("\n" + findings_in(said) + "\n" if findings_in(said) else "")
    is_fixed = bool(report["passed"])
    if options.CASE:
        return is_fixed
    say("The bug is fixed." if is_fixed else "The bug is not fixed.")
    answer = ANSWERS / f"{code_in(text)}.json"
    if is_fixed and named_lines(text) and answer.exists():
        hunt = Hunt(**json.loads(answer.read_bytes()))
        is_right, remark = mark_line(hunt, text, is_fixed)
        say("\n\n".join([remark, *hunt.explanation(), "For another: make hunt HUNT=new"]))
        return is_right
    is_done = echo_line(text) and is_fixed
    if is_done and options.hunt.startswith("lab"):
        say(f"To hand it in with the lab: make submit LAB={options.hunt[len('lab') :]}")
    return is_done


def run(options: argparse.Namespace) -> bool:
    checker = Checker(options.tools)
    if not re.fullmatch(r"new|practice[1-9][0-9]{0,3}|lab[0-9]{1,2}", options.hunt):
        raise HuntError(f"HUNT={options.hunt} names no hunt. Try new, practice1 or lab3.")
    if options.RESET:
        raise HuntError(
            "RESET=1 is for the numbered hunts. To start this one again, move its file away. Then "
            "download it again, or, if it is for practice, run this without RESET=1."
        )
    name = options.hunt
    if name == "new":
        names = (f"practice{number}" for number in itertools.count(1))
        name = next(each for each in names if not path_of(each).exists())
    path = Path(options.source or path_of(name))
    if path.exists():
        return check(path, options, checker)
    if name.startswith("lab"):
        raise HuntError(f"There is no {path}. Save there the file that your instructor gave you.")
    draw(name, student_id(options.student), checker)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(prog="make hunt", description=__doc__)
    parser.add_argument("--tools", type=Path, required=True)
    for name in ("student", "source", "RESET", "CASE", "SEED"):
        parser.add_argument(f"--{name}", default="")
    parser.add_argument("hunt")
    try:
        sys.exit(0 if run(parser.parse_args()) else 1)
    except (HuntError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
