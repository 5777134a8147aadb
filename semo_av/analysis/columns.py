"""The tables' columns for spans of time and for frames, as arrays. What is missing is NaN or `None`."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from semo_av.analysis.action_units import facs_columns
from semo_av.analysis.scoring import CONDITIONS, Scoring
from semo_av.analysis.timeline import smoothed_probabilities
from semo_av.arrays import FloatArray, IntArray
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.fusion import Judgement, certainty, winners
from semo_av.rules.ruleset import LOUDNESS, RuleSet
from semo_av.voice.catalog import ABSOLUTE_CUES, CUE_NAMES

Columns: TypeAlias = dict[str, Any]

UNRELATED_CUES = (*ABSOLUTE_CUES, "face_width")
"""Counts and sizes, for which "relative to the baseline" has no meaning."""
RELATIVE_CUES = (*(name for name in CUE_NAMES if name not in UNRELATED_CUES), LOUDNESS.name)
RELATIVE_MEASURES = tuple(name for name in MEASURE_NAMES if name not in UNRELATED_CUES)
_SIGHT = ("tracking_confidence", "covered", "upper_covered", "lower_covered")
_CONTOUR_REACH_S = 0.03
_CELLS_AT_ONCE = 400_000


def verdict_columns(
    rules: RuleSet,
    emotions: tuple[str, ...],
    certain: FloatArray,
    fused: FloatArray,
    voice: FloatArray,
    face: FloatArray,
) -> Columns:
    """From each condition's probabilities, of shape (rows, emotions)."""
    names = np.array([*emotions, None], object)
    return {
        "emotion": names[winners(fused)],
        "confidence": fused.max(axis=1),
        "voice_emotion": names[winners(voice)],
        "face_emotion": names[winners(face)],
        **{f"p_{emotion}": column for emotion, column in zip(emotions, fused.T, strict=True)},
        "certain": certain,
        **{scale: affect(rules, emotions, fused, scale) for scale in ("valence", "arousal")},
    }


def judged_columns(scoring: Scoring, judgement: Judgement) -> Columns:
    probabilities = (judgement.probabilities(condition) for condition in CONDITIONS)
    rules = scoring.method.rules
    return verdict_columns(rules, judgement.emotions, judgement.certain(rules.settings), *probabilities)


def share_columns(emotions: tuple[str, ...], segments: Columns, start_s: FloatArray, end_s: FloatArray) -> Columns:
    """Each emotion's share of the time that has a verdict, and that time's share of each span."""
    shown = np.array([[name == emotion for emotion in emotions] for name in segments["emotion"]], float)
    seconds = _integrals(segments["start_s"], segments["end_s"], shown.reshape(-1, len(emotions)), start_s, end_s)
    judged_s = seconds.sum(axis=1)
    shares = seconds / np.where(judged_s > 0, judged_s, np.nan)[:, None]
    return {f"share_{emotion}": column for emotion, column in zip(emotions, shares.T, strict=True)} | {
        "coverage": (judged_s / (end_s - start_s)).clip(0, 1)
    }


def measure_columns(scoring: Scoring, start_s: FloatArray, end_s: FloatArray) -> Columns:
    """Coverage, blinks, and the mean of each cue, unit and face measure over each span."""
    face, voice = scoring.face, scoring.voice
    covered: Columns = {}
    means: Columns = {}
    for name, rows, values in (("voice", voice, _voice_values(scoring)), ("face", face, _face_values(scoring))):
        firsts, lasts = (rows.start_s, rows.end_s) if rows else (np.empty(0), np.empty(0))
        seconds = _integrals(firsts, lasts, np.ones((len(firsts), 1)), start_s, end_s)[:, 0]
        covered[f"{name}_coverage"] = (seconds / (end_s - start_s)).clip(0, 1)
        means |= _means(firsts, lasts, values, start_s, end_s)
    blink_s = face.start_s[np.diff(np.nan_to_num(_blinks(scoring)), prepend=0) > 0] if face else np.empty(0)
    blinks = np.searchsorted(blink_s, end_s) - np.searchsorted(blink_s, start_s)
    return covered | {"blinks": np.where(covered["face_coverage"] > 0, blinks, np.nan)} | means


def moment_columns(scoring: Scoring) -> Columns:
    """The verdict, and what goes on, at each tick."""
    person, method = scoring.person, scoring.method
    ticks, frames = len(person.tick_s), _frame_at_each_tick(scoring)
    speaking = (person.utterance_at(person.tick_s) >= 0).astype(np.float32)
    if scoring.face and not person.heard:
        speaking = _at(scoring.face.speaking, frames)
    fused, *sides = (smoothed_probabilities(scoring, condition).astype(np.float32) for condition in CONDITIONS)
    certain = certainty(fused, scoring.moments.well_founded, method.rules.settings).astype(np.float32)
    return {
        "time_s": person.tick_s,
        **verdict_columns(method.rules, method.emotions, certain, fused, *sides),
        "face_seen": (frames >= 0).astype(np.int8),
        "speaking": speaking if person.heard or scoring.face else np.full(ticks, np.nan, np.float32),
        "blink": _at(_blinks(scoring), frames),
        **_contours(scoring),
    }


