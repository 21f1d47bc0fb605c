"""make deal: gives a proved bug hunt to each student of a roster who has none yet."""

from __future__ import annotations

import argparse
import io
import itertools
import re
import secrets
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from bughunt import HuntError
from bughunt.checker import Checker
from bughunt.deck import proved, shuffled_deck
from bughunt.hunt import Hunt
from bughunt.kernels import Kernel, read_kernels
from classroom import RefusalError
from classroom.download import Student
from classroom.feedback_names import add_to_zip
from classroom.grading import default_workers
from classroom.hunt_record import RECORD, Dealt, Record, read_record
from classroom.hunt_roster import read_roster
from classroom.rows import csv_of
from classroom.store import Store
from student.identity import draws

COMPILER_MB = 512


def choose_kernels(lab: int, wanted: str) -> list[Kernel]:
    kernels = {each.name: each for each in read_kernels() if not each.is_practice}
    names = wanted.replace(",", " ").split()
    if unknown := sorted({*names} - {*kernels}):
        raise RefusalError(f"KERNELS= has {unknown[0]}. Try some of: {','.join(kernels)}.")
    return [x for x in kernels.values() if (x.name in names if names else x.first_lab <= lab)]


def open_record(folder: Path, lab: int, secret: str) -> Record:
    if not (folder / RECORD).exists():
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise RefusalError(f"DEST={folder} holds something else. Name a new folder.")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        Record(lab, secret or secrets.token_hex(16)).save(folder / RECORD)
    record = read_record(folder / RECORD, lab)
    if secret and secret != record.secret:
        raise RefusalError(f"{folder} was dealt from another seed. Leave out SEED=.")
    return record


def newcomers(record: Record, students: list[Student]) -> list[Student]:
    """Of several who fit one hunt, it belongs to the one with its id. The others are new."""
    roster = record.roster()
    places = [roster.find(student) for student in students]
    claims = Counter(places)
    new = [
        student
        for student, place in zip(students, places)
        if place is None
        or (claims[place] > 1 and student.id + student.name != key_of(record.dealt[place].student))
    ]
    return draws("class", "hunt order", secret=record.secret).shuffled(sorted(new, key=key_of))


def key_of(student: Student) -> str:
    return student.id + student.name


def hidden_sizes(kernel: Kernel, record: Record) -> list[list[int]]:
    random = draws("class", "hunt sizes", kernel.name, secret=record.secret)
    return [[random.between(*bounds) for bounds in kernel.hidden] for _ in range(2)]


def new_hunts(
    record: Record, kernels: list[Kernel], count: int, checker: Checker, workers: int
) -> Iterator[Hunt]:
    """No hunt comes twice until the deck has run out."""
    by_name = {kernel.name: kernel for kernel in kernels}
    uses = Counter(each.hunt.bug for each in record.dealt)
    deck = shuffled_deck(kernels, draws("class", "hunt", str(record.lab), secret=record.secret))
    fresh = [hunt for hunt in deck if hunt.bug not in uses]
    checked: set[str] = set()
    for hunt in proved(fresh, count, checker, workers):
        if hunt.kernel not in checked:
            checker.prove_working(hunt, hidden_sizes(by_name[hunt.kernel], record))
            checked.add(hunt.kernel)
        yield hunt
    dealt = {each.hunt.bug: each.hunt for each in record.dealt if each.hunt.kernel in by_name}
    if not dealt:
        raise RefusalError("No bug in these kernels could be proved. Add others to KERNELS=.")
    yield from itertools.cycle(sorted(dealt.values(), key=lambda hunt: uses[hunt.bug]))


def safe(name: str) -> str:
    """Without the underscores by which Moodle splits a folder's name."""
    return re.sub(r"[\W_]+", "-", name).strip("-")[:50] or "student"


