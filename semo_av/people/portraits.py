"""Telling numbered portraits of different people from a sequence of one, which their names cannot do."""

from collections.abc import Sequence

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.errors import InputError
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.distance import texture_distance
from semo_av.face.track import FaceChunk
from semo_av.media.info import MediaInfo

_OTHER_PERSON = 0.72
_ALLOWANCES = {
    "head_roll": 0.013,
    **dict.fromkeys(("mouth_opening", "mouth_width", "eye_opening", "inner_brow_height"), 0.006),
}
"""How much more one person's two pictures may differ for each unit by which these measures do."""
_LEAP = 1.5
"""The median measure's change from one picture to the next, which 19 of 20 pairs of strangers exceed."""


def are_strangers(signatures: FloatArray, measures: FloatArray) -> bool:
    """Whether the first and the last of some pictures differ by more than pose and expression explain."""
    if len(measures) > 2 and np.nanmedian(np.abs(np.diff(measures, axis=0))) < _LEAP:
        return False
    change = dict(zip(MEASURE_NAMES, np.abs(measures[-1] - measures[0]), strict=True))
    # A covered half has no measures, and makes anyone unlike themselves: then the answer is no.
    allowed = _OTHER_PERSON + sum(weight * change[name] for name, weight in _ALLOWANCES.items())
    return bool(texture_distance(signatures[0], signatures[-1]) > allowed)


def refuse_portraits(info: MediaInfo, chunks: Sequence[FaceChunk]) -> None:
    """Read as a sequence, they would get one verdict, with the first person's face as everyone's neutral."""
    for chunk in chunks if info.kind == "sequence" else ():
        for tracklet, signatures in enumerate(chunk.signature):
            if are_strangers(signatures, chunk.measures[chunk.tracklet == tracklet]):
                raise InputError(
                    f"{info.path}: its numbered pictures show different people, so they are not one sequence; "
                    "name the pictures themselves, as in FOLDER/*.jpg, or list them in a manifest"
                )
