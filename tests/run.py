"""Runs the Catch2 program's tests side by side, a source file in each process.

It prints what fails, and ends with one line of totals in Catch2's own form. The files that took the
longest last time start first.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

# These run `make show`, which has one place for its page, so they take turns.
SHARING = {"samples_test", "show_test"}


def files_matching(program, wanted):
    listing = subprocess.run(
        [program, "--list-tests", "--reporter=xml", wanted], stdout=subprocess.PIPE, check=False
    )
    files = ElementTree.fromstring(listing.stdout).iter("File") if listing.stdout else []
    return sorted({Path(each.text).stem for each in files})


def run_files(options, scratch, stems):
    """Returns the counts of test cases, and the seconds that they took."""
    name = "+".join(stems)
    report = Path(scratch, name + ".xml")
    wanted = ",".join(f"{each}[#{stem}]" for stem in stems for each in options.wanted.split(","))
    start = time.monotonic()
    run = subprocess.run(
        [options.program, "-#", "--reporter=console", f"--reporter=xml::out={report}", wanted],
        env={**os.environ, "TEST_BUILDS": scratch},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    seconds = time.monotonic() - start
    try:
        totals = ElementTree.parse(report).find("OverallResultsCases").attrib
        counts = Counter({kind: int(totals[kind]) for kind in ("successes", "failures", "skips")})
    except (OSError, ElementTree.ParseError, AttributeError):
        counts = Counter()
    # Catch2 exits with 4 when every test was skipped.
    if not counts["failures"] and (run.returncode not in (0, 4) or not sum(counts.values())):
        counts["failures"] = 1
    said = run.stdout.decode(errors="replace").splitlines(keepends=True)
    noise = (
        "Filters:",
        "No test cases matched",
        "Randomness seeded",
        "All tests passed",
        "test cases:",
        "assertions:",
        "==",
    )
    banner = ("Using the simulator", "~~", options.program.name + " is a Catch2", "Run with -?")
    shown = "".join(line for line in said if line.strip() and not line.startswith(noise + banner))
    print(
        f"{shown}  {'FAILED' if counts['failures'] else 'tested':8} {name}, in {seconds:.0f} s",
        flush=True,
    )
    return counts, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("wanted", help="a Catch2 filter; without one, the tests that are not slow")
    options = parser.parse_args()
    options.wanted = options.wanted or ("*" if os.environ.get("CORPUS") == "all" else "~[slow]")
    for each in options.wanted.split(","):
        if not files_matching(options.program, each):
            sys.exit(f"No test matches {each}. `{options.program} --list-tags` lists the tags.")
    stems = files_matching(options.program, options.wanted)
    jobs = [[stem] for stem in stems if stem not in SHARING] + [sorted(SHARING.intersection(stems))]

    record = options.program.with_name("test_seconds.json")
    known = json.loads(record.read_text()) if record.exists() else {}
    jobs = sorted(filter(None, jobs), key=lambda job: -known.get(job[0], 1000 * len(job)))
    workers = min(max(len(os.sched_getaffinity(0)), 2), 8)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(workers) as pool:
        results = list(pool.map(partial(run_files, options, scratch), jobs))
    known.update({job[0]: round(seconds) for job, (_, seconds) in zip(jobs, results)})
    record.write_text(json.dumps(known))

    total = sum((counts for counts, _ in results), Counter())
    print(
        f"test cases: {sum(total.values())} | {total['successes']} passed | "
        f"{total['failures']} failed | {total['skips']} skipped"
    )
    sys.exit(1 if total["failures"] else 0)


if __name__ == "__main__":
    main()
