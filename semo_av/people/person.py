"""What one person did in one stretch of a recording."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.face.track import FaceTrack
from semo_av.formats.transcripts import Transcript
from semo_av.measuring.measurements import Measurements, Sound
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.neural.rows import UtteranceRows

TICK_S = 0.1
"""The timeline's step where there are no frames."""
_LONGEST_FRAME_S = 2.0
_ROUNDING_S = 1e-6


@dataclass(frozen=True)
class Person:
    """A face, a voice or both. It holds no name and no label: this is all that inference sees."""

    start_s: float
    end_s: float
    tick_s: FloatArray
    """The timeline's rows: every sampled frame, and even steps where there is sound alone."""
    tick_end_s: FloatArray
    face: FaceTrack | None
    """`None` where the face is never seen."""
    voice: VoiceMeasures | None
    """`None` where the person never speaks."""
    timed: bool = True
    """False for pictures and sequences, whose times are nominal."""
    heard: bool = True
    """Whether there was sound to listen to."""
    extracted: Mapping[str, UtteranceRows] = field(default_factory=dict)
    """Further extractors' rows. They are looked up by an utterance's start."""
    transcript: Transcript | None = None

    @classmethod
    def blank(cls, measured: Measurements) -> Self:
        """The whole recording's timeline, with neither a face nor a voice yet."""
        info = measured.info
        ticks = _ticks(measured.frame_time_s, info.duration_s)
        return cls(0.0, info.duration_s, *ticks, None, None, info.kind in ("video", "audio"), bool(measured.sounds))

    def saying(self, sound: Sound | None) -> Self:
        if sound is None or not len(sound.voice.start_s):
            return replace(self, voice=None)
        return replace(self, voice=sound.voice, extracted=sound.extracted)

    @property
    def frame_ticks(self) -> IntArray:
        """For each of the track's frames, its row in the timeline."""
        return np.searchsorted(self.tick_s, self.face.time_s - _ROUNDING_S) if self.face else np.empty(0, int)

    def utterance_at(self, time_s: FloatArray) -> IntArray:
        """For each time, the utterance that holds it, or -1."""
        return row_at(self.voice.start_s, self.voice.end_s, time_s) if self.voice else np.full(len(time_s), -1)

    def within(self, start_s: float, end_s: float) -> Self:
        ticks = _between(self.tick_s, start_s, end_s)
        return replace(
            self._keeping(start_s, end_s, inside=True),
            start_s=max(start_s, self.start_s),
            end_s=min(end_s, self.end_s),
            tick_s=self.tick_s[ticks],
            tick_end_s=self.tick_end_s[ticks],
        )

    def without(self, start_s: float, end_s: float) -> Self:
        return self._keeping(start_s, end_s, inside=False)

    def _keeping(self, start_s: float, end_s: float, *, inside: bool) -> Self:
        track, voice = self.face, self.voice
        if track and not (frames := _between(track.time_s, start_s, end_s) == inside).all():
            track = track.select(frames) if frames.any() else None
        if voice:
            # Files are cut here already. A session cannot be, and the previous trial's tail is not this one's evidence.
            shared_s = np.minimum(voice.end_s, end_s) - np.maximum(voice.start_s, start_s)
            belongs = shared_s >= np.minimum(voice.end_s - voice.start_s, end_s - start_s) / 2
            voice = _utterances(voice, belongs == inside)
        return replace(self, face=track, voice=voice)


def row_at(start_s: FloatArray, end_s: FloatArray, time_s: FloatArray) -> IntArray:
    """For each time, the row whose range holds it, or -1. The ranges are in order and do not overlap."""
    if not len(start_s):
        return np.full(len(time_s), -1)
    rows = np.searchsorted(start_s, time_s + _ROUNDING_S) - 1
    return np.where(time_s + _ROUNDING_S < end_s[rows], rows, -1)


def _between(time_s: FloatArray, start_s: float, end_s: float) -> BoolArray:
    return (time_s >= start_s - _ROUNDING_S) & (time_s < end_s - _ROUNDING_S)


def _utterances(voice: VoiceMeasures, mask: BoolArray) -> VoiceMeasures | None:
    return None if not mask.any() else voice if mask.all() else voice.select(mask)


def _ticks(frame_time_s: FloatArray, duration_s: float) -> tuple[FloatArray, FloatArray]:
    steps = np.arange(0, duration_s - _ROUNDING_S, TICK_S)
    if len(frame_time_s):
        usual_s = np.median(np.diff(frame_time_s)) if len(frame_time_s) > 1 else TICK_S
        frame_end_s = np.append(frame_time_s[1:], frame_time_s[-1] + usual_s)
        frame_end_s = np.minimum(frame_end_s, frame_time_s + max(_LONGEST_FRAME_S, usual_s))
        uncovered = (row_at(frame_time_s, frame_end_s, steps) < 0) & (steps + TICK_S / 2 < duration_s)
        steps = np.union1d(frame_time_s, steps[uncovered])
    return steps, np.append(steps[1:], max(duration_s, steps[-1] + 1e-3)) if len(steps) else steps
