"""The report's figures of one person in one trial. Their size is bounded, whatever the recording's length."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from semo_av.analysis.columns import unit_column
from semo_av.analysis.result import TrackResult
from semo_av.arrays import FloatArray
from semo_av.media.info import SEQUENCE_FPS
from semo_av.outputs.drawing import (
    LEFT,
    LETTER_PX,
    RIGHT,
    Drawing,
    TimeAxis,
    curves,
    pooled,
    round_step,
    runs,
    shortened,
    ticks,
)
from semo_av.outputs.key_frames import choose_key_frames
from semo_av.outputs.pages import data_address
from semo_av.outputs.palette import FAINT_INK, INK, RULE, emotion_colours, ink_on
from semo_av.rules.ruleset import RAW
from semo_av.rules.schema import REGIONS
from semo_av.rules.scoring import Readings

FAINTEST_UNIT = 0.2
_MOST_UNITS = 60
_MOST_COLUMNS, _MOST_POINTS = 300, 1500
_CONTOUR_STEP_S = 0.02
_HEAT = ("#F3F5F8", "#D5DEEE", "#ADBFDF", "#829BCB", "#5A74B0", "#3A4F8C", "#1F2A5C")
_TRACK, _BAND_PX = "#F3F5F8", 20


class Figures:
    """Each method gives SVG, or `None` where there is nothing to draw."""

    def __init__(self, result: TrackResult) -> None:
        self._result, self._material = result, result.subject.material
        self.colours = emotion_colours(result.subject.method.emotions)
        rate = None if self._material.timed else SEQUENCE_FPS
        self.axis = TimeAxis(self._material.start_s, max(self._material.end_s, self._material.start_s + 1e-3), rate)
        self._still = result.case.info.kind == "picture"
        self.condensed = len(self._material.tick_s) > _MOST_COLUMNS
        """Whether a column of the figures is a mean over several frames."""

    def verdict(self) -> str | None:
        result, drawing = self._result, Drawing("Probability of each emotion")
        sides = {side: result.verdict.probabilities(side)[0] for side in ("both", "voice", "face")}
        panels: dict[str, FloatArray] = {side: values for side, values in sides.items() if np.isfinite(values[0])}
        if not panels:
            return None
        titles = {"both": "Probability", "voice": "Voice alone", "face": "Face alone", "time": "Share of time"}
        panels = panels if len(panels) == 3 else {"both": sides["both"]}
        if np.isfinite(result.summary[f"share_{next(iter(self.colours))}"][0]) and not self._still:
            panels["time"] = np.array([result.summary[f"share_{emotion}"][0] for emotion in self.colours])
        for row, emotion in enumerate(self.colours):
            drawing.label(32 + 18 * row, emotion)
        for column, (side, values) in enumerate(panels.items()):
            left, full = LEFT + column * (RIGHT - LEFT + 12) / len(panels), (RIGHT - LEFT + 12) / len(panels) - 52
            drawing.text(left, 10, titles[side], font_weight="bold")
            for row, (colour, value) in enumerate(zip(self.colours.values(), values.tolist(), strict=True)):
                _bar(drawing, left, 32 + 18 * row, full, value, colour, f"{value:.0%}")
        return drawing.svg(26 + 18 * len(self.colours))

    def timeline(self) -> str | None:
        segments = self._result.segments
        if self._still or not any(segments["emotion"]):
            return None
        drawing, top = Drawing("Emotion over time"), 4.0
        both = any(segments["voice_emotion"]) and any(segments["face_emotion"])
        bands = {"emotion": "Segments"} | (
            {"voice_emotion": "voice alone", "face_emotion": "face alone"} if both else {}
        )
        for column, name in bands.items():
            self._band(drawing, top, column, name)
            top += _BAND_PX + 3
        if (differ := segments["disagree"] == 1).any():
            drawing.label(top + 5, "they disagree", fill=FAINT_INK)
            drawing.blocks(*(self.axis.x(times[differ]) for times in self._result.spans), top + 2, 5, INK)
            top += 12
        top, height = top + 10, 30
        drawing.text(0, 0, "Probability (0 to 1)", "middle", transform=_upright(90, top + 17 * len(self.colours)))
        x = self.axis.x(self._edges_s)
        x = np.r_[x[0], (x[:-1] + x[1:]) / 2, x[-1]]
        probabilities = np.pad(self._columns([f"p_{emotion}" for emotion in self.colours]), ((1, 1), (0, 0)), "edge")
        for (emotion, colour), values in zip(self.colours.items(), probabilities.T, strict=True):
            drawing.box(LEFT, top, RIGHT - LEFT, height, _TRACK)
            drawing.label(top + height / 2, emotion)
            floor = top + height
            shapes = curves(x, floor - height * values)
            outline = "".join(f"M{first:.1f},{floor} {points} {last:.1f},{floor}z" for first, points, last in shapes)
            drawing.add("path", d=outline, fill=colour, stroke=colour, stroke_width=0.7)
            top += height + 4
        return drawing.svg(self.axis.draw(drawing, top))

    def voice(self) -> str | None:
        voice, axis = self._material.voice, self.axis
        if voice is None or not len(voice.contour_time_s):
            return None
        drawing = Drawing("Pitch and intensity")
        self._band(drawing, 4, "voice_emotion", "Voice alone")
        points = int(np.clip((axis.end_s - axis.start_s) / _CONTOUR_STEP_S, 1, _MOST_POINTS))
        edges_s = np.linspace(axis.start_s, axis.end_s, points + 1)
        pitch, intensity = pooled(voice.contour_time_s, np.c_[voice.pitch_st, voice.intensity_db], edges_s).T
        x = axis.x((edges_s[:-1] + edges_s[1:]) / 2)
        _contour(drawing, x, pitch, 40, 120, "Pitch (st re 100 Hz)", _HEAT[-2])
        _contour(drawing, x, intensity, 182, 90, "Intensity (dB)", FAINT_INK)
        return drawing.svg(axis.draw(drawing, 280))

    def units(self) -> str | None:
        if self._material.track is None:
            return None
        rules = self._result.subject.method.rules
        # A unit that holds of a face at rest, such as "brows not lowered", would be the darkest row and say the least.
        at_rest, units = (
            Readings(rules, lambda cue: np.full(1, np.nan if cue.startswith(RAW) else 0.0)),
            rules.face_units,
        )
        keys = [key for key in units if not at_rest[key][0] > 0.5]
        keys.sort(key=lambda key: REGIONS.index(units[key].keys.region))
        values = self._columns([unit_column(key) for key in keys]) if keys else np.empty((1, 0))
        peaks = np.fmax.reduce(values, initial=0)
        shown = [index for index in np.sort(np.argsort(-peaks)[:_MOST_UNITS]) if peaks[index] >= FAINTEST_UNIT]
        if not shown:
            return None
        drawing, top, tops, region = Drawing("Action units"), 2.0, [], None
        if not self._still:
            self._band(drawing, 4, "face_emotion", "Face alone")
            top += _BAND_PX + 4
        for unit in (units[keys[index]] for index in shown):
            top, region = top + 6 * (unit.keys.region != region), unit.keys.region
            drawing.label(top + 6, unit.name, font_size=11)
            tops.append(top)
            top += 13
        if self._still:
            for row_top, peak in zip(tops, peaks[shown].tolist(), strict=True):
                _bar(drawing, LEFT, row_top + 6, RIGHT - LEFT - 40, peak, _HEAT[-3], f"{peak:.2f}")
            return drawing.svg(top + 4)
        self._heat_map(drawing, values[:, shown], np.array(tops))
        _heat_key(drawing, top + 14)
        return drawing.svg(self.axis.draw(drawing, top + 4))

    def key_frames(self) -> str | None:
        frames, drawing = choose_key_frames(self._result), Drawing("Key frames")
        if not frames:
            return None
        side, gap = 126, 8
        for index, frame in enumerate(frames):
            left = RIGHT - 7 * side - 6 * gap + (index + (7 - len(frames)) / 2) * (side + gap)
            picture = {"xlink:href": data_address(frame.jpeg, "image/jpeg"), "preserveAspectRatio": "xMidYMid slice"}
            drawing.add("image", x=left, y=2, width=side, height=side, **picture)
            colour = self.colours.get(frame.emotion or "", _TRACK)
            drawing.box(left, side + 2, side, _BAND_PX, colour)
            name = shortened(frame.emotion or "not scored", side - 8)
            drawing.text(left + side / 2, side + 12, name, "middle", fill=ink_on(colour))
            if not self._still:
                drawing.text(left + side / 2, side + 34, self.axis.moment(frame.time_s), "middle")
        return drawing.svg(side + (26 if self._still else 44))

    @cached_property
    def _edges_s(self) -> FloatArray:
        """Of the columns: one for each frame, or for each few frames."""
        tick_s = self._material.tick_s
        return np.append(tick_s[:: max(1, -(-len(tick_s) // _MOST_COLUMNS))], self.axis.end_s)

    def _columns(self, names: Sequence[str]) -> FloatArray:
        frames = self._result.frames
        if not len(frames["time_s"]):
            return np.full((1, len(names)), np.nan)
        return pooled(frames["time_s"], np.column_stack([frames[name] for name in names]), self._edges_s)

    def _band(self, drawing: Drawing, top: float, column: str, name: str) -> None:
        """The segments in their emotions' colours, named where there is room."""
        drawing.label(top + _BAND_PX / 2, name, font_weight="normal" if name.islower() else "bold")
        drawing.line(f"M{LEFT} {top + _BAND_PX / 2}H{RIGHT}", stroke_dasharray="2 3")
        emotions = self._result.segments[column]
        lefts, rights = (self.axis.x(times) for times in self._result.spans)
        if len(lefts) > _MOST_COLUMNS:
            lefts, rights, emotions = _most_shown(lefts, rights, emotions, list(self.colours))
        else:
            rights = rights - np.minimum(1, (rights - lefts) / 8)
        for emotion, colour in self.colours.items():
            own = emotions == emotion
            drawing.blocks(lefts[own], rights[own], top, _BAND_PX, colour)
            for index in np.flatnonzero(own & (rights - lefts > len(emotion) * LETTER_PX + 4)):
                middle = (lefts[index] + rights[index]) / 2
                drawing.text(middle, top + _BAND_PX / 2, emotion, "middle", fill=ink_on(colour))

    def _heat_map(self, drawing: Drawing, values: FloatArray, tops: FloatArray) -> None:
        x, columns = self.axis.x(self._edges_s), len(values)
        levels = np.nan_to_num((values.T.clip(0, 1) * (len(_HEAT) - 1)).round(), nan=-1).astype(int)
        firsts, stops = runs((levels + (len(_HEAT) + 1) * np.arange(len(tops))[:, None]).ravel())
        for level, colour in enumerate(_HEAT):
            own = levels.ravel()[firsts] == level
            rows, first = np.divmod(firsts[own], columns)
            drawing.blocks(x[first], x[stops[own] - rows * columns], tops[rows], 12, colour)


