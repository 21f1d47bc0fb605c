"""The question of which of two edits is faster.

Edits are timed two at a time, until two of them lie far enough apart and both pass every case. If
no two do, the file as it is stands in for one.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from prediction_words import duration_text, limit_text
from quiz.edits import DRASTIC, EXTREME, MILD, Edit, edits_of
from quiz.question import LETTERS, Question
from quiz.wording import Material, table
from quiz.workshop import Workshop
from student.identity import Draws

# Nine predictions in ten are within a factor of 1.5. This gap survives both being that far off, in
# opposite directions.
LEAST_GAP = 2.5
MOST_EDITS = 6


@dataclass
class Version:
    words: str
    file: Path
    reach: int
    prediction: Any
    passes: bool | None = None  # until it is graded

    @property
    def microseconds(self) -> float:
        return float(self.prediction["microseconds"])

    def figures(self) -> list[str]:
        launch = max(self.prediction["launches"], key=lambda x: x["prediction"]["microseconds"])

        def a_request(space: str, counter: str) -> float:
            cost, requests = (
                sum(launch[f"{space}_{way}_{x}"] for way in ("load", "store"))
                for x in (counter, "requests")
            )
            return float(cost / requests) if requests else 0

        return [
            duration_text(self.microseconds),
            f"{launch['blocks']:,}",
            str(launch["block"][0] * launch["block"][1] * launch["block"][2]),
            f"{launch['prediction']['achieved_occupancy']:.0%}",
            f"{a_request('global', 'sectors'):.1f}",
            f"{a_request('shared', 'conflicts'):.1f}",
        ]


FIGURES = [
    "predicted time",
    "blocks, in the longest kernel",
    "threads a block",
    "achieved occupancy",
    "sectors a global request",
    "conflicts a shared request",
]


def in_order(edits: list[Edit], draws: Draws) -> list[Edit]:
    """Drastic and mild ones in turn, since a pair of those is likeliest to lie apart."""
    mild, drastic, extreme = (
        draws.shuffled(x for x in edits if x.reach == reach) for reach in (MILD, DRASTIC, EXTREME)
    )
    first = [*drastic[:1], *mild[:1], *drastic[1:2], *extreme[:1]]
    return [*first, *drastic[2:4], *mild[1:], *drastic[4:]][:MOST_EDITS]


def find_pair(workshop: Workshop, draw: int, versions: list[Version]) -> list[Version] | None:
    for pair in itertools.combinations(versions, 2):
        if all(each.reach != MILD for each in pair):
            continue  # Which of two harms is the worse cannot be told on paper.
        times = sorted(each.microseconds for each in pair)
        if times[1] < LEAST_GAP * times[0] or any(each.passes is False for each in pair):
            continue
        ungraded = [each for each in pair if each.passes is None]
        results = workshop.run(draw, [("grade", each.file) for each in ungraded])
        for each, result in zip(ungraded, results):
            each.passes = result["passed"]
        if all(each.passes for each in pair):
            return list(pair)
    return None


def faster(
    material: Material, workshop: Workshop, draw: int, draws: Draws, gpu: str
) -> Question | None:
    edits = in_order(edits_of(material.source, material.kernels), draws)
    files = [(x.words, workshop.write_edit(i, x.text), x.reach) for i, x in enumerate(edits)]
    waves = [files[i : i + 2] for i in range(0, len(files), 2)]
    versions: list[Version] = []
    unchanged = [("the file stays as it is", workshop.file, MILD)]
    for wave in [*waves, unchanged] if waves else []:
        results = workshop.run(draw, [("time", file) for _, file, _ in wave])
        versions += [
            Version(words, file, reach, result["prediction"])
            for (words, file, reach), result in zip(wave, results)
            if result["built"]
            and "unavailable" not in result["prediction"]
            and result["prediction"]["launches"]
        ]
        if pair := find_pair(workshop, draw, versions):
            return ask(draws.shuffled(pair), gpu)
    return None


def ask(pair: list[Version], gpu: str) -> Question:
    fast, slow = sorted(pair, key=lambda each: each.microseconds)
    winner, loser = LETTERS[pair.index(fast)], LETTERS[pair.index(slow)]
    text = (
        "Each of these versions of the file passes every case. Which is predicted to be faster on "
        f"the {gpu}, at {fast.prediction['sizes']}?"
    )
    rows = [["", *LETTERS[:2]], *map(list, zip(FIGURES, *(each.figures() for each in pair)))]
    own, other = (limit_text(each.prediction["bound"]) for each in (fast, slow))
    limits = f"Both are limited by {own}"
    if own != other:
        limits = f"It is limited by {own}, and {loser} by {other}"
    why = (
        f"{winner} is predicted to be {slow.microseconds / fast.microseconds:.1f} times as fast. "
        f"{limits}. These times are a model's, and not measured."
    )
    options = [each.words for each in pair]
    return Question("faster", text, winner, [*table(rows), why], options=options, form="choice")
