"""Choosing a few of the small pictures that were kept while measuring, so that a report decodes nothing."""

from typing import NamedTuple

import numpy as np

from semo_av.analysis.case_result import CaseResult
from semo_av.people.person import row_at

MOST_KEY_FRAMES = 7


class KeyFrame(NamedTuple):
    time_s: float
    emotion: str | None
    """Of the segment that holds it."""
    jpeg: bytes


def choose_key_frames(result: CaseResult) -> list[KeyFrame]:
    """The clearest picture of each emotion, and then those that fill the longest gaps, in time order."""
    person = result.scoring.person
    snapshots = person.face.snapshots if person.face else {}
    time_s = np.array(sorted(at_s for at_s in snapshots if person.start_s - 1e-6 <= at_s < person.end_s - 1e-6))
    if not len(time_s):
        return []
    emotions = np.append(result.segments["emotion"], np.array([None]))[row_at(*result.spans, time_s)]
    ticks = row_at(person.tick_s, person.tick_end_s, time_s)
    chosen = []
    for emotion in list(dict.fromkeys(filter(None, emotions)))[:MOST_KEY_FRAMES]:
        clarity = np.nan_to_num(result.moments[f"p_{emotion}"][ticks]) - np.nan_to_num(result.moments["blink"][ticks])
        chosen.append(np.where(emotions == emotion, clarity, -np.inf).argmax())
    while len(chosen) < min(MOST_KEY_FRAMES, len(time_s)):
        chosen.append(np.abs(time_s[:, None] - time_s[chosen]).min(axis=1, initial=np.inf).argmax())
    return [KeyFrame(time_s[index], emotions[index], snapshots[time_s[index]]) for index in sorted(chosen)]
