"""An evaluation's figures, as SVG whose text stays editable. They read only what is in metrics.json."""

import io
from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from semo_av.outputs.palette import SERIES

Scores = Mapping[str, Mapping[str, Any]]
"""What `metrics.score` gives, for each condition or group."""

STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "semo-av",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
}


@mpl.rc_context(STYLE)
def confusion_figure(confusion: Mapping[str, Any], title: str) -> str:
    """Each label's answers, in percent of its trials."""
    counts, labels = np.array(confusion["counts"]), confusion["labels"]
    shown = counts.any(axis=0) | (np.arange(counts.shape[1]) < len(labels))
    percent = 100 * counts[:, shown] / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    figure = Figure((1.5 + 0.42 * shown.sum(), 1.2 + 0.42 * len(labels)))
    axes = figure.subplots()
    axes.pcolormesh(percent, cmap="Blues", vmin=0, vmax=100, edgecolors="white", linewidth=0.5)
    for (row, column), value in np.ndenumerate(percent):
        if value:
            colour = "white" if value > 55 else "#222222"
            axes.text(column + 0.5, row + 0.5, f"{value:.0f}", ha="center", va="center", color=colour)
    answers = np.array(confusion["answers"])[shown]
    axes.set_xticks(np.arange(len(answers)) + 0.5, answers, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(np.arange(len(labels)) + 0.5, [f"{a} ({n})" for a, n in zip(labels, counts.sum(1), strict=True)])
    axes.set(xlabel="Answer (% of trials)", ylabel="Label (trials)", title=title, ylim=(len(labels), 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return svg_text(figure)


@mpl.rc_context(STYLE)
def uar_figure(panels: Mapping[str, Scores], chance: float) -> str:
    """UAR and its interval: a row for each entry of the inner mappings, a colour for each outer one."""
    rows = list(dict.fromkeys(name for scores in panels.values() for name in scores))
    figure = Figure((6, 1 + len(rows) * (0.18 + 0.12 * len(panels))))
    axes = figure.subplots()
    for k, (series, scores) in enumerate(panels.items()):
        y = np.array([rows.index(name) for name in scores]) + (k - (len(panels) - 1) / 2) * 0.7 / len(panels)
        _draw_estimates(axes, y, scores, series, SERIES[k % len(SERIES)])
    axes.axvline(100 * chance, color="#777777", linestyle=":", linewidth=1)
    axes.set_yticks(range(len(rows)), rows)
    axes.set(xlim=(0, 101), ylim=(len(rows) - 0.5, -0.5), xlabel="UAR (%) with its 95% interval; dotted: chance")
    axes.grid(axis="x", color="#eeeeee")
    axes.set_axisbelow(True)
    if len(panels) > 1:
        figure.legend(loc="outside right upper", frameon=False)
    return svg_text(figure)


@mpl.rc_context(STYLE)
def reliability_figure(scores: Scores) -> str:
    """Accuracy against confidence. A dot's area is its share of the answers."""
    figure = Figure((5.6, 3.4))
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="#777777", linestyle=":", linewidth=1)
    for k, (name, score) in enumerate(scores.items()):
        answers, confidence, accuracy = (
            np.array([part[key] for part in score["reliability"]]) for key in ("answers", "confidence", "accuracy")
        )
        colour = SERIES[k % len(SERIES)]
        axes.plot(confidence, accuracy, color=colour, linewidth=1, label=f"{name} (ECE {score['ece']:.3f})")
        axes.scatter(confidence, accuracy, s=250 * answers / answers.sum(), color=colour, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Confidence", ylabel="Accuracy", aspect="equal")
    figure.legend(loc="outside right upper", frameon=False)
    return svg_text(figure)


def _draw_estimates(axes: Axes, y: np.ndarray, scores: Scores, label: str, colour: str) -> None:
    axes.plot([100 * score["uar"] for score in scores.values()], y, "o", color=colour, label=label, markersize=5)
    for height, score in zip(y, scores.values(), strict=True):
        if bounds := score["intervals"]["uar"]:
            axes.hlines(height, 100 * bounds[0], 100 * bounds[1], color=colour, linewidth=1.5)


def svg_text(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()
