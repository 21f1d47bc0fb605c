"""Adds up the predictions of a page by kernel and by line.

A page has one for each call that was predicted: a lab's launch function, or a whole program. Each
is the simulator's prediction for a program, with its `launches` added.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

# As in the simulator, a kernel that takes less of all the kernels' time gets no advice.
LEAST_SHARE = 0.02


def time_of(launch: Any) -> float:
    return float(launch["prediction"].get("microseconds", 0))


@dataclass
class KernelTime:
    name: str
    records: list[Any]  # one for each launch, or one for them all

    @property
    def microseconds(self) -> float:
        return sum(map(time_of, self.records))

    @property
    def launches(self) -> int:
        return sum(record["prediction"].get("launches", 1) for record in self.records)

    @property
    def longest(self) -> Any:
        return max(self.records, key=time_of)


def launches_of(calls: list[Any]) -> list[Any]:
    return [launch for call in calls for launch in call["launches"] if "prediction" in launch]


def kernels_of(calls: list[Any]) -> list[KernelTime]:
    """The one that takes longest comes first."""
    records = defaultdict(list)
    for launch in launches_of(calls):
        records[launch["instance"]].append(launch)
    kernels = [KernelTime(name, each) for name, each in records.items()]
    return sorted(kernels, key=lambda kernel: -kernel.microseconds)


def line_shares(calls: list[Any]) -> list[Any]:
    """Each has a `file`, a `line` and its `share` of all the kernels' time. A line may recur."""
    whole = sum(map(time_of, launches_of(calls)))
    return [
        {**line, "share": line["share"] * time_of(launch) / whole}
        for launch in launches_of(calls)
        for line in launch["prediction"].get("lines", [])
    ]


def advice_in(calls: list[Any]) -> list[Any]:
    """That of each kernel's longest launch, with the largest saving first."""
    kernels = kernels_of(calls)
    least = LEAST_SHARE * sum(kernel.microseconds for kernel in kernels)
    kernels = [kernel for kernel in kernels if kernel.microseconds >= least]
    savings = [
        (advice["saving"] * kernel.microseconds, {**advice, "kernel": kernel.name})
        for kernel in kernels
        for advice in kernel.longest["advice"]
    ]
    return [advice for _, advice in sorted(savings, key=lambda pair: -pair[0])]
