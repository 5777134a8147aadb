"""What the measuring stage is asked for, and what it hands on. Neither knows of emotion."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from semo_av.arrays import FloatArray, IntArray
from semo_av.extractor import Extractor
from semo_av.face.track import FaceTrack
from semo_av.formats.transcripts import Transcript
from semo_av.media.info import MediaInfo
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.neural.rows import UtteranceRows

OFF_CAMERA = -1


@dataclass(frozen=True)
class Request:
    """One recording to measure, and the settings that decide the result."""

    path: Path
    voice: bool = True
    face: bool = True
    fps: float | None = None
    """Frames a second to sample; `None` for every frame. Pictures and sequences are always read whole."""
    channel: int | None = None
    """The audio channel, from 1; `None` mixes them."""
    span_s: tuple[float, float] | None = None
    """Chunks that lie wholly outside this range are not measured."""
    needs: tuple[Extractor, ...] = ()
    """Those to run beside the ones that always do."""
    whole: bool = False
    """Whether they take the span's sound as one utterance."""


@dataclass(frozen=True)
class Measurements:
    info: MediaInfo
    content_hash: str
    frame_time_s: FloatArray
    """Every sampled frame, with or without a face. Each track's times are among these."""
    tracks: tuple[FaceTrack, ...]
    """In order of first appearance, then from left to right."""
    voice: VoiceMeasures | None
    """`None` where the recording has no sound, or the voice was not asked for."""
    speaker: IntArray
    """For each utterance, an index into `tracks`, or `OFF_CAMERA`."""
    missing_s: float = 0.0
    """How much of the stated duration could not be decoded."""
    notes: tuple[str, ...] = ()
    """What the user should be told, in plain words."""
    extracted: Mapping[str, UtteranceRows] = field(default_factory=dict)
    """The rows of the utterance extractors that were asked for, by name."""
    transcript: Transcript | None = None
