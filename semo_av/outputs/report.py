"""report.html: one recording's verdicts, figures and reasons on a page that needs no other file."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.reasons import Reason
from semo_av.analysis.result import RecordingAnalysis
from semo_av.formats.markers import Marker
from semo_av.formats.storage import write_text
from semo_av.media.info import SEQUENCE_FPS, MediaInfo
from semo_av.outputs.drawing import TimeAxis
from semo_av.outputs.figures import FAINTEST_UNIT, Figures, everyone, time_axis
from semo_av.outputs.pages import data_address, render
from semo_av.outputs.pairs_figure import pairs_figure
from semo_av.outputs.palette import emotion_colours
from semo_av.outputs.stretches import Stretch, heading_shares, is_certain, stretches_of, uncertain_share
from semo_av.outputs.wording import BASELINES, PRIORS, clean, clock, speaker_names
from semo_av.version import __version__

REPORT = "report.html"
MOST_SECTIONS, MOST_OVERVIEW_ROWS, MOST_SEGMENTS = 24, 1000, 3000
_OPEN_LINES = 20
_MOST_FOR, _MOST_AGAINST, _LEAST_CONTRIBUTION = 5, 2, 0.05
_MOST_MARKERS = 500


class Why(NamedTuple):
    reasons: list[Reason]
    rest: float
    """What the reasons that are left out add, so that the sum is still the score."""
    score: float


class Line(NamedTuple):
    """A row of a section's table: one segment, or neighbours of one emotion."""

    stretch: Stretch
    time: str
    voice_emotion: str | None
    face_emotion: str | None
    disagreeing: int
    why: Why
    parts: list[dict[str, Any]]
    """Its segments."""


class Report:
    """Takes a recording's results one at a time, and keeps only what it will show of each."""

    def __init__(self, recording: RecordingAnalysis, *, faces: bool = True) -> None:
        self._recording, self._faces = recording, faces
        self._details: list[dict[str, Any]] = []

    def add(self, result: CaseResult, markers: Sequence[Marker] = ()) -> None:
        if len(self._details) == MOST_SECTIONS:
            return
        most = MOST_SEGMENTS // min(len(self._recording.tracks), MOST_SECTIONS)
        figures = Figures(result, markers)
        drawn = {name: getattr(figures, name)() for name in ("timeline", "verdict", "voice", "facs", "units")}
        self._details.append(
            drawn
            | {
                "key_frames": figures.key_frames() if self._faces else None,
                "condensed": figures.condensed,
                "crowded": figures.crowded,
                "lines": _lines(result, figures.axis, most),
                "segments": len(result.segments["emotion"]),
                "differing": (result.segments["disagree"] == 1).sum(),
                "uncertain": uncertain_share(result.segments),
                "markers": [(figures.axis.moment(time_s), name) for time_s, name in markers[:_MOST_MARKERS]],
                "unlisted_markers": len(markers[_MOST_MARKERS:]),
            }
        )

    def write(self, path: Path, settings: Mapping[str, Any]) -> None:
        recording = self._recording
        results, info = recording.tracks[:MOST_OVERVIEW_ROWS], recording.tracks[0].case.info
        names = speaker_names(results)
        page = render(
            "semo_av.outputs",
            REPORT,
            {"percent": "{:.0%}".format, "signed": lambda number: f"{number:+z.1f}".replace("-", "−")},
            title=recording.path.resolve().name if info.kind == "sequence" else recording.path.name,
            medium=_medium(info),
            kind=info.kind,
            warnings=recording.notes + [failure.message for failure in recording.failures],
            sections=[_overview(result, who) for result, who in zip(results, names, strict=True)],
            details=self._details,
            everyone=everyone(results, names),
            pairs=pairs_figure(recording),
            portraits=_portraits(results) if self._faces else {},
            unlisted=len(recording.tracks) - len(results),
            open_lines=_OPEN_LINES,
            colours=emotion_colours(recording.method.emotions),
            baselines=BASELINES,
            prior=settings.get("prior"),
            priors=PRIORS,
            faintest_unit=FAINTEST_UNIT,
            made={"semo-av": __version__, **{name: value or "all" for name, value in settings.items()}},
            hashes=recording.method.fingerprints,
        )
        write_text(path, clean(page))


