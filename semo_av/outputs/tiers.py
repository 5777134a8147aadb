"""A recording's segments as named tiers, in which nothing overlaps: what ELAN, Praat and subtitles are made from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.result import RecordingAnalysis
from semo_av.formats.annotations import Annotation
from semo_av.outputs.wording import clean, speaker_names

_COLUMNS = {
    "emotion": "emotion",
    "voice_emotion": "voice",
    "face_emotion": "face",
    "why": "why",
    "annotation": "annotation",
    "transcript": "transcript",
    "certain": "certainty",
}


@dataclass(frozen=True)
class Tier:
    name: str
    speaker: str
    annotations: list[Annotation]
    """In time order, on whole milliseconds."""


def lanes_of(results: Sequence[CaseResult], names: Sequence[str]) -> list[tuple[str, int, list[CaseResult]]]:
    """Each speaker's trials in time order. One that overlaps another goes in the speaker's next lane, from 1."""
    lanes: dict[str, list[list[CaseResult]]] = {name: [] for name in names}
    for name, result in sorted(zip(names, results, strict=True), key=lambda pair: pair[1].scoring.person.start_s):
        free = (lane for lane in lanes[name] if lane[-1].scoring.person.end_s <= result.scoring.person.start_s)
        if lane := next(free, None):
            lane.append(result)
        else:
            lanes[name].append([result])
    return [(name, number, lane) for name, own in lanes.items() for number, lane in enumerate(own, 1)]


def tiers_of(recording: RecordingAnalysis) -> list[Tier]:
    names, tiers = [clean(name) for name in speaker_names(recording.tracks)], []
    for speaker, number, lane in lanes_of(recording.tracks, names):
        for column, word in _COLUMNS.items():
            annotations = [annotation for result in lane for annotation in _annotations(result, column)]
            name = (f"{speaker}: {word}" if len(set(names)) > 1 else word) + (f" {number}" if number > 1 else "")
            if annotations or column == "emotion":
                tiers.append(Tier(name, speaker, annotations))
    return tiers


def _annotations(result: CaseResult, column: str) -> list[Annotation]:
    start_s, end_s = (times.round(3).tolist() for times in result.spans)
    texts = result.segments.get(column, np.empty(0))
    rows = zip(
        start_s, end_s, np.where(texts == 0, "uncertain", "").tolist() if column == "certain" else texts, strict=False
    )
    return [Annotation(first_s, last_s, clean(text)) for first_s, last_s, text in rows if text and last_s > first_s]
