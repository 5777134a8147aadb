"""Joining tracklets into people.

Tracklets that take up where another left off are joined first, however the light has changed since that one
began. The rest are joined by their looks, the most alike first. Two faces that are seen at once are never one person.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.face.distance import SAME_FACE, face_distance, is_another_face
from semo_av.face.track import FaceChunk, FaceTrack
from semo_av.people.numbering import in_order
from semo_av.people.pictured import is_picture
from semo_av.people.tracklets import Tracklets, same_seat

_SAME_PERSON, _SAME_PERSON_FOUND_AGAIN, _SAME_PERSON_THAWED = 0.51, 0.55, 0.66
_UNREST_ALLOWANCE, _MOST_UNREST = 0.5, 0.22
"""A face that differs from itself while it is followed may also differ more from one sight of it to the next."""
_LONGEST_GAP_S, _LONGEST_COVER_S = 2.0, 10.0
_CHANGE_WITH_NO_CUT, _CHANGE_BY_A_HAND = 0.18, 0.4
"""A cut between two people before the same wall changes at least 0.22 of the seat, and mostly half of it."""
_SHIFT_IN_A_SEAT = 0.2
_WELL_SEEN_S, _STRANGER = 1.0, 0.85
_COVERED_LOOK_WEIGHT = 0.02
_FASTEST_FACES_PER_S = 3.0
_SEAT_PREFERENCE = 0.15
_GLIMPSE_S, _GLIMPSE_SHARE = (1.0, 15.0), 0.015
"""So brief a sight of a face is more often a poor one of somebody known than one of somebody new."""
_SAME_PERSON_IN_A_GLIMPSE = 0.9
_FLICKER_S = 0.35


def _stays(tracklets: Tracklets, earlier: IntArray, later: int) -> tuple[BoolArray, BoolArray]:
    """Whether a face is found in the place of each earlier one with no cut between, and whether a cover parted them."""
    gap_s = tracklets.span_s[later, 0] - tracklets.span_s[earlier, 1]
    before, after = tracklets.end_covered[earlier, 1], tracklets.end_covered[later, 0]
    change, covered = tracklets.seat_change[later], before | after
    # No change is known at a chunk's border.
    uncut = before & after if np.isnan(change) else change < np.where(covered, _CHANGE_BY_A_HAND, _CHANGE_WITH_NO_CUT)
    seated = same_seat(tracklets.end_boxes[earlier, 1], tracklets.end_boxes[later, 0], _SHIFT_IN_A_SEAT)
    return uncut & seated & (gap_s > 0) & (gap_s < np.where(covered, _LONGEST_COVER_S, _LONGEST_GAP_S)), covered


def _chains(tracklets: Tracklets, seen_s: FloatArray) -> list[IntArray]:
    """Group the tracklets that carry on from one another: over a chunk's border, a hand, or a moment out of sight."""
    start_s, end_s = tracklets.span_s.T
    chain = np.arange(len(start_s))
    open_end = np.ones(len(start_s), bool)
    usual, weights = tracklets.signature[:, 1].copy(), _look_weights(tracklets, seen_s)
    clear_s = seen_s * tracklets.clear_share
    for later in np.argsort(start_s, kind="stable"):
        earlier = np.flatnonzero(open_end & (end_s < start_s[later]) & (end_s > start_s[later] - _LONGEST_COVER_S))
        costs = face_distance(tracklets.signature[earlier, 2], tracklets.signature[later, 0])
        alike = (costs < SAME_FACE) & same_seat(tracklets.end_boxes[earlier, 1], tracklets.end_boxes[later, 0])
        alike &= end_s[earlier] > start_s[later] - _LONGEST_GAP_S
        stays, covered = _stays(tracklets, earlier, later)
        covered &= clear_s[chain[earlier]] + clear_s[later] > 0  # A mask that is always on explains no break.
        well_seen = np.minimum(clear_s[chain[earlier]], clear_s[later]) > _WELL_SEEN_S
        stranger = well_seen & (face_distance(usual[chain[earlier]], usual[later]) > _STRANGER)
        # In a dissolve each frame is like the last, and yet the face becomes another.
        fits = (alike | stays) & ~is_another_face(usual[chain[earlier]], usual[later])
        fits |= stays & covered & ~stranger
        if fits.any():
            best = earlier[fits][costs[fits].argmin()]
            chain[later], open_end[best] = chain[best], False
            pair = [chain[best], later]
            usual[pair[0]] = np.average(usual[pair], 0, weights[pair])
            weights[pair[0]], clear_s[pair[0]] = weights[pair].sum(), clear_s[pair].sum()
    return [np.flatnonzero(chain == number) for number in np.unique(chain)]


