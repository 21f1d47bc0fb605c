"""What the tests of `make quiz` share."""

import os
import subprocess
import tempfile
from pathlib import Path

from quiz.workshop import Workshop

BUILD = os.environ.get("QUIZ_BUILD", "build")
FILE = Path("tests/quiz/transpose.cu")
GPU = Path("data/gpus/h100.ini")


def workshop_for(test, lab, file):
    scratch = tempfile.TemporaryDirectory()
    test.addClassCleanup(scratch.cleanup)
    (rubric,) = Path("labs").glob(f"lab{lab}_*/harness/rubric.json")
    folder = Path(scratch.name)
    return Workshop(
        Path(BUILD, "grade/quiz-grader"), lab, rubric, GPU, file, folder, folder, dict(os.environ)
    )


def make(*words, **how):
    own = ("MAKEFLAGS", "MAKELEVEL", "PYTHONPATH", "STUDENT")
    return subprocess.run(
        ["make", f"BUILD={BUILD}", *words],
        env={name: text for name, text in os.environ.items() if name not in own},
        capture_output=True,
        text=True,
        check=False,
        **(how or {"stdin": subprocess.DEVNULL}),
    )
