"""The participant's last seconds, which are all that a session holds in memory."""

import itertools
import threading
from collections import deque

import numpy as np

from semo_av.face.track import FaceTrack
from semo_av.live.senses import joined_rows
from semo_av.measuring.session import sampled
from semo_av.people.person import TICK_S, Person
from semo_av.voice.measures import VoiceMeasures

KEPT_S = 45.0


class Recent:
    def __init__(self) -> None:
        self._frames: deque[tuple[float, FaceTrack | None]] = deque()
        self._utterances: deque[VoiceMeasures] = deque()
        self._lock = threading.Lock()

    def add_frame(self, time_s: float, face: FaceTrack | None) -> None:
        with self._lock:
            self._frames.append((time_s, face))
            while self._frames[0][0] < time_s - KEPT_S:
                self._frames.popleft()

    def add_utterance(self, voice: VoiceMeasures) -> None:
        with self._lock:
            self._utterances.append(voice)
            while self._utterances[0].end_s[0] < voice.end_s[0] - KEPT_S:
                self._utterances.popleft()

    def person(self, start_s: float, end_s: float, *, fps: float | None = None, heard: bool = True) -> Person:
        """The frames in a range and, if ``heard``, the utterances that reach into it."""
        with self._lock:
            newest = itertools.takewhile(lambda frame: frame[0] >= start_s, reversed(self._frames))
            frames = [frame for frame in newest if frame[0] < end_s][::-1]
            said = [one for one in self._utterances if heard and one.end_s[0] > start_s and one.start_s[0] < end_s]
        frames = list(itertools.compress(frames, sampled(np.array([time_s for time_s, _ in frames]), fps)))
        rows = [face for _, face in frames if face]
        track = FaceTrack(**joined_rows(rows, ("time_s", "box", "measures"))) if rows else None
        # Where the frames stop and the sound goes on, so does the timeline.
        steps = np.arange(frames[-1][0] + 2 * TICK_S if frames else start_s, end_s, TICK_S)
        tick_s = np.r_[[time_s for time_s, _ in frames], steps]
        voice = VoiceMeasures.concatenate(said) if said else None
        return Person(start_s, end_s, tick_s, np.r_[tick_s[1:], end_s], track, voice, heard=heard)
