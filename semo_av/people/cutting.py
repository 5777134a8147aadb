"""Cutting utterances at given times. Each part is measured again on its own sound."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from itertools import pairwise

import numpy as np

from semo_av.arrays import BoolArray
from semo_av.measuring.measurements import Sound
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.neural.rows import UtteranceRows

_SLACK_S = 0.08
"""A time this close to an utterance's edge is taken for that edge."""
_SHORTEST_S = 0.15
_DRIFT_S = 0.15
"""By how much two readers of a file may differ on when an utterance starts."""


def cut(sound: Sound, times_s: Iterable[float], start_s: float = 0.0, end_s: float = math.inf) -> Sound:
    """The speech from ``start_s`` to ``end_s``, in utterances that run across neither of those nor any of the times.

    A session keeps no sound, so its utterances stay whole.
    """
    voice, cuts_s = sound.voice, np.unique([start_s, end_s, *times_s])
    inside = (voice.end_s > start_s) & (voice.start_s < end_s)
    firsts, lasts = np.searchsorted(cuts_s, [voice.start_s + _SLACK_S, voice.end_s - _SLACK_S])
    crossed = inside & (lasts > firsts)
    if sound.listen is None or not crossed.any():
        return only(sound, inside)
    spans_s = [
        (round(first_s, 2), round(last_s, 2))
        for n in np.flatnonzero(crossed)
        for first_s, last_s in pairwise(np.r_[voice.start_s[n], cuts_s[firsts[n] : lasts[n]], voice.end_s[n]].tolist())
        if last_s - first_s >= _SHORTEST_S and start_s <= (first_s + last_s) / 2 < end_s
    ]
    return together([only(sound, inside & ~crossed), *sound.listen(spans_s)])


def only(sound: Sound, utterances: BoolArray) -> Sound:
    if utterances.all():
        return sound
    voice = sound.voice.select(utterances)
    return replace(
        sound, voice=voice, extracted={name: _rows_of(voice, rows) for name, rows in sound.extracted.items()}
    )


def together(sounds: Sequence[Sound]) -> Sound:
    """Utterances of one microphone, in time order. All else is the first's."""
    voice = VoiceMeasures.concatenate([sound.voice for sound in sounds])
    orders = {len(times): np.argsort(times) for times in (voice.contour_time_s, voice.start_s)}
    columns = (getattr(voice, field.name) for field in fields(voice))
    rows = {name: UtteranceRows.concatenate([one.extracted[name] for one in sounds]) for name in sounds[0].extracted}
    return replace(sounds[0], voice=VoiceMeasures(*(values[orders[len(values)]] for values in columns)), extracted=rows)


def _rows_of(voice: VoiceMeasures, rows: UtteranceRows) -> UtteranceRows:
    firsts, lasts = np.searchsorted(voice.start_s, [rows.start_s - _DRIFT_S, rows.start_s + _DRIFT_S])
    kept = lasts > firsts
    return UtteranceRows(rows.start_s[kept], rows.counts[kept], rows.values[np.repeat(kept, rows.counts)])
