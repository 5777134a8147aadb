"""Telling numbered portraits of different people from a sequence of one, which their names cannot do."""

from collections.abc import Sequence

import numpy as np

from semo_av.errors import InputError
from semo_av.face.distance import face_distance
from semo_av.face.track import FaceChunk
from semo_av.media.info import MediaInfo

_FEWEST_PICTURES = 3
_OTHER_PERSON = 0.5
"""In the London Set, a person and their own smile are at most 0.38 unlike, and nine strangers in ten more than this."""
_LEAP = 1.5
"""The median measure's change from one picture to the next, which 19 of 20 pairs of those strangers exceed."""


def refuse_portraits(info: MediaInfo, chunks: Sequence[FaceChunk]) -> None:
    """Read as a sequence, they would get one verdict, with the first person's face as everyone's neutral."""
    for chunk in chunks if info.kind == "sequence" else ():
        for tracklet, (first, _, last) in enumerate(chunk.signature):
            measures = chunk.measures[chunk.tracklet == tracklet]
            leaps = len(measures) >= _FEWEST_PICTURES and np.nanmedian(np.abs(np.diff(measures, axis=0))) > _LEAP
            if leaps and face_distance(first, last) > _OTHER_PERSON:
                raise InputError(
                    f"{info.path}: its numbered pictures show different people, so they are not one sequence; "
                    "name the pictures themselves, as in FOLDER/*.jpg, or list them in a manifest"
                )
