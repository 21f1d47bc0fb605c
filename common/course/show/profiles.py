"""The predicted profile, under the headings and names that Nsight Compute has for a real one."""

from __future__ import annotations

from typing import Any
from xml.etree.ElementTree import Element

from prediction_words import duration_text, gpu_text, limit_text
from show.markup import add, add_linked
from show.predictions import KernelTime, advice_in, kernels_of
from show.subject import Subject
from show.timeline import add_timeline
from show.words import counted, extent, listed

MAX_KERNELS = 4
COMPUTE_UNITS = {
    "issue": "Issue Slots Busy",
    "fp32": "FMA pipe: float",
    "fp64": "FP64 pipe: double",
    "integer": "ALU pipe: integer",
    "special": "XU pipe: special functions",
    "tensor": "Tensor pipe",
}
MEMORY_UNITS = {
    "shared": "Shared Memory",
    "constant": "Constant Cache",
    "l1": "L1/TEX Cache Throughput",
    "l2": "L2 Cache Throughput",
    "dram": "DRAM Throughput",
    "atomics": "Atomics on one address",
    "host_link": "Link to the host",
}
# These are shown only when they are in use.
RARE_UNITS = {"constant", "atomics", "host_link"}
OCCUPANCY_CAPS = {
    "warps": "the warps that an SM holds",
    "registers": "registers",
    "shared": "shared memory",
    "blocks": "the blocks that an SM holds",
}
HOW_TO_READ = (
    "A bar is the share of the time for which that part of the GPU is busy, and the orange one "
    "limits the kernel. If none is long, the kernel waits: for memory's latency, at barriers, or "
    "with too few blocks. The headings and names are those of Nsight Compute, NVIDIA's profiler."
)


def bytes_text(count: float) -> str:
    for unit, size in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if count >= size:
            return f"{count / size:,.1f} {unit}"
    return f"{count:.0f} B"


def add_card(cards: Element, title: str) -> Element:
    card = add(cards, "section", kind="card")
    add(card, "h4", title)
    return card


def add_figure(card: Element, name: str, value: str) -> Element:
    row = add(card, "div", kind="metric")
    add(row, "span", name)
    add(row, "b", value)
    return row


def add_bar(card: Element, name: str, share: float, is_limit: bool = False) -> None:
    track = add(add_figure(card, name, f"{share:.0%}"), "div", kind="track")
    add(track, "div", kind="limit" if is_limit else "", style=f"width: {min(share, 1):.1%}")


def add_units(card: Element, names: dict[str, str], prediction: Any) -> None:
    for unit, name in names.items():
        share = prediction["units"].get(unit, 0)
        if share >= 0.005 or unit not in RARE_UNITS:
            add_bar(card, name, share, unit == prediction["bound"])


def add_cards(body: Element, launch: Any) -> None:
    prediction = launch["prediction"]
    units, bound, moved = prediction["units"], prediction["bound"], prediction["bytes"]
    cards = add(body, "div", kind="cards")

    card = add_card(cards, "GPU Speed Of Light")
    add_figure(card, "Duration, predicted", duration_text(prediction["microseconds"]))
    for name, group in (("Compute (SM)", COMPUTE_UNITS), ("Memory", MEMORY_UNITS)):
        add_bar(card, f"{name} Throughput", max(units.get(x, 0) for x in group), bound in group)
    add_units(card, {"blocks": "Starting blocks"}, prediction)
    add(card, "h4", "Compute Workload Analysis")
    add_units(card, COMPUTE_UNITS, prediction)

    card = add_card(cards, "Memory Workload Analysis")
    add_units(card, MEMORY_UNITS, prediction)
    add_figure(card, "L1/TEX Hit Rate", f"{prediction['l1_hit_rate']:.0%}")
    add_figure(card, "L2 Hit Rate", f"{prediction['l2_hit_rate']:.0%}")
    add_figure(card, "Through L1", bytes_text(moved["l1"]))
    add_figure(card, "Through L2", bytes_text(moved["l2"]))
    add_figure(card, "Read from DRAM", bytes_text(moved["dram_read"]))
    add_figure(card, "Written to DRAM", bytes_text(moved["dram_write"]))

    card = add_card(cards, "Occupancy")
    add_bar(card, "Theoretical Occupancy", prediction["occupancy"])
    add_figure(card, "Capped by", OCCUPANCY_CAPS[prediction["occupancy_limit"]])
    add_figure(card, "Blocks Per SM", f"{prediction['blocks_per_sm']:,}")
    add_bar(card, "Achieved Occupancy", prediction["achieved_occupancy"])
    add(card, "h4", "Launch Statistics")
    add_figure(card, "Grid Size", extent(launch["grid"], "block"))
    add_figure(card, "Block Size", extent(launch["block"], "thread"))
    add_figure(card, "Waves Per SM", f"{prediction['waves']:,.2f}")
    add_figure(card, "Registers Per Thread", str(prediction["registers"]))
    add_figure(card, "Spill Stores", bytes_text(prediction["spill_store_bytes"]))


