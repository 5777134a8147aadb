"""A recording's segments as named tiers, in which nothing overlaps: what ELAN, Praat and subtitles are made from."""

from dataclasses import dataclass

from semo_av.analysis.result import RecordingAnalysis, TrackResult
from semo_av.annotations import Annotation
from semo_av.outputs.wording import clean, speaker_names

_COLUMNS = {
    "emotion": "emotion",
    "voice_emotion": "voice",
    "face_emotion": "face",
    "why": "why",
    "annotation": "annotation",
    "transcript": "transcript",
}


@dataclass(frozen=True)
class Tier:
    name: str
    speaker: str
    annotations: list[Annotation]
    """In time order, on whole milliseconds."""


def tiers_of(recording: RecordingAnalysis) -> list[Tier]:
    """Each speaker's tiers. A trial that overlaps an earlier one of the same speaker gets numbered tiers."""
    lanes: dict[str, list[list[TrackResult]]] = {}
    named = zip(speaker_names(recording.tracks), recording.tracks, strict=True)
    for speaker, result in sorted(named, key=lambda pair: pair[1].subject.material.start_s):
        own, start_s = lanes.setdefault(clean(speaker), []), result.subject.material.start_s
        if lane := next((lane for lane in own if lane[-1].subject.material.end_s <= start_s), None):
            lane.append(result)
        else:
            own.append([result])
    tiers = []
    for speaker, own in lanes.items():
        for number, lane in enumerate(own, 1):
            for column, word in _COLUMNS.items():
                annotations = [annotation for result in lane for annotation in _annotations(result, column)]
                name = (f"{speaker}: {word}" if len(lanes) > 1 else word) + (f" {number}" if number > 1 else "")
                if annotations or column == "emotion":
                    tiers.append(Tier(name, speaker, annotations))
    return tiers


def _annotations(result: TrackResult, column: str) -> list[Annotation]:
    start_s, end_s = (times.round(3).tolist() for times in result.spans)
    rows = zip(start_s, end_s, result.segments.get(column, ()), strict=False)
    return [Annotation(first_s, last_s, clean(text)) for first_s, last_s, text in rows if text and last_s > first_s]
