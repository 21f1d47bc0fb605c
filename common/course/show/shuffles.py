"""The steps of a reduction within a warp, by shuffles."""

from __future__ import annotations

from collections.abc import Iterator

from show.events import SHUFFLE, WARP, Event
from show.sheet import BLUE, FAINT, GREY, INK, SKY, Picture, Sheet, add_boxes, add_lines, plain
from show.trace import Launch
from show.words import counted, spans

MAX_STEPS = 6


def first_round(launch: Launch) -> list[Event]:
    """Of one warp in block 0, until they start over. A double takes two that are alike."""
    shuffles = [event for event in launch.events_of(0) if event.type == SHUFFLE]
    steps: list[Event] = []
    for event in shuffles:
        if event.warp != shuffles[0].warp or (steps and event.pattern == steps[-1].pattern):
            continue
        if len(steps) == MAX_STEPS or any(event.pattern == step.pattern for step in steps):
            break
        steps.append(event)
    return steps


def lanes_feeding(launch: Launch, steps: list[Event], target: int) -> list[set[int]]:
    """Before each step and after the last, the lanes whose values can reach the target."""
    feeding = [{target}]
    for step in reversed(steps):
        sources = launch.lanes(step)
        heard = {sources[lane] for lane in feeding[0] if lane in sources}
        feeding.insert(0, feeding[0] | (heard & sources.keys()))
    return feeding


def draw_shuffles(launch: Launch) -> Iterator[Picture]:
    """Follows the first of the lanes that hear from the most."""
    steps = first_round(launch)
    if len(steps) < 2:
        return
    target = max(launch.lanes(steps[-1]), key=lambda x: len(lanes_feeding(launch, steps, x)[0]))
    feeding = lanes_feeding(launch, steps, target)

    sheet = Sheet()
    axes = sheet.canvas(0.5 * len(steps) + 0.3, (-4.6, WARP + 0.3), (-0.1, len(steps) + 0.5))
    for y, lanes in enumerate(feeding):
        add_boxes(axes, [(x + 0.06, y, 0.88, 0.4) for x in range(WARP)], FAINT)
        add_boxes(axes, [(x + 0.06, y, 0.88, 0.4) for x in lanes], SKY)
    axes.text(-0.3, 0.2, "lanes", ha="right", va="center")
    for lane in range(WARP):
        axes.text(lane + 0.5, 0.22, str(lane), ha="center", va="center", size=7.5, color=INK)
    for y, step in enumerate(steps, 1):
        label = plain(f"step {y}, {launch.line_name(step.site)}"[:20])
        axes.text(-0.3, y + 0.2, label, ha="right", va="center")
        moves = [(source, lane) for lane, source in launch.lanes(step).items() if source != lane]
        for matters, colour, width in ((False, GREY + "44", 0.5), (True, BLUE, 1.0)):
            these = [move for move in moves if (move[1] in feeding[y]) == matters]
            add_lines(axes, [[(a + 0.5, y - 0.6), (b + 0.5, y)] for a, b in these], colour, width)
        add_lines(axes, [[(x + 0.5, y - 0.6), (x + 0.5, y)] for x in feeding[y]], BLUE, 1.0)
    sheet.key(SKY, f"on the way to lane {target}")
    sheet.key(FAINT, f"never reaches lane {target}")

    missed = launch.lanes(steps[0]).keys() - feeding[0]
    heard = counted(len(feeding[0]), "lane")
    heard = f"{heard}, but not from {spans('lane', missed)}" if missed else f"all {heard}"
    yield Picture(
        sheet.png(),
        f"Warp {steps[0].warp} of block 0 shuffles in {len(steps)} steps. If each lane combines "
        f"what it gets with its own value, lane {target} ends with the values from "
        f"{heard}.",
        list(dict.fromkeys(launch.sites[step.site] for step in steps)),
    )
