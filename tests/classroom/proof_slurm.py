"""`make class SLURM=` on a real Slurm. one_node_slurm.sh must have started it."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

from support import (
    ScratchTest,
    class_command,
    doing,
    edited,
    environment,
    make_class,
    read_grades,
    reference,
    skeleton,
    write,
)

FILES = {
    "student01.cu": reference(0),
    "student02.cu": skeleton(0),
    "student03.cu": edited(reference(0), "i < n", "i <= n"),
    "student04.cu": doing(0, "abort();"),
    "student05.cu": "not C++",
    "student06/notes.txt": "",
}


def queue():
    return subprocess.check_output(["squeue", "--noheader", "--format=%A %t"], text=True)


def await_(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def outputs(dest):
    paths = [*dest.glob("[a-z]*.*"), *dest.glob("feedback/*")]
    return {path.relative_to(dest): path.read_bytes() for path in paths}


class SlurmTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.assertIn("ClusterName=course\n", Path(os.environ["SLURM_CONF"]).read_text())
        self.submissions = write(self.folder / "in", FILES)

    def start(self):
        command = class_command(0, self.submissions, self.dest, "SLURM=2")
        return subprocess.Popen(
            command,
            env=environment(),
            start_new_session=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def test_an_array_gives_the_same_files_as_a_local_run(self):
        self.grade(0, {}, "SEED=5", "SLURM=3")
        self.assertEqual(len(list(self.dest.glob(".class/slurm/*.log"))), 3)
        local = self.folder / "local"
        self.assertEqual(make_class(0, self.submissions, local, "SEED=5").returncode, 0)
        self.assertEqual(len(outputs(local)), 2 + len(FILES))
        self.assertEqual(outputs(self.dest), outputs(local))

    def test_a_cancelled_job_leaves_its_students_ungraded_until_the_next_run(self):
        with self.start() as run:
            await_(lambda: " R" in queue())
            subprocess.run(["scancel", "--name=class-lab0"], check=True)
        self.assertNotEqual(run.returncode, 0)
        lost = [row for row in read_grades(self.dest) if row["status"] == "ungraded"]
        self.assertEqual({row["score"] for row in lost}, {""})
        rows = self.grade(0, {}, "SLURM=2")
        self.assertEqual([row["status"] for row in rows.values()], ["graded"] * 5 + ["missing"])

    def test_an_interrupt_cancels_the_job(self):
        with self.start() as run:
            await_(lambda: " R" in queue())
            os.killpg(run.pid, signal.SIGINT)
        await_(lambda: not queue())
        self.assertIn(
            "JobState=CANCELLED",
            subprocess.check_output(
                ["scontrol", "show", "job", "--oneliner"], text=True
            ).splitlines()[-1],
        )

    def test_the_instructors_way_of_asking_for_memory_wins(self):
        for number, (options, variables, expected) in enumerate(
            [
                ("", {}, "MinMemoryNode=3G"),
                ("--mem=4G", {}, "MinMemoryNode=4G"),
                ("--mem-per-cpu=2500", {}, "MinMemoryCPU=2500M"),
                ("--mem-per-c 2600", {}, "MinMemoryCPU=2600M"),
                ("", {"SBATCH_MEM_PER_CPU": "2700"}, "MinMemoryCPU=2700M"),
            ]
        ):
            with self.subTest(expected):
                self.folder = self.dest.with_name(f"case{number}")
                write(self.folder, {"course.ini": f"[slurm]\noptions = {options}"})
                settings = f"SETTINGS={self.folder}/course.ini"
                self.grade(0, {"student01.cu": f"{number}"}, "SLURM=1", settings, **variables)
                job = re.search(r"Slurm job (\d+)", self.run_.stdout)[1]
                shown = subprocess.check_output(["scontrol", "show", "job", job], text=True)
                self.assertIn(expected, shown)

    def test_options_that_sbatch_refuses(self):
        write(self.folder, {"course.ini": "[slurm]\noptions = --partition=none"})
        run = make_class(
            0, self.submissions, self.dest, "SLURM=2", f"SETTINGS={self.folder}/course.ini"
        )
        self.assertIn("sbatch refused the job", run.stdout)
