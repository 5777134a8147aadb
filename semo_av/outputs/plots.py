"""Results on Matplotlib axes, for a notebook or a paper."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from semo_av.analysis.resampling import interval, resample
from semo_av.errors import UsageError, unknown
from semo_av.outputs.drawing import shortened
from semo_av.outputs.palette import INK, SERIES, emotion_colours
from semo_av.outputs.stretches import is_certain
from semo_av.outputs.study.people import who_is_who
from semo_av.outputs.wording import speaker_names

if TYPE_CHECKING:
    from semo_av.analysis.case_result import CaseResult
    from semo_av.analysis.result import Analysis

_MOST_ROWS, _MOST_LINES = 60, 10
_NAME_PX = 260
_UNCERTAIN_ALPHA = 0.4


def plot(analysis: "Analysis", measure: str | None = None, by: str | None = None, ax: Axes | None = None) -> Axes:
    """What `Analysis.plot` draws."""
    if by is not None:
        return _conditions(_people_means(analysis, measure or "valence", by), measure or "valence", by, ax)
    named = _named(analysis)
    return _over_time(named[:_MOST_LINES], len(named), measure, ax) if measure else _timelines(named, ax)


def _named(analysis: "Analysis") -> list[tuple[str, "CaseResult"]]:
    """Each result with as much of a name as tells it from the others."""
    named = []
    for recording in analysis.recordings:
        names = speaker_names(recording.tracks)
        for name, result in zip(names, recording.tracks, strict=True):
            trial = result.case.trial
            words = [
                recording.path.name if analysis.recordings[1:] or not names[1:] else "",
                name if trial.person or len(set(names)) > 1 else "",
                f"trial {trial.row}" if names.count(name) > 1 else "",
            ]
            named.append((shortened(", ".join(filter(None, words)), _NAME_PX), result))
    return sorted(named, key=lambda pair: pair[1].case.trial.row)


def _axes(ax: Axes | None, height: float) -> Axes:
    if ax is None:
        ax = plt.subplots(figsize=(8, height), layout="constrained")[1]
        ax.spines[["top", "right"]].set_visible(False)
    return ax


def _rows(ax: Axes, names: Sequence[str]) -> None:
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set_ylim(len(names) - 0.5, -0.5)


def _say_first(ax: Axes, shown: int, total: int) -> None:
    if shown < total:
        ax.set_title(f"The first {shown} of {total} rows", loc="left", fontsize="medium")


def _timelines(named: Sequence[tuple[str, "CaseResult"]], ax: Axes | None) -> Axes:
    shown = named[:_MOST_ROWS]
    ax, colours = _axes(ax, max(2.2, 1 + 0.24 * len(shown))), emotion_colours(named[0][1].scoring.method.emotions)
    boxes: dict[tuple[str, bool], list[list[tuple[float, float]]]] = {}
    for row, (_, result) in enumerate(shown):
        segments = result.segments
        for emotion, certain, left, right in zip(segments["emotion"], is_certain(segments), *result.spans, strict=True):
            corners = [(left, row - 0.4), (right, row - 0.4), (right, row + 0.4), (left, row + 0.4)]
            boxes.setdefault((emotion, bool(certain)), []).append(corners)
    for (emotion, certain), outlines in boxes.items():
        if emotion:
            alpha = 1 if certain else _UNCERTAIN_ALPHA
            ax.add_collection(PolyCollection(outlines, facecolors=colours[emotion], alpha=alpha, label=emotion))
    drawn = {emotion for emotion, _ in boxes}
    key = [Patch(color=colour, label=emotion) for emotion, colour in colours.items() if emotion in drawn]
    people = [result.scoring.person for _, result in shown]
    ax.set_xlim(min(person.start_s for person in people), max(person.end_s for person in people))
    ax.set_xlabel("Time (s)" + ("; pale segments are uncertain" if not all(sure for _, sure in boxes) else ""))
    _rows(ax, [name for name, _ in shown])
    _say_first(ax, len(shown), len(named))
    if key:
        ax.legend(handles=key, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax


def _over_time(named: Sequence[tuple[str, "CaseResult"]], total: int, measure: str, ax: Axes | None) -> Axes:
    frames = named[0][1].frames
    numeric = [name for name, values in frames.items() if values.dtype != object]
    if measure not in numeric:
        raise UsageError(unknown("column of the frames table", measure, numeric))
    ax = _axes(ax, 3.2)
    lines = [ax.plot(result.frames["time_s"], result.frames[measure], label=name)[0] for name, result in named]
    ax.set(xlabel="Time (s)", ylabel=measure)
    _say_first(ax, len(named), total)
    if named[1:]:
        legend = ax.legend(lines, [name for name, _ in named], loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        plt.setp(legend.get_texts(), parse_math=False)
    return ax


def _people_means(analysis: "Analysis", measure: str, by: str) -> pd.DataFrame:
    """A row for each person and a column for each level, in the manifest's order."""
    summary = analysis.summary
    by = "label" if by == "emotion" and "label" in summary else by
    for name, valid in ((measure, summary.select_dtypes("number").columns), (by, summary.columns)):
        if name not in valid:
            raise UsageError(unknown("column of the summary", name, valid))
    pairs = [pair for one in analysis.recordings for pair in zip(one.tracks, who_is_who(one.tracks), strict=True)]
    people = [who for _, who in sorted(pairs, key=lambda pair: pair[0].case.trial.row)]
    scored = summary[summary["status"] != "error"]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(who.key for who in people))}
    table = pd.DataFrame(
        {
            "person": [numbers[who.key] for who in people],
            "level": scored[by].astype("string").fillna("(empty)").to_numpy(),
            "value": scored[measure].astype(float).to_numpy(),
        }
    )[[not who.bystander for who in people]]
    return table.groupby(["person", "level"])["value"].mean().unstack()[table["level"].unique()]


def _conditions(means: pd.DataFrame, measure: str, by: str, ax: Axes | None) -> Axes:
    shown = means.iloc[:, :_MOST_ROWS]
    ax, levels = _axes(ax, max(2.4, 1 + 0.4 * shown.shape[1])), np.arange(shown.shape[1])
    offsets = 0.4 * ((shown.index.to_numpy() * 0.618 + 0.5) % 1 - 0.5)
    if len(levels) == 2:
        ax.plot(shown.to_numpy().T, levels[:, None] + offsets, color=SERIES[0], alpha=0.2, linewidth=0.7, zorder=1)
    bounded = False
    for level, values in zip(levels, shown.to_numpy().T, strict=True):
        known = values[np.isfinite(values)]
        if not len(known):
            continue
        ax.scatter(known, level + offsets[np.isfinite(values)], 18, SERIES[0], alpha=0.6, linewidths=0)
        if bounds := interval(resample(known, seed=0) / len(known), len(known)):
            bounded = bool(ax.hlines(level, bounds[0], bounds[1], color=INK, linewidth=2))
        ax.plot(known.mean(), level, "o", color=INK, markeredgecolor="white", markersize=8)
    _rows(ax, [shortened(str(level), _NAME_PX) for level in shown])
    _say_first(ax, shown.shape[1], means.shape[1])
    ax.set_xlabel(f"{measure}: each person, and their mean" + (" with its 95% interval" if bounded else ""))
    ax.set_ylabel(shortened(by, _NAME_PX / 2), parse_math=False)
    return ax
