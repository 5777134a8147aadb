"""The report's figures of one person in one trial. Their size is bounded, whatever the recording's length."""

from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np

from semo_av.analysis.action_units import PRESENT, STRONGEST, action_units
from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.face_evidence import FaceReading
from semo_av.arrays import FloatArray
from semo_av.formats.markers import Marker
from semo_av.media.info import SEQUENCE_FPS
from semo_av.outputs.bands import BAND_PX, draw_band, draw_key, draw_markers
from semo_av.outputs.drawing import (
    LEFT,
    MOST_COLUMNS,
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
from semo_av.outputs.key_frames import MOST_KEY_FRAMES, choose_key_frames
from semo_av.outputs.pages import data_address
from semo_av.outputs.palette import FAINT_INK, INK, RULE, emotion_colours, ink_on
from semo_av.outputs.stretches import is_certain
from semo_av.outputs.tiers import lanes_of
from semo_av.rules.ruleset import RAW, RuleSet
from semo_av.rules.schema import REGIONS
from semo_av.rules.scoring import Readings

FAINTEST_UNIT = 0.2
_MOST_UNITS, _MOST_LANES = 60, 24
_MOST_POINTS = 1500
_CONTOUR_STEP_S = 0.02
_HEAT = ("#F3F5F8", "#D5DEEE", "#ADBFDF", "#829BCB", "#5A74B0", "#3A4F8C", "#1F2A5C")
_TRACK = "#F3F5F8"
_UnitRow: TypeAlias = tuple[int, str, FloatArray]
"""Its group, its name, and its value in each frame."""


class Figures:
    """Each method gives SVG, or `None` where there is nothing to draw."""

    def __init__(self, result: CaseResult, markers: Sequence[Marker] = ()) -> None:
        self._result, self._person = result, result.scoring.person
        self.colours = emotion_colours(result.scoring.method.emotions)
        self.axis, self._markers = time_axis(result), markers
        self._still = result.case.info.kind == "picture"
        self.condensed = len(self._person.tick_s) > MOST_COLUMNS
        """Whether a column of the figures is a mean over several frames."""

    @property
    def crowded(self) -> bool:
        """Whether the bands show shares of time in place of single segments."""
        return len(self._result.spans[0]) > MOST_COLUMNS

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
            top += BAND_PX + 3
        if (differ := segments["disagree"] == 1).any():
            drawing.label(top + 5, "they disagree", fill=FAINT_INK)
            lefts, rights = (self.axis.x(times[differ]) for times in self._result.spans)
            draw_band(drawing, top + 1, lefts, rights, np.full(differ.sum(), ""), {"": INK}, 8)
            top += 12
        if self._markers:
            drawing.label(top + 10, "markers", fill=FAINT_INK)
            time_s, names = zip(*self._markers, strict=True)
            top = draw_markers(drawing, top, self.axis.x(np.array(time_s)), names)
        top, height = top + 10, 30
        drawing.text(
            0,
            0,
            "Probability (0 to 1)",
            "middle",
            transform=_upright(LEFT - 26 - min(160, 8 * max(map(len, self.colours))), top + 17 * len(self.colours)),
        )
        x = self.axis.x(self._edges_s)
        x = np.r_[x[0], (x[:-1] + x[1:]) / 2, x[-1]]
        series = [self._result.moments[f"p_{emotion}"] for emotion in self.colours]
        probabilities = np.pad(self._columns(self._person.tick_s, series), ((1, 1), (0, 0)), "edge")
        for (emotion, colour), values in zip(self.colours.items(), probabilities.T, strict=True):
            drawing.box(LEFT, top, RIGHT - LEFT, height, _TRACK)
            drawing.label(top + height / 2, emotion, LEFT - 22)
            drawing.box(LEFT - 17, top + height / 2 - 5, 10, 10, colour)
            floor = top + height
            shapes = curves(x, floor - height * values)
            outline = "".join(f"M{first:.1f},{floor} {points} {last:.1f},{floor}z" for first, points, last in shapes)
            drawing.add("path", d=outline, fill=colour, stroke=colour, stroke_width=0.7)
            top += height + 4
        return drawing.svg(self.axis.draw(drawing, top))

    def voice(self) -> str | None:
        voice, axis = self._person.voice, self.axis
        if voice is None or not len(voice.contour_time_s):
            return None
        drawing = Drawing("Pitch and intensity")
        unnamed = self._band(drawing, 4, "voice_emotion", "Voice alone")
        # Once syllables can no longer be told apart, a trend says more than a dense scribble.
        steps = round((axis.end_s - axis.start_s) / _CONTOUR_STEP_S)
        points = int(np.clip(steps, 1, _MOST_POINTS if steps <= 4 * _MOST_POINTS else MOST_COLUMNS))
        edges_s = np.linspace(axis.start_s, axis.end_s, points + 1)
        pitch, intensity = pooled(voice.contour_time_s, np.c_[voice.pitch_st, voice.intensity_db], edges_s).T
        x = axis.x((edges_s[:-1] + edges_s[1:]) / 2)
        _contour(drawing, x, pitch, 40, 120, "Pitch (st re 100 Hz)", _HEAT[-2])
        _contour(drawing, x, intensity, 182, 90, "Intensity (dB)", FAINT_INK)
        return drawing.svg(draw_key(drawing, axis.draw(drawing, 280), unnamed, self.colours))

    def facs(self) -> str | None:
        face = self._result.scoring.face
        return self._strengths("FACS action units", face, _facs_rows(face), STRONGEST) if face else None

    def units(self) -> str | None:
        face, rules = self._result.scoring.face, self._result.scoring.method.rules
        return self._strengths("The rules' face units", face, _unit_rows(face, rules), 1) if face else None

    def _strengths(self, title: str, face: FaceReading, rows: Sequence[_UnitRow], most: float) -> str | None:
        """A heat map over time, or for a still picture a bar for each row."""
        if not rows:
            return None
        drawing, top, tops, last_group = Drawing(title), 2.0, [], None
        unnamed = [] if self._still else self._band(drawing, 4, "face_emotion", "Face alone")
        top += 0 if self._still else BAND_PX + 4
        for group, name, _ in rows:
            top, last_group = top + 6 * (group != last_group), group
            drawing.label(top + 6, name, font_size=11)
            tops.append(top)
            top += 13
        values = self._columns(face.start_s, [series for *_, series in rows]) / most
        if self._still:
            for row_top, value in zip(tops, values[0].tolist(), strict=True):
                _bar(drawing, LEFT, row_top + 6, RIGHT - LEFT - 40, value, _HEAT[-3], f"{most * value:.2f}")
            return drawing.svg(top + 4)
        self._heat_map(drawing, values, np.array(tops))
        _heat_key(drawing, top + 14, most)
        return drawing.svg(draw_key(drawing, self.axis.draw(drawing, top + 4), unnamed, self.colours))

    def key_frames(self) -> str | None:
        frames, drawing = choose_key_frames(self._result), Drawing("Key frames")
        if not frames:
            return None
        side, gap = 126, 8
        for index, frame in enumerate(frames):
            left = RIGHT + gap + (index - (MOST_KEY_FRAMES + len(frames)) / 2) * (side + gap)
            picture = {"xlink:href": data_address(frame.jpeg, "image/jpeg"), "preserveAspectRatio": "xMidYMid slice"}
            drawing.add("image", x=left, y=2, width=side, height=side, **picture)
            colour = self.colours.get(frame.emotion or "", _TRACK)
            drawing.box(left, side + 2, side, BAND_PX, colour)
            name = shortened(frame.emotion or "not scored", side - 8)
            drawing.text(left + side / 2, side + 12, name, "middle", fill=ink_on(colour))
            if not self._still:
                drawing.text(left + side / 2, side + 34, self.axis.moment(frame.time_s), "middle")
        return drawing.svg(side + (26 if self._still else 44))

    @cached_property
    def _edges_s(self) -> FloatArray:
        """Of the columns: one for each frame, or for each few frames."""
        tick_s = self._person.tick_s
        return np.append(tick_s[:: max(1, -(-len(tick_s) // MOST_COLUMNS))], self.axis.end_s)

    def _columns(self, time_s: FloatArray, series: Sequence[FloatArray]) -> FloatArray:
        if not len(time_s):
            return np.full((1, len(series)), np.nan)
        return pooled(time_s, np.array(series, np.float32).T, self._edges_s)

    def _band(self, drawing: Drawing, top: float, column: str, name: str) -> list[str]:
        drawing.label(top + BAND_PX / 2, name, font_weight="normal" if name.islower() else "bold")
        lefts, rights = (self.axis.x(times) for times in self._result.spans)
        certain = is_certain(self._result.segments) if column == "emotion" else None
        return draw_band(drawing, top, lefts, rights, self._result.segments[column], self.colours, certain=certain)

    def _heat_map(self, drawing: Drawing, values: FloatArray, tops: FloatArray) -> None:
        x, columns = self.axis.x(self._edges_s), len(values)
        levels = np.nan_to_num((values.T.clip(0, 1) * (len(_HEAT) - 1)).round(), nan=-1).astype(int)
        firsts, stops = runs((levels + (len(_HEAT) + 1) * np.arange(len(tops))[:, None]).ravel())
        for level, colour in enumerate(_HEAT):
            own = levels.ravel()[firsts] == level
            rows, first = np.divmod(firsts[own], columns)
            drawing.blocks(x[first], x[stops[own] - rows * columns], tops[rows], 12, colour)


def time_axis(result: CaseResult) -> TimeAxis:
    person = result.scoring.person
    return TimeAxis(person.start_s, max(person.end_s, person.start_s + 1e-3), None if person.timed else SEQUENCE_FPS)


def everyone(results: Sequence[CaseResult], names: Sequence[str]) -> str | None:
    """A band for each speaker, with all their trials on it."""
    info, people = results[0].case.info, [result.scoring.person for result in results]
    if len(results) < 2 or info.kind == "picture":
        return None
    start_s, end_s = min(person.start_s for person in people), max(person.end_s for person in people)
    axis = TimeAxis(start_s, end_s, None if people[0].timed else SEQUENCE_FPS)
    drawing, top, colours = Drawing("The whole recording"), 4, emotion_colours(results[0].scoring.method.emotions)
    unnamed = set()
    for speaker, _, lane in lanes_of(results, names)[:_MOST_LANES]:
        drawing.label(top + BAND_PX / 2, speaker)
        lefts, rights = axis.x(np.hstack([result.spans for result in lane]))
        emotions = np.concatenate([result.segments["emotion"] for result in lane])
        certain = np.concatenate([is_certain(result.segments) for result in lane])
        unnamed.update(draw_band(drawing, top, lefts, rights, emotions, colours, certain=certain))
        top += BAND_PX + 4
    return drawing.svg(draw_key(drawing, axis.draw(drawing, top), sorted(unnamed), colours))


def _facs_rows(face: FaceReading) -> list[_UnitRow]:
    """The units that are ever present, by the part of the face."""
    units = action_units()
    rows = [
        (REGIONS.index(units[key].keys.region), f"{key} {units[key].name}", values)
        for key, values in face.facs.intensities.items()
        if (values >= PRESENT).any()
    ]
    return sorted(rows, key=lambda row: row[0])


def _unit_rows(face: FaceReading, rules: RuleSet) -> list[_UnitRow]:
    """The units worth drawing. Units that are made of others come last."""
    # A unit that holds of a face at rest, such as "brows not lowered", would be the darkest row and say the least.
    at_rest = Readings(rules, lambda cue: np.full(1, np.nan if cue.startswith(RAW) else 0.0))
    peaks = {key: np.fmax.reduce(face.readings[key], initial=0) for key in rules.face_units}
    worthy = [key for key in peaks if peaks[key] >= FAINTEST_UNIT and not at_rest[key][0] > 0.5]
    strongest, rows = sorted(worthy, key=lambda key: -peaks[key])[:_MOST_UNITS], []
    for key, unit in rules.face_units.items():
        if key in strongest:
            made = all(leaf.subject in rules.units for condition in unit.when for leaf in condition.leaves())
            rows.append((len(REGIONS) if made else REGIONS.index(unit.keys.region), unit.name, face.readings[key]))
    return sorted(rows, key=lambda row: row[0])


def _bar(drawing: Drawing, left: float, y: float, full: float, share: float, colour: str, text: str) -> None:
    drawing.box(left, y - 6, full, 12, _TRACK)
    drawing.box(left, y - 6, round(full * share, 1), 12, colour)
    drawing.text(left + full + 36, y, text, "end", fill=INK if share >= 0.1 else FAINT_INK)


def _contour(
    drawing: Drawing, x: FloatArray, values: FloatArray, top: float, height: float, name: str, colour: str
) -> None:
    drawing.text(0, 0, name, "middle", transform=_upright(LEFT - 48, top + height / 2))
    if np.isnan(values).all():
        drawing.text((LEFT + RIGHT) / 2, top + height / 2, "not measured", "middle", fill=FAINT_INK)
        return
    step = round_step(max(float(np.nanmax(values) - np.nanmin(values)), 4) / 5)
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


def _heat_key(drawing: Drawing, top: float, most: float) -> None:
    for level, colour in enumerate(_HEAT):
        drawing.box(62 + 14 * level, top, 14, 10, colour)
    drawing.text(56, top + 5, "0", "end")
    drawing.text(68 + 14 * len(_HEAT), top + 5, f"{most:g}")
    drawing.text(62 + 7 * len(_HEAT), top + 21, "Strength", "middle")


def _upright(x: float, y: float) -> str:
    return f"translate({x:g} {y:g}) rotate(-90)"
