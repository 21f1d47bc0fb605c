"""The order in which a seed deals the bugs, and the first of them that prove to be bugs."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from bughunt.checker import Checker
from bughunt.hunt import Hunt
from bughunt.kernels import Kernel
from bughunt.mutations import mutations_of
from student.identity import Draws

Item = TypeVar("Item")


def in_turn(piles: Iterable[list[Item]], draws: Draws) -> list[Item]:
    """One from each pile, and then another, until all are used up."""
    turns = itertools.zip_longest(*draws.shuffled(piles))
    return [item for turn in turns for item in turn if item is not None]


def bugs_of(kernel: Kernel, draws: Draws) -> list[Hunt]:
    """The kinds take turns, or else the many possible mix-ups would crowd out the few barriers."""
    source = kernel.source()
    by_kind = defaultdict(list)
    for mutation in draws.shuffled(mutations_of(source, kernel.confused)):
        by_kind[mutation.kind].append(Hunt.of(kernel, source, mutation))
    return in_turn(by_kind.values(), draws)


def shuffled_deck(kernels: list[Kernel], draws: Draws) -> list[Hunt]:
    """The kernels take turns, so that as few students as possible have the same one."""
    return in_turn([bugs_of(kernel, draws) for kernel in kernels], draws)


def proved(deck: list[Hunt], count: int, checker: Checker, workers: int = 1) -> Iterator[Hunt]:
    """The deck's first `count` true bugs, or all that it has. The workers do not change which."""
    waiting = iter(deck)
    with ThreadPool(workers) as pool:
        while batch := list(itertools.islice(waiting, min(count, 8 * workers))):
            for hunt in filter(None, pool.imap(checker.prove_bug, batch)):
                count -= 1
                yield hunt
