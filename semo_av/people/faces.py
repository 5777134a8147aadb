"""Joining tracklets into people.

Tracklets that take up where another left off are joined first, however the light has changed since that one
began. The rest are joined by their looks, the most alike first. Two faces that are seen at once are never one person.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.face.distance import SAME_FACE, face_distance, is_another_face
from semo_av.face.track import FaceChunk, FaceTrack

_SAME_PERSON, _SAME_PERSON_FOUND_AGAIN = 0.51, 0.55
_UNREST_ALLOWANCE, _MOST_UNREST = 0.5, 0.22
"""A face that differs from itself while it is followed may also differ more from one sight of it to the next."""
_LONGEST_GAP_S = 2.0
_FASTEST_FACES_PER_S = 3.0
_SEAT_PREFERENCE = 0.15
_GLIMPSE_S, _GLIMPSE_SHARE = (1.0, 15.0), 0.015
"""So brief a sight of a face is more often a poor one of somebody known than one of somebody new."""
_SAME_PERSON_IN_A_GLIMPSE = 0.9
_FLICKER_S = 0.35


def _same_seat(first: FloatArray, second: FloatArray, reach: FloatArray | float = 0.0) -> BoolArray:
    """Whether two boxes overlap by about half or more, once one has moved by up to ``reach`` times its size."""
    size = np.maximum(first[..., 2:] - first[..., :2], second[..., 2:] - second[..., :2])
    return np.asarray((np.abs(first - second) / np.concatenate([size, size], axis=-1)).max(axis=-1) < 0.5 + reach)


@dataclass(frozen=True)
class _Tracklets:
    """A row for each tracklet of a recording."""

    rows: Sequence[tuple[FaceChunk, IntArray]]
    span_s: FloatArray
    end_boxes: FloatArray
    """Shape (tracklets, 2, 4): the first and the last."""
    signature: FloatArray

    @classmethod
    def of(cls, chunks: Sequence[FaceChunk]) -> "_Tracklets":
        rows = [(chunk, np.flatnonzero(chunk.tracklet == n)) for chunk in chunks for n in range(len(chunk.signature))]
        return cls(
            rows,
            np.array([chunk.time_s[own[[0, -1]]] for chunk, own in rows]),
            np.array([chunk.box[own[[0, -1]]] for chunk, own in rows]),
            np.concatenate([chunk.signature for chunk in chunks]),
        )

    def track(self, members: IntArray) -> FaceTrack:
        rows = [self.rows[member] for member in members[np.argsort(self.span_s[members, 0])]]
        time_s, box, measures = (
            np.concatenate([getattr(chunk, name)[own] for chunk, own in rows]) for name in ("time_s", "box", "measures")
        )
        snapshots = {
            float(chunk.time_s[chunk.snapshot_row[index]]): bytes(chunk.snapshot[index])
            for chunk, own in rows
            for index in np.flatnonzero(chunk.tracklet[chunk.snapshot_row] == chunk.tracklet[own[0]])
        }
        extracted = {
            name: np.concatenate([chunk.extracted[name][own] for chunk, own in rows]) for name in rows[0][0].extracted
        }
        return FaceTrack(time_s, box, measures, snapshots, extracted)


def _chains(tracklets: _Tracklets, frame_s: float) -> list[IntArray]:
    """Group the tracklets that carry on from one another: over a chunk's border, or a moment out of sight."""
    start_s, end_s = tracklets.span_s.T
    chain = np.arange(len(start_s))
    open_end = np.ones(len(start_s), bool)
    usual, seen_s = tracklets.signature[:, 1].copy(), end_s - start_s + frame_s
    for later in np.argsort(start_s, kind="stable"):
        earlier = np.flatnonzero(open_end & (end_s < start_s[later]) & (end_s > start_s[later] - _LONGEST_GAP_S))
        costs = face_distance(tracklets.signature[earlier, 2], tracklets.signature[later, 0])
        fits = (costs < SAME_FACE) & _same_seat(tracklets.end_boxes[earlier, 1], tracklets.end_boxes[later, 0])
        # In a dissolve each frame is like the last, and yet the face becomes another.
        fits &= ~is_another_face(usual[chain[earlier]], usual[later])
        if fits.any():
            best = earlier[fits][costs[fits].argmin()]
            chain[later], open_end[best] = chain[best], False
            pair = [chain[best], later]
            usual[pair[0]], seen_s[pair[0]] = np.average(usual[pair], 0, seen_s[pair]), seen_s[pair].sum()
    return [np.flatnonzero(chain == number) for number in np.unique(chain)]


