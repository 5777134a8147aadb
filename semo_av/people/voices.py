"""Telling voices apart by their voiceprints (diarization).

The speech is first cut into too many groups. The two most alike are then joined again and again, until the two
most alike are plainly different people. Voiceprints are compared in a space from which most of what emotion does to
a voice has been taken out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.people.speech import best_path
from semo_av.voice.voiceprints import SHIPPED, Voiceprints

MOST_VOICES = 32
_GROUP_S, _LEAST_SPEECH_S = 4.0, 2.5
"""The speech in one of the first groups, and the least that can be found to be a voice of its own."""
_TURN_S = 1.5
_TRUST = 0.6
"""A voiceprint's dimensions are not independent, so their log likelihoods count for less than their sum."""
_CHANGE_COST, _CHANGE_COST_AFTER_PAUSE = 4.0, 2.0
_RESTARTS = 12
_HALVES_SEPARATION, _FEWEST_TO_DOUBT = 2.7, 12
"""One voice, forced into two groups, is mostly less far apart than this. A few stretches cannot show it."""
_AMPLE_S = 20.0
"""More speech than this makes a difference no surer: what is left of it then is mood and topic, not chance."""


@dataclass(frozen=True)
class VoiceSpace:
    """What `scripts.build_speaker_model` learns."""

    centre: FloatArray
    projection: FloatArray
    traits: FloatArray
    """Shape (width, 2): from a centred voiceprint to how aroused it sounds, and how much like a man."""
    weights: FloatArray
    """From `Stretches.contrast` to log odds, which pass 0 only for a plain difference."""


@cache
def _shipped_space() -> VoiceSpace:
    with np.load(SHIPPED / "space.npz", allow_pickle=False) as stored:
        return VoiceSpace(**stored)


