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
from semo_av.measuring.measurements import OFF_CAMERA
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.contours import MFCC
from semo_av.voice.features import FEATURE_NAMES
from semo_av.voice.measures import VoiceMeasures

_TICK_S = 0.02
_SYLLABLE_HALF_S = 0.1
_TREND_S = 0.25
_STILL_LIPS, _MOST_LIP_MOTION = 0.8, 5.0
"""In % of the eye distance: speech averages 3, and a resting mouth 0.3."""
_SYNC, _SYNC_NOISE = 0.35, 0.3
"""A speaker's correlation of lips and sound, and its standard error for one second."""
_LEADS_S = np.arange(-0.22, 0.27, 0.04)
"""How far the picture may run ahead of the sound, throughout a recording."""
_LEAD_ODDS = -8 * np.sqrt(np.abs(_LEADS_S - 0.02))
_SAME_TURN_ODDS, _SAME_TURN_GAP_S = 2.5, 0.4
_SAME_VOICE_ST = 6.0
_JAW_SHARE = 0.15
_TIMBRE = [FEATURE_NAMES.index(f"{name}_voiced_mean") for name in ("pitch", "f3", *MFCC[1:])]
_OWN_VARIANCE = 0.6
"""How much of the variance in a recording's timbre lies within one voice."""
_TIMBRE_TRUST, _TIMBRE_ROUNDS = 0.3, 8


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
    """For each utterance: the share in view, the odds from lip motion, and the odds from sync at each lead."""
    frame_s = float(np.median(np.diff(frame_time_s))) if len(frame_time_s) > 1 else _SYLLABLE_HALF_S
    time_s = track.time_s
    mouth, jaw = (np.nan_to_num(track.measures[:, MEASURE_NAMES.index(name)]) for name in ("mouth_opening", "jaw_drop"))
    mouth = np.maximum(mouth, 0)
    step_s = max(_SYLLABLE_HALF_S, frame_s)
    next_s = np.append(time_s, np.inf)[np.searchsorted(time_s, speech.time_s - step_s)]
    in_view = (next_s <= speech.time_s + step_s).astype(float)
    seen_s = speech.total(in_view)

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
    return seen_s / np.maximum(speech.total(np.ones_like(in_view)), _TICK_S), moving, sampled * np.array(synced)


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
    timbre = np.ma.masked_invalid(voice.features[:, _TIMBRE])
    timbre = ((timbre - timbre.mean(axis=0)) / timbre.std(axis=0)).filled(0)
    whole = np.minimum(voice.end_s - voice.start_s, 1)[:, None]
    ranked = odds
    for _ in range(_TIMBRE_ROUNDS):
        shares = softmax(np.pad(ranked, ((0, 0), (0, 1))), axis=1)[:, :-1]
        both = odds + _TIMBRE_TRUST * whole * _timbre_odds(timbre, whole * shares)
        best, before = (values.max(axis=1, keepdims=True, where=rivals, initial=-1e9) for values in (both, odds))
        ranked = (ranked + np.where(rivals, both - best + before, odds)) / 2
    return ranked


def _best_path(odds: FloatArray, gaps_s: FloatArray) -> IntArray:
    """The likeliest column for each row, where speech after a short pause tends to be the same person's."""
    totals = odds.copy()
    stay = _SAME_TURN_ODDS * np.exp(-gaps_s / _SAME_TURN_GAP_S)
    for row in range(1, len(odds)):
        totals[row] += np.maximum(totals[row - 1] + stay[row - 1], totals[row - 1].max())
    path = totals.argmax(axis=1)
    for row in reversed(range(len(odds) - 1)):
        if totals[row, path[row + 1]] + stay[row] >= totals[row].max():
            path[row] = path[row + 1]
    return path


def _claim_unseen(speaker: IntArray, share_seen: FloatArray, voice: VoiceMeasures) -> None:
    """Give a recording's only person what is said, in a voice like theirs, while their face is out of sight."""
    pitch_st = voice.cues[:, CUE_NAMES.index("pitch_level")]
    seen = (share_seen > 0.3) & np.isfinite(pitch_st)
    own, other = (
        np.abs(pitch_st - np.median(pitch_st[rows])) if rows.any() else np.inf
        for rows in (seen & (speaker == 0), seen & (speaker == OFF_CAMERA))
    )
    speaker[(share_seen <= 0.3) & (own < np.minimum(other, _SAME_VOICE_ST))] = 0


def assign_speakers(tracks: Sequence[FaceTrack], voice: VoiceMeasures, frame_time_s: FloatArray) -> IntArray:
    """For each utterance, an index into ``tracks``, or `OFF_CAMERA`."""
    if not tracks or not len(voice.start_s):
        return np.full(len(voice.start_s), OFF_CAMERA)
    speech = _Speech.of(voice)
    evidence = [_lip_evidence(track, speech, frame_time_s) for track in tracks]
    share_seen, moving, synced = (np.stack(part, axis=-1) for part in zip(*evidence, strict=True))
    fit = np.logaddexp(0, np.logaddexp.reduce(moving + synced, axis=-1)).sum(axis=-1)
    sync = synced[np.argmax(fit + _LEAD_ODDS)]
    # Sync ranks the moving mouths in full, but may raise or lower the best of them only so far.
    odds = moving + np.where(moving > 0, sync, np.minimum(sync, 1))
    odds += np.maximum(moving.max(axis=1) - 1.5 - odds.max(axis=1), 0)[:, None] * (moving > 0)
    odds += np.where(share_seen > 0, 0.3, -0.5 * (voice.end_s - voice.start_s)[:, None])
    odds = _ranked_by_voice(odds, moving > 0, voice)
    path = _best_path(np.column_stack([odds, np.zeros(len(odds))]), voice.start_s[1:] - voice.end_s[:-1])
    speaker = np.where(path == len(tracks), OFF_CAMERA, path)
    if len(tracks) == 1:
        _claim_unseen(speaker, share_seen[:, 0], voice)
    return speaker
