"""The measuring stage, a frame or a block of sound at a time."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import av
import numpy as np

from semo_av.arrays import FloatArray
from semo_av.face.landmark_model import landmark_model
from semo_av.face.mesh import Mesh
from semo_av.face.recorder import Recorder
from semo_av.face.signature import signature
from semo_av.face.track import FaceChunk, FaceTrack
from semo_av.face.tracker import Face, Tracker
from semo_av.live.participant import Participant
from semo_av.measuring.passes import frame_extractors
from semo_av.media.frame import Frame
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.media.video import frame_from_array
from semo_av.voice.extract import measure_utterances
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.segmenter import Segmenter, Utterance

_MODELS = threading.Lock()
"""A process has one copy of each face model, which runs for one session at a time."""


@dataclass(frozen=True)
class Sighting:
    """The participant in one frame."""

    face: FaceTrack
    """One row."""
    landmarks: FloatArray
    """Shape (478, 2), as fractions of the picture."""


def warm_up() -> None:
    """Load the models and Praat now, which would otherwise hold up the first frame and the first utterance."""
    with _MODELS:
        landmark_model()
        Tracker().step(frame_from_array(np.full((64, 64, 3), 128, np.uint8), 0.0))
    measure_utterances([Utterance(0.0, np.arange(SAMPLE_RATE_HZ // 2, dtype=np.float32) % 100)])


class Watcher:
    """Measures every face as a file's are measured, and picks out the participant's."""

    def __init__(self) -> None:
        self.participant = Participant()
        self._tracker = Tracker()
        self._lock = threading.Lock()
        self._frames: list[FaceChunk] = []
        self._places: list[FloatArray] = []
        self._tracklets: dict[int, tuple[Face, Mesh, Mesh]] = {}

    def see(self, frame: Frame) -> tuple[Sighting | None, int]:
        """The participant, if in view, and how many other faces are."""
        recorder = Recorder(frame_extractors(), stills=False, snapshots=False)
        with _MODELS:
            faces = {face.tracklet: face for face in self._tracker.step(frame)}
            recorder.add(frame, {tracklet: face.mesh for tracklet, face in faces.items()})
            rows = recorder.finish([])
        sighting = None
        if found := self.participant.find(list(faces.values()), frame.time_s):
            everyone = FaceTrack(rows.time_s, rows.box, rows.measures, extracted=rows.extracted)
            landmarks = found.mesh.landmarks[:, :2] / (frame.width, frame.height)
            sighting = Sighting(everyone.select(rows.tracklet == found.tracklet), landmarks)
        with self._lock:
            self._frames.append(rows)
            self._places += [np.r_[frame.time_s, sighting.face.box[0]]] if sighting else []
            for tracklet, face in faces.items():
                first = self._tracklets[tracklet][1] if tracklet in self._tracklets else face.mesh
                self._tracklets[tracklet] = face, first, face.mesh
        return sighting, len(faces) - bool(sighting)

    def take(self) -> tuple[FaceChunk, FloatArray] | None:
        """All that was seen since the last call, and the time and box of each sight of the participant."""
        with self._lock:
            frames, places, tracklets = self._frames, self._places, self._tracklets
            self._frames, self._places, self._tracklets = [], [], {}
        if not frames:
            return None
        rows = joined_rows(frames, ("frame_time_s", "time_s", "tracklet", "box", "measures"))
        numbers, rows["tracklet"] = np.unique(rows["tracklet"], return_inverse=True)
        looks = [
            (signature(first), face.usual_look, signature(last))
            for face, first, last in (tracklets[number] for number in numbers)
        ]
        # A session's measurements hold no picture of anyone.
        rows |= {"snapshot_row": np.empty(0, np.int32), "snapshot": np.empty(0, np.bytes_)}
        return FaceChunk(**rows, signature=np.array(looks, np.float32)), np.array(places)


def joined_rows(parts: Sequence[FaceChunk | FaceTrack], names: Sequence[str]) -> dict[str, Any]:
    """These fields and ``extracted``, of some frames in a row."""
    further = [part.extracted for part in parts if len(part.time_s)]
    extracted = {name: np.concatenate([rows[name] for rows in further]) for name in (further[0] if further else ())}
    return {name: np.concatenate([getattr(part, name) for part in parts]) for name in names} | {"extracted": extracted}


class Resampler:
    """Brings blocks of mono sound to 16 kHz, with no seam between them."""

    def __init__(self) -> None:
        self._rate_hz = 0
        self._resampler: av.AudioResampler

    def __call__(self, samples: FloatArray, rate_hz: int) -> FloatArray:
        if rate_hz == SAMPLE_RATE_HZ:
            return samples
        if rate_hz != self._rate_hz:
            self._rate_hz, self._resampler = rate_hz, av.AudioResampler(format="flt", rate=SAMPLE_RATE_HZ)
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[None]), format="flt", layout="mono")
        frame.rate = rate_hz
        blocks = [block.to_ndarray()[0] for block in self._resampler.resample(frame)]
        return np.concatenate([np.zeros(0, np.float32), *blocks])


class Listener:
    """Finds and measures utterances in 16 kHz sound that may have gaps."""

    def __init__(self) -> None:
        self._segmenter: Segmenter | None = None

    def hear(self, samples: FloatArray, resumes_s: float | None) -> list[VoiceMeasures]:
        """The utterances that these samples complete. ``resumes_s`` is their time, where they follow a gap."""
        found = []
        if resumes_s is not None:
            # Filling the gap with silence would pull the noise floor down, and make the room's noise a voice.
            found = self.finish()
            self._segmenter = Segmenter(resumes_s)
        assert self._segmenter is not None
        return found + _voices(self._segmenter.push(samples))

    def finish(self) -> list[VoiceMeasures]:
        return _voices(self._segmenter.finish()) if self._segmenter else []


def _voices(utterances: list[Utterance]) -> list[VoiceMeasures]:
    measured = (measure_utterances([utterance]) for utterance in utterances)
    return [voice for voice in measured if len(voice.start_s)]
