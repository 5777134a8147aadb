"""Joining tracklets into people."""

from collections.abc import Sequence

import numpy as np

from semo_av.face.track import FaceChunk, FaceTrack

_SAME_PERSON = 0.2


def link(chunks: Sequence[FaceChunk]) -> tuple[FaceTrack, ...]:
    """A track for each person in a recording's chunks, in order of first appearance, then from left to right."""
    people: list[list[tuple[FaceTrack, np.ndarray]]] = []
    for chunk in chunks:
        for number, likeness in enumerate(chunk.likeness):
            rows = chunk.tracklet == number
            piece = FaceTrack(chunk.time_s[rows], chunk.box[rows], chunk.measures[rows])
            free = [person for person in people if person[-1][0].time_s[-1] < piece.time_s[0]]
            costs = [np.abs(person[-1][1] - likeness).mean() for person in free]
            if costs and min(costs) < _SAME_PERSON:
                free[int(np.argmin(costs))].append((piece, likeness))
            else:
                people.append([(piece, likeness)])
    tracks = [
        FaceTrack(*(np.concatenate([getattr(p, name) for p, _ in person]) for name in ("time_s", "box", "measures")))
        for person in people
    ]
    return tuple(sorted(tracks, key=lambda track: (track.time_s[0], track.box[0, 0])))
