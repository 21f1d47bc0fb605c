"""The second half of `make costs`: fits rung 14's costs to measured times, and picks its kernels.

Each kernel's costs are fitted by least squares on the logarithm of its times. Then kernels are
added one at a time, always the one that most improves the measured speed of the model's choices.
"""

from __future__ import annotations

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

import numpy as np

Array = Any

MOST_KERNELS = 34
LEAST_GAIN = 0.0002  # A kernel must improve the mean by this share to be worth its compile time.
WRONG = 1e-5  # No sound order of float sums has this much error.
NOISE = 0.25  # microseconds
ROUGH_EXTRA = (1.5, 0.002, 0.4)


@dataclass
class Times:
    """One entry for each plan that was timed, shape after shape."""

    shape: Array
    kernel: Array
    microseconds: Array
    work: Array  # of the full waves, and of the tail
    extra: Array
    peer: Array  # cuBLAS's microseconds, one for each shape
    weight: Array


def read_times(path: Path, names: list[str]) -> Times:
    rows = np.loadtxt(path, ndmin=2)
    is_peer = rows[:, 3] < 0
    shape = np.cumsum(is_peer) - is_peer  # cuBLAS's row is the last of its shape.
    # Terms can cancel in a small P, and then cuBLAS's error is large as well.
    is_wrong = ~(rows[:, 5] <= np.maximum(WRONG, 100 * rows[is_peer, 5][shape])) & ~is_peer
    wrong = np.unique(rows[is_wrong, 3])
    for kernel in wrong:
        print(f"{names[int(kernel)]} gave a wrong product, and is left out.", file=sys.stderr)
    kept = ~is_peer & ~np.isin(rows[:, 3], wrong)
    ours, shape = rows[kept], shape[kept]
    best = np.full(is_peer.sum(), np.inf)
    np.minimum.at(best, shape, ours[:, 4])
    # The model must be right where a plan is nearly the fastest, and only roughly elsewhere.
    weight = np.maximum((best[shape] / ours[:, 4]) ** 2, 0.15)
    kernel = ours[:, 3].astype(int)
    work = ours[:, 6:-3].reshape(len(ours), 2, -1)
    return Times(shape, kernel, ours[:, 4], work, ours[:, -3:], rows[is_peer, 4], weight)


def predict(work: Array, costs: Array) -> Array:
    """As microsecondsOf does in rung 14, without the extra work."""
    parts = work * costs[..., None, :]
    bounds = [parts[..., 1:3].sum(axis=2), parts[..., 3:8].sum(axis=2), parts[..., 8:].sum(axis=2)]
    return (parts[..., 0] + np.cbrt(sum(bound**3 for bound in bounds))).sum(axis=1)


def fit(residuals: Callable[[Array], Array], start: Array, rough: Array) -> Array:
    """Gauss-Newton on the costs' logarithms. A cost that no time depends on stays rough."""
    logs = np.log(start)
    for _ in range(15):
        here = residuals(np.exp(logs))
        nudges = np.eye(len(logs)) * 1e-4
        slopes = np.array([residuals(np.exp(logs + nudge)) - here for nudge in nudges]) / 1e-4
        normal = slopes @ slopes.T + 0.02 * np.eye(len(logs))
        step = np.linalg.solve(normal, slopes @ here + 0.02 * (logs - np.log(rough)))
        logs -= 0.7 * np.clip(step, -0.7, 0.7)
    return np.exp(logs)


def fit_costs(times: Times, rough: Array) -> tuple[Array, Array]:
    """Each kernel's costs, and those of the extra work, which all share, are fitted in turn."""
    costs, extra = rough.copy(), np.array(ROUGH_EXTRA)
    for _ in range(3):
        for kernel in np.unique(times.kernel):
            costs[kernel] = fit_kernel(times, kernel, costs[kernel], rough[kernel], extra)
        extra = fit_extra(times, costs, extra)
    return costs, extra


def fit_kernel(times: Times, kernel: int, start: Array, rough: Array, extra: Array) -> Array:
    own = times.kernel == kernel
    work, added = times.work[own], times.extra[own] @ extra
    measured, weight = times.microseconds[own], times.weight[own]
    return fit(lambda c: weight * np.log((predict(work, c) + added) / measured), start, rough)