def _look_weights(tracklets: Tracklets, seen_s: FloatArray) -> FloatArray:
    """A covered face says little of what the person looks like."""
    return seen_s * np.maximum(tracklets.clear_share**2, _COVERED_LOOK_WEIGHT)


def _handovers(tracklets: Tracklets, chains: list[IntArray]) -> BoolArray:
    """For each pair of chains, whether the first takes the second's place: with no cut between, and in any way.

    The result has shape (2, chains, chains).
    """
    firsts, lasts = _ends(tracklets, chains)
    pairs = np.zeros((2, len(chains), len(chains)), bool)
    for at, first in enumerate(firsts):
        gap_s = tracklets.span_s[first, 0] - tracklets.span_s[lasts, 1]
        seated = same_seat(tracklets.end_boxes[first, 0], tracklets.end_boxes[lasts, 1], _SHIFT_IN_A_SEAT)
        pairs[:, at] = _stays(tracklets, lasts, first)[0], seated & (gap_s > 0) & (gap_s < _LONGEST_GAP_S)
    return pairs


def _ends(tracklets: Tracklets, chains: list[IntArray]) -> tuple[IntArray, IntArray]:
    """Each chain's first tracklet, and its last."""
    start_s, end_s = tracklets.span_s.T
    firsts, lasts = np.array([(own[start_s[own].argmin()], own[end_s[own].argmax()]) for own in chains]).T
    return firsts, lasts


def _found_again(tracklets: Tracklets, chains: list[IntArray]) -> BoolArray:
    """For each pair of chains, whether one begins about where and when the other ends, with no cut between.

    Another face that goes on unbroken shows that there was none. Then it is more likely someone who was lost for a
    moment, behind another or in a stalled video call, than someone new.
    """
    start_s, end_s = tracklets.span_s.T
    firsts, lasts = _ends(tracklets, chains)
    pairs = np.zeros((len(chains), len(chains)), bool)
    for row, first in zip(pairs, firsts, strict=True):
        gap_s = start_s[first] - end_s[lasts]
        unbroken_since_s = start_s[end_s > start_s[first]].min(initial=np.inf)
        near = same_seat(tracklets.end_boxes[lasts, 1], tracklets.end_boxes[first, 0], _FASTEST_FACES_PER_S * gap_s)
        row[:] = near & (gap_s > 0) & (gap_s < _LONGEST_GAP_S) & (unbroken_since_s <= end_s[lasts])
    return pairs | pairs.T


