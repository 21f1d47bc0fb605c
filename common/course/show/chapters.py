"""Which pictures a page has, in what order, and the words that introduce each kind."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice

from show.banks import draw_banks
from show.races import draw_races
from show.reduction import draw_reductions
from show.scan import draw_scans
from show.sectors import draw_sectors
from show.sheet import Picture
from show.shuffles import draw_shuffles
from show.strays import draw_strays
from show.subject import Subject
from show.touches import draw_touches
from show.trace import Launch
from show.words import extent, listed
from show.wrong_cells import draw_wrong_cells

MAX_KERNELS = 4
MAX_STRAYS = 2
NO_TRACE = "No pictures of threads"
RACES, STRAYS, WRONG = "The two sides of a race", "Out of bounds", "The wrong cells"
TOUCHES, REDUCTION, SHUFFLES = "Who touched which element", "The steps of the reduction", "Shuffles"
SCAN = "The steps of the scan"
SECTORS, BANKS = "Global memory: sectors", "Shared memory: banks"
IDEAS = {
    RACES: "Time runs downwards. Only a barrier makes one thread of a block wait for another; "
    "between two barriers, each goes at its own pace.",
    STRAYS: "The thick line is the edge of the array. What lies beyond it is not yours, though a "
    "GPU often lets the access pass.",
    WRONG: "Where the bad cells lie often tells why: at an edge, look at the guards and the size "
    "of the grid; everywhere, look at the arithmetic or the barriers.",
    TOUCHES: "Every thread runs the same code, and only its indices tell it which elements are "
    "its own. A block's threads run in warps of 32.",
    REDUCTION: "Each step combines values from the step before, so it must wait until those are "
    "written. A line leads from each slot that is read to the slot that is written.",
    SCAN: "By the last step, each slot must have taken in all the slots before it. A line leads "
    "from each slot that is read to the slot that is written.",
    SHUFFLES: "In a shuffle, each lane of a warp gets a value straight from another lane's "
    "register, with no shared memory and no barrier.",
    SECTORS: "The 32 threads of a warp, its lanes, make one request together. Global memory moves "
    "only whole sectors of 32 bytes, so the fewer that a request touches, the sooner it is done. "
    "That is coalescing.",
    BANKS: "Shared memory is dealt out to 32 banks, a 4-byte word at a time: word 0 is in bank 0, "
    "and word 32 is in bank 0 again. A bank serves one word at a time, and each such round is a "
    "wavefront. When lanes want n different words of one bank, that is an n-way bank conflict.",
}


@dataclass
class Topic:
    title: str
    idea: str
    pictures: list[Picture]


@dataclass
class Chapter:
    title: str
    text: str
    topics: list[Topic]


def topics(drawn: dict[str, Iterable[Picture]]) -> list[Topic]:
    """One that has no picture is left out."""
    every = [Topic(title, IDEAS[title], list(pictures)) for title, pictures in drawn.items()]
    return [topic for topic in every if topic.pictures]


def launch_chapter(launch: Launch, launches: int) -> Chapter:
    record = launch.record
    text = f"It runs as {extent(record['grid'], 'block')} of {extent(record['block'], 'thread')}."
    if launches > 1:
        text += f" It is launched {launches:,} times, and the pictures are of the first."
    if launch.is_cut:
        text += " That is more than a trace holds, so the pictures show only the start of it."
    scans = list(draw_scans(launch))
    drawn = topics(
        {
            TOUCHES: draw_touches(launch),
            # The first half of a work-efficient scan is a reduction.
            REDUCTION: [] if scans else draw_reductions(launch),
            SCAN: scans,
            SHUFFLES: draw_shuffles(launch),
            SECTORS: draw_sectors(launch),
            BANKS: draw_banks(launch),
        }
    )
    if launch.is_stopped:
        rest = "the pictures show only what came before" if drawn else "there is nothing to draw"
        text += f" A finding above stops it before its end, so {rest}."
    elif not drawn:
        text += " It makes no access to memory that could be drawn."
    return Chapter(f"What {launch.kernel} did", text, drawn)


def why_no_trace(subject: Subject) -> str:
    if subject.report and subject.report["device"] != "sim":
        return (
            "This lab runs on OpenCL, and only the CUDA simulator can see what each thread does. "
            "So the page has the source, the findings and any wrong cells, but no more."
        )
    if subject.has("unsupported", "warning"):
        return "The simulator cannot run this code, and a GPU leaves no trace to draw from."
    if subject.has("not-implemented"):
        return "No kernel runs yet. Once one does, its pictures will be here."
    if subject.has("timeout"):
        return "The host's code does not end, so it is not run again for a trace."
    return "No kernel ran, so there is no trace to draw from."


def chapters_of(subject: Subject) -> list[Chapter]:
    trace = subject.trace
    strays = chain.from_iterable(map(draw_strays, trace.launches))
    mistakes = topics(
        {
            RACES: draw_races(trace, subject.file),
            STRAYS: islice(strays, MAX_STRAYS if subject.has("out-of-bounds") else 0),
            WRONG: draw_wrong_cells(subject.case),
        }
    )
    chapters = [Chapter("What went wrong", "", mistakes)] if mistakes else []

    launches = Counter(trace.kernels)
    firsts = {launch.kernel: launch for launch in reversed(trace.launches)}
    drawn = [kernel for kernel in launches if kernel in firsts][:MAX_KERNELS]
    chapters += [launch_chapter(firsts[kernel], launches[kernel]) for kernel in drawn]
    others = [kernel for kernel in launches if kernel not in drawn]
    if others:
        text = f"The page has room for {MAX_KERNELS} kernels, and leaves out {listed(others)}."
        chapters.append(Chapter("Other kernels", text, []))
    if not launches and (subject.case or not subject.report):
        chapters.append(Chapter(NO_TRACE, why_no_trace(subject), []))

    # An idea is explained once.
    told = set()
    for topic in (topic for chapter in chapters for topic in chapter.topics):
        topic.idea = "" if topic.title in told else topic.idea
        told.add(topic.title)
    return chapters
