"""report.html: one recording's verdicts, figures and reasons on a page that needs no other file."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from semo_av.analysis.reasons import Reason
from semo_av.analysis.result import CaseResult, RecordingAnalysis
from semo_av.formats.storage import write_text
from semo_av.media.info import SEQUENCE_FPS, MediaInfo
from semo_av.outputs.figures import FAINTEST_UNIT, Figures, everyone
from semo_av.outputs.pages import data_address, render
from semo_av.outputs.palette import emotion_colours
from semo_av.outputs.wording import clean, clock, speaker_names
from semo_av.version import __version__

REPORT = "report.html"
MOST_SECTIONS, MOST_OVERVIEW_ROWS, MOST_SEGMENTS = 24, 1000, 3000
_OPEN_SEGMENTS = 20
_MOST_FOR, _MOST_AGAINST, _LEAST_CONTRIBUTION = 5, 2, 0.05
_BASELINES = {
    "given": "from a neutral frame, range or recording",
    "adapted": "from this person's recordings",
    "single": "from this recording alone",
    "population": "the norms of many people",
}


class Why(NamedTuple):
    reasons: list[Reason]
    rest: float
    """What the reasons that are left out add, so that the sum is still the score."""
    score: float


@dataclass(frozen=True)
class Section:
    """One row of the summary."""

    result: CaseResult
    who: str
    figures: Figures

    @property
    def row(self) -> dict[str, Any]:
        return {name: values[0] for name, values in self.result.summary.items()}

    @property
    def trial(self) -> str:
        """What sets the trial apart: its time, and its columns in the manifest."""
        trial, axis = self.result.case.trial, self.figures.axis
        part = axis.span(axis.start_s, axis.end_s) if trial.start_s or trial.end_s < math.inf else ""
        columns = {"label": trial.label, **trial.columns}
        return " · ".join(filter(None, [part, *(f"{name}: {text}" for name, text in columns.items() if text)]))

    def segments(self, most: int) -> list[dict[str, Any]]:
        table, reasons = self.result.segments, self.result.reasons
        shown = ("segment", "emotion", "confidence", "voice_emotion", "face_emotion", "disagree", "annotation")
        return [
            {name: table[name][index] for name in (*shown, "transcript") if name in table}
            | {"time": self.figures.axis.span(start_s, end_s), "why": chief_reasons(reasons[index])}
            for index, (start_s, end_s) in enumerate(zip(table["start_s"][:most], table["end_s"], strict=False))
        ]


def write_report(path: Path, recording: RecordingAnalysis, settings: Mapping[str, Any], *, faces: bool = True) -> None:
    results, case = recording.tracks[:MOST_OVERVIEW_ROWS], recording.tracks[0].case
    names = speaker_names(results)
    sections = [Section(result, who, Figures(result)) for result, who in zip(results, names, strict=True)]
    page = render(
        "semo_av.outputs",
        REPORT,
        {"percent": "{:.0%}".format, "signed": lambda number: f"{number:+z.1f}".replace("-", "−")},
        title=recording.path.resolve().name if case.info.kind == "sequence" else recording.path.name,
        medium=_medium(case.info),
        kind=case.info.kind,
        warnings=recording.notes + [failure.message for failure in recording.failures],
        sections=sections,
        everyone=everyone(results, names),
        portraits=_portraits(results) if faces else {},
        unlisted=len(recording.tracks) - len(sections),
        detailed=sections[:MOST_SECTIONS],
        most_segments=MOST_SEGMENTS // len(sections[:MOST_SECTIONS]),
        open_segments=_OPEN_SEGMENTS,
        faces=faces,
        colours=emotion_colours(recording.method.emotions),
        baselines=_BASELINES,
        faintest_unit=FAINTEST_UNIT,
        made={"semo-av": __version__, **{name: value or "all" for name, value in settings.items()}},
        hashes=recording.method.fingerprints,
    )
    write_text(path, clean(page))


def chief_reasons(reasons: Sequence[Reason]) -> Why:
    """The few that weigh most for and against. A condition that several rules share is given once."""
    merged: dict[str, Reason] = {}
    for reason in reasons:
        if known := merged.get(reason.text):
            merged[reason.text] = replace(known, contribution=known.contribution + reason.contribution)
        else:
            merged[reason.text] = reason
    ranked = sorted(merged.values(), key=lambda reason: -reason.contribution)
    chief = [reason for reason in ranked[:_MOST_FOR] if reason.contribution >= _LEAST_CONTRIBUTION]
    chief += [reason for reason in ranked[-_MOST_AGAINST:] if reason.contribution <= -_LEAST_CONTRIBUTION]
    score = sum(reason.contribution for reason in ranked)
    return Why(chief, score - sum(reason.contribution for reason in chief), score)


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
