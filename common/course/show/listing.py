"""The source, with each line's counters beside it and its findings under it."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple
from xml.etree.ElementTree import Element

from show.markup import add
from show.predictions import advice_in, line_shares
from show.subject import Subject

MAX_LINES = 3000


class Cell(NamedTuple):
    text: str
    is_costly: bool = False
    share: float = 0  # to be drawn as a bar behind the text


TIME = "predicted time"
MEANINGS = {
    TIME: "the line's share of the warps' time in the profile above; a wait counts for its load",
    "global requests": "loads and stores of global memory, counted once for a warp",
    "sectors": "the 32-byte sectors that those touch",
    "bytes used": "how much of those sectors the threads ask for",
    "shared requests": "loads and stores of shared memory, counted once for a warp",
    "bank conflicts": "an n-way bank conflict in one of those counts as n - 1",
    "divergent branches": "branches at which the lanes of a warp part ways",
    "barriers": "counted once for a block",
    "atomics": "counted once for a thread",
    "FLOPs": "operations on floats, counted once for a thread",
}


def cells_of(counts: Counter[str], time: float) -> dict[str, Cell]:
    """By the headings of MEANINGS."""

    def both(name: str) -> int:
        return counts[name.format("load")] + counts[name.format("store")]

    def plain(count: int) -> Cell:
        return Cell(f"{count:,}" if count else "")

    sectors, shared = both("global_{}_sectors"), both("shared_{}_requests")
    conflicts, requests = both("shared_{}_conflicts"), both("global_{}_requests")
    used = both("global_{}_bytes") / (32 * sectors) if sectors else 0
    cells = [
        Cell(f"{time:.0%}" if time >= 0.005 else "", share=time),
        plain(requests),
        plain(sectors),
        Cell(f"{used:.0%}" if sectors else "", used <= 0.5 and sectors > 2 * requests),
        plain(shared),
        Cell(f"{conflicts:,}" if shared else "", conflicts > 0),
        plain(counts["divergent_branches"]),
        plain(counts["barriers"]),
        plain(counts["global_atomics"] + counts["shared_atomics"]),
        plain(counts["flops"]),
    ]
    return dict(zip(MEANINGS, cells))


def remarks_of(subject: Subject) -> dict[int, list[tuple[str, str]]]:
    """By line: the class and the text of each."""
    remarks = defaultdict(list)
    for finding in filter(subject.is_own, subject.findings):
        text = f"{finding['severity']}: {finding['kind']}. {finding['message']}"
        remarks[finding["line"]].append((finding["severity"], text))
    for race in subject.trace.races:
        blamed, other = race["sides"]
        if subject.is_own(other) and other["line"] != blamed["line"]:
            text = f"The other side of the race: {other['who']} {other['does']} {race['place']}."
            remarks[other["line"]].append((race["severity"], text))
    rough = [advice for launch in subject.trace.launches for advice in launch.record["advice"]]
    is_predicted = any("microseconds" in call for call in subject.predictions)
    for advice in filter(subject.is_own, advice_in(subject.predictions) if is_predicted else rough):
        remarks[advice["line"]].append(("advice", f"advice: {advice['message']}"))
    return remarks


def add_listing(parent: Element, subject: Subject) -> None:
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for line in subject.lines:
        numbers = {name: int(count) for name, count in line.items() if name != "file"}
        counts[int(line["line"]) if subject.is_own(line) else 0].update(numbers)
    times: dict[int, float] = defaultdict(float)
    for line in line_shares(subject.predictions):
        times[line["line"] if subject.is_own(line) else 0] += line["share"]
    cells = {number: cells_of(counts[number], times[number]) for number in {*counts, *times}}
    headings = [name for name in MEANINGS if any(row[name].text for row in cells.values())]
    remarks = remarks_of(subject)

    table = add(add(parent, "div", kind="wide"), "table", kind="listing")
    if headings:
        row = add(add(table, "thead"), "tr")
        for name in [*headings, "", ""]:
            add(row, "th", name)
    body = add(table, "tbody")

    def add_row(counters: dict[str, Cell], number: str, code: str, **attributes: str) -> None:
        row = add(body, "tr", "", **attributes)
        for name in headings:
            cell = counters.get(name, Cell(""))
            kind = "count costly" if cell.is_costly and cell.text else "count"
            element = add(row, "td", cell.text, kind, **({"title": name} if cell.text else {}))
            if name == TIME and cell.text:
                element.attrib.update(
                    {"class": "count time", "style": f"--share: {cell.share:.0%}"}
                )
        add(row, "td", number, "number")
        add(row, "td", code, "code comment" if code.lstrip().startswith("//") else "code")

    for number, code in enumerate(subject.source[:MAX_LINES], 1):
        own = list(dict.fromkeys(remarks.get(number, [])))
        add_row(
            cells.get(number, {}), str(number), code, id=f"L{number}", kind=own[0][0] if own else ""
        )
        for kind, text in own:
            row = add(body, "tr")
            add(row, "td", colspan=str(len(headings) + 1))
            add(add(row, "td", kind="said"), "div", text, f"remark {kind}")
    if len(subject.source) > MAX_LINES:
        add_row({}, "", "// The rest of the file is not shown.")
    if any(cell.text for cell in cells.get(0, {}).values()):
        add_row(cells[0], "", "// in other files")
    if headings:
        add_row(cells_of(sum(counts.values(), Counter()), 0), "", "in all", kind="total")
        meanings = add(parent, "dl")
        for name in headings:
            add(meanings, "dt", name)
            add(meanings, "dd", MEANINGS[name])