def _most_shown(
    lefts: FloatArray, rights: FloatArray, emotions: np.ndarray, names: list[str]
) -> tuple[FloatArray, FloatArray, np.ndarray]:
    """Segments too thin to see give way to columns, each with the emotion that fills most of it."""
    edges, corners = np.linspace(LEFT, RIGHT, _MOST_COLUMNS + 1), np.c_[lefts, rights].ravel()
    totals = (np.c_[0 * lefts, (rights - lefts) * (emotions == name)].cumsum() for name in names)
    widths = np.diff([np.interp(edges, corners, total) for total in totals])
    best = np.where(widths.max(axis=0) > 1e-6, widths.argmax(axis=0), -1)
    firsts, stops = runs(best)
    return edges[firsts], edges[stops], np.array([*names, None], object)[best[firsts]]


def _bar(drawing: Drawing, left: float, y: float, full: float, share: float, colour: str, text: str) -> None:
    drawing.box(left, y - 6, full, 12, _TRACK)
    drawing.box(left, y - 6, round(full * share, 1), 12, colour)
    drawing.text(left + full + 34, y, text, "end", fill=INK if share >= 0.1 else FAINT_INK)


def _contour(
    drawing: Drawing, x: FloatArray, values: FloatArray, top: float, height: float, name: str, colour: str
) -> None:
    drawing.text(0, 0, name, "middle", transform=_upright(LEFT - 48, top + height / 2))
    if np.isnan(values).all():
        drawing.text((LEFT + RIGHT) / 2, top + height / 2, "not measured", "middle", fill=FAINT_INK)
        return
    step = round_step(max(np.nanmax(values) - np.nanmin(values), 4) / 5)
    low, high = step * np.floor(np.nanmin(values) / step), step * (np.floor(np.nanmax(values) / step) + 1)
    for tick in ticks(low, high, step):
        y = top + height * (high - tick) / (high - low)
        drawing.line(f"M{LEFT} {y:.1f}H{RIGHT}", RULE, 0.6)
        drawing.label(y, f"{tick:g}".replace("-", "−"))
    # The closing step of no length makes a lone point show as a dot.
    path = "".join(f"M{points}h0" for _, points, _ in curves(x, top + height * (high - values) / (high - low)))
    drawing.line(
        path, colour, 1.6 if np.isfinite(values).sum() < 600 else 0.9, stroke_linecap="round", stroke_linejoin="round"
    )


def _heat_key(drawing: Drawing, top: float) -> None:
    for level, colour in enumerate(_HEAT):
        drawing.box(62 + 14 * level, top, 14, 10, colour)
    drawing.text(56, top + 5, "0", "end")
    drawing.text(68 + 14 * len(_HEAT), top + 5, "1")
    drawing.text(62 + 7 * len(_HEAT), top + 21, "Strength", "middle")


def _upright(x: float, y: float) -> str:
    return f"translate({x:g} {y:g}) rotate(-90)"
