"""Who speaks when, by the sound alone: from voiceprints, from each person's microphone, or from the user's turns."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import uniform_filter1d

from semo_av.arrays import FloatArray, IntArray
from semo_av.formats.rttm import Turn
from semo_av.measuring.measurements import Sound
from semo_av.people.cutting import cut, only
from semo_av.people.person import row_at
from semo_av.people.voices import Stretches
from semo_av.voice.frames import FRAMES_PER_S, decibels

_SHORTEST_TURN = 30
"""In frames. Less is not worth cutting an utterance for."""
_ASIDE_S, _NEAR_TURN_S = 1.0, 1.0
_LEAK_FRAMES, _ABOVE_LEAK_DB = 41, 7.0


def by_voiceprints(sound: Sound, count: int | None) -> tuple[Sound, IntArray]:
    """The utterances, cut where the speaker changes, and each one's voice from 0."""
    if (stretches := stretches_of(sound)) is None:
        return sound, np.zeros(len(sound.voice.start_s), int)
    found = np.searchsorted(stretches.prints.start_s, sound.voice.contour_time_s) - 1
    return _divided(sound, stretches.voices(count)[found.clip(0)])


def stretches_of(sound: Sound) -> Stretches | None:
    """Those within its utterances: music and noise have voiceprints too."""
    if (prints := sound.voiceprints) is None:
        return None
    spoken = row_at(sound.voice.start_s, sound.voice.end_s, (prints.start_s + prints.end_s) / 2) >= 0
    return Stretches(prints.select(spoken)) if spoken.any() else None


def by_turns(sound: Sound, turns: Sequence[Turn], names: Sequence[str]) -> tuple[Sound, IntArray]:
    """The same, with each one's place among the names. Speech that is far from every turn gets the place after them.

    Where turns overlap, the shorter one has the sound, unless it is a mere aside such as "mm-hm".
    """
    time_s, places = sound.voice.contour_time_s, {name: place for place, name in enumerate(names)}
    voices = np.full(len(time_s), len(names))
    for start_s, end_s, name in sorted(turns, key=lambda one: (one.end_s - one.start_s >= _ASIDE_S, one[0] - one[1])):
        voices[slice(*np.searchsorted(time_s, [start_s, end_s]))] = places[name]
    if len(listed := np.flatnonzero(voices < len(names))):
        nearest = listed[np.interp(time_s, time_s[listed], np.arange(len(listed))).round().astype(int)]
        voices = np.where(np.abs(time_s - time_s[nearest]) < _NEAR_TURN_S, voices[nearest], voices)
    return _divided(sound, voices)


def without_leaks(sounds: Sequence[Sound]) -> list[Sound]:
    """Each microphone's speech, less what is only another's person heard from afar."""
    frames = [(sound.voice.contour_time_s * FRAMES_PER_S).astype(int) for sound in sounds]
    length = max(own.max(initial=0) for own in frames) + 1
    levels_db = np.array([_level_db(sound, own, length) for sound, own in zip(sounds, frames, strict=True)])
    kept = []
    for number, (sound, own) in enumerate(zip(sounds, frames, strict=True)):
        leak_db = np.delete(levels_db[:, own], number, axis=0).max(axis=0) + sound.microphone.leak_db
        divided, leaks = _divided(sound, (levels_db[number, own] < leak_db + _ABOVE_LEAK_DB).astype(int))
        kept.append(only(divided, leaks == 0))
    return kept


def _level_db(sound: Sound, frames: IntArray, length: int) -> FloatArray:
    power = np.zeros(length)
    power[frames] = np.nan_to_num(10 ** (sound.voice.intensity_db / 10))
    return decibels(uniform_filter1d(power, _LEAK_FRAMES)).astype(np.float32)


def _divided(sound: Sound, voices: IntArray) -> tuple[Sound, IntArray]:
    """``voices`` has one for each frame of the contours."""
    time_s, cuts_s = sound.voice.contour_time_s, []
    if not voices.any():
        return sound, np.zeros(len(sound.voice.start_s), int)
    for first, last in _frames_of(sound, time_s):
        cuts_s += [time_s[first + change] - 0.5 / FRAMES_PER_S for change in _changes(voices[first:last])]
    sound = cut(sound, cuts_s)
    counts = (np.bincount(voices[first:last], minlength=1) for first, last in _frames_of(sound, time_s))
    return sound, np.fromiter(map(np.argmax, counts), int)


def _frames_of(sound: Sound, time_s: FloatArray) -> list[list[int]]:
    """Each utterance's first frame, and the one after its last."""
    return np.asarray(np.searchsorted(time_s, np.c_[sound.voice.start_s, sound.voice.end_s])).tolist()


def _changes(voices: IntArray) -> IntArray:
    """Where one utterance passes to another voice, once the briefest runs have gone to their neighbours."""
    voices = voices.copy()
    while len(changes := np.flatnonzero(np.diff(voices)) + 1):
        edges = np.r_[0, changes, len(voices)]
        run = np.diff(edges).argmin()
        if edges[run + 1] - edges[run] >= _SHORTEST_TURN:
            break
        voices[edges[run] : edges[run + 1]] = voices[edges[run] - 1 if run else edges[1]]
    return changes