def face_columns(scoring: Scoring, ticks: slice) -> Columns:
    """The face's box, units and measures at some ticks."""
    track, frames = scoring.person.face, _frame_at_each_tick(scoring)[ticks]
    box = track.box if track else np.empty((0, 4))
    edges = {f"box_{edge}": box[:, index] for index, edge in enumerate(("left", "top", "right", "bottom"))}
    columns, seen = edges | _face_values(scoring), frames >= 0
    table, rows = np.full((len(columns), len(frames)), np.nan, np.float32), frames[seen]
    table[:, seen] = [values[rows] for values in columns.values()]
    return dict(zip(columns, table, strict=True))


def _frame_at_each_tick(scoring: Scoring) -> IntArray:
    frames, seen = np.full(len(scoring.person.tick_s), -1), scoring.person.frame_ticks
    frames[seen] = np.arange(len(seen))
    return frames


def unit_column(key: str) -> str:
    return f"unit_{key}"


def _voice_values(scoring: Scoring) -> dict[str, FloatArray]:
    voice, none = scoring.voice, np.empty(0)
    raw = {name: voice.raw[name] if voice else none for name in CUE_NAMES}
    return raw | {f"{name}_rel": voice.relative[name] if voice else none for name in RELATIVE_CUES}


def _face_values(scoring: Scoring) -> dict[str, FloatArray]:
    face, none = scoring.face, np.empty(0)
    return (
        facs_columns(face.facs if face else None)
        | {unit_column(key): face.readings[key] if face else none for key in scoring.method.rules.face_units}
        | {name: getattr(scoring.person.face, name).astype(np.float32) if face else none for name in _SIGHT}
        | {name: face.raw[name] if face else none for name in MEASURE_NAMES}
        | {f"{name}_rel": face.relative[name] if face else none for name in RELATIVE_MEASURES}
    )


def _blinks(scoring: Scoring) -> FloatArray:
    """The rule set's unit ``blink``, as 0 or 1 for each frame."""
    if scoring.face is None or "blink" not in scoring.method.rules.face_units:
        return np.full(len(scoring.person.frame_ticks), np.nan)
    return scoring.face.readings["blink"].round()


def _contours(scoring: Scoring) -> Columns:
    voice, tick_s = scoring.person.voice, scoring.person.tick_s
    if voice is None:
        return {name: np.full(len(tick_s), np.nan, np.float32) for name in ("pitch_st", "intensity_db")}
    nearest = np.searchsorted(voice.contour_time_s, tick_s).clip(0, len(voice.contour_time_s) - 1)
    rows = np.where(np.abs(voice.contour_time_s[nearest] - tick_s) < _CONTOUR_REACH_S, nearest, -1)
    return {"pitch_st": _at(voice.pitch_st, rows), "intensity_db": _at(voice.intensity_db, rows)}


def _at(values: Any, rows: IntArray) -> FloatArray:
    """Row -1 is missing."""
    found = np.asarray(values[rows], np.float32) if len(values) else np.empty(len(rows), np.float32)
    found[rows < 0] = np.nan
    return found


def affect(rules: RuleSet, emotions: tuple[str, ...], probabilities: FloatArray, scale: str) -> FloatArray:
    positions = np.array([getattr(rules.emotions.get(emotion), scale, None) for emotion in emotions], float)
    placed = probabilities[:, np.isfinite(positions)]
    return placed @ positions[np.isfinite(positions)] / np.where(placed.sum(axis=1) > 0, placed.sum(axis=1), np.nan)


def _means(firsts: FloatArray, lasts: FloatArray, values: Mapping[str, FloatArray], *spans: FloatArray) -> Columns:
    """Each column's mean over the time in which it is present."""
    means: Columns = {}
    names, step = list(values), max(1, _CELLS_AT_ONCE // max(1, len(firsts)))
    for some in (names[first : first + step] for first in range(0, len(names), step)):
        table = np.array([values[name] for name in some], float).T
        seconds = _integrals(firsts, lasts, np.isfinite(table), *spans)
        totals = _integrals(firsts, lasts, np.nan_to_num(table, copy=False), *spans)
        means |= zip(some, (totals / np.where(seconds > 1e-4, seconds, np.nan)).T, strict=True)
    return means


def _integrals(firsts: FloatArray, lasts: FloatArray, table: Any, start_s: FloatArray, end_s: FloatArray) -> FloatArray:
    """For each span, the sum of the rows' values times the seconds that they share with it."""
    if not len(firsts):
        return np.zeros((len(start_s), table.shape[1]))
    running = np.cumsum((lasts - firsts)[:, None] * table, axis=0)

    def up_to(time_s: FloatArray) -> FloatArray:
        rows = np.searchsorted(lasts, time_s).clip(max=len(lasts) - 1)
        return running[rows] - (lasts[rows] - time_s.clip(firsts[rows], lasts[rows]))[:, None] * table[rows]

    return (up_to(end_s) - up_to(start_s)).round(7)
