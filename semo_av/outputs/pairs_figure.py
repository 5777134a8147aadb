"""The report's figure of each pair: who talks how much, and how closely their faces follow each other."""

from collections.abc import Sequence

import numpy as np

from semo_av.analysis.conversation import SIGNALS, Pair
from semo_av.analysis.result import RecordingAnalysis
from semo_av.analysis.synchrony import Synchrony
from semo_av.outputs.drawing import LEFT, RIGHT, Drawing, curves, round_step, shortened, ticks
from semo_av.outputs.palette import FAINT_INK, RULE, SERIES, ink_on
from semo_av.outputs.wording import speaker_names

MOST_PAIRS = 10
_PANEL_PX, _BETWEEN_PX = 100, 30
_LEVEL = 0.05


def pairs_figure(recording: RecordingAnalysis) -> str | None:
    pairs = [pair for pair in recording.conversations.pairs if _speak(pair) or any(pair.synchrony.values())]
    if not pairs:
        return None
    names = dict(zip(map(id, recording.tracks), speaker_names(recording.tracks), strict=True))
    drawing, top = Drawing("How each pair responds to one another"), 6.0
    for pair in pairs[:MOST_PAIRS]:
        who = [shortened(names[id(result)], 110) for result in pair.results]
        drawing.text(0, top + 8, f"{who[0]} and {who[1]}, {_range(pair)}", font_weight="bold")
        top = _talk(drawing, top + 24, pair, who) if _speak(pair) else top + 24
        if any(pair.synchrony.values()):
            drawing.label(top + 22 + _PANEL_PX / 2, "Correlation of the faces", LEFT - 34)
            width = (RIGHT - LEFT + _BETWEEN_PX) / len(SIGNALS)
            for index, name in enumerate(SIGNALS):
                _panel(drawing, LEFT + index * width, top, width - _BETWEEN_PX, name, pair.synchrony[name], who)
            top += _PANEL_PX + 64
        top += 10
    if pairs[MOST_PAIRS:]:
        drawing.text(0, top + 6, f"{len(pairs) - MOST_PAIRS} more are in pairs.csv.", fill=FAINT_INK)
        top += 20
    return drawing.svg(top)


def _range(pair: Pair) -> str:
    return f"{pair.row['start_s']:.0f}–{pair.row['end_s']:.0f} s"


def _speak(pair: Pair) -> bool:
    return bool(np.isfinite(pair.row["speaking_share_a"]))


def _talk(drawing: Drawing, top: float, pair: Pair, who: Sequence[str]) -> float:
    drawing.label(top + 9, "Share of the talk")
    border = LEFT + (RIGHT - LEFT) * pair.row["speaking_share_a"]
    for side, name, colour, left, right in zip("ab", who, SERIES, (LEFT, border), (border, RIGHT), strict=False):
        drawing.box(left, top, right - left, 18, colour)
        share, gap_s = pair.row[f"speaking_share_{side}"], pair.row[f"response_gap_{side}_s"]
        if right - left > 40:
            drawing.text((left + right) / 2, top + 9, f"{share:.0%}", "middle", fill=ink_on(colour))
        text = name + (f" answers after {gap_s:.2f} s".replace("-", "−") if np.isfinite(gap_s) else "")
        drawing.text(*((LEFT, top + 30, text) if side == "a" else (RIGHT, top + 30, text, "end")), fill=colour)
    return top + 48


def _panel(
    drawing: Drawing, left: float, top: float, width: float, name: str, found: Synchrony | None, who: Sequence[str]
) -> None:
    if found is None:
        drawing.text(left, top + 8, f"{name.capitalize()}: too little movement", fill=FAINT_INK)
        return
    verdict = f"r {found.peak:.2f} at {found.peak_lag_s:+z.1f} s, p {found.p:.3f}".replace("-", "−")
    drawing.text(
        left, top + 8, f"{name.capitalize()}: {verdict}", font_weight="bold" if found.p <= _LEVEL else "normal"
    )
    top, reach_s = top + 22, float(found.lag_s[-1])
    bottom, middle = top + _PANEL_PX, top + _PANEL_PX / 2

    def x(lag_s: np.ndarray | float) -> np.ndarray:
        return np.asarray(left + width * (lag_s / reach_s + 1) / 2)

    def y(r: np.ndarray | float) -> np.ndarray:
        return np.asarray(middle - r * _PANEL_PX / 2)

    drawing.box(left, float(y(found.chance)), width, bottom - float(y(found.chance)), "#EEF0F3")
    drawing.line(f"M{left:.1f} {middle}h{width:.1f}M{x(0.0):.1f} {top}V{bottom}M{left:.1f} {top}V{bottom}", RULE)
    for r in (-1, 0, 1):
        drawing.text(left - 4, float(y(r)), str(r).replace("-", "−"), "end", fill=FAINT_INK)
    for lag_s in ticks(-reach_s, reach_s, round_step(reach_s / 3)).tolist():
        drawing.text(float(x(lag_s)), bottom + 9, f"{lag_s:g}".replace("-", "−"), "middle", fill=FAINT_INK)
    drawing.text(left, bottom + 25, f"{shortened(who[1], 60)} leads", fill=FAINT_INK)
    drawing.text(left + width / 2, bottom + 25, "lag (s)", "middle", fill=FAINT_INK)
    drawing.text(left + width, bottom + 25, f"{shortened(who[0], 60)} leads", "end", fill=FAINT_INK)
    [(_, points, _)] = curves(x(found.lag_s), y(found.r))
    drawing.line(f"M{points}", SERIES[2], 2)
    drawing.add("circle", cx=float(x(found.peak_lag_s)), cy=float(y(found.peak)), r=3, fill=SERIES[2])
