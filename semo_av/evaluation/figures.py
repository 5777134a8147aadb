"""An evaluation's figures, as SVG whose text stays editable. They read only what is in metrics.json."""

import io
import textwrap
import warnings
from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from semo_av.outputs.palette import SERIES
from semo_av.outputs.wording import clean

Scores = Mapping[str, Mapping[str, Any]]
"""What `metrics.score` gives, for each condition or group."""

STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "semo-av",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.03, 1), "frameon": False}
_LINE_LETTERS, _MOST_LINES = 36, 3
_LINE_INCHES = 0.15


@mpl.rc_context(STYLE)
def confusion_figure(confusion: Mapping[str, Any], title: str) -> str:
    """Each label's answers, in percent of its trials."""
    counts, labels = np.array(confusion["counts"]), confusion["labels"]
    shown = counts.any(axis=0) | (np.arange(counts.shape[1]) < len(labels))
    percent = 100 * counts[:, shown] / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    answers = [_wrapped(answer) for answer in np.array(confusion["answers"])[shown]]
    cell = max(0.42, 0.26 * _most_lines(answers))
    axes = _axes(cell * len(answers), cell * len(labels))
    axes.pcolormesh(percent, cmap="Blues", vmin=0, vmax=100, edgecolors="white", linewidth=0.5)
    for (row, column), value in np.ndenumerate(percent):
        if value:
            colour = "white" if value > 55 else "#222222"
            axes.text(column + 0.5, row + 0.5, f"{value:.0f}", ha="center", va="center", color=colour)
    axes.set_xticks(np.arange(len(answers)) + 0.5, answers, rotation=40, ha="right", rotation_mode="anchor")
    names = [f"{_wrapped(label)} ({trials})" for label, trials in zip(labels, counts.sum(1), strict=True)]
    axes.set_yticks(np.arange(len(labels)) + 0.5, names)
    name, colon, score = title.rpartition(": ")
    axes.set_title(_wrapped(name) + colon + score, fontsize=10)
    axes.set(xlabel="Answer (% of trials)", ylabel="Label (trials)", ylim=(len(labels), 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return svg_text(axes.figure)


@mpl.rc_context(STYLE)
def uar_figure(panels: Mapping[str, Scores], chance: float) -> str:
    """UAR and its interval: a row for each entry of the inner mappings, a colour for each outer one."""
    rows = list(dict.fromkeys(name for scores in panels.values() for name in scores))
    names = [_wrapped(row) for row in rows]
    axes = _axes(4.6, 0.2 + len(rows) * max(0.18 + 0.12 * len(panels), 0.06 + _LINE_INCHES * _most_lines(names)))
    for k, (series, scores) in enumerate(panels.items()):
        y = np.array([rows.index(name) for name in scores]) + (k - (len(panels) - 1) / 2) * 0.7 / len(panels)
        _draw_estimates(axes, y, scores, _wrapped(series), SERIES[k % len(SERIES)])
    axes.axvline(100 * chance, color="#777777", linestyle=":", linewidth=1)
    axes.set_yticks(range(len(rows)), names)
    bounded = any(score["intervals"]["uar"] for scores in panels.values() for score in scores.values())
    axes.set(xlim=(0, 101), ylim=(len(rows) - 0.5, -0.5), xlabel=f"{uar_label(bounded)}; dotted: chance")
    axes.grid(axis="x", color="#eeeeee")
    axes.set_axisbelow(True)
    if len(panels) > 1:
        axes.legend(**_BESIDE)
    return svg_text(axes.figure)


@mpl.rc_context(STYLE)
def reliability_figure(scores: Scores) -> str:
    """Accuracy against confidence. A dot's area is its share of the answers."""
    axes = _axes(2.9, 2.9)
    axes.plot([0, 1], [0, 1], color="#777777", linestyle=":", linewidth=1)
    for k, (name, score) in enumerate(scores.items()):
        answers, confidence, accuracy = (
            np.array([part[key] for part in score["reliability"]]) for key in ("answers", "confidence", "accuracy")
        )
        colour = SERIES[k % len(SERIES)]
        axes.plot(confidence, accuracy, color=colour, linewidth=1, label=f"{_wrapped(name)} (ECE {score['ece']:.3f})")
        axes.scatter(confidence, accuracy, s=250 * answers / answers.sum(), color=colour, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Confidence", ylabel="Accuracy", aspect="equal")
    axes.legend(**_BESIDE)
    return svg_text(axes.figure)


def uar_label(bounded: bool) -> str:
    return "UAR (%) with its 95% interval" if bounded else "UAR (%)"


def _axes(width: float, height: float) -> Axes:
    """Of this size in inches, whatever surrounds them: `svg_text` makes the figure as large as its text needs."""
    return Figure((width, height)).add_axes((0, 0, 1, 1))


def _wrapped(name: str) -> str:
    """A name too long for a few lines loses its middle, since names often differ only at their ends."""
    lines = textwrap.wrap(clean(name), _LINE_LETTERS)
    return "\n".join([*lines[: _MOST_LINES - 1], "…" + lines[-1]] if lines[_MOST_LINES:] else lines)


def _most_lines(names: list[str]) -> int:
    return max(name.count("\n") + 1 for name in names)


def _draw_estimates(axes: Axes, y: np.ndarray, scores: Scores, label: str, colour: str) -> None:
    axes.plot([100 * score["uar"] for score in scores.values()], y, "o", color=colour, label=label, markersize=5)
    for height, score in zip(y, scores.values(), strict=True):
        if bounds := score["intervals"]["uar"]:
            axes.hlines(height, 100 * bounds[0], 100 * bounds[1], color=colour, linewidth=1.5)


def svg_text(figure: Any) -> str:
    """With a margin around all its text. The reader's fonts draw the letters, so ours need not have them all."""
    stream, unsigned = io.StringIO(), dict.fromkeys(("Date", "Creator", "Format", "Type"))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(stream, format="svg", metadata=unsigned, bbox_inches="tight", pad_inches=0.15)
    return stream.getvalue()[stream.getvalue().index("<svg") :]