class Stretches:
    """One recording's voiceprints, and the ways to group them. A grouping is a number from 0 for each stretch."""

    def __init__(self, prints: Voiceprints, space: VoiceSpace | None = None) -> None:
        self.prints, self._space = prints, space or _shipped_space()
        self._length_s = (prints.end_s - prints.start_s).astype(np.float32)
        self._centred = prints.vectors - self._space.centre
        projected = self._centred @ self._space.projection
        self._points = projected / np.linalg.norm(projected, axis=1, keepdims=True)
        self._paused = prints.start_s[1:] - prints.end_s[:-1] > 0.1
        self._costs = np.where(self._paused, _CHANGE_COST_AFTER_PAUSE, _CHANGE_COST)

    def voices(self, count: int | None = None) -> IntArray:
        """Each stretch's voice, from 0 in the order in which they first speak. Without a count, it is found."""
        groups = np.zeros(len(self._points), int)
        if len(groups) > 1 and count is None:
            found = (grouping for grouping, contrast in self.joinings() if contrast @ self._space.weights > 0)
            groups = next(found, groups)
        elif len(groups) > 1 and count and count > 1:
            random = np.random.default_rng(0)
            tries = [self._settled(self._seeded(count, random), 8, keep_all=True) for _ in range(_RESTARTS)]
            groups = self._without_halves(max(tries, key=lambda grouping: (grouping.max(), self._fit(grouping))))
        firsts = np.unique(groups, return_index=True)[1]
        return np.argsort(np.argsort(firsts))[groups]

    def joinings(self) -> Iterator[tuple[IntArray, FloatArray]]:
        """Ever coarser groupings, each with the contrast between its two most alike groups."""
        count = int(np.clip(self._length_s.sum() / _GROUP_S, 2, MOST_VOICES))
        groups = self._settled(self._seeded(count, np.random.default_rng(0)), 3)
        while groups.max():
            means, speech_s = _means(self._points, self._length_s, groups)
            distances = _squared_distances(means, means) + np.diag(np.full(len(means), np.inf))
            if (scraps := ~self._takes_turns(groups)).any():
                one = np.where(scraps, speech_s, np.inf).argmin()
                other = distances[one].argmin()
            else:
                by_chance = self._spread(groups) * np.add.outer(1 / speech_s, 1 / speech_s)
                one, other = np.unravel_index(np.argmin(distances - by_chance), distances.shape)
                yield groups, self.contrast(groups == one, groups == other)
            groups = self._settled(_renumbered(np.where(groups == one, other, groups)), 2)

    def contrast(self, one: BoolArray, other: BoolArray) -> FloatArray:
        """What tells whether two sets of stretches are of two people.

        That is how far apart they are, how little was heard, whether one sounds more like
        a man, and how aroused each is, since emotion cannot be what parts two calm voices.
        """
        sets = np.array([one, other]) * self._length_s
        speech_s = sets.sum(axis=1)
        means = sets @ self._centred / speech_s[:, None]
        apart, (arousal, manly) = means[0] - means[1], (means @ self._space.traits).T
        distance = np.square(apart @ self._space.projection).sum() + 1e-9
        chance = max(np.sum(1 / speech_s), 2 / _AMPLE_S)
        return np.r_[np.log([distance, chance]), np.square(np.diff(manly)), np.sort(arousal), 1]

    def separation(self, one: BoolArray, other: BoolArray) -> float:
        """Their squared distance, as a multiple of what different words alone would give."""
        both = one | other
        points, length_s, groups = self._points[both], self._length_s[both], other[both].astype(int)
        means, speech_s = _means(points, length_s, groups)
        chance = _spread(points, length_s, groups) * max(np.sum(1 / speech_s), 2 / _AMPLE_S)
        return float(np.square(means[0] - means[1]).sum() / chance)

    def nearest(self, some: BoolArray, candidates: list[BoolArray]) -> int:
        """Which of several sets of stretches these sound most like."""
        own, *others = (np.average(self._points[mask], 0, self._length_s[mask]) for mask in (some, *candidates))
        return int(np.argmax([own @ other / np.linalg.norm(other) for other in others]))

    def _without_halves(self, groups: IntArray) -> IntArray:
        """Someone who is counted but hardly speaks must not be found by halving another."""
        while groups.max() and len(groups) >= _FEWEST_TO_DOUBT:
            pairs = combinations(range(groups.max() + 1), 2)
            separation, one, other = min((self.separation(groups == a, groups == b), a, b) for a, b in pairs)
            if separation > _HALVES_SEPARATION:
                break
            groups = self._settled(_renumbered(np.where(groups == one, other, groups)), 2, keep_all=True)
        return groups

    def _takes_turns(self, groups: IntArray) -> BoolArray:
        """Whether each group could be a person. Laughs, coughs and breaths group too, but come one at a time."""
        runs = np.cumsum(np.diff(groups, prepend=groups[0]) != 0)
        in_turn = np.bincount(runs, self._length_s)[runs] >= _TURN_S
        speech_s, turns_s = (np.bincount(groups, self._length_s * mask) for mask in (True, in_turn))
        return (speech_s >= _LEAST_SPEECH_S) & (turns_s >= speech_s / 3)

    def _seeded(self, count: int, random: np.random.Generator) -> IntArray:
        """k-means++ on stretches blended with their neighbours, which are mostly of the same voice."""
        length_s, link = self._length_s, np.where(self._paused, 0.25, 0.5)[:, None]
        own = np.c_[self._points * length_s[:, None], length_s]
        sums = own + np.pad(link * own[:-1], ((1, 0), (0, 0))) + np.pad(link * own[1:], ((0, 1), (0, 0)))
        blended, chances, seeds = sums[:, :-1] / sums[:, -1:], length_s, []
        for _ in range(count):
            seeds.append(random.choice(len(blended), p=chances / chances.sum()))
            chances = length_s * _squared_distances(blended, blended[seeds]).min(axis=1).clip(1e-12)
        groups = _renumbered(_squared_distances(blended, blended[seeds]).argmin(axis=1))
        for _ in range(4):
            groups = _renumbered(_squared_distances(blended, _means(blended, length_s, groups)[0]).argmin(axis=1))
        return groups

    def _settled(self, groups: IntArray, rounds: int, *, keep_all: bool = False) -> IntArray:
        """Give each stretch to the group that it is most like, at a cost for each change of speaker."""
        own_s, rows = self._length_s[:, None], np.arange(len(groups))
        for _ in range(rounds if groups.max() else 0):
            means, speech_s = _means(self._points, self._length_s, groups)
            distances = _squared_distances(self._points, means)
            # A stretch is compared with its group less itself, or it would vouch for itself.
            rest_s = np.maximum(speech_s - own_s * (groups[:, None] == np.arange(len(means))), 1e-3)
            distances[rows, groups] *= (speech_s[groups] / rest_s[rows, groups]) ** 2
            expected = self._spread(groups) * (1 / own_s + 1 / rest_s)
            odds = -_TRUST * means.shape[1] / 2 * (distances / expected + np.log1p(own_s / rest_s))
            moved = _renumbered(best_path(odds, self._costs))
            if (moved == groups).all() or (keep_all and moved.max() < groups.max()):
                break
            groups = moved
        return groups

    def _spread(self, groups: IntArray) -> float:
        return _spread(self._points, self._length_s, groups)

    def _fit(self, groups: IntArray) -> float:
        likelihood = -_TRUST * self._points.size / 2 * np.log(self._spread(groups))
        return float(likelihood - self._costs[np.diff(groups) != 0].sum())


def _means(points: FloatArray, length_s: FloatArray, groups: IntArray) -> tuple[FloatArray, FloatArray]:
    """Each group's mean, and its seconds of speech."""
    shares = (groups == np.arange(groups.max() + 1)[:, None]) * length_s
    speech_s = shares.sum(axis=1)
    return shares @ points / speech_s[:, None], speech_s


def _spread(points: FloatArray, length_s: FloatArray, groups: IntArray) -> float:
    """The squared distance of one second of speech from its group's mean."""
    means, _ = _means(points, length_s, groups)
    return float(length_s @ np.square(points - means[groups]).sum(axis=1) / max(len(groups) - len(means), 1) + 1e-9)


def _squared_distances(points: FloatArray, others: FloatArray) -> FloatArray:
    return np.square(points).sum(axis=1)[:, None] - 2 * points @ others.T + np.square(others).sum(axis=1)


def _renumbered(groups: IntArray) -> IntArray:
    return np.unique(groups, return_inverse=True)[1]
