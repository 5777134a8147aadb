"""Segments as a band of their emotions' colours."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from semo_av.arrays import BoolArray, FloatArray
from semo_av.outputs.drawing import LEFT, LETTER_PX, MOST_COLUMNS, RIGHT, WIDTH, Drawing, shortened
from semo_av.outputs.palette import FAINT_INK, INK, ink_on, paler

BAND_PX = 20
_MARKER_ROWS, _MARKER_PX = 4, 160


def draw_band(
    drawing: Drawing,
    top: float,
    lefts: FloatArray,
    rights: FloatArray,
    emotions: np.ndarray,
    colours: Mapping[str, str],
    height: float = BAND_PX,
    certain: BoolArray | None = None,
) -> list[str]:
    """Name each segment that has room for it, and return the emotions that are drawn and nowhere named."""
    drawn = [emotion for emotion in colours if (emotions == emotion).any()]
    sure = np.ones(len(lefts), bool) if certain is None else certain
    if len(lefts) > MOST_COLUMNS:
        # Segments too thin to see give way to columns, in which each emotion's height is its share of the time.
        edges, floor = np.linspace(LEFT, RIGHT, MOST_COLUMNS + 1), np.full(MOST_COLUMNS, top + height, float)
        for emotion in drawn:
            filled = np.c_[0 * lefts, (rights - lefts) * (emotions == emotion)].cumsum()
            heights = height * np.diff(np.interp(edges, np.c_[lefts, rights].ravel(), filled)) / np.diff(edges)
            floor, some = floor - heights, heights > 0.01
            drawing.blocks(edges[:-1][some], edges[1:][some], floor[some], heights[some], colours[emotion])
        return drawn
    # Neighbours that touch and say the same are one block.
    goes_on = (lefts[1:] - rights[:-1] < 0.01) & (emotions[1:] == emotions[:-1]) & (sure[1:] == sure[:-1])
    firsts, lasts = (np.insert(~goes_on, place, True)[: len(lefts)] for place in (0, len(goes_on)))
    lefts, rights, emotions, sure = lefts[firsts], rights[lasts], emotions[firsts], sure[firsts]
    rights, named = rights - np.minimum(1, (rights - lefts) / 8), set()
    for emotion, is_sure in itertools.product(drawn, (True, False)):
        own = (emotions == emotion) & (sure == is_sure)
        if not own.any():
            continue
        colour, name = (colours[emotion], emotion) if is_sure else (paler(colours[emotion]), f"{emotion}?")
        drawing.blocks(lefts[own], rights[own], top, height, colour)
        roomy = own & (rights - lefts > len(name) * LETTER_PX + 2) & bool(emotion)
        for middle in (lefts[roomy] + rights[roomy]) / 2:
            drawing.text(middle, top + height / 2, name, "middle", fill=ink_on(colour))
            named.add(emotion)
    return [emotion for emotion in drawn if emotion not in named]


def draw_markers(drawing: Drawing, top: float, places: FloatArray, names: Sequence[str]) -> float:
    """A tick for each marker, and its name in the first row that has room. Return the height under them."""
    free_from, lowest = [-np.inf] * _MARKER_ROWS, 0
    for x, name in zip(places.tolist(), (shortened(name, _MARKER_PX) for name in names), strict=True):
        width = len(name) * LETTER_PX + 6
        left = x if x + width <= WIDTH else x - width
        row = next((row for row, free in enumerate(free_from) if free <= left), None)
        if row is not None:
            free_from[row], lowest = left + width + 2, max(lowest, row)
            drawing.line(f"M{x:.1f} {top}v{14 * row + 20}", FAINT_INK, 0.6)
            drawing.text(x + (3 if left == x else -3), top + 14 * row + 14, name, "start" if left == x else "end")
    drawing.line("".join(f"M{x} {top}v7" for x in np.unique(places.round(1)).tolist()), INK, 1.5)
    return top + 14 * lowest + 24


def draw_key(drawing: Drawing, top: float, emotions: Sequence[str], colours: Mapping[str, str]) -> float:
    """A line that names these emotions' colours, if there are any. Return the height under it."""
    left = float(LEFT)
    for emotion in emotions:
        drawing.box(left, top + 3, 10, 10, colours[emotion])
        drawing.text(left + 14, top + 8, emotion)
        left += 28 + len(emotion) * LETTER_PX
    return top + 18 * bool(emotions)
