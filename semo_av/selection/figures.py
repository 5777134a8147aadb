"""Curves of UAR against the number of features, and against the number of labels."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from semo_av.evaluation.figures import STYLE, svg_text, uar_label
from semo_av.outputs.palette import SERIES

Point = Mapping[str, Any]
"""It has ``uar`` and ``interval``, and the keys that `curves_figure` is told of."""
_ACROSS = 4


@mpl.rc_context(STYLE)
def curves_figure(points: Sequence[Point], panel: str, line: str, x: str, label: str, *, log: bool = False) -> str:
    """A panel for each value of the key ``panel``, and in it a curve over ``x`` for each value of ``line``."""
    panels, lines = (list(dict.fromkeys(point[key] for point in points)) for key in (panel, line))
    down = math.ceil(len(panels) / _ACROSS)
    across = math.ceil(len(panels) / down)
    figure = Figure((2 + 2.3 * across, 0.9 + 2.1 * down), layout="constrained")
    grid, legend = figure.subplots(down, across, sharey=True, squeeze=False).ravel(), {}
    for axes, title in zip(grid, panels, strict=False):
        for k, name in enumerate(lines):
            if own := [point for point in points if (point[panel], point[line]) == (title, name)]:
                legend[name] = _draw(axes, [point[x] for point in own], own, SERIES[k % len(SERIES)])
        axes.set_title(title, fontsize=10)
        axes.grid(color="#eeeeee")
        if log:
            sizes = sorted({point[x] for point in points if point[panel] == title})
            ticks = [size for size, later in zip(sizes, [*sizes[1:], math.inf], strict=True) if later > 1.9 * size]
            axes.set_xscale("log")
            axes.set_xticks(ticks, map(str, ticks))
            axes.minorticks_off()
    for axes in grid[len(panels) :]:
        axes.remove()
    figure.supxlabel(label, fontsize=9)
    figure.supylabel(uar_label(any(point["interval"] for point in points)), fontsize=9)
    figure.legend(legend.values(), legend, loc="outside upper center", ncols=_ACROSS, frameon=False)
    return svg_text(figure)


def _draw(axes: Axes, x: Sequence[float], points: Sequence[Point], colour: str) -> Any:
    low, high = 100 * np.array([point["interval"] or [np.nan] * 2 for point in points]).T
    if len(points) > 1:
        axes.fill_between(x, low, high, color=colour, alpha=0.12, linewidth=0)
    else:
        axes.vlines(x, low, high, color=colour, linewidth=1)
    return axes.plot(x, [100 * point["uar"] for point in points], "o-", color=colour, markersize=3, linewidth=1.3)[0]
