"""Makes the grader and its sandbox from the options and the settings."""

from __future__ import annotations

import json
import re
import shlex
import subprocess
from argparse import Namespace
from pathlib import Path

from classroom import RefusalError
from classroom.grading import Grader
from classroom.lab import Lab
from classroom.sandbox import Sandbox, toolchain_folders
from classroom.settings import Settings
from classroom.store import Store
from classroom.text_file import read_text


def build_tools(target: str, build: Path) -> None:
    """Only the settings show that a lab has hunts or quizzes, so make has not built their tools."""
    # It inherits the options of make class, which may name several labs.
    command = ["make", "--silent", target, "LAB=", f"BUILD={build}"]
    ended = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if ended.returncode != 0:
        raise RefusalError(f"make {target} failed:\n{ended.stdout}{ended.stderr}")


def make_sandbox(options: Namespace, lab: Lab, settings: Settings) -> Sandbox:
    tools = options.build / "grade"
    visible = [Path(each).expanduser() for each in shlex.split(settings.text("sandbox", "visible"))]
    toolchain = [*toolchain_folders(options.compilers), options.toolkit.absolute(), *visible]
    for_run = [tools / "warden", options.simulator]
    if options.api == "opencl":
        toolchain += map(Path, [".tools/opencl", "/etc/OpenCL", "/sys/devices/system/cpu"])
        for_run.remove(options.simulator)
    # Of the lab's folder only the headers: it also holds gold, and the instructor's own attempt.
    for_build = [tools / "warden", tools / f"lab{lab.number}.sh", Path("mk/compile_any_name.sh")]
    for_build += [Path("common"), *sorted(lab.folder.glob("*.h")), *options.objects]
    secrets = [
        *options.secrets,
        options.submissions,
        options.dest,
        options.rubric,
        options.settings,
    ]
    secrets += [options.gradebook, options.build, Path("solutions"), Path.cwd(), Path.home()]
    return Sandbox(
        bwrap="" if options.sandbox == "none" else str(options.bwrap.absolute()),
        toolchain=toolchain,
        for_build=for_build,
        for_run=for_run,
        hidden=[path for path in secrets if path],
        memory_mb=int(settings.number("limits", "memory_mb")),
        processes=int(settings.number("limits", "processes")),
        disk_mb=int(settings.number("limits", "disk_mb")),
    )


def has_secret_seed(rubric: str) -> bool:
    """A rubric that is no JSON has none, and the grader will say what is wrong with it."""
    string_or_comment = r'("(?:\\.|[^"\\])*")|//[^\n\r]*|/\*.*?\*/'
    bare = re.sub(string_or_comment, lambda match: match[1] or "", rubric, flags=re.S)
    try:
        return json.loads(bare).get("secret_seed") is not None
    except (ValueError, AttributeError):
        return False


def make_grader(options: Namespace, lab: Lab, settings: Settings, store: Store) -> Grader:
    rubric = read_text(options.rubric or lab.rubric)
    if not has_secret_seed(rubric):
        # Kept, so that a later run without SEED= regrades nothing.
        store.state["seed"] = int(options.seed or store.state["seed"])
        store.save()
    elif options.seed:
        raise RefusalError(f"{options.rubric or 'The rubric'} has a secret seed. Leave out SEED=.")
    grader = Grader(
        lab=lab,
        tools=(options.build / "grade").resolve(),
        rubric=rubric.encode(),
        seed="" if has_secret_seed(rubric) else str(store.state["seed"]),
        device=options.device,
        sandbox=make_sandbox(options, lab, settings),
        reference=options.reference.read_bytes(),
    )
    fingerprint = grader.fingerprint(options.build, settings.text("sandbox", "visible"))
    grader.results = store.private / "results" / fingerprint
    return grader
