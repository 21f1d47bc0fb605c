"""hunts.json: who was given which hunt. Grading goes by this, and not by today's kernels."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bughunt.hunt import Hunt
from classroom import RefusalError
from classroom.download import Student
from classroom.hunt_roster import Roster
from classroom.store import write_whole
from student.identity import draws

FORMAT = 1
RECORD = "hunts.json"
KEPT_OF_A_STUDENT = ("name", "id", "lms", "aliases")


@dataclass
class Dealt:
    student: Student
    code: str
    hunt: Hunt
    hidden: list[list[int]]  # the sizes of the cases that the student's own check lacks
    text: str  # the file, as it was handed out


@dataclass
class Record:
    lab: int
    secret: str
    dealt: list[Dealt] = field(default_factory=list)

    @property
    def file_name(self) -> str:
        return f"lab{self.lab}_hunt.cu"

    @property
    def seed(self) -> int:
        """Of the inputs on which the bugs are proved, and the fixes judged."""
        return draws("class", "hunt inputs", secret=self.secret).below(1 << 62)

    def roster(self) -> Roster:
        return Roster([each.student for each in self.dealt])

    def save(self, path: Path) -> None:
        whole = {"format": FORMAT, **asdict(self)}
        for each in whole["dealt"]:
            each["student"] = {name: each["student"][name] for name in KEPT_OF_A_STUDENT}
        write_whole(path, json.dumps(whole, indent=1).encode())


def read_record(path: Path, lab: int) -> Record:
    try:
        whole = json.loads(path.read_bytes())
        if whole["format"] != FORMAT:
            raise RefusalError(f"{path} is from a newer release. Update the course.")
        dealt = [
            Dealt(**{**each, "student": Student(**each["student"]), "hunt": Hunt(**each["hunt"])})
            for each in whole["dealt"]
        ]
        record = Record(whole["lab"], whole["secret"], dealt)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise RefusalError(f"There is no {path}. Name the folder that make deal wrote.") from error
    except (ValueError, LookupError, TypeError) as error:
        raise RefusalError(f"{path} is damaged. Put back a copy from before.") from error
    if record.lab != lab:
        raise RefusalError(f"{path} holds the hunts of lab {record.lab}. Name lab {lab}'s folder.")
    return record