def _found_again(tracklets: _Tracklets, chains: list[IntArray]) -> BoolArray:
    """For each pair of chains, whether one begins about where and when the other ends, with no cut between.

    Another face that goes on unbroken shows that there was none. Then it is more likely someone who was lost for a
    moment, behind another or in a stalled video call, than someone new.
    """
    start_s, end_s = tracklets.span_s.T
    lasts = np.array([own[end_s[own].argmax()] for own in chains])
    pairs = np.zeros((len(chains), len(chains)), bool)
    for row, own in zip(pairs, chains, strict=True):
        first = own[start_s[own].argmin()]
        gap_s = start_s[first] - end_s[lasts]
        unbroken_since_s = start_s[end_s > start_s[first]].min(initial=np.inf)
        near = _same_seat(tracklets.end_boxes[lasts, 1], tracklets.end_boxes[first, 0], _FASTEST_FACES_PER_S * gap_s)
        row[:] = near & (gap_s > 0) & (gap_s < _LONGEST_GAP_S) & (unbroken_since_s <= end_s[lasts])
    return pairs | pairs.T


class _People:
    """Groups of tracklets, merged two at a time by their mean distance."""

    def __init__(self, tracklets: _Tracklets, frame_s: float) -> None:
        self.members = _chains(tracklets, frame_s)
        start_s, end_s = tracklets.span_s.T
        seen_s = end_s - start_s + frame_s
        self.seen_s = np.array([seen_s[own].sum() for own in self.members])
        self.longest_s = self.seen_s.copy()
        usual = tracklets.signature[:, 1]
        unrest = (face_distance(tracklets.signature[:, 0], usual) + face_distance(tracklets.signature[:, 2], usual)) / 2
        looks, unrests, seats = (
            np.array([np.average(values[own], 0, seen_s[own]) for own in self.members], np.float32)
            for values in (usual, np.minimum(unrest, _MOST_UNREST), tracklets.end_boxes.mean(axis=1))
        )
        at_once = (start_s[:, None] <= end_s) & (start_s <= end_s[:, None])
        at_once = np.array([at_once[own].any(axis=0) for own in self.members])
        at_once = np.array([at_once[:, own].any(axis=1) for own in self.members])
        allowed = _UNREST_ALLOWANCE * (unrests[:, None] + unrests) / 2
        self._unlike = np.where(at_once, np.inf, [face_distance(looks, look) for look in looks] - allowed)
        self._seated_alike = _same_seat(seats[:, None], seats).astype(np.float32)
        self._found_again = _found_again(tracklets, self.members)

    def _order(self, person: int, may_merge: Callable[[int], BoolArray]) -> FloatArray:
        """Others merge with this one from the lowest value up; infinity means never."""
        return np.where(may_merge(person), self._unlike[person] - _SEAT_PREFERENCE * self._seated_alike[person], np.inf)

    def merge_alike(self) -> None:
        self._merge(lambda person: self._unlike[person] < _SAME_PERSON)

    def merge_found_again(self) -> None:
        self._merge(lambda person: (self._unlike[person] < _SAME_PERSON_FOUND_AGAIN) & self._found_again[person])

    def merge_glimpses(self, briefest_s: float) -> None:
        def may_merge(person: int) -> BoolArray:
            brief = np.minimum(self.seen_s, self.seen_s[person]) < briefest_s
            return np.asarray((self._unlike[person] < _SAME_PERSON_IN_A_GLIMPSE) & brief)

        self._merge(may_merge)

    def _merge(self, may_merge: Callable[[int], BoolArray]) -> None:
        order = np.array([self._order(person, may_merge) for person in range(len(self.members))])
        while np.isfinite(order.flat[best := int(order.argmin())]):
            pair = kept, gone = list(divmod(best, len(order)))
            for means in (self._unlike, self._seated_alike):
                means[kept] = means[:, kept] = np.average(means[pair], 0, self.seen_s[pair])
            self._found_again[kept] = self._found_again[:, kept] = self._found_again[pair].any(axis=0)
            self.seen_s[pair] = self.seen_s[pair].sum(), 0
            self.longest_s[pair] = self.longest_s[pair].max(), 0
            self.members[kept] = np.concatenate([self.members[kept], self.members[gone]])
            self._unlike[gone] = self._unlike[:, gone] = order[gone] = order[:, gone] = np.inf
            order[kept] = order[:, kept] = self._order(kept, may_merge)


def link(chunks: Sequence[FaceChunk]) -> tuple[FaceTrack, ...]:
    """A track for each person in a recording's chunks, in order of first appearance, then from left to right.

    What shows only in flickers, and is like nobody else, is taken for a false detection, unless the recording
    itself is hardly longer.
    """
    if not any(len(chunk.time_s) for chunk in chunks):
        return ()
    frame_time_s = np.concatenate([chunk.frame_time_s for chunk in chunks])
    frame_s = float(np.median(np.diff(frame_time_s))) if len(frame_time_s) > 1 else 1.0
    tracklets = _Tracklets.of([chunk for chunk in chunks if len(chunk.time_s)])
    people = _People(tracklets, frame_s)
    people.merge_alike()
    people.merge_found_again()
    length_s = frame_s * len(frame_time_s)
    people.merge_glimpses(float(np.clip(_GLIMPSE_SHARE * length_s, *_GLIMPSE_S)))
    shortest_s = min(_FLICKER_S, 0.3 * length_s)
    tracks = [tracklets.track(own) for own, s in zip(people.members, people.longest_s, strict=True) if s > shortest_s]
    return tuple(sorted(tracks, key=lambda track: (track.time_s[0], track.box[0, 0])))