class _People:
    """Groups of tracklets, merged two at a time by their mean distance."""

    def __init__(self, tracklets: Tracklets, frame_s: float) -> None:
        start_s, end_s = tracklets.span_s.T
        seen_s = end_s - start_s + frame_s
        self.members, weights = _chains(tracklets, seen_s), _look_weights(tracklets, seen_s)
        self.seen_s = np.array([seen_s[own].sum() for own in self.members])
        self.longest_s = self.seen_s.copy()
        usual = tracklets.signature[:, 1]
        unrest = (face_distance(tracklets.signature[:, 0], usual) + face_distance(tracklets.signature[:, 2], usual)) / 2
        looks, unrests, seats = (
            np.array([np.average(values[own], 0, weights[own]) for own in self.members], np.float32)
            for values in (usual, np.minimum(unrest, _MOST_UNREST), tracklets.end_boxes.mean(axis=1))
        )
        at_once = (start_s[:, None] <= end_s) & (start_s <= end_s[:, None])
        at_once = np.array([at_once[own].any(axis=0) for own in self.members])
        at_once = np.array([at_once[:, own].any(axis=1) for own in self.members])
        allowed = _UNREST_ALLOWANCE * (unrests[:, None] + unrests) / 2
        self._unlike = np.where(at_once, np.inf, [face_distance(looks, look) for look in looks] - allowed)
        self._seated_alike = np.array([same_seat(seat, seats) for seat in seats], np.float32)
        self._found_again = _found_again(tracklets, self.members)
        self._takes_over, self._follows = _handovers(tracklets, self.members)
        self._frozen = np.array([tracklets.frozen[own].all() for own in self.members])

    def _order(self, person: int, may_merge: Callable[[int], BoolArray]) -> FloatArray:
        """Others merge with this one from the lowest value up; infinity means never."""
        return np.where(may_merge(person), self._unlike[person] - _SEAT_PREFERENCE * self._seated_alike[person], np.inf)

    def merge_alike(self) -> None:
        self._merge(lambda person: self._unlike[person] < _SAME_PERSON)

    def merge_found_again(self) -> None:
        self._merge(lambda person: (self._unlike[person] < _SAME_PERSON_FOUND_AGAIN) & self._found_again[person])

    def merge_alternating(self) -> None:
        """One slow change of face may be a dissolve. Two faces that keep turning into each other are one."""
        self._merge(lambda person: self._takes_over[person] & self._takes_over[:, person])

    def merge_thawed(self) -> None:
        """A picture that freezes and then runs on has jumped, and one frame says little of how someone looks."""

        def may_merge(person: int) -> BoolArray:
            thaws = (self._follows[person] | self._follows[:, person]) & (self._frozen != self._frozen[person])
            return np.asarray(thaws & (self._unlike[person] < _SAME_PERSON_THAWED))

        self._merge(may_merge)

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
            for links in (self._found_again, self._takes_over, self._follows):
                links[kept] |= links[gone]
                links[:, kept] |= links[:, gone]
            self._frozen[kept] &= self._frozen[gone]
            self.seen_s[pair] = self.seen_s[pair].sum(), 0
            self.longest_s[pair] = self.longest_s[pair].max(), 0
            self.members[kept] = np.concatenate([self.members[kept], self.members[gone]])
            self._unlike[gone] = self._unlike[:, gone] = order[gone] = order[:, gone] = np.inf
            order[kept] = order[:, kept] = self._order(kept, may_merge)


def _people(tracklets: Tracklets, frame_s: float, length_s: float) -> list[IntArray]:
    """Each person's tracklets.

    What shows only in flickers, and is like nobody else, is taken for a false detection, unless the recording
    itself is hardly longer.
    """
    people = _People(tracklets, frame_s)
    people.merge_alike()
    people.merge_found_again()
    people.merge_alternating()
    people.merge_thawed()
    people.merge_glimpses(float(np.clip(_GLIMPSE_SHARE * length_s, *_GLIMPSE_S)))
    shortest_s = min(_FLICKER_S, 0.3 * length_s)
    return [own for own, longest_s in zip(people.members, people.longest_s, strict=True) if longest_s > shortest_s]


def _former_leaders(tracklets: Tracklets, frame_s: float, length_s: float) -> list[int]:
    """The longest tracklet of each face that release 0.2.0 numbered, in its order. It knew no covers and no seats."""
    people, (start_s, end_s) = _people(tracklets.without_sight(), frame_s, length_s), tracklets.span_s.T
    firsts = [own[start_s[own].argmin()] for own in people]
    order = np.lexsort((tracklets.end_boxes[firsts, 0, 0], start_s[firsts]))
    return [people[at][(end_s - start_s)[people[at]].argmax()] for at in order]


def link(chunks: Sequence[FaceChunk]) -> tuple[FaceTrack, ...]:
    """A track for each face in a recording's chunks, pictures included, in the order that numbers them."""
    if not any(len(chunk.time_s) for chunk in chunks):
        return ()
    frame_time_s = np.concatenate([chunk.frame_time_s for chunk in chunks])
    frame_s = float(np.median(np.diff(frame_time_s))) if len(frame_time_s) > 1 else 1.0
    length_s = frame_s * len(frame_time_s)
    tracklets = Tracklets.of([chunk for chunk in chunks if len(chunk.time_s)])
    leaders = _former_leaders(tracklets, frame_s, length_s)
    tracks = []
    for own in _people(tracklets, frame_s, length_s):
        track, former = tracklets.track(own), np.flatnonzero(np.isin(leaders, own)) + 1
        tracks.append(replace(track, is_picture=is_picture(track, frame_s), former_numbers=tuple(former.tolist())))
    return in_order(tracks, frame_time_s)
