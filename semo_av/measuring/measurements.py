"""What the measuring stage is asked for, and what it hands on. Neither knows of emotion."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from semo_av.arrays import FloatArray
from semo_av.extractor import Extractor
from semo_av.face.track import FaceChunk
from semo_av.formats.face_at import FacePlace
from semo_av.formats.transcripts import Transcript
from semo_av.measuring.microphones import Microphone
from semo_av.media.info import MediaInfo
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.neural.rows import UtteranceRows
from semo_av.voice.voiceprints import Voiceprints

Listen: TypeAlias = Callable[[Sequence[tuple[float, float]]], list["Sound"]]
"""Measures each of some spans on its own sound."""


@dataclass(frozen=True)
class Request:
    """One recording to measure, and the settings that decide the result."""

    path: Path
    voice: bool = True
    face: bool = True
    fps: float | None = None
    """Frames a second to sample; `None` for every frame. Pictures and sequences are always read whole."""
    channel: int | None = None
    """The audio channel, from 1; `None` mixes them, unless each holds a voice of its own."""
    span_s: tuple[float, float] | None = None
    """Chunks that lie wholly outside this range are not measured."""
    needs: tuple[Extractor, ...] = ()
    """Those to run beside the ones that always do."""
    whole: bool = False
    """Whether they take the span's sound as one utterance."""
    audio_track: int | None = None
    """From 1; `None` for those that hold the speech."""
    voices: int | None = None
    """How many are to be told apart, if that is known."""


@dataclass(frozen=True)
class Sound:
    """What one microphone heard."""

    microphone: Microphone
    voice: VoiceMeasures
    extracted: Mapping[str, UtteranceRows] = field(default_factory=dict)
    """The rows of the utterance extractors that were asked for, by name."""
    transcript: Transcript | None = None
    voiceprints: Voiceprints | None = None
    listen: Listen | None = None
    """`None` for a session, which keeps no sound. It works only while `measure_all` is still under way."""


@dataclass(frozen=True)
class Measurements:
    info: MediaInfo
    content_hash: str
    frame_time_s: FloatArray
    """Every sampled frame, with or without a face."""
    faces: tuple[FaceChunk, ...]
    sounds: tuple[Sound, ...]
    """One, unless people have microphones of their own; none where there is no sound, or it was not asked for."""
    missing_s: float = 0.0
    """How much of the stated duration could not be decoded."""
    notes: tuple[str, ...] = ()
    """What the user should be told, in plain words."""
    participant: FacePlace | None = None
    """Where a session's participant is seen."""
    is_whole: bool = True
    """False where the request's span left chunks out."""

    @property
    def voice(self) -> VoiceMeasures | None:
        """The first microphone's."""
        return self.sounds[0].voice if self.sounds else None

    @property
    def extracted(self) -> Mapping[str, UtteranceRows]:
        return self.sounds[0].extracted if self.sounds else {}
