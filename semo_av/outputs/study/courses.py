"""Each trial's measures over time, from its start and around its markers, in little memory."""

import base64
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from semo_av.analysis.case_result import CaseResult
from semo_av.arrays import FloatArray
from semo_av.formats.markers import Marker
from semo_av.outputs.study.measures import Measure, measures_among

STEP_S, POINTS = 0.1, 64
BEFORE_MARKER_S, AFTER_MARKER_S = 2.0, 10.0
_MARKER_STEPS = 2
_MOST_MARKER_NAMES = 50
_MOST_CELLS = 6_000_000
"""Of a byte each. A study with more gets the time course of its first measures only, so that its page opens at once."""
_COVERED = 0.9
"""The time axis is as long as this share of the trials. One long trial would squeeze all the others into a point."""
_MISSING = 255


@dataclass(frozen=True)
class Course:
    """Arrays have the shape (points, measures). A trial without a face lacks the last measures, which are units."""

    from_start: list[FloatArray]
    """The first `POINTS` steps of `STEP_S`, then of twice that, and so on until they hold the whole trial."""
    steps: int
    around_markers: list[tuple[str, int, FloatArray]]
    """For each name: how many markers have it, and the mean around them."""


def course_of(result: CaseResult, markers: Sequence[Marker]) -> tuple[Course, list[Measure]]:
    person = result.scoring.person
    pieces = result.frame_pieces() if person.face else iter([result.moments])
    tables, measures = [], list[Measure]()
    for piece in pieces:
        measures = measures or [one for one in measures_among(piece, result.scoring.method) if one.kind != "present"]
        tables.append(np.array([piece[measure.column] for measure in measures], np.float16).T)
    # Frames come at any rate, so each is held until the next.
    time_s = np.arange(person.start_s + STEP_S / 2, person.end_s, STEP_S)
    ticks = (np.searchsorted(person.tick_s, time_s, "right") - 1).clip(0)
    series = np.vstack(tables)[ticks]
    series[(time_s >= person.tick_end_s[ticks]) | (time_s < person.tick_s[ticks] - STEP_S)] = np.nan
    levels = [_pooled(series[: POINTS << level], 1 << level) for level in range(_level_for(len(series)) + 1)]
    return Course(levels, len(series), list(_around(series, person.start_s, markers))), measures


def locked_to_starts(courses: dict[int, Course], measures: Sequence[Measure]) -> dict[str, Any]:
    """The trials on one time axis, as the page reads them. ``courses`` is by row of the page's table."""
    steps = int(np.quantile([course.steps for course in courses.values()], _COVERED, method="higher"))
    level = _level_for(steps)
    epochs = [
        course.from_start[level]
        if level < len(course.from_start)
        else _pooled(course.from_start[-1], 2 << (level - len(course.from_start)))
        for course in courses.values()
    ]
    axis = {"first_s": 0.0, "step_s": STEP_S * 2**level, "rows": list(courses)}
    return axis | _packed(epochs, math.ceil(steps / 2**level), measures)


def locked_to_markers(courses: dict[int, Course], measures: Sequence[Measure]) -> dict[str, Any] | None:
    found = [(row, *around) for row, course in courses.items() for around in course.around_markers]
    if not found:
        return None
    rows, names, counts, epochs = zip(*found, strict=True)
    axis = {"first_s": -BEFORE_MARKER_S, "step_s": STEP_S * _MARKER_STEPS, "rows": rows}
    return axis | {"names": names, "counts": counts} | _packed(epochs, len(epochs[0]), measures)


def _level_for(steps: int) -> int:
    return max(0, math.ceil(math.log2(max(steps, 1) / POINTS)))


def _pooled(series: FloatArray, steps: int) -> FloatArray:
    if steps == 1:
        return series.astype(np.float16)
    means = np.full((math.ceil(len(series) / steps), series.shape[1]), np.nan, np.float16)
    for mean, part in zip(means, np.split(series, range(steps, len(series), steps)), strict=True):
        known = np.isfinite(part)
        np.divide(part.sum(axis=0, dtype=float, where=known), known.sum(axis=0), out=mean, where=known.any(axis=0))
    return means


def _around(series: FloatArray, start_s: float, markers: Sequence[Marker]) -> Iterator[tuple[str, int, FloatArray]]:
    before, after = round(BEFORE_MARKER_S / STEP_S), round(AFTER_MARKER_S / STEP_S)
    # A marker that has a name of its own each time, such as a sentence, is of use only among the others.
    named = len({marker.name for marker in markers}) <= _MOST_MARKER_NAMES
    places: dict[str, list[int]] = {}
    for time_s, name in markers:
        places.setdefault(name if named else "marker", []).append(round((time_s - start_s) / STEP_S))
    for name, steps in places.items():
        totals, counts = np.zeros((2, before + after, series.shape[1]))
        for step in steps:
            window, first = series[max(step - before, 0) : step + after], max(before - step, 0)
            totals[first : first + len(window)] += np.nan_to_num(window)
            counts[first : first + len(window)] += np.isfinite(window)
        yield name, len(steps), _pooled(totals / np.where(counts, counts, np.nan), _MARKER_STEPS)


def _packed(epochs: Sequence[FloatArray], points: int, measures: Sequence[Measure]) -> dict[str, Any]:
    """Each measure as a byte for each epoch and point, in even steps from its least value to its greatest."""
    kept = measures[: max(2, _MOST_CELLS // (len(epochs) * points))]
    table = np.full((len(kept), len(epochs), points), np.nan, np.float16)
    for index, epoch in enumerate(epochs):
        part = epoch[:points, : len(kept)].T
        table[: len(part), index, : part.shape[1]] = part
    series = {}
    for measure, values in zip(kept, (values.astype(np.float32) for values in table), strict=True):
        if np.isfinite(values).any():
            low = float(np.nanmin(values))
            step = (float(np.nanmax(values)) - low) / (_MISSING - 1) or 1.0
            coded = np.nan_to_num(((values - low) / step).round(), nan=_MISSING).astype(np.uint8)
            series[measure.column] = {"low": low, "step": step, "bytes": base64.b64encode(coded.tobytes()).decode()}
    return {"points": points, "series": series}
