"""Whose speech, from the voices and the lips together. What belongs to no face stays a voice of its own."""

from collections.abc import Sequence

import numpy as np

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.face.track import FaceTrack
from semo_av.measuring.measurements import Sound
from semo_av.people.person import row_at
from semo_av.people.speaking import stretches_of
from semo_av.people.speech import OFF_CAMERA, Lips, timbre_of

_SAME_VOICE_SEPARATION = 1.8
"""Where the lips suggest another speaker, the voice must be plainly the same to overrule them."""
_OWN_SHARE, _OTHER_VOICE_SHARE = 0.25, 0.5
"""A mouth that moves with less of a voice's speech is laughing or chewing. A face's second voice needs more."""
_MOST_TOGETHER_S = 1.0


class _Ear:
    """Compares sets of utterances, by their voiceprints where there are any, and else by their timbre."""

    def __init__(self, sound: Sound) -> None:
        self._voice, self._stretches = sound.voice, stretches_of(sound)
        if self._stretches:
            prints = self._stretches.prints
            self._utterance = row_at(sound.voice.start_s, sound.voice.end_s, (prints.start_s + prints.end_s) / 2)
        self._timbre = timbre_of(sound.voice)

    def _masks(self, *sets: BoolArray) -> list[BoolArray]:
        masks = [utterances[self._utterance] for utterances in sets] if self._stretches else []
        return masks if all(mask.any() for mask in masks) else []

    def is_same(self, one: BoolArray, other: BoolArray) -> bool:
        masks = self._masks(one, other)
        return bool(self._stretches and masks and self._stretches.separation(*masks) < _SAME_VOICE_SEPARATION)

    def nearest(self, utterance: int, candidates: list[BoolArray]) -> int:
        if len(candidates) == 1:
            return 0
        if self._stretches and (masks := self._masks(np.arange(len(self._timbre)) == utterance, *candidates)):
            return self._stretches.nearest(masks[0], masks[1:])
        usual = np.array([self._timbre[mask].mean(axis=0) for mask in candidates])
        return int(np.square(usual - self._timbre[utterance]).sum(axis=1).argmin())


def owners_of(sound: Sound, voices: IntArray, lips: Lips, *, counted: bool, participant: int | None) -> IntArray:
    """For each utterance, its face, or `OFF_CAMERA`. ``voices`` were found by ear, so the lips may correct them.

    Where the user has ``counted`` the voices, a resting mouth does not make another. ``participant`` is a session's.
    """
    length_s = sound.voice.end_s - sound.voice.start_s
    if (lips.claim == lips.claim[:1]).all() and (lips.claim != OFF_CAMERA).all():
        return lips.claim
    ear = _Ear(sound)
    owner = _standing_claims(voices, lips, length_s, ear)
    for voice in np.unique(voices):
        own = voices == voice
        if (owner[own] != OFF_CAMERA).any():
            _share_out(own, owner, lips, ear, counted=counted)
    if (face := _hidden_speaker(voices, owner, lips, length_s, participant)) is not None:
        owner[:] = face
    return owner


def _standing_claims(voices: IntArray, lips: Lips, length_s: FloatArray, ear: _Ear) -> IntArray:
    """The lips' claims, less those of a listener who now and then moves while a voice plainly not theirs speaks."""
    owner = lips.claim.copy()
    for face in np.unique(lips.claim[lips.claim != OFF_CAMERA]):
        claimed, watched = lips.claim == face, lips.seen[:, face] & ~lips.frozen[:, face]
        claimed_s, watched_s = (np.bincount(voices, length_s * mask) for mask in (claimed, claimed | watched))
        shares = claimed_s / np.maximum(watched_s, 1e-9)
        for voice in np.flatnonzero((claimed_s > 0) & (shares < _OTHER_VOICE_SHARE)):
            own, rest = claimed & (voices == voice), watched & ~claimed & (voices == voice)
            has_one_speaker = np.bincount(lips.claim[rest] + 1, length_s[rest]).max() > watched_s[voice] / 2
            has_another_voice = shares.max() >= _OTHER_VOICE_SHARE and claimed_s[shares.argmax()] > claimed_s[voice]
            if has_one_speaker and (has_another_voice or (shares[voice] < _OWN_SHARE and ear.is_same(own, rest))):
                owner[own] = OFF_CAMERA
    return owner


def _share_out(own: BoolArray, owner: IntArray, lips: Lips, ear: _Ear, *, counted: bool) -> None:
    """Give a voice's unclaimed utterances to the face that speaks with it, unless they sound like someone else's."""
    faces = np.unique(owner[own & (owner != OFF_CAMERA)])
    spoken = [own & (owner == face) for face in faces]
    likeliest = np.full(len(owner), OFF_CAMERA)
    for utterance in np.flatnonzero(own & (owner == OFF_CAMERA)).tolist():
        likeliest[utterance] = faces[ear.nearest(utterance, spoken)]
    for face, theirs in zip(faces, spoken, strict=True):
        resting, unseen = ((likeliest == face) & (lips.seen[:, face] == is_seen) for is_seen in (True, False))
        if counted or not resting.any() or (not _take_turns(resting, theirs) and ear.is_same(resting, theirs)):
            owner[resting | unseen] = face
        else:
            owner[[n for n in np.flatnonzero(unseen).tolist() if ear.nearest(n, [theirs, resting]) == 0]] = face


def _take_turns(resting: BoolArray, moving: BoolArray) -> bool:
    """An interviewer comes back again and again, however like the face they sound. A freeze or a mumble does not."""
    in_order = resting[resting | moving]
    return bool(in_order.mean() >= _OWN_SHARE and np.sum(np.diff(in_order.astype(int), prepend=0) == 1) > 1)


def _hidden_speaker(
    voices: IntArray, owner: IntArray, lips: Lips, length_s: FloatArray, participant: int | None
) -> int | None:
    """A lone voice is the lone face's, if its mouth is covered; or a session's participant's, if they are unseen."""
    if voices.any() or (owner != OFF_CAMERA).any():
        return None
    if lips.covered.shape[1] == 1 and np.average(lips.covered[:, 0], weights=length_s) > 0.5:
        return 0
    return participant if participant is not None and not lips.seen[:, participant].any() else None


def match_faces(tracks: Sequence[FaceTrack], claimed_s: FloatArray, watched_s: FloatArray) -> dict[int, list[int]]:
    """The faces of each voice, where the voices are certain. Both tables have shape (voices, faces).

    A face has one voice. A voice has several faces only if they are never seen together, as one person's tracks are.
    """
    faces: dict[int, list[int]] = {}
    best_first = np.unravel_index(np.argsort(-claimed_s, axis=None, kind="stable"), claimed_s.shape)
    for voice, face in zip(*(indices.tolist() for indices in best_first), strict=True):
        is_free = not any(face in own for own in faces.values())
        is_apart = not any(seen_together(tracks[face], tracks[other]) for other in faces.get(voice, ()))
        if is_free and is_apart and claimed_s[voice, face] > _OTHER_VOICE_SHARE * watched_s[voice, face]:
            faces.setdefault(voice, []).append(face)
    return faces


def seen_together(one: FaceTrack, other: FaceTrack) -> bool:
    """For longer than one face might be taken for two."""
    both_s = np.intersect1d(one.time_s, other.time_s)
    shortest = min(len(one.time_s), len(other.time_s))
    return len(both_s) > shortest / 2 or (len(both_s) > 1 and len(both_s) * np.diff(both_s).min() > _MOST_TOGETHER_S)
