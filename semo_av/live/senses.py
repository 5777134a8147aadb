"""The measuring stage, a frame or a block of sound at a time."""

import threading
from dataclasses import dataclass

import av
import numpy as np

from semo_av.arrays import FloatArray
from semo_av.face.appearance import measure_appearance
from semo_av.face.catalog import MEASURES
from semo_av.face.geometry import measure_shapes
from semo_av.face.landmark_model import landmark_model
from semo_av.face.mesh import Mesh
from semo_av.face.signature import signature
from semo_av.face.track import FaceChunk
from semo_av.face.tracker import Face, Tracker
from semo_av.media.frame import Frame
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.media.video import frame_from_array
from semo_av.voice.extract import measure_utterances
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.segmenter import Segmenter, Utterance

_MODELS = threading.Lock()
"""A process has one copy of each face model, which runs for one session at a time."""
_LARGER = 1.5
"""How much wider than the participant's another face must be to take its place."""


@dataclass(frozen=True)
class Sighting:
    """One face in one frame. Positions are fractions of the picture."""

    time_s: float
    tracklet: int
    box: FloatArray
    measures: FloatArray


def warm_up() -> None:
    """Load the models and Praat now, which would otherwise hold up the first frame and the first utterance."""
    with _MODELS:
        landmark_model()
        Tracker().step(frame_from_array(np.full((64, 64, 3), 128, np.uint8), 0.0))
    measure_utterances([Utterance(0.0, np.arange(SAMPLE_RATE_HZ // 2, dtype=np.float32) % 100)])


class Watcher:
    """Measures every face, and picks out the participant's: the largest."""

    def __init__(self) -> None:
        self._tracker = Tracker()
        self._participant = -1
        self._lock = threading.Lock()
        self._frame_time_s: list[float] = []
        self._rows: list[Sighting] = []
        self._tracklets: dict[int, tuple[Face, Mesh, Mesh]] = {}

    def see(self, frame: Frame) -> tuple[Sighting, FloatArray] | None:
        """The participant's face and its landmarks, if any face is in view."""
        with _MODELS:
            faces = self._tracker.step(frame)
        rows = [_measure(face, frame) for face in faces]
        with self._lock:
            self._frame_time_s.append(frame.time_s)
            self._rows += rows
            for face in faces:
                first = self._tracklets[face.tracklet][1] if face.tracklet in self._tracklets else face.mesh
                self._tracklets[face.tracklet] = face, first, face.mesh
        if not faces:
            return None
        sizes = [face.mesh.region.side * (_LARGER if face.tracklet == self._participant else 1) for face in faces]
        chosen = int(np.argmax(sizes))
        self._participant = faces[chosen].tracklet
        return rows[chosen], faces[chosen].mesh.landmarks[:, :2] / (frame.width, frame.height)

    def take(self) -> FaceChunk | None:
        """All that was seen since the last call."""
        with self._lock:
            frame_time_s, rows, tracklets = self._frame_time_s, self._rows, self._tracklets
            self._frame_time_s, self._rows, self._tracklets = [], [], {}
        if not frame_time_s:
            return None
        numbers = {tracklet: number for number, tracklet in enumerate(tracklets)}
        looks = [(signature(first), face.usual_look, signature(last)) for face, first, last in tracklets.values()]
        return FaceChunk(
            frame_time_s=np.array(frame_time_s),
            time_s=np.array([row.time_s for row in rows]),
            tracklet=np.array([numbers[row.tracklet] for row in rows], np.int32),
            box=np.array([row.box for row in rows], np.float32).reshape(-1, 4),
            measures=np.array([row.measures for row in rows], np.float32).reshape(-1, len(MEASURES)),
            signature=np.array(looks, np.float32),
            # A session's measurements hold no picture of anyone.
            snapshot_row=np.empty(0, np.int32),
            snapshot=np.empty(0, np.bytes_),
        )


def _measure(face: Face, frame: Frame) -> Sighting:
    mesh, size = face.mesh, (frame.width, frame.height)
    measures = np.r_[measure_shapes(mesh.landmarks[None], size)[0], measure_appearance(mesh.crop, mesh.crop_landmarks)]
    box = np.divide(mesh.box, size * 2)
    return Sighting(frame.time_s, face.tracklet, box.astype(np.float32), measures.astype(np.float32))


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
