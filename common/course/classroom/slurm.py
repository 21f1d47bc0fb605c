"""Grades as a Slurm job array. Each task stores its share of the results where a local run would.

As a program, this file is one such task.
"""

from __future__ import annotations

import os
import pickle
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator, Iterator
from pathlib import Path

from classroom import RefusalError
from classroom.grading import Grader, Job

POLL_SECONDS = 0.5


def grade_on_slurm(
    jobs: list[Job], tasks: int, options: str, private: Path
) -> Generator[str, None, None]:
    """Yields the key of each of one lab's results as it appears. A failed task's never do."""
    if not shutil.which("sbatch"):
        raise RefusalError("There is no sbatch here. Run this on the cluster, or leave out SLURM=.")
    logs = private / "slurm"
    logs.mkdir(exist_ok=True)
    grader, tasks = jobs[0].grader, min(tasks, len(jobs))
    with tempfile.NamedTemporaryFile(dir=private, suffix=".job") as job:
        pickle.dump((jobs, tasks), job)
        job.flush()
        task = [sys.executable, "-X", "utf8", "-m", "classroom.slurm", job.name]
        command = ["sbatch", "--parsable", "--wait", f"--job-name=class-lab{grader.lab.number}"]
        command += shlex.split(options)
        command += [f"--array=0-{tasks - 1}", "--export=ALL", f"--chdir={os.getcwd()}"]
        command += [f"--output={str(logs).replace('%', '%%')}/%A_%a.log"]
        command += [f"--wrap=exec {shlex.join(task)}"]
        yield from follow(command, grader, {each.key for each in jobs})


def sbatch_environment(memory_mb: int) -> dict[str, str]:
    """sbatch refuses two ways of asking for memory, unless one is an option and one a variable.

    So ours is a variable, which gives way to --mem, --mem-per-cpu or --mem-per-gpu.
    """
    if any(name.startswith("SBATCH_MEM_PER_") for name in os.environ):
        return dict(os.environ)
    return {**os.environ, "SBATCH_MEM_PER_NODE": f"{memory_mb + 1024}M"}


def follow(command: list[str], grader: Grader, waiting: set[str]) -> Iterator[str]:
    environment = sbatch_environment(grader.sandbox.memory_mb)
    # In a session of its own, so that after Ctrl-C it is this code that cancels the job.
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as sbatch:
        assert sbatch.stdout
        number = sbatch.stdout.readline().strip().partition(";")[0]
        if not number:
            raise RefusalError("sbatch refused the job, as said above. Check [slurm] options.")
        print(f"Slurm job {number}", flush=True)
        try:
            has_ended = False
            while waiting and not has_ended:
                time.sleep(POLL_SECONDS)
                has_ended = sbatch.poll() is not None
                arrived = waiting & {path.stem for path in grader.results.glob("*.json")}
                waiting -= arrived
                yield from arrived
        finally:
            if waiting and sbatch.poll() is None:
                subprocess.run(["scancel", number], check=False)
            sbatch.terminate()


def run_task(job: Path) -> None:
    jobs, tasks = pickle.loads(job.read_bytes())
    with tempfile.TemporaryDirectory() as scratch:
        jobs[0].grader.prove(Path(scratch))
        # The task's memory is for one submission at a time.
        for each in jobs[int(os.environ["SLURM_ARRAY_TASK_ID"]) :: tasks]:
            if not each.grader.stored(each.key):  # The task may be a requeued one.
                print(each.do(Path(scratch)), flush=True)


if __name__ == "__main__":
    try:
        run_task(Path(sys.argv[1]))
    except RefusalError as error:
        sys.exit(str(error))
