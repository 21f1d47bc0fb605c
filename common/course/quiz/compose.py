"""From a file and an id to a quiz."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from quiz import QuizError, control, global_memory, occupancy, shared_memory, speed
from quiz.accesses import kernels_of
from quiz.question import Question, Quiz
from quiz.source import Source, printable
from quiz.wording import Material
from quiz.workshop import Workshop
from show.words import extent
from student.identity import Draws, draws, student_id

# A quiz has one question from each group, where the file allows it.
OF_THE_TRACE = [
    [control.blocks],
    [global_memory.element],
    [global_memory.sectors],
    [shared_memory.conflict],
    [shared_memory.padding, shared_memory.bank],
    [control.idle, control.divergence],
    [control.trips, control.barrier],
]
OF_THE_SM = [[occupancy.occupancy], [occupancy.resident]]
KINDS = [ask.__name__ for ask in itertools.chain(*OF_THE_TRACE, *OF_THE_SM)] + ["faster"]
ATTEMPTS = 24


def read_kinds(text: str, where: str) -> list[str]:
    kinds = sorted(set(text.lower().replace(",", " ").split()))
    for kind in kinds:
        if kind not in KINDS:
            raise QuizError(
                f'{where} has "{kind}", which is no kind of question. Try: {", ".join(KINDS)}.'
            )
    return kinds


def pick(
    ask: Callable[[Draws], Question | None], random: Draws, asked: list[Question]
) -> Question | None:
    """Each answer is as likely as any other, so that the usual one is no safe guess."""
    drawn = list(filter(None, (ask(random) for _ in range(ATTEMPTS))))
    taken = {each.subject for each in asked if each.subject}
    drawn = [each for each in drawn if each.subject not in taken] or drawn
    by_answer = {each.answer: each for each in drawn}
    return random.choice(list(by_answer.values())) if by_answer else None


def error_text(error: Any) -> str:
    return printable(error["kind"]) + (f" at line {error['line']}" if error["line"] else "")


def refuse_unless_it_runs(built: Any, lab: int) -> None:
    again = f"make grade LAB={lab}"
    if not built["built"]:
        error = built["error"]
        raise QuizError(
            f"The file does not compile, so there is no quiz yet. {again} says more.\n"
            f"  {error_text(error)}: {printable(error['message'].splitlines()[0])}"
        )
    if built["nothing_written"] and not any(each.get("deeds") for each in built["launches"]):
        raise QuizError(
            "No kernel of this file reads or writes anything yet, so there is nothing to ask. "
            f"{again} says what to do next."
        )


def setting_of(material: Material, built: Any, asked: list[Question]) -> list[str]:
    """A grid that a question asks for is left out."""
    hidden = {each.subject for each in asked if each.kind == "blocks"}
    launches = [
        f"{'The' if material.is_one_launch else 'The first'} launch of {kernel.name} has "
        f"{'blocks' if kernel.name in hidden else extent(kernel.grid, 'block')} of "
        f"{extent(kernel.block, 'thread')}."
        for kernel in material.kernels
    ]
    rules = (
        "Count from 0, and go by the source as it is written. A thread is named by its threadIdx "
        "and a block by its blockIdx, x first. A warp is 32 threads in a row, with x running "
        "fastest. A buffer has the name that the lab, or its allocation, gives it, and starts at a "
        "multiple of 256 bytes."
    )
    if material.source.has("__CUDA_ARCH__"):
        rules += " __CUDA_ARCH__ is 800."
    if material.source.has(control.ASKS_THE_DEVICE):
        rules += f" In this run the device says that it has {built['multiprocessors']} SMs."
    return [" ".join([f"{built['function']} is called with {built['sizes']}.", *launches]), rules]


def compose(
    workshop: Workshop, source: Source, student: str, secret: str = "", skipped: Sequence[str] = ()
) -> Quiz:
    def drawn_for(purpose: str) -> Draws:
        return draws(student, "quiz", str(workshop.lab), purpose, secret=secret)

    draw = drawn_for("sizes").below(1 << 32)
    built, written = workshop.run(draw, [("trace", workshop.file), ("source", workshop.file)])
    refuse_unless_it_runs(built, workshop.lab)
    kernels = kernels_of(source, written["launches"], built["launches"])
    material = Material(source, kernels, built["buffers"], len(built["launches"]) == 1)
    asked: list[Question] = []

    def add(about: object, askers: Sequence[Callable[..., Question | None]]) -> None:
        random = drawn_for(askers[0].__name__)
        for ask in random.shuffled(each for each in askers if each.__name__ not in skipped):
            if question := pick(partial(ask, about), random, asked):
                asked.append(question)
                return

    for askers in OF_THE_TRACE:
        add(material, askers)
    setting, notes = setting_of(material, built, asked), []
    if built["passed"]:
        sm, count = occupancy.Sm.read(workshop.gpu), len(asked)
        needs = occupancy.needs_of(material, sm, built["prediction"])
        for others in OF_THE_SM if needs else []:
            add(needs, others)
        setting += [str(sm)] if len(asked) > count else []
        if "faster" not in skipped:
            if faster := speed.faster(material, workshop, draw, drawn_for("edits"), sm.gpu):
                asked.append(faster)
            else:
                notes.append(
                    "No two edits were found that pass and are predicted to lie "
                    f"{speed.LEAST_GAP} times apart, so none are compared."
                )
    else:
        reason = f" ({error_text(built['error'])})" if built["error"] else ""
        outcome = "The questions are on what it does now, and none is on speed. " if asked else ""
        notes.append(
            f"The file does not pass at {built['sizes']}{reason}. {outcome}"
            f"make grade LAB={workshop.lab} says more."
        )
    if not asked:
        raise QuizError(" ".join(["No question on this file would have a sure answer.", *notes]))
    if not material.accesses:
        notes.append("No access of this file can be followed on paper, so none is asked about.")
    return Quiz(
        workshop.lab,
        built["title"],
        printable(student_id(student)),
        printable(source.main),
        built["sizes"],
        setting,
        notes,
        asked,
        {printable(name): source.listing(name) for name in source.files},
    )
