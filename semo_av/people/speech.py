"""Giving each utterance to the face whose mouth moves with it.

The evidence for a face is in log odds against a voice from off camera. That the lips move at the pace of
syllables counts most. That they open and close with the sound decides between mouths that both move, but never
takes speech from one that plainly does: sound and picture may be out of step. Sync is noisy in a
short utterance, so between such mouths it also counts whose other utterances this one sounds like.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.track import FaceTrack
from semo_av.voice.contours import MFCC
from semo_av.voice.features import FEATURE_NAMES
from semo_av.voice.measures import VoiceMeasures

OFF_CAMERA = -1
_TICK_S = 0.02
_SYLLABLE_HALF_S = 0.1
_TREND_S = 0.25
_FROZEN_LIPS, _STILL_LIPS, _MOST_LIP_MOTION = 0.08, 0.8, 5.0
"""In % of the eye distance: speech averages 3, and a resting mouth 0.3."""
_SYNC, _SYNC_NOISE = 0.35, 0.3
"""A speaker's correlation of lips and sound, and its standard error for one second."""
_LEADS_S = np.arange(-0.22, 0.27, 0.04)
"""How far the picture may run ahead of the sound, throughout a recording."""
_LEAD_ODDS = -8 * np.sqrt(np.abs(_LEADS_S - 0.02))
_SAME_TURN_ODDS, _SAME_TURN_GAP_S = 2.5, 0.4
_IN_VIEW = 0.3
"""The share of an utterance for which a mouth must be seen."""
_BLOCK = 100
_JAW_SHARE = 0.15
_TIMBRE = [FEATURE_NAMES.index(f"{name}_voiced_mean") for name in ("pitch", "f3", *MFCC[1:])]
_OWN_VARIANCE = 0.6
"""How much of the variance in a recording's timbre lies within one voice."""
_TIMBRE_TRUST, _TIMBRE_ROUNDS = 0.3, 8


@dataclass(frozen=True)
class Lips:
    """What the mouths did during each utterance."""

    claim: IntArray
    """The face whose mouth moves with it, or `OFF_CAMERA`."""
    seen: BoolArray
    """Shape (utterances, faces): whether the mouth is in view and uncovered."""
    frozen: BoolArray
    """Likewise, whether it is stiller than a living mouth is."""
    covered: BoolArray
    """Likewise, whether the face is there and its mouth is hidden."""


def _ripple(time_s: FloatArray, values: FloatArray) -> FloatArray:
    """Values less their running mean."""
    sums = np.concatenate([[0], np.cumsum(values, dtype=float)])
    first, last = np.searchsorted(time_s, [time_s - _TREND_S, time_s + _TREND_S])
    return values - (sums[last] - sums[first]) / (last - first)


@dataclass(frozen=True)
class _Speech:
    """Ticks inside the utterances, with the opening of the mouth that the sound suggests."""

    time_s: FloatArray
    utterance: IntArray
    openness: FloatArray
    count: int

    @classmethod
    def of(cls, voice: VoiceMeasures) -> "_Speech":
        time_s, level_db = voice.contour_time_s[::2], np.nan_to_num(voice.openness_db[::2])
        utterance = np.searchsorted(voice.start_s, time_s, side="right") - 1
        peak_db = np.full(len(voice.start_s), -np.inf)
        np.maximum.at(peak_db, utterance, level_db)
        openness = _ripple(time_s, np.maximum(level_db - peak_db[utterance], -30))
        return cls(time_s, utterance, openness, len(voice.start_s))

    def total(self, values: FloatArray) -> FloatArray:
        """Each utterance's integral over time."""
        return np.bincount(self.utterance, values, self.count) * _TICK_S


def _lip_evidence(track: FaceTrack, speech: _Speech, frame_time_s: FloatArray) -> tuple[FloatArray, ...]:
    """For each utterance: the mouth's share in view, its motion, the odds from that, and from sync at each lead."""
    frame_s = float(np.median(np.diff(frame_time_s))) if len(frame_time_s) > 1 else _SYLLABLE_HALF_S
    step_s = max(_SYLLABLE_HALF_S, frame_s)
    lips = track.measures[:, [MEASURE_NAMES.index(name) for name in ("mouth_opening", "jaw_drop")]]
    uncovered = np.isfinite(lips[:, 0])
    in_view = _near(track.time_s[uncovered], speech.time_s, step_s).astype(float)
    seen_s = speech.total(in_view)
    if not uncovered.any():
        return seen_s, seen_s, seen_s, np.zeros((len(_LEADS_S), speech.count))
    time_s, (mouth, jaw) = track.time_s[uncovered], np.nan_to_num(lips[uncovered]).T
    mouth = np.maximum(mouth, 0)

    # A second difference leaves out slow moves, such as a smile or a yawn.
    around = (np.interp(time_s - step_s, time_s, mouth) + np.interp(time_s + step_s, time_s, mouth)) / 2
    motion = np.interp(speech.time_s, time_s, np.minimum(np.abs(mouth - around), _MOST_LIP_MOTION))
    mean_motion = speech.total(motion * in_view) / np.maximum(seen_s, _TICK_S)
    enough = np.minimum(seen_s / (8 * step_s), 1)
    # Frames further apart than half a syllable show less and less of a mouth's stillness, or of its sync.
    sampled = (_SYLLABLE_HALF_S / step_s) ** 2
    moving = enough * np.clip(4 * np.log(mean_motion / _STILL_LIPS + 1e-9), -8 * sampled, 3.5)

    ripple, sound = _ripple(time_s, np.sqrt(mouth + 1) + _JAW_SHARE * jaw), speech.openness * in_view
    sound_power = speech.total(sound**2)
    synced = []
    for lead_s in _LEADS_S:
        lips = np.interp(speech.time_s - lead_s, time_s, ripple) * in_view
        correlation = speech.total(lips * sound) / np.sqrt(speech.total(lips**2) * sound_power + 1e-12)
        synced.append(seen_s * _SYNC * (correlation - _SYNC / 2) / _SYNC_NOISE**2)
    share_seen = seen_s / np.maximum(speech.total(np.ones_like(in_view)), _TICK_S)
    return share_seen, mean_motion, moving, sampled * np.array(synced)


