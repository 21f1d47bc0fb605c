"""Who is who across the labs, and whom a line of the settings means.

Canvas gives a student one id for good, and Moodle a new one in each assignment. So two rows are one
person if they have a lasting id, a login or a name in common that nobody else in either lab has,
and no lasting id or e-mail address tells them apart.
"""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from classroom import RefusalError
from classroom.choice import Choice
from classroom.download import Student, plain
from classroom.export import letters
from classroom.part import LabRun
from classroom.rows import Row

NAMESAKE = (
    "Shares a name with another student, so the term cannot tell which earlier labs are theirs. "
    "Give each lab its gradebook, which has the e-mail addresses."
)


def forms(name: str) -> set[str]:
    """A gradebook's "Doe, Jo" is "Jo Doe" in a list, and "doejo" in Canvas's download."""
    last, _, first = plain(name).partition(",")
    spaced = {plain(name), plain(f"{first} {last}")}
    return (spaced if "@" in name else {*spaced, letters(name)}) - {""}


def lasting_id(student: Student) -> str:
    return student.id if student.lms == "canvas" and student.id.isdigit() else ""


def is_under_another_name(student: Student) -> bool:
    """Canvas names a group's file after the group, with the id of the member who sent it."""
    if student.lms != "canvas" or not student.aliases or student.name == student.id:
        return False
    ours, theirs = (
        unicodedata.normalize("NFKD", plain(name)).encode("ascii", "ignore").decode()
        for name in (student.name, student.aliases[-1])
    )
    words = re.findall(r"[a-z0-9]{2,}", theirs)
    return bool(words) and not any(word in ours for word in words)


def names_of(student: Student) -> set[str]:
    # Canvas puts the group's name on the file of the member who handed it in.
    is_groups = forms(student.name) & forms(student.group) or is_under_another_name(student)
    names = [*student.aliases, lasting_id(student), "" if is_groups else student.name]
    names += [name.partition("@")[0] for name in student.aliases]
    return {form for name in names for form in forms(name) if form}


@dataclass(eq=False)
class Person:
    rows: dict[int, Row] = field(default_factory=dict)  # by lab
    names: set[str] = field(default_factory=set)
    given: dict[str, str] = field(default_factory=dict)  # the settings' lines for the whole term

    @property
    def students(self) -> list[Student]:
        return [row.student for row in self.rows.values()]

    @property
    def name(self) -> str:
        """As the latest gradebook has it."""
        listed = [each.aliases[-1] for each in self.students if each.aliases]
        return (listed or [each.name for each in self.students])[-1]

    @property
    def id(self) -> str:
        addresses = [x for each in self.students for x in each.aliases if "@" in x]
        return next(filter(None, [*map(lasting_id, self.students), *addresses]), "")

    def cannot_be(self, student: Student) -> bool:
        ids = {lasting_id(each) for each in self.students} - {""}
        if ids and lasting_id(student):
            return lasting_id(student) not in ids
        ours, theirs = ({x for x in each if "@" in x} for each in (self.names, names_of(student)))
        return bool(ours and theirs and not ours & theirs)


class People:
    def __init__(self, same: dict[str, str]) -> None:
        """`same` has the lines of [same student]."""
        self.same = [forms(one) | forms(other) for one, other in same.items()]
        self.all: list[Person] = []
        self.of: dict[Row, Person] = {}
        self.by_name: dict[str, set[Person]] = defaultdict(set)
        self.by_id: dict[str, set[Person]] = defaultdict(set)

    def add_lab(self, run: LabRun) -> None:
        names = {row: names_of(row.student) for row in run.rows}
        links = {
            row: {x for pair in self.same if pair & {*own, row.student.id} for x in pair}
            for row, own in names.items()
        }
        counts = Counter(name for own in names.values() for name in own)
        claims: dict[Row, Person | None] = {}
        for row, own in names.items():
            fits = {x for name in links[row] for x in self.by_name[name]}
            for name in own if not fits else ():
                found = {x for x in self.by_name[name] if not x.cannot_be(row.student)}
                fits |= found if counts[name] == len(found) == 1 else set()
            claims[row] = fits.pop() if len(fits) == 1 else None
        claimed = Counter(claims.values())
        for row, person in claims.items():
            if not person or claimed[person] > 1:
                person, earlier = None, self.by_name[plain(row.student.name)]
                if any(
                    {*x.rows} != {run.lab.number} and not x.cannot_be(row.student) for x in earlier
                ):
                    row.concerns.append(NAMESAKE)
            self.add(run, row, person, links[row])

    def add(self, run: LabRun, row: Row, person: Person | None, more: set[str]) -> Person:
        if not person:
            person = Person()
            self.all.append(person)
        person.rows[run.lab.number] = row
        person.names |= names_of(row.student) | more
        self.of[row] = person
        self.by_id[plain(row.student.id)].add(person)
        for name in person.names:
            self.by_name[name].add(person)
        return person

    def find(self, key: str, where: str, run: LabRun | None = None) -> Person | None:
        """With a lab, what its grades.csv calls a student comes first."""
        key, lab = plain(key), run.lab.number if run else -1
        ids, names = self.by_id[key], self.by_name[key]
        fits = {x for x in ids if lab in x.rows and plain(x.rows[lab].student.id) == key}
        fits = fits or {x for x in names if lab in x.rows} or names or ids
        fits = fits or {person for name in forms(key) for person in self.by_name[name]}
        if len(fits) > 1:
            raise RefusalError(
                f'"{key}" in {where} fits {len(fits)} students. Write the id as grades.csv has it, '
                "or the login or e-mail address."
            )
        return next(iter(fits), None)

    def row_for(self, person: Person | None, run: LabRun, name: str = "") -> Row:
        """Adds a row to the lab for someone whom its download lacks."""
        if person and run.lab.number in person.rows:
            return person.rows[run.lab.number]
        student = Student(person.name if person else name)
        row = Row(student, Choice("missing", notes=["Nothing was handed in."]))
        run.rows.append(row)
        self.add(run, row, person, set())
        return row

    def stranger(self, key: str, where: str) -> str:
        known = [name for name, people in self.by_name.items() if people]
        near = difflib.get_close_matches(plain(key), known, 1, 0.8)
        guess = f' Is it "{min(x.name for x in self.by_name[near[0]])}"?' if near else ""
        return f'"{key}" in {where} fits 0 students, so that line has no effect.{guess}'
