"""The colours of every figure, page and overlay. They stay apart under the common kinds of colour blindness."""

import itertools
from collections.abc import Iterable

SERIES = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555")
"""Okabe and Ito's set, for series that are not emotions."""
INK, FAINT_INK, RULE = "#1C2430", "#5D6875", "#D8DDE3"

_EMOTIONS = {
    "anger": "#D55E00",
    "disgust": "#009E73",
    "fear": "#CC79A7",
    "happiness": "#F0B400",
    "neutral": "#B0B4BA",
    "sadness": "#0072B2",
    "surprise": "#56B4E9",
}
_SPARE = ("#332288", "#882255", "#999933", "#44AA99", "#661100")


def emotion_colours(emotions: Iterable[str]) -> dict[str, str]:
    """Each of the seven always has the same colour; any others take spare colours in turn."""
    spare = itertools.cycle(_SPARE)
    return {emotion: _EMOTIONS.get(emotion) or next(spare) for emotion in emotions}


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def ink_on(colour: str) -> str:
    """A colour for text that is legible on this one."""
    red, green, blue = rgb(colour)
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 140 else "#FFFFFF"


def paler(colour: str) -> str:
    """For what is uncertain."""
    return "#" + bytes(round(255 - 0.4 * (255 - part)) for part in rgb(colour)).hex().upper()