def fit_extra(times: Times, costs: Array, start: Array) -> Array:
    own = predict(times.work, costs[times.kernel])
    return fit(
        lambda extra: times.weight * np.log((own + times.extra @ extra) / times.microseconds),
        start,
        np.array(ROUGH_EXTRA),
    )


def pick_kernels(times: Times, predicted: Array, needed: list[int]) -> tuple[list[int], Array]:
    """Returns them, and the share of cuBLAS's speed that their choice reaches at each shape."""
    # For each shape and kernel: the least prediction, and what that plan really took.
    size = (len(times.peer), times.kernel.max() + 1)
    claimed, measured = np.full(size, np.inf), np.tile(20 * times.peer[:, None], size[1])
    for row in np.argsort(-predicted):
        claimed[times.shape[row], times.kernel[row]] = predicted[row]
        measured[times.shape[row], times.kernel[row]] = times.microseconds[row]

    def shares(kernels: list[int]) -> Array:
        chosen = claimed[:, kernels].argmin(axis=1)
        return times.peer / measured[:, kernels][np.arange(size[0]), chosen]

    def merit(kernels: list[int]) -> float:
        """Falling behind cuBLAS by more than the timer's noise counts twenty times over."""
        logs = np.log(shares(kernels))
        return float(np.mean(logs + 19 * np.minimum(logs + NOISE / times.peer, 0)))

    picked = list(needed)
    while len(picked) < MOST_KERNELS + 3:
        best = max(range(size[1]), key=lambda kernel: merit([*picked, kernel]))
        if picked and merit([*picked, best]) - merit(picked) < LEAST_GAIN:
            break
        picked.append(best)
    # An early pick may have become of little use beside the later ones.
    while len(picked) > len(needed) + 1:
        rest = max(([k for k in picked if k != one] for one in picked[len(needed) :]), key=merit)
        if len(picked) <= MOST_KERNELS and merit(picked) - merit(rest) >= LEAST_GAIN:
            break
        picked = rest
    return sorted(picked), shares(picked)


def numbers(values: Array) -> str:
    return "{" + ", ".join(f"{value:.3g}" for value in values) + "}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where measure wrote its files")
    parser.add_argument("header", type=Path, help="the fitted.h to write")
    options = parser.parse_args()
    gpu, *lines = (options.folder / "kernels.tsv").read_text(encoding="utf-8").splitlines()
    fields = [line.split("\t") for line in lines]
    names = [each[0] for each in fields]
    times = read_times(options.folder / "times.tsv", names)
    costs, extra = fit_costs(times, np.array([each[2:] for each in fields], dtype=float))
    predicted = predict(times.work, costs[times.kernel]) + times.extra @ extra

    # Large shapes are too few to earn a kernel its place. They need rung 9's on capability 9.0, and
    # otherwise the first tiles of doubles.
    timed = [int(kernel) for kernel in np.unique(times.kernel)]
    needed = [
        kernel
        for kind in ("doubleTiles", "panelTiles")
        for kernel in [each for each in timed if names[each].startswith(kind)][:1]
    ]
    picked, shares = pick_kernels(times, predicted, needed)
    rows = [f"    {{{names[k]},\n     {fields[k][1]}, {numbers(costs[k])}}},\n" for k in picked]
    options.header.write_text(
        f"// Written by `make costs`, from {len(shares)} shapes on an {gpu}.\n#pragma once\n\n"
        f"const ExtraWork kExtraCosts = {numbers(extra)};\n\n"
        "// Each kernel has its occupancy, and its costs in the order of Work's fields.\n"
        f"// clang-format off\nconst Choice kChoices[] = {{\n{''.join(rows)}}};\n"
        "// clang-format on\n",
        encoding="utf-8",
    )
    misses = np.abs(np.log(predicted / times.microseconds))[np.isin(times.kernel, picked)]
    print(
        f"{len(picked)} kernels, whose times are predicted to {np.median(misses):.1%} at the"
        f" median. On the shapes that were fitted they reach {np.exp(np.log(shares).mean()):.2f}"
        f" times cuBLAS, and {shares.min():.2f} at worst."
    )


if __name__ == "__main__":
    main()
