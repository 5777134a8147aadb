"""Plain SVG with no style sheet, so that a figure looks the same in a page, in Inkscape and in a paper."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from semo_av.arrays import FloatArray, IntArray
from semo_av.outputs.palette import FAINT_INK, INK, RULE
from semo_av.outputs.wording import clean, clock

WIDTH, LEFT, RIGHT = 960, 200, 946
"""Every figure has the same margins, so that their time axes line up."""
LETTER_PX = 6.4
MOST_COLUMNS = 300
_CLOCK_STEPS_S = (10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600)
_CLOCK_FROM_S = 120


class Drawing:
    def __init__(self, title: str) -> None:
        self._title = title
        self._parts: list[str] = []

    def add(self, tag: str, content: str = "", /, **attributes: str | float) -> None:
        """An element. ``content`` is text, and ``stroke_width`` stands for ``stroke-width``."""
        written = "".join(
            f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else format(value, ".5g")}"'
            for name, value in attributes.items()
        )
        self._parts.append(f"<{tag}{written}>{escape(clean(content))}</{tag}>" if content else f"<{tag}{written}/>")

    def text(self, x: float, y: float, text: str, anchor: str = "start", **style: str | float) -> None:
        """``y`` is the middle of the letters."""
        self.add("text", text, x=x, y=y + 4, text_anchor=anchor, **style)

    def label(self, y: float, text: str, x: float = LEFT - 8, **style: str | float) -> None:
        """A row's name, in the left margin."""
        self.text(x, y, shortened(text, x + 20 if "font_size" in style else x), "end", **style)

    def box(self, x: float, y: float, width: float, height: float, fill: str) -> None:
        self.add("rect", x=x, y=y, width=width, height=height, fill=fill)

    def line(self, path: str, colour: str = RULE, width: float = 1, **style: str | float) -> None:
        self.add("path", d=path, fill="none", stroke=colour, stroke_width=width, **style)

    def blocks(self, lefts: FloatArray, rights: FloatArray, tops: ArrayLike, heights: ArrayLike, fill: str) -> None:
        """Many boxes of one colour, as one path."""
        boxes = zip(*(side.tolist() for side in np.broadcast_arrays(lefts, rights, tops, heights)), strict=True)
        if path := "".join(f"M{x:.1f} {y:.4g}H{right:.1f}v{height:.3g}H{x:.1f}z" for x, right, y, height in boxes):
            self.add("path", d=path, fill=fill, shape_rendering="crispEdges")

    def svg(self, height: float) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{WIDTH}" '
            f'height="{height:g}" viewBox="0 0 {WIDTH} {height:g}" role="img" aria-label="{escape(self._title)}" '
            f'font-family="Helvetica, Arial, sans-serif" font-size="12" fill="{INK}">{"".join(self._parts)}</svg>'
        )


@dataclass(frozen=True)
class TimeAxis:
    start_s: float
    end_s: float
    pictures_per_s: float | None = None
    """Given for a sequence, whose axis counts pictures."""

    def x(self, time_s: FloatArray | float) -> FloatArray:
        return np.asarray(np.interp(time_s, (self.start_s, self.end_s), (LEFT, RIGHT)))

    def moment(self, time_s: float) -> str:
        if self.pictures_per_s:
            return f"picture {round(time_s * self.pictures_per_s) + 1}"
        return clock(time_s) if self.end_s > _CLOCK_FROM_S else f"{time_s:.1f} s"

    def span(self, start_s: float, end_s: float) -> str:
        if self.pictures_per_s:
            first, last = round(start_s * self.pictures_per_s) + 1, round(end_s * self.pictures_per_s)
            return f"pictures {first}–{last}" if last > first else f"picture {first}"
        return f"{self.moment(start_s).removesuffix(' s')}–{self.moment(end_s)}"

    def draw(self, drawing: Drawing, y: float) -> float:
        """Draw the axis at this height, and return the height under it."""
        time_s, labels, name = self._ticks()
        places = self.x(time_s).tolist()
        drawing.line(f"M{LEFT} {y}H{RIGHT}" + "".join(f"M{x:.1f} {y}v4" for x in places), FAINT_INK)
        for x, label in zip(places, labels, strict=True):
            drawing.text(min(x, WIDTH - len(label) * LETTER_PX / 2), y + 13, label, "middle")
        drawing.text((LEFT + RIGHT) / 2, y + 31, name, "middle")
        return y + 42

    def _ticks(self) -> tuple[FloatArray, list[str], str]:
        if rate := self.pictures_per_s:
            first, last = round(self.start_s * rate) + 1, round(self.end_s * rate)
            numbers = ticks(first, last, max(1, round_step((last - first) / 12)))
            return (numbers - 0.5) / rate, [f"{number:.0f}" for number in numbers], "Picture"
        step_s = round_step((self.end_s - self.start_s) / (12 if self.end_s <= _CLOCK_FROM_S else 10))
        if self.end_s <= _CLOCK_FROM_S:
            time_s = ticks(self.start_s, self.end_s, step_s)
            return time_s, [f"{second:g}" for second in time_s], "Time (s)"
        decimals = max(0, math.ceil(-math.log10(step_s) - 1e-6))
        if step_s > _CLOCK_STEPS_S[0]:
            step_s = next(step for step in _CLOCK_STEPS_S if 12 * step >= self.end_s - self.start_s)
        time_s = ticks(self.start_s, self.end_s, step_s)
        name = "Time (h:min:s)" if self.end_s >= 3600 else "Time (min:s)"
        return time_s, [clock(second, decimals) for second in time_s], name


def round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10... times a power of ten that is at least this."""
    power = 10.0 ** math.floor(math.log10(max(least, 1e-3)))
    return next(power * digit for digit in (1, 2, 5, 10) if power * digit >= least * 0.999)


def ticks(low: float, high: float, step: float) -> FloatArray:
    return (np.arange(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1) * step).round(6) + 0.0


def shortened(text: str, room_px: float) -> str:
    most = int(room_px / LETTER_PX) + 1
    return text if len(text) <= most else text[: most - 1] + "…"


def runs(values: IntArray) -> tuple[IntArray, IntArray]:
    """Where each stretch of equal values starts and stops."""
    firsts = np.flatnonzero(np.diff(values, prepend=values[:1] - 1))
    return firsts, np.append(firsts[1:], len(values))[: len(firsts)]


def curves(x: FloatArray, y: FloatArray) -> Iterator[tuple[float, str, float]]:
    """Each stretch between missing values: its first x, its points, and its last x."""
    for first, stop in zip(*runs(np.isfinite(y).astype(int)), strict=True):
        if np.isfinite(y[first]):
            points = zip(x[first:stop].tolist(), y[first:stop].tolist(), strict=True)
            yield x[first], " ".join(f"{across:.1f},{down:.1f}" for across, down in points), x[stop - 1]


def pooled(time_s: FloatArray, values: FloatArray, edges_s: FloatArray) -> FloatArray:
    """The mean of each column of ``values`` between each pair of edges; NaN where there is none."""
    known, rows = np.isfinite(values), np.searchsorted(time_s, edges_s - 1e-6)
    # A spare row lets a last edge lie beyond the data.
    sums, counts = (
        np.add.reduceat(np.vstack([table, np.zeros_like(table[:1])]), rows, dtype=np.float32)[:-1]
        for table in (np.where(known, values, 0), known)
    )
    return sums / np.where((counts > 0) & (np.diff(rows) > 0)[:, None], counts, np.nan)
