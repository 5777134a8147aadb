"""Finding where in a file the speech is: on which sound tracks, and whether each channel has a person of its own."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from semo_av.arrays import BoolArray, FloatArray
from semo_av.media.info import SAMPLE_RATE_HZ, MediaInfo
from semo_av.voice.frames import decibels

VERSION = 1
"""Raise it whenever other microphones would be found: plans are cached."""
_EXCERPTS, _EXCERPT_S, _STEP_S = 12, 6.0, 0.1
_MOST_MICROPHONES = 16
_LEAD_DB, _OWN_SHARE, _LEAST_OWN_S = 8.0, 0.65, 0.6
"""Microphones are apart if, for this share of the loud time, one is so far ahead, and each is for at least so long."""
_LOUD_DB, _ABOVE_FLOOR_DB, _MOST_GAIN_DB = 20.0, 10.0, 20.0
_NO_LEAK_DB = -100.0


@dataclass(frozen=True)
class Microphone:
    info: MediaInfo
    """The recording, with this one's sound track."""
    channel: int | None = None
    """From 1; `None` for the track's mix."""
    leak_db: float = _NO_LEAK_DB
    """How loud it hears a person at another microphone, against that one."""

    @property
    def source(self) -> tuple[MediaInfo, int | None]:
        return self.info, self.channel


def find_microphones(info: MediaInfo, *, any_track: bool) -> tuple[Microphone, ...]:
    """Judged from excerpts, spread over the recording. A plain file has one: its mix."""
    from semo_av.media.probe import with_audio_track

    tracks = [Microphone(info)] if info.channels else []
    if any_track and info.audio_tracks > 1:
        others = [number for number in range(1, info.audio_tracks + 1) if number != info.audio_track]
        infos = [with_audio_track(info, number) for number in others[: _MOST_MICROPHONES - 1]]
        tracks = _with_speech(tracks + [Microphone(one) for one in infos if one.channels]) or tracks
    return tuple(one for track in tracks for one in _channels(track.info) or [track])


def _excerpts(info: MediaInfo) -> list[tuple[float, float]]:
    if info.duration_s <= _EXCERPTS * _EXCERPT_S:
        return [(0.0, info.duration_s)]
    starts_s = np.linspace(0, info.duration_s - _EXCERPT_S, _EXCERPTS).round().tolist()
    return [(start_s, start_s + _EXCERPT_S) for start_s in starts_s]


def _with_speech(tracks: list[Microphone]) -> list[Microphone]:
    """Those that are each someone's own, or else as few as hold all the speech. A mix of the others is enough."""
    spoken = {track: mask for track in tracks if (mask := _spoken(track.info)).any()}
    mixes = [np.abs(track.info.mix) for track in spoken]
    levels_db = [decibels(_powers(track.info) @ mix) for track, mix in zip(spoken, mixes, strict=True)]
    if apart := _apart(list(spoken), levels_db):
        return apart
    chosen, left = [], np.any(list(spoken.values()), axis=0)
    spoken_steps = left.sum()
    while left.sum() > 0.1 * spoken_steps:
        new = {track: np.sum(mask & left) for track, mask in spoken.items()}
        chosen.append(next(track for track in spoken if new[track] >= 0.8 * max(new.values())))
        left = left & ~spoken.pop(chosen[-1])
        left = left if left.sum() * _STEP_S >= _LEAST_OWN_S else left & False
    return chosen


def _spoken(info: MediaInfo) -> BoolArray:
    """For each step of the excerpts, whether it lies in an utterance."""
    from semo_av.media.audio import read_samples
    from semo_av.voice.extract import find_utterances, voices_among

    masks = []
    for start_s, end_s in _excerpts(info):
        time_s = start_s + _STEP_S * np.arange(_steps(start_s, end_s))
        found = voices_among(find_utterances(read_samples(info, start_s, end_s), start_s, (start_s, end_s)))
        masks.append(np.searchsorted([edge for one in found for edge in (one.start_s, one.end_s)], time_s) % 2 == 1)
    return np.concatenate(masks)


def _steps(start_s: float, end_s: float) -> int:
    return int((end_s - start_s) / _STEP_S)


def _powers(info: MediaInfo) -> FloatArray:
    """Shape (steps of the excerpts, channels)."""
    from semo_av.media.audio import read_channels

    parts, length = [], round(_STEP_S * SAMPLE_RATE_HZ)
    for start_s, end_s in _excerpts(info):
        steps = _steps(start_s, end_s)
        blocks = [block for block in read_channels(info, start_s, end_s) if block.shape[1] == info.channels]
        samples = np.concatenate([*blocks, np.zeros((length, info.channels), np.float32)])[: steps * length]
        power = samples[: len(samples) // length * length].reshape(-1, length, info.channels).var(axis=1)
        parts.append(np.pad(power, ((0, steps - len(power)), (0, 0))))
    return np.concatenate(parts)


def _channels(info: MediaInfo) -> list[Microphone]:
    """A long recording may open with a jingle on every channel, but a short clip that starts alike stays so."""
    if not 1 < info.channels <= _MOST_MICROPHONES or (info.channels_alike and info.duration_s < 2 * _EXCERPT_S):
        return []
    return _apart([Microphone(info, n + 1) for n in range(info.channels)], list(decibels(_powers(info)).T))


def _apart(candidates: Sequence[Microphone], levels_db: Sequence[FloatArray]) -> list[Microphone]:
    """Those that take turns at being far the loudest, if two or more do. Their gains may differ."""
    if len(candidates) < 2 or not len(levels_db[0]):
        return []
    level_db = np.column_stack(levels_db)
    floor_db, peak_db = np.quantile(level_db, [0.05, 0.97], axis=0)
    even_db = level_db - np.maximum(peak_db, peak_db.max() - _MOST_GAIN_DB)
    leader, (second_db, first_db) = even_db.argmax(axis=1), np.sort(even_db, axis=1)[:, -2:].T
    loud = (first_db > -_LOUD_DB) & (level_db > floor_db + _ABOVE_FLOOR_DB)[np.arange(len(leader)), leader]
    leads = (loud & (first_db - second_db > _LEAD_DB))[:, None] & (leader[:, None] == np.arange(len(candidates)))
    own = np.flatnonzero(leads.sum(axis=0) * _STEP_S >= _LEAST_OWN_S).tolist()
    if len(own) < 2 or leads.sum() < _OWN_SHARE * loud.sum():
        return []
    leaks_db = dict.fromkeys(own, _NO_LEAK_DB)
    for one, other in itertools.permutations(own, 2):
        leaks_db[one] = max(leaks_db[one], float(np.median((level_db[:, one] - level_db[:, other])[leads[:, other]])))
    return [replace(candidates[n], leak_db=leaks_db[n]) for n in own]