def files_of(record: Record) -> dict[str, bytes]:
    files = {}
    handout = [["student", "id", "email", "file"]]
    key = [["student", "id", "code", "kernel", "kind", "line", "wrong", "right"]]
    for_moodle = io.BytesIO()
    with zipfile.ZipFile(for_moodle, "w") as archive:
        for each in sorted(record.dealt, key=lambda x: x.student.name):
            student, hunt = each.student, each.hunt
            path = f"students/{safe(student.name)}-{each.code[:4]}/{record.file_name}"
            path = path if path not in files else path.replace(each.code[:4], each.code)
            files[path] = each.text.encode()
            email = next((x for x in [*student.aliases, student.name] if "@" in x), "")
            handout.append([student.name, student.id, email, path])
            bug = [hunt.kernel, hunt.kind, str(hunt.line), hunt.wrong.strip(), hunt.right.strip()]
            key.append([student.name, student.id, each.code, *bug])
            if student.lms == "moodle":
                folder = f"{safe(student.name)}_{student.id}_assignsubmission_file"
                add_to_zip(archive, f"{folder}/{record.file_name}", files[path])
    files.update({"handout.csv": csv_of(handout).encode(), "key.csv": csv_of(key).encode()})
    if any(each.student.lms == "moodle" for each in record.dealt):
        files["moodle.zip"] = for_moodle.getvalue()
    return files


def deal(options: argparse.Namespace) -> None:
    if options.WORKERS and not re.fullmatch("[1-9][0-9]{0,2}", options.WORKERS):
        raise RefusalError(f'WORKERS is "{options.WORKERS}". It must be a number from 1 to 999.')
    folder = Path(options.DEST).expanduser()
    students = read_roster(Path(options.ROSTER).expanduser())
    kernels = choose_kernels(options.lab, options.KERNELS)
    open_record(folder, options.lab, options.SEED)
    store = Store(folder, options.lab)  # It locks the folder, so only now is the record read.
    record = read_record(folder / RECORD, options.lab)
    waiting = newcomers(record, students)
    print(f"Students: {len(waiting)} to deal to, {len(record.dealt)} dealt before", flush=True)
    workers = int(options.WORKERS or default_workers(COMPILER_MB))
    hunts = new_hunts(record, kernels, len(waiting), Checker(options.tools, record.seed), workers)
    interval = 0.1 if sys.stderr.isatty() else 10
    try:
        for student, hunt in zip(tqdm(waiting, mininterval=interval, disable=not waiting), hunts):
            number = draws(key_of(student), "hunt code", str(record.lab), secret=record.secret)
            code = f"{number.below(16**10):010x}"
            hidden = hidden_sizes(next(x for x in kernels if x.name == hunt.kernel), record)
            text = hunt.file(f"lab{record.lab}", code, student.name)
            record.dealt.append(Dealt(student, code, hunt, hidden, text))
    finally:
        record.save(folder / RECORD)

    staged = store.stage()
    for name, data in files_of(record).items():
        staged.add(name, data)
    for kept in store.publish(staged):
        print(f"A file that was not as make deal had left it is kept as {kept}")
    bugs = {each.hunt.bug for each in record.dealt}
    print(
        f"{len(record.dealt)} students have {len(bugs)} different hunts, in "
        f"{len({bug[0] for bug in bugs})} kernels.\nIn {folder}: students/, "
        f"{', '.join(sorted(name for name in staged.names if '/' not in name))}\n"
        f"Give each student only their own file. For make class, add to the settings:\n"
        f"  [lab {record.lab} hunt]\n  dealt = {folder.resolve()}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="make deal", description=__doc__)
    parser.add_argument("--tools", type=Path, required=True)
    parser.add_argument("--lab", type=int, required=True)
    for name in ("ROSTER", "DEST", "SEED", "KERNELS", "WORKERS"):
        parser.add_argument(f"--{name}", default="")
    try:
        deal(parser.parse_args())
    except (RefusalError, HuntError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        print("\nInterrupted. The same command goes on from here.", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
