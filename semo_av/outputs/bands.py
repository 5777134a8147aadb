"""Segments as a band of their emotions' colours."""

from collections.abc import Mapping, Sequence

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.outputs.drawing import LEFT, LETTER_PX, MOST_COLUMNS, RIGHT, Drawing
from semo_av.outputs.palette import ink_on

BAND_PX = 20


def draw_band(
    drawing: Drawing,
    top: float,
    lefts: FloatArray,
    rights: FloatArray,
    emotions: np.ndarray,
    colours: Mapping[str, str],
    height: float = BAND_PX,
) -> list[str]:
    """Name each segment that has room for it, and return the emotions that are drawn and nowhere named."""
    drawn = [emotion for emotion in colours if (emotions == emotion).any()]
    if len(lefts) > MOST_COLUMNS:
        # Segments too thin to see give way to columns, in which each emotion's height is its share of the time.
        edges, floor = np.linspace(LEFT, RIGHT, MOST_COLUMNS + 1), np.full(MOST_COLUMNS, top + height, float)
        for emotion in drawn:
            filled = np.c_[0 * lefts, (rights - lefts) * (emotions == emotion)].cumsum()
            heights = height * np.diff(np.interp(edges, np.c_[lefts, rights].ravel(), filled)) / np.diff(edges)
            floor, some = floor - heights, heights > 0.01
            drawing.blocks(edges[:-1][some], edges[1:][some], floor[some], heights[some], colours[emotion])
        return drawn
    rights, unnamed = rights - np.minimum(1, (rights - lefts) / 8), []
    for emotion in drawn:
        own = emotions == emotion
        drawing.blocks(lefts[own], rights[own], top, height, colours[emotion])
        roomy = own & (rights - lefts > len(emotion) * LETTER_PX + 2) & bool(emotion)
        for middle in (lefts[roomy] + rights[roomy]) / 2:
            drawing.text(middle, top + height / 2, emotion, "middle", fill=ink_on(colours[emotion]))
        if not roomy.any():
            unnamed.append(emotion)
    return unnamed


def draw_key(drawing: Drawing, top: float, emotions: Sequence[str], colours: Mapping[str, str]) -> float:
    """A line that names these emotions' colours, if there are any. Return the height under it."""
    left = float(LEFT)
    for emotion in emotions:
        drawing.box(left, top + 3, 10, 10, colours[emotion])
        drawing.text(left + 14, top + 8, emotion)
        left += 28 + len(emotion) * LETTER_PX
    return top + 18 * bool(emotions)
