"""Speaking turns, from who speaks when."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semo_av.arrays import FloatArray

SHORTEST_PAUSE_S = 0.2
"""A shorter silence is part of speech, as is the closure of a stop."""
LONGEST_PAUSE_S = 5.0
"""A longer silence ends a turn, and what follows it is no reply."""


@dataclass
class SpeakingTurn:
    who: int
    spans: list[tuple[float, float]]
    """Its stretches of speech."""
    replies_to: int | None = None
    """Who had the floor before."""
    gap_s: float = np.nan
    """From the end of their turn to the start of this; negative where the two overlap."""
    is_interjection: bool = False
    """It lies wholly within someone else's speech, and does not take the floor."""

    @property
    def start_s(self) -> float:
        return self.spans[0][0]

    @property
    def end_s(self) -> float:
        return self.spans[-1][1]

    @property
    def speech_s(self) -> float:
        return sum(end_s - start_s for start_s, end_s in self.spans)


def stretches(spans: FloatArray) -> FloatArray:
    """Rows of start and end, in order, joined where no pause lies between them."""
    if not len(spans):
        return spans
    start_s, end_s = spans[np.argsort(spans[:, 0])].T
    end_s = np.maximum.accumulate(end_s)
    parted = start_s[1:] - end_s[:-1] >= SHORTEST_PAUSE_S
    return np.column_stack([start_s[np.r_[True, parted]], end_s[np.r_[parted, True]]])


def find_turns(speech: Sequence[FloatArray]) -> list[SpeakingTurn]:
    """``speech`` holds each person's `stretches`. A turn lasts until someone else takes the floor."""
    said = [(start_s, end_s, who) for who, spans in enumerate(speech) for start_s, end_s in spans.tolist()]
    turns: list[SpeakingTurn] = []
    floor: SpeakingTurn | None = None
    for start_s, end_s, who in sorted(said, key=lambda one: (one[0], -one[1])):
        if floor is None or start_s - floor.end_s > LONGEST_PAUSE_S:
            turns.append(floor := SpeakingTurn(who, [(start_s, end_s)]))
        elif who == floor.who:
            floor.spans.append((start_s, end_s))
        elif end_s <= floor.end_s:
            turns.append(SpeakingTurn(who, [(start_s, end_s)], is_interjection=True))
        else:
            turns.append(floor := SpeakingTurn(who, [(start_s, end_s)], floor.who, start_s - floor.end_s))
    return turns


def shared_s(spans: FloatArray, others: FloatArray) -> FloatArray:
    """For each span, the seconds that it shares with some `stretches`."""
    if not len(others):
        return np.zeros(len(spans))
    seconds = others[:, 1] - others[:, 0]
    so_far = np.column_stack([seconds.cumsum() - seconds, seconds.cumsum()])
    return np.diff(np.interp(spans, others.ravel(), so_far.ravel()), axis=1)[:, 0]
