"""Cutting a stream of sound into utterances, causally and whatever the gain.

A frame is *active* when it stands above the recent noise floor, and a *vowel* when it is also periodic or, as in
creak and whisper, near the peak level. An utterance is vowels with the active frames (consonants) around them.
Every decision rests on the last few seconds and on the recording's clock alone, so a reader that starts `WARM_UP_S`
early finds the same utterances as one that reads from the beginning.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from semo_av.arrays import BoolArray, FloatArray
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.voice.frames import FRAMES_PER_S, HOP, decibels, magnitudes, smooth

WARM_UP_S = 10.0
LONGEST_S = 10.5
"""An utterance is handed over no later than this after its start."""

# Lengths are in frames.
_PAUSE = 34
_CONSONANT = 20
_MARGIN = 2
_FEWEST_VOWELS = 8
_FLOOR_MEMORY = 300
_SYLLABLE = 40
_CUT_EVERY = 500
_CUT_SEARCH = (250, 50)
_MEMORY = 2 * _CUT_EVERY + _FLOOR_MEMORY

_ABOVE_FLOOR_DB = 9.0
_BELOW_PEAK_DB = 45.0
_NEAR_PEAK_DB = 18.0
_PERIODIC = 0.36

_WINDOW = np.hanning(4 * HOP).astype(np.float32)
_FFT = 768
_HZ = np.fft.rfftfreq(_FFT, 1 / SAMPLE_RATE_HZ)
_BAND_EDGES = np.searchsorted(_HZ, [70, 300, 600, 1000, 1600, 2500, 4000, 7000])
_HARMONIC_BAND = (np.clip((_HZ - 50) / 50, 0, 1) * np.clip((2000 - _HZ) / 1000, 0, 1))[: _FFT // 4 + 1].astype(
    np.float32
)
_LAGS = slice(8, 145)  # Periods of 1 to 18 ms, at 8 kHz.
_TAPER = (np.correlate(_WINDOW[::2], _WINDOW[::2], "full")[2 * HOP - 1 :] / np.sum(_WINDOW[::2] ** 2))[_LAGS] ** 0.5


@dataclass(frozen=True)
class Utterance:
    start_s: float
    samples: FloatArray
    """A whole number of frames, at 16 kHz."""
    is_part: bool = False
    """Whether it was cut from a longer one that is known to be speech."""

    @property
    def end_s(self) -> float:
        return round(self.start_s + len(self.samples) / SAMPLE_RATE_HZ, 2)


def _describe(frames: FloatArray) -> tuple[FloatArray, BoolArray]:
    """The level of each frame in each band, and whether the frame is periodic."""
    magnitude = magnitudes(frames - frames.mean(axis=1, keepdims=True), _WINDOW, _FFT)
    level_db = decibels(np.add.reduceat(magnitude**2, _BAND_EDGES, axis=1)[:, :-1])
    # Magnitude, not power, keeps one strong resonance in noise from passing for a pitch.
    correlation = np.fft.irfft(magnitude[:, : len(_HARMONIC_BAND)] * _HARMONIC_BAND)
    return level_db, (correlation[:, _LAGS] / _TAPER).max(axis=1) > _PERIODIC * correlation[:, 0]


def _trailing_minimum(values: FloatArray, width: int) -> FloatArray:
    """The least of each row and the ``width - 1`` rows before it, in logarithmic time."""
    least, covered = values.copy(), 1
    while covered < width:
        step = min(covered, width - covered)
        least[step:] = np.minimum(least[step:], least[:-step])
        covered += step
    return least


def _steadied(level_db: FloatArray) -> FloatArray:
    """Each level averaged with the four before it, so that chance lows in noise do not set the floor."""
    return smooth(np.concatenate([level_db[:1], level_db[:1], level_db]), 5)[:-2]


def _clearance_db(level_db: FloatArray, floor_db: FloatArray) -> FloatArray:
    """How far the second clearest band is above its floor: one band alone rises far by chance."""
    return np.sort(level_db - floor_db, axis=1)[:, -2]


def _speech_db(level_db: FloatArray) -> FloatArray:
    """The level of the strongest band between rumble and hiss."""
    return level_db[:, 1:-1].max(axis=1)


def _judge(below_peak_db: Any, clearance_db: Any, rise_db: Any, periodic: Any) -> tuple[Any, Any]:
    """Whether a frame is active and whether it is a vowel, for one frame or an array of them.

    The rise is the clearance over the last syllable's floor. A whisper rises again and again; a fan does so once.
    """
    active = (clearance_db > _ABOVE_FLOOR_DB) & (below_peak_db < _BELOW_PEAK_DB)
    return active, active & (periodic | ((below_peak_db < _NEAR_PEAK_DB) & (rise_db > 1.5 * _ABOVE_FLOOR_DB)))


class Segmenter:
    """Push blocks of 16 kHz sound of any size; each utterance comes back within 0.4 s of its end."""

    def __init__(self, start_s: float = 0.0) -> None:
        # Frames are numbered on the recording's clock; `_first` is the oldest one still held.
        self._first = round(start_s * FRAMES_PER_S)
        self._lead = (len(_WINDOW) - HOP) // 2
        self._samples: FloatArray = np.zeros(self._lead, np.float32)
        self._level_db: FloatArray = np.empty((0, len(_BAND_EDGES) - 1), np.float32)
        self._periodic: BoolArray = np.empty(0, bool)
        self._free_from = self._first
        self._opened: int | None = None
        self._last_vowel = self._last_speech = self._first
        self._peak_db = -np.inf

    @property
    def settled_s(self) -> float:
        """Every utterance that starts before this time has been handed over."""
        now = self._first + len(self._periodic) if self._opened is None else self._opened
        return max(now - _FLOOR_MEMORY, self._free_from) / FRAMES_PER_S

    def push(self, samples: FloatArray) -> list[Utterance]:
        clean = np.nan_to_num(np.asarray(samples, np.float32), posinf=0, neginf=0)
        step = _MEMORY * HOP
        return [found for at in range(0, len(clean), step) for found in self._advance(clean[at : at + step])]

    def finish(self) -> list[Utterance]:
        """The sound has ended: hand over what is still open."""
        found = self._advance(np.zeros(self._lead, np.float32))
        return found + self._close(self._first + len(self._periodic))

    def _advance(self, samples: FloatArray) -> list[Utterance]:
        known = len(self._periodic)
        self._samples = np.concatenate([self._samples, samples])
        if len(self._samples) - known * HOP < len(_WINDOW):
            return []
        level_db, periodic = _describe(sliding_window_view(self._samples[known * HOP :], len(_WINDOW))[::HOP])
        self._level_db = np.concatenate([self._level_db, level_db])
        self._periodic = np.concatenate([self._periodic, periodic])

        steady_db = _steadied(self._level_db[max(known - _FLOOR_MEMORY - 4, 0) :])
        clearance_db, rise_db = (
            _clearance_db(level_db, _trailing_minimum(steady_db, memory)[-len(periodic) :]).tolist()
            for memory in (_FLOOR_MEMORY, _SYLLABLE)
        )
        states = zip(_speech_db(level_db).tolist(), clearance_db, rise_db, periodic.tolist(), strict=True)
        found = [done for frame, state in enumerate(states, self._first + known) for done in self._step(frame, *state)]

        old = max(len(self._periodic) - _MEMORY, 0)
        self._first += old
        self._samples = self._samples[old * HOP :]
        self._level_db, self._periodic = self._level_db[old:], self._periodic[old:]
        return found

    def _step(
        self, frame: int, level_db: float, clearance_db: float, rise_db: float, periodic: bool
    ) -> list[Utterance]:
        # The peak fades by 5 dB a second. It ends an utterance whose echo, or a hum, is still above the floor.
        self._peak_db = max(self._peak_db - 5 / FRAMES_PER_S, level_db)
        active, vowel = _judge(self._peak_db - level_db, clearance_db, rise_db, periodic)
        if vowel:
            self._last_vowel = frame
            if self._opened is None:
                self._opened = frame
        if self._opened is None:
            self._peak_db = level_db
            return []
        if active and frame - self._last_vowel <= _CONSONANT:
            self._last_speech = frame
        if frame - self._last_speech >= _PAUSE:
            return self._close(frame + 1)
        if frame % _CUT_EVERY == 0 and frame - self._opened > _CUT_EVERY:
            return self._cut(frame)
        return []

    def _close(self, now: int) -> list[Utterance]:
        if self._opened is None:
            return []
        found = self._hand_over(self._opened, min(self._last_speech + 1 + _MARGIN, now), now)
        self._opened, self._peak_db = None, -np.inf
        return found

    def _cut(self, now: int) -> list[Utterance]:
        """Unbroken speech is cut at its deepest dip shortly before each fixed time on the clock."""
        assert self._opened is not None
        earliest, latest = (now - back - self._first for back in _CUT_SEARCH)
        dip = int(np.argmin(smooth(_speech_db(self._level_db[earliest:latest]), 9)))
        return self._hand_over(self._opened, self._first + earliest + dip, now)

    def _hand_over(self, opened: int, end: int, now: int) -> list[Utterance]:
        """Trim a stretch with hindsight: speech from the very first sample shows its floor only as it goes on."""
        begin = max(opened - _FLOOR_MEMORY, self._free_from, self._first, now - 2 * _CUT_EVERY) - self._first
        level_db = self._level_db[begin : end - self._first]
        seen_db = self._level_db[max(min(begin, now - _FLOOR_MEMORY - self._first), 0) : now - self._first]
        speech_db, clearance_db = _speech_db(level_db), _clearance_db(level_db, _steadied(seen_db).min(axis=0))
        opening = max(opened - self._first - begin, 0)
        periodic = self._periodic[begin : end - self._first]
        active, is_vowel = _judge(speech_db[opening:].max() - speech_db, clearance_db, clearance_db, periodic)
        vowels = np.flatnonzero(is_vowel)
        # Hindsight reaches back from the opening only as far as a pause.
        pauses = np.flatnonzero((np.diff(vowels) > _PAUSE) & (vowels[:-1] < opening))
        vowels = vowels[pauses[-1] + 1 :] if len(pauses) else vowels
        if len(vowels) < _FEWEST_VOWELS:
            return []
        reach = max(vowels[0] - _CONSONANT, 0)
        start = begin + max(reach + int(np.argmax(active[reach:])) - _MARGIN, 0)
        self._free_from = end
        samples = self._samples[self._lead :][start * HOP : (end - self._first) * HOP]
        return [Utterance((self._first + start) / FRAMES_PER_S, samples.copy())]