def _near(seen_s: FloatArray, time_s: FloatArray, reach_s: float) -> BoolArray:
    return np.append(seen_s, np.inf)[np.searchsorted(seen_s, time_s - reach_s)] <= time_s + reach_s


def timbre_of(voice: VoiceMeasures) -> FloatArray:
    """A rough voiceprint for each utterance, in standard scores over them all."""
    timbre = np.ma.masked_invalid(voice.features[:, _TIMBRE])
    return ((timbre - timbre.mean(axis=0)) / timbre.std(axis=0)).filled(0)


def _timbre_odds(timbre: FloatArray, shares: FloatArray) -> FloatArray:
    """The log likelihood of each utterance under each face's voice, as learnt from its shares of all the others."""
    odds = np.empty_like(shares)
    for face, own in enumerate(shares.T):
        heard = own.sum() - own + _OWN_VARIANCE / (1 - _OWN_VARIANCE)
        usual = (own @ timbre - own[:, None] * timbre) / heard[:, None]
        variance = _OWN_VARIANCE * (1 + 1 / heard)
        odds[:, face] = -(np.square(timbre - usual).sum(axis=1) / variance + timbre.shape[1] * np.log(variance)) / 2
    return odds


def _ranked_by_voice(odds: FloatArray, moves: BoolArray, voice: VoiceMeasures) -> FloatArray:
    """Rank the moving mouths by whose voice it sounds like too. The best of them keeps the odds that it had."""
    rivals = moves & (moves.sum(axis=1, keepdims=True) > 1)
    if not rivals.any():
        return odds
    timbre, whole = timbre_of(voice), np.minimum(voice.end_s - voice.start_s, 1)[:, None]
    ranked = odds
    for _ in range(_TIMBRE_ROUNDS):
        shares = softmax(np.pad(ranked, ((0, 0), (0, 1))), axis=1)[:, :-1]
        both = odds + _TIMBRE_TRUST * whole * _timbre_odds(timbre, whole * shares)
        best, before = (values.max(axis=1, keepdims=True, where=rivals, initial=-1e9) for values in (both, odds))
        ranked = (ranked + np.where(rivals, both - best + before, odds)) / 2
    return ranked


def best_path(odds: FloatArray, stay: FloatArray) -> IntArray:
    """The likeliest column for each row, where keeping the previous row's column adds the odds ``stay``.

    Blocks of rows are solved side by side, each by itself, which takes a long recording no more steps than a short one.
    """
    length = min(len(odds), _BLOCK)
    totals = np.pad(odds, ((0, -len(odds) % length), (0, 0))).reshape(-1, length, odds.shape[1])
    stay, blocks = np.pad(stay, (0, -len(odds) % length + 1)).reshape(-1, length), np.arange(len(totals))
    best = np.empty(totals.shape[:2])
    for row in range(length):
        if row:
            totals[:, row] += np.maximum(totals[:, row - 1] + stay[:, row - 1, None], best[:, row - 1, None])
        best[:, row] = totals[:, row].max(axis=1)
    path = totals.argmax(axis=2)
    for row in reversed(range(length - 1)):
        stays = totals[blocks, row, path[:, row + 1]] + stay[:, row] >= best[:, row]
        path[stays, row] = path[stays, row + 1]
    return path.ravel()[: len(odds)]


def read_lips(tracks: Sequence[FaceTrack], voice: VoiceMeasures, frame_time_s: FloatArray) -> Lips:
    if not tracks or not len(voice.start_s):
        nothing = np.zeros((len(voice.start_s), len(tracks)), bool)
        return Lips(np.full(len(voice.start_s), OFF_CAMERA), nothing, nothing, nothing)
    speech = _Speech.of(voice)
    evidence = [_lip_evidence(track, speech, frame_time_s) for track in tracks]
    share_seen, motion, moving, synced = (np.stack(part, axis=-1) for part in zip(*evidence, strict=True))
    fit = np.logaddexp(0, np.logaddexp.reduce(moving + synced, axis=-1)).sum(axis=-1)
    sync = synced[np.argmax(fit + _LEAD_ODDS)]
    # Sync ranks the moving mouths in full, but may raise or lower the best of them only so far.
    odds = moving + np.where(moving > 0, sync, np.minimum(sync, 1))
    odds += np.maximum(moving.max(axis=1) - 1.5 - odds.max(axis=1), 0)[:, None] * (moving > 0)
    odds += np.where(share_seen > 0, 0.3, -0.5 * (voice.end_s - voice.start_s)[:, None])
    odds = _ranked_by_voice(odds, moving > 0, voice)
    stay = _SAME_TURN_ODDS * np.exp((voice.end_s[:-1] - voice.start_s[1:]) / _SAME_TURN_GAP_S)
    path = best_path(np.column_stack([odds, np.zeros(len(odds))]), stay)
    seen, middle_s = share_seen > _IN_VIEW, (voice.start_s + voice.end_s) / 2
    there = np.column_stack([_near(track.time_s, middle_s, 0.5) for track in tracks])
    return Lips(np.where(path == len(tracks), OFF_CAMERA, path), seen, seen & (motion < _FROZEN_LIPS), there & ~seen)
