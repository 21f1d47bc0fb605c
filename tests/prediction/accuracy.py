"""make accuracy: compares the timing model's predictions with the times recorded on a GPU."""

from __future__ import annotations

import argparse
import dataclasses
import json
from pathlib import Path

from kernels import PARTS, ROOT, predict_kernels
from rungs import predict_rungs
from scores import CLEAR_FACTOR, CLOSE_FACTOR, Timing, misranked_pairs, score


def print_table(timings: list[Timing]) -> None:
    width = max(len(timing.name) for timing in timings)
    print(f"{'microseconds':{width}}  {'measured':>10}  {'predicted':>10}  {'ratio':>5}    bound")
    for timing in timings:
        print(
            f"{timing.name:{width}}  {timing.measured:10.1f}  {timing.predicted:10.1f}  "
            f"{timing.predicted / timing.measured:5.2f} "
            f"{'!' if timing.factor > CLOSE_FACTOR else ' '}  {timing.bound}"
        )
    for fast, slow in misranked_pairs(timings):
        print(f"Misranked: {fast.name} is faster than {slow.version}.")
    scores = score(timings)
    print(
        f"The median error is {scores['median_error']:.1%}, and {scores['close']} of "
        f"{scores['count']} are within a factor of {CLOSE_FACTOR}. Of {scores['pairs']} pairs "
        f"that differ by {CLEAR_FACTOR}x or more, {scores['pairs_right']} are ranked right."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="jobs, versions as in transpose/padded, or labs")
    parser.add_argument("--part", choices=[*PARTS, "rungs"], default="tuning")
    parser.add_argument("--gpu", default="h100")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--json", type=Path, help="also write the times and scores here")
    options = parser.parse_args()

    build = options.build.resolve()
    if options.part == "rungs":
        timings, reasons = predict_rungs(build, options.gpu, options.names)
    else:
        timings, reasons = predict_kernels(build, options.part, options.gpu, options.names), {}
    for name, reason in reasons.items():
        print(f"Left out: {name}. {reason}")
    print_table(timings)
    if options.json:
        listed = [dataclasses.asdict(each) for each in timings]
        result = {**score(timings), "timings": listed, "left_out": reasons}
        options.json.write_text(json.dumps(result, indent=2) + "\n")


if __name__ == "__main__":
    main()
