"""How well a set of predictions matches the measured times."""

from __future__ import annotations

import itertools
import statistics
from dataclasses import dataclass

CLOSE_FACTOR = 1.5
CLEAR_FACTOR = 1.3


@dataclass(frozen=True)
class Timing:
    """One version of a job, in microseconds. Only versions of one job are ranked together."""

    job: str
    version: str
    measured: float
    predicted: float
    bound: str = ""

    @property
    def name(self) -> str:
        return f"{self.job}/{self.version}"

    @property
    def error(self) -> float:
        return abs(self.predicted - self.measured) / self.measured

    @property
    def factor(self) -> float:
        return max(self.predicted / self.measured, self.measured / self.predicted)


def clear_pairs(timings: list[Timing]) -> list[tuple[Timing, Timing]]:
    """Each two versions of a job whose measured times differ clearly, the faster first."""
    return [
        (fast, slow)
        for fast, slow in itertools.permutations(timings, 2)
        if fast.job == slow.job and slow.measured >= CLEAR_FACTOR * fast.measured
    ]


def misranked_pairs(timings: list[Timing]) -> list[tuple[Timing, Timing]]:
    """A tie names neither version, and so counts as wrong."""
    return [(fast, slow) for fast, slow in clear_pairs(timings) if fast.predicted >= slow.predicted]


def score(timings: list[Timing]) -> dict[str, float]:
    pairs = len(clear_pairs(timings))
    return {
        "count": len(timings),
        "median_error": statistics.median(timing.error for timing in timings),
        "close": sum(timing.factor <= CLOSE_FACTOR for timing in timings),
        "worst_factor": max(timing.factor for timing in timings),
        "pairs": pairs,
        "pairs_right": pairs - len(misranked_pairs(timings)),
    }
