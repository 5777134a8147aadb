"""Noting when a session's microphone gave sound, and when that sound held nothing."""

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.measuring.session_facts import SHORTEST_GAP_S, SessionFacts

_QUIETEST_ROOM = 1e-4
"""−80 dB. The noise of any working microphone peaks above it."""
_MUTED_AT_FIRST_S, _MUTED_LATER_S = 4.0, 20.0
"""Some headsets send nothing between sentences, so one that has worked gets longer."""


class SoundLog:
    def __init__(self, facts: SessionFacts) -> None:
        self.is_silent = False
        self._facts = facts
        self._quiet_since_s, self._patience_s = 0.0, _MUTED_AT_FIRST_S

    def add(self, samples: FloatArray, start_s: float, end_s: float) -> None:
        sound_s, silent_s, end_s = self._facts.sound_s, self._facts.silent_s, round(end_s, 3)
        if not sound_s or start_s - sound_s[-1][1] >= SHORTEST_GAP_S:
            sound_s.append([round(start_s, 3), end_s])
            self._quiet_since_s, self.is_silent = sound_s[-1][0], False
        sound_s[-1][1] = end_s
        if np.ptp(samples) > _QUIETEST_ROOM:
            self._quiet_since_s, self._patience_s, self.is_silent = end_s, _MUTED_LATER_S, False
        elif self.is_silent:
            silent_s[-1][1] = end_s
        elif end_s - self._quiet_since_s >= self._patience_s:
            silent_s.append([self._quiet_since_s, end_s])
            self.is_silent = True
