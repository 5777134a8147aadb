"""Giving each utterance to the face whose mouth moves with it."""

from collections.abc import Sequence

import numpy as np

from semo_av.arrays import FloatArray, IntArray
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.track import FaceTrack
from semo_av.measuring.measurements import OFF_CAMERA
from semo_av.voice.measures import VoiceMeasures


def assign_speakers(tracks: Sequence[FaceTrack], voice: VoiceMeasures, frame_time_s: FloatArray) -> IntArray:
    """For each utterance, an index into ``tracks``, or `OFF_CAMERA`."""
    speaker = np.full(len(voice.start_s), OFF_CAMERA)
    column = MEASURE_NAMES.index("mouth_opening")
    for row, span_s in enumerate(zip(voice.start_s, voice.end_s, strict=True)):
        mouths = [track.measures[slice(*np.searchsorted(track.time_s, span_s)), column] for track in tracks]
        motion = [np.abs(np.diff(mouth)).sum() for mouth in mouths]
        if motion and max(motion) > 0:
            speaker[row] = np.argmax(motion)
    return speaker
