"""Telling voices apart by their voiceprints (diarization).

The speech is first cut into too many groups. The two most alike are then joined again and again, until the two
most alike are plainly different people. Voiceprints are compared in a space from which most of what emotion does to
a voice has been taken out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.people.speech import best_path
from semo_av.voice.voiceprints import SHIPPED, Voiceprints

MOST_VOICES = 32
_GROUP_S, _LEAST_SPEECH_S = 4.0, 2.5
"""The speech in one of the first groups, and the least that can be found to be a voice of its own."""
_TRUST = 0.6
"""A voiceprint's dimensions are not independent, so their log likelihoods count for less than their sum."""
_CHANGE_COST, _CHANGE_COST_AFTER_PAUSE = 4.0, 2.0
_RESTARTS = 12


@dataclass(frozen=True)
class VoiceSpace:
    """What `scripts.build_speaker_model` learns."""

    centre: FloatArray
    projection: FloatArray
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
        self._length_s = prints.end_s - prints.start_s
        self._projected = (prints.vectors - self._space.centre) @ self._space.projection
        self._points = self._projected / np.linalg.norm(self._projected, axis=1, keepdims=True)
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
            groups = max(tries, key=lambda grouping: (grouping.max(), self._fit(grouping)))
        firsts = np.unique(groups, return_index=True)[1]
        return np.argsort(np.argsort(firsts))[groups]

    def joinings(self) -> Iterator[tuple[IntArray, FloatArray]]:
        """Ever coarser groupings, each with the contrast between its two most alike groups."""
        count = int(np.clip(self._length_s.sum() / _GROUP_S, 2, MOST_VOICES))
        groups = self._settled(self._seeded(count, np.random.default_rng(0)), 3)
        while groups.max():
            means, speech_s = _means(self._points, self._length_s, groups)
            distances = _squared_distances(means, means) + np.diag(np.full(len(means), np.inf))
            if speech_s.min() < _LEAST_SPEECH_S:
                one, other = speech_s.argmin(), distances[speech_s.argmin()].argmin()
            else:
                by_chance = self._spread(groups) * np.add.outer(1 / speech_s, 1 / speech_s)
                one, other = np.unravel_index(np.argmin(distances - by_chance), distances.shape)
                yield groups, self.contrast(groups == one, groups == other)
            groups = self._settled(_renumbered(np.where(groups == one, other, groups)), 2)

    def odds_of_two(self, one: BoolArray, other: BoolArray) -> float:
        """The log odds that two sets of stretches are of different people."""
        return float(self.contrast(one, other) @ self._space.weights)

    def contrast(self, one: BoolArray, other: BoolArray) -> FloatArray:
        """In logs: how far apart they are without emotion and with it, their own spread, and how little was heard."""
        both = one | other
        groups, length_s = other[both].astype(int), self._length_s[both]
        (means, speech_s), (plain, _) = (
            _means(values[both], length_s, groups) for values in (self._projected, self.prints.vectors)
        )
        # One stretch of the usual spread keeps the estimate sane where there are few. The space makes that 1.
        spread = (length_s @ np.square(self._projected[both] - means[groups]).sum(axis=1) + 1) / (len(groups) - 1)
        distances = [np.square(pair[0] - pair[1]).sum() + 1e-9 for pair in (means, plain)]
        return np.log([*distances, spread, np.sum(1 / speech_s), np.e])

    def nearest(self, some: BoolArray, candidates: list[BoolArray]) -> int:
        """Which of several sets of stretches these sound most like."""
        own, *others = (np.average(self._points[mask], 0, self._length_s[mask]) for mask in (some, *candidates))
        return int(np.argmax([own @ other / np.linalg.norm(other) for other in others]))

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
        """The squared distance of one second of speech from its group's mean."""
        means, _ = _means(self._points, self._length_s, groups)
        scatter = self._length_s @ np.square(self._points - means[groups]).sum(axis=1)
        return float(scatter / max(len(groups) - len(means), 1) + 1e-9)

    def _fit(self, groups: IntArray) -> float:
        likelihood = -_TRUST * self._points.size / 2 * np.log(self._spread(groups))
        return float(likelihood - self._costs[np.diff(groups) != 0].sum())


def _means(points: FloatArray, length_s: FloatArray, groups: IntArray) -> tuple[FloatArray, FloatArray]:
    """Each group's mean, and its seconds of speech."""
    shares = (groups == np.arange(groups.max() + 1)[:, None]) * length_s
    speech_s = shares.sum(axis=1)
    return shares @ points / speech_s[:, None], speech_s


def _squared_distances(points: FloatArray, others: FloatArray) -> FloatArray:
    return np.square(points).sum(axis=1)[:, None] - 2 * points @ others.T + np.square(others).sum(axis=1)


def _renumbered(groups: IntArray) -> IntArray:
    return np.unique(groups, return_inverse=True)[1]