def _overview(result: CaseResult, who: str) -> dict[str, Any]:
    """One row of the summary, and what sets its trial apart: its time, and its columns in the manifest."""
    trial, axis = result.case.trial, time_axis(result)
    part = axis.span(axis.start_s, axis.end_s) if trial.start_s or trial.end_s < math.inf else ""
    columns = (f"{name}: {text}" for name, text in {"label": trial.label, **trial.columns}.items() if text)
    row = {name: values[0] for name, values in result.summary.items()}
    return {"who": who, "trial": " · ".join(filter(None, [part, *columns])), "row": row, "shares": heading_shares(row)}


def _lines(result: CaseResult, axis: TimeAxis, most_segments: int) -> list[Line]:
    table, certain, lines = result.segments, is_certain(result.segments), []
    shown = [name for name in ("segment", "confidence", "disagree", "why", "annotation", "transcript") if name in table]
    for stretch in stretches_of(table):
        rows = range(stretch.segments.start, min(stretch.segments.stop, most_segments))
        if not rows:
            break
        parts = [
            {name: table[name][row] for name in shown}
            | {"time": axis.span(table["start_s"][row], table["end_s"][row]), "certain": certain[row]}
            for row in rows
        ]
        sides = (_longest(table[f"{side}_emotion"][stretch.segments], stretch.weights) for side in ("voice", "face"))
        why = chief_reasons(result.reasons[stretch.segments], stretch.weights.tolist())
        disagreeing = int((table["disagree"][stretch.segments] == 1).sum())
        lines.append(
            Line(stretch, axis.span(stretch.start_s, stretch.end_s), next(sides), next(sides), disagreeing, why, parts)
        )
    return lines


def _longest(emotions: np.ndarray, weights: np.ndarray) -> str | None:
    return max(dict.fromkeys(filter(None, emotions)), key=lambda name: weights[emotions == name].sum(), default=None)


def chief_reasons(segments: Sequence[Sequence[Reason]], weights: Sequence[float]) -> Why:
    """The few that weigh most for and against, as means over segments. A condition of several rules is given once."""
    firsts: dict[str, Reason] = {}
    added: dict[str, float] = defaultdict(float)
    truths: dict[str, float] = defaultdict(float)
    for reasons, weight in zip(segments, weights, strict=True):
        own = {reason.text: reason for reason in reasons}
        firsts |= own
        for text, reason in own.items():
            truths[text] += weight * (reason.strength or 0)
        for reason in reasons:
            added[reason.text] += weight * reason.contribution
    ranked = sorted(added, key=lambda text: -added[text])
    chief = [text for text in ranked[:_MOST_FOR] if added[text] >= _LEAST_CONTRIBUTION]
    chief += [text for text in ranked[-_MOST_AGAINST:] if added[text] <= -_LEAST_CONTRIBUTION]
    means = [
        replace(firsts[text], strength=firsts[text].strength and truths[text], contribution=added[text])
        for text in chief
    ]
    score = sum(added.values())
    return Why(means, score - sum(added[text] for text in chief), score)


def _portraits(results: Sequence[CaseResult]) -> dict[int, str]:
    """Where there are several faces, a picture that shows which has which number, by the first row that it is in."""
    firsts: dict[int | None, tuple[int, bytes]] = {}
    for index, result in enumerate(results):
        if (track := result.scoring.person.face) and track.snapshots:
            firsts.setdefault(result.case.track, (index, [*track.snapshots.values()][len(track.snapshots) // 2]))
    return {index: data_address(jpeg, "image/jpeg") for index, jpeg in firsts.values() if len(firsts) > 1}


def _medium(info: MediaInfo) -> str:
    size = f"{info.width} × {info.height}"
    length = f"{info.duration_s:.1f} s" if info.duration_s < 60 else clock(info.duration_s, 0)
    return {
        "video": f"Video {'with' if info.channels else 'without'} sound, {length}, {size}",
        "audio": f"Sound, {length}",
        "picture": f"Picture, {size}",
        "sequence": f"Sequence of {round(info.duration_s * SEQUENCE_FPS)} pictures, {size}",
    }[info.kind]
