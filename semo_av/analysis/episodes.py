"""Episodes: the stretches in which an emotion, a FACS unit or a user's own unit is shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semo_av.analysis.action_units import PRESENT, action_units, facs_column
from semo_av.analysis.columns import Columns, unit_column
from semo_av.analysis.scoring import Scoring
from semo_av.analysis.timeline import find_segments, judge_segments
from semo_av.arrays import BoolArray, FloatArray
from semo_av.emotions import NEUTRAL
from semo_av.fusion import winners

_UNIT_BREAK_S, _EMOTION_BREAK_S = 0.35, 0.75
"""A shorter break does not end an episode: a blink for a unit, and a breath between utterances for an emotion."""
_SHORTEST_UNIT_S = 0.2
"""A unit that is present for less time has only grazed its threshold."""
_LASTS_DOWN_TO = 0.6
"""A share of the threshold. One smile that wavers about the threshold is not counted as several."""
_BLINK = "AU45"
_ROUNDING_S = 1e-4
_NO_ROWS: tuple[FloatArray, FloatArray, FloatArray] = (np.empty(0), np.empty(0), np.empty(0))
_TIMES = ("onset_s", "apex_s", "offset_s", "duration_s", "peak", "complete")


@dataclass(frozen=True)
class Envelope:
    """One thing's value over some rows of time: frames, utterances or segments. NaN where it is not seen."""

    kind: str
    name: str
    column: str
    start_s: FloatArray
    end_s: FloatArray
    values: FloatArray
    present_from: float
    break_s: float
    shortest_s: float = 0

    @cached_property
    def episodes(self) -> tuple[FloatArray, FloatArray]:
        """Their onsets and offsets."""
        lasting = self.values >= _LASTS_DOWN_TO * self.present_from
        present = self.values[lasting] >= self.present_from
        if not present.any():
            return _NO_ROWS[:2]
        start_s, end_s = self.start_s[lasting], self.end_s[lasting]
        stretch = np.append(0, np.cumsum(start_s[1:] - end_s[:-1] > self.break_s))
        start_s, end_s, breaks = start_s[present], end_s[present], np.flatnonzero(np.diff(stretch[present]))
        onset_s, offset_s = start_s[np.append(0, breaks + 1)], end_s[np.append(breaks, -1)]
        long = offset_s - onset_s > self.shortest_s - _ROUNDING_S
        return onset_s[long], offset_s[long]

    def seen_s(self, time_s: FloatArray) -> FloatArray:
        """How long it has been seen by each time."""
        if not len(self.values):
            return np.zeros(time_s.shape)
        lengths_s = (self.end_s - self.start_s) * ~np.isnan(self.values)
        rows = np.searchsorted(self.end_s, time_s).clip(max=len(lengths_s) - 1)
        return lengths_s.cumsum()[rows] - np.minimum(np.maximum(self.end_s[rows] - time_s, 0), lengths_s[rows])

    def is_complete(self) -> BoolArray:
        """For each episode, whether the moments just before and just after it were seen."""
        onset_s, offset_s = self.episodes
        seen_s = self.seen_s(np.array([onset_s - 0.01, onset_s, offset_s, offset_s + 0.01]))
        return np.asarray((seen_s[1::2] - seen_s[::2] > _ROUNDING_S).all(axis=0))


def emotion_spans(scoring: Scoring) -> Columns:
    """The automatic segments. Episodes follow them even where the tables have the user's own."""
    start_s, end_s = find_segments(scoring)
    emotions = np.array([*scoring.method.emotions, None], object)
    best = winners(judge_segments(scoring, start_s, end_s).scores())
    return {"start_s": start_s, "end_s": end_s, "emotion": emotions[best]}


def courses(scoring: Scoring, segments: Columns) -> Iterator[Envelope]:
    """``segments`` has the columns of `emotion_spans`."""
    face, rules = scoring.face, scoring.method.rules
    judged = np.array([1 if emotion else np.nan for emotion in segments["emotion"]])
    for name in scoring.method.emotions:
        if name != NEUTRAL:
            shown = judged * (segments["emotion"] == name)
            yield Envelope("emotion", name, name, segments["start_s"], segments["end_s"], shown, 1, _EMOTION_BREAK_S)
    timing = _UNIT_BREAK_S, _SHORTEST_UNIT_S * scoring.person.timed
    for key, unit in rules.units.items():
        if unit.keys.episodes:
            side = face if key in rules.face_units else scoring.voice
            rows = (side.start_s, side.end_s, side.readings[key]) if side else _NO_ROWS
            yield Envelope("own", unit.name, unit_column(key), *rows, unit.keys.present_from - 1e-6, *timing)
    for name in action_units():
        rows = (face.start_s, face.end_s, face.facs[name]) if face else _NO_ROWS
        yield Envelope(
            "facs", name, facs_column(name), *rows, PRESENT, *((_ROUNDING_S, 0.0) if name == _BLINK else timing)
        )


def episode_columns(scoring: Scoring, segments: Columns, moments: Columns) -> Columns:
    """A row for each episode, in the order of their onsets. An emotion's apex is its likeliest moment."""
    labels, rows = [], []
    for course in courses(scoring, segments):
        if not len(course.episodes[0]):
            continue
        time_s, values = course.start_s, course.values
        if course.kind == "emotion":
            time_s, values = moments["time_s"], moments[f"p_{course.name}"]
        firsts, stops = np.searchsorted(time_s, np.array(course.episodes) - _ROUNDING_S).tolist()
        known = np.append(np.fmax(values, 0), 0)
        for onset_s, offset_s, first, stop, complete in zip(
            *course.episodes, firsts, stops, course.is_complete(), strict=True
        ):
            apex = first + known[first : max(stop, first + 1)].argmax()
            apex_s = time_s[apex] if stop > first else onset_s
            labels.append((course.kind, course.name))
            rows.append((onset_s, apex_s, offset_s, offset_s - onset_s, round(float(known[apex]), 3), complete))
    table, names = np.array(rows, float).reshape(-1, len(_TIMES)), np.array(labels, object).reshape(-1, 2)
    order = np.argsort(table[:, 0], kind="stable")
    return {"kind": names[order, 0], "name": names[order, 1]} | dict(zip(_TIMES, table[order].T, strict=True))


def count_columns(scoring: Scoring, segments: Columns, start_s: FloatArray, end_s: FloatArray) -> Columns:
    """For each span, the episodes that begin in it: their number, their rate while seen, and their mean length."""
    found, edges_s = list(courses(scoring, segments)), np.array([start_s, end_s])
    seen_s, counts, lengths_s = np.zeros((3, len(found), len(start_s)))
    for at, course in enumerate(found):
        before_s, after_s = course.seen_s(edges_s)
        seen_s[at] = after_s - before_s
        onset_s, offset_s = course.episodes
        if len(onset_s):
            firsts, stops = np.searchsorted(onset_s, edges_s - _ROUNDING_S)
            running_s = np.append(0, np.cumsum(offset_s - onset_s))
            counts[at], lengths_s[at] = stops - firsts, running_s[stops] - running_s[firsts]
    counts[seen_s < _ROUNDING_S] = np.nan
    timed = 1 if scoring.person.timed else np.nan
    rates, means_s = timed * 60 * counts / seen_s, timed * lengths_s / np.where(counts > 0, counts, np.nan)
    return {
        f"{course.column}_{suffix}": values[at]
        for at, course in enumerate(found)
        for suffix, values in (("episodes", counts), ("per_min", rates), ("episode_s", means_s))
    }