def add_kernel(body: Element, kernel: KernelTime) -> None:
    prediction = kernel.longest["prediction"]
    add(body, "h3", f"The profile of {kernel.name}")
    if "unavailable" in prediction:
        add(body, "p", f"It cannot be predicted. {prediction['unavailable']}")
        return
    text = f"Predicted: {duration_text(kernel.microseconds)}"
    text += f" over {kernel.launches:,} launches" if kernel.launches > 1 else ""
    text += f", limited by {limit_text(prediction['bound'])}."
    text += " The figures are of the longest launch." if len(kernel.records) > 1 else ""
    if prediction["bound"] == "launch":
        text += " A larger input would show what limits the kernel itself."
    add(body, "p", text)
    add_cards(body, kernel.longest)


def summary_of(call: Any) -> str:
    what = f"Case {call['case']} ({call['sizes']})" if "case" in call else "The program's GPU work"
    if "unavailable" in call:
        return f"{what} has no predicted time. {call['unavailable']}"
    text = f"{what} is predicted to take {duration_text(call['microseconds'])}"
    return text + (", from a sample of its blocks." if call["sampled"] else ".")


def add_profile(body: Element, contents: Element, subject: Subject) -> None:
    if not subject.predictions:
        return
    add(contents, "a", "The predicted profile", href="#profile")
    add(body, "h2", f"Predicted time on {gpu_text(subject.predictions[0])}", id="profile")
    for call in subject.predictions:
        add(body, "p", summary_of(call), "verdict")
    aside = " The case is of a GPU's size, and not the small one that is drawn." * bool(
        subject.case
    )
    add(body, "p", f"No GPU ran this: every time here comes from a model.{aside}", "idea")
    kernels = kernels_of(subject.predictions)
    for advice in advice_in(subject.predictions):
        text = f"{advice['kernel']}: " * (len(kernels) > 1) + advice["message"]
        if subject.is_own(advice):
            add_linked(body, "div", text, "remark advice")
        else:
            add(body, "div", f"In {advice['file']}, {text}", "remark advice")
    for index, kernel in enumerate(kernels[:MAX_KERNELS]):
        add_kernel(body, kernel)
        if index == 0 and kernel.microseconds:
            add(body, "p", HOW_TO_READ, "idea")
    if rest := [kernel.name for kernel in kernels[MAX_KERNELS:]]:
        add(
            body,
            "p",
            f"The page leaves out {counted(len(rest), 'quicker kernel')}: {listed(rest)}.",
        )
    if calls := [x for x in subject.predictions if x.get("timeline") and "unavailable" not in x]:
        add(contents, "a", "The timeline of streams", href="#timeline")
        add(body, "h3", "The predicted timeline of streams", id="timeline")
        for call in calls:
            add_timeline(body, call)
